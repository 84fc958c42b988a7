"""What each trait of `among` asks of a character and of the seat that names them.

The traits are data, so that commands are decided by them and the web pages are sent the very same table. The pages
apply it to the state that they hold, which works with the server away and tells a seat nothing new.
"""

from collections.abc import Callable
from typing import Any, TypedDict

from campaign.wire.fields import Trait
from events.house import CommonSettings
from events.seat import Role, Seat
from projections.house import settings_in
from projections.state import State


class Case(TypedDict, total=False):
    """Facts that must all be so. `campaign/web/forms/permissions.js` reads the same ones."""

    role: Role
    played: bool
    """Whether the seat plays the character."""
    plays_one: tuple[Trait, ...]
    """The seat plays someone who has these traits."""
    status: tuple[str, ...]
    party: bool
    hidden: bool
    acting: bool
    """Whether this is the command's own `character`."""
    house_rule: str
    """A house rule that is on."""


_GM = Case(role="gm")
_OWN = Case(role="player", played=True)
_LIVING = ("alive", "down")

TRAITS: dict[Trait, list[Case]] = {
    "living": [Case(status=_LIVING)],
    "standing": [Case(status=("alive",))],
    "dead": [Case(status=("dead",))],
    "raisable": [Case(status=("dead",)), Case(status=("at_rest",), house_rule="resurrection_after_funeral")],
    "hidden": [Case(hidden=True)],
    "seen": [Case(hidden=False)],
    "other": [Case(acting=False)],
    "own": [_GM, _OWN],
    "sheet": [_GM, Case(party=True, hidden=False)],
    "ally": [_GM, _OWN, Case(role="player", party=True, hidden=False, plays_one=("sheet",))],
    "gear": [_GM, Case(role="player", played=True, status=_LIVING)],
}
"""A character has a trait if any of its cases holds."""

STASH = [_GM, Case(role="player", plays_one=("sheet", "living"))]
"""The cases in which a seat may use the party's stash."""


def holds(cases: list[Case], seat: Seat, state: State, character: str = "") -> bool:
    """Return whether any of the cases holds for a seat and a character. `acting` is for each command to decide."""
    for case in cases:
        for fact, wanted in case.items():
            if not _FACTS[fact](wanted, seat, state, character):
                break
        else:
            return True
    return False


def _plays_one(traits: tuple[Trait, ...], seat: Seat, state: State, _: str) -> bool:
    here = (id for id in seat.characters if id in state.characters)
    return any(all(holds(TRAITS[trait], seat, state, id) for trait in traits) for id in here)


_FACTS: dict[str, Callable[[Any, Seat, State, str], bool]] = {
    "role": lambda role, seat, state, id: seat.role == role,
    "played": lambda is_so, seat, state, id: (id in seat.characters) == is_so,
    "plays_one": _plays_one,
    "status": lambda statuses, seat, state, id: state.characters[id].status in statuses,
    "party": lambda is_so, seat, state, id: state.characters[id].party == is_so,
    "hidden": lambda is_so, seat, state, id: state.characters[id].hidden == is_so,
    "house_rule": lambda name, seat, state, id: getattr(settings_in(state, CommonSettings), name),
}
