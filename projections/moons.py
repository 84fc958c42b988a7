"""The phases of a moon."""

from events.calendar import Moon, Phase

_QUARTERS = (
    ("New moon", "Waxing crescent"),
    ("First quarter", "Waxing gibbous"),
    ("Full moon", "Waning gibbous"),
    ("Last quarter", "Waning crescent"),
)
_ROUNDING = 1e-8
"""A margin for float error, so that a day which begins just as a phase does belongs to that phase."""


def age_of(moon: Moon, number: int, year: int, year_start: int) -> float:
    """The days since a moon was new, as the day with this `number` begins."""
    at_new_year = moon.new_year_ages[year % len(moon.new_year_ages)] if moon.new_year_ages else None
    age = number % moon.cycle - moon.offset if at_new_year is None else at_new_year + number - year_start
    return (age + _ROUNDING) % moon.cycle


def usual_phases(cycle: float) -> tuple[Phase, ...]:
    """The eight default phases. The new moon, the full moon and the quarters last a day, so each comes once a cycle."""
    brief = min(1, cycle / 4)
    return tuple(phase for at, then in _QUARTERS for phase in (Phase(at, brief), Phase(then, cycle / 4 - brief)))


def phase_at(moon: Moon, age: float) -> str:
    phases = moon.phases or usual_phases(moon.cycle)
    left = age / moon.cycle * sum(phase.length for phase in phases)
    for phase in phases:
        if (left := left - phase.length) < 0:
            return phase.name
    return phases[0].name
