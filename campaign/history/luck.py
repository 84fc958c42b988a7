"""How each player's dice have fallen, against how fair dice would.

It reads the log as a viewer does, so it is the same for all at one table and holds no secret die.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import sqrt
from operator import itemgetter
from statistics import NormalDist

from campaign.dice.modifiers import die_name
from campaign.history.tallies import BySeat, Thrown, die_of, thrown
from campaign.wire.history import DieLuck, Luck, PlayerLuck
from campaign.worker_pool import Workers
from events.seat import Seat
from events.store import campaigns, seats
from events.store.log import Log

_FEWEST_TO_JUDGE = 10
_MOST_FACES_LISTED = 100
_UNUSUAL, _REMARKABLE, _UNEVEN = 0.2, 0.05, 0.001
"""The p-value below which each verdict is given: how often fair dice stray as far, in either direction."""


def luck(log: Log, table: Seat, after: int, until: int, workers: Workers | None = None) -> Luck:
    by_seat = thrown(log, table.standpoint, after, until, workers)
    unread = sum(each.unread for each in by_seat.values())
    players, namesakes = [], Counter[str]()
    for name, dice in sorted((each for each in _players(log, by_seat) if each[1].fallen), key=itemgetter(0)):
        namesakes[name] += 1
        fallen = {die_of(key): Counter(faces) for key, faces in dice.fallen.items()}
        kinds = sorted(fallen, key=lambda kind: (len(kind[0]), kind[0][0], kind[1]))
        title = name if namesakes[name] == 1 else f"{name} ({namesakes[name]})"
        players.append(PlayerLuck(title, [_judged(*kind, fallen[kind]) for kind in kinds]))
    return Luck(players, unread)


def _players(log: Log, by_seat: BySeat) -> Iterator[tuple[str, Thrown]]:
    """Yield each seat's name today, with its dice.

    A fork or an import has none of the seats that played before it. Whoever is invited again there goes on with the
    dice of their name, unless two seats on either side have it.
    """
    sitting, listing = seats.of_campaign(log.connection, log.campaign), campaigns.find(log.connection, log.campaign)
    before, since = defaultdict[str, list[Thrown]](list), defaultdict[str, list[tuple[str, Thrown]]](list)
    for id, dice in by_seat.items():
        if id not in sitting and listing and dice.last.at <= listing.created_at:
            before[dice.last.by].append(dice)
        else:
            since[dice.first.by].append((sitting[id].name if id in sitting else dice.last.by, dice))
    for name, former in before.items():
        if len(former) == len(since[name]) == 1:
            since[name][0][1].add(former[0])
        else:
            yield from ((name, dice) for dice in former)
    yield from chain.from_iterable(since.values())


def _judged(die: range, by_hand: bool, faces: Counter[int]) -> DieLuck:
    count, expected = faces.total(), (die[0] + die[-1]) / 2
    total = sum(face * times for face, times in faces.items())
    # Half a pip corrects for reading whole numbers off a smooth curve.
    spread = max(0, abs(total - expected * count) - 0.5) / sqrt(count * (len(die) ** 2 - 1) / 12)
    chance = 2 * NormalDist().cdf(-spread)
    is_uneven = _chance_of_such_unevenness(die, faces) < _UNEVEN
    return DieLuck(
        die=die_name(die),
        by_hand=by_hand,
        count=count,
        mean=round(total / count, 2),
        expected_mean=expected,
        faces={face: faces[face] for face in die} if len(die) <= _MOST_FACES_LISTED else {},
        expected_each=round(count / len(die), 2),
        verdict=_verdict(count, chance, "high" if total > expected * count else "low", is_uneven),
        remarkable=count >= _FEWEST_TO_JUDGE and (chance < _REMARKABLE or is_uneven),
    )


def _chance_of_such_unevenness(die: range, faces: Counter[int]) -> float:
    """Pearson's test by the Wilson-Hilferty approximation. It needs each face to be expected five times."""
    if (each := faces.total() / len(die)) < 5:
        return 1
    chi_squared, freedom = sum((faces[face] - each) ** 2 for face in die) / each, len(die) - 1
    variance = 2 / (9 * freedom)
    return 1 - NormalDist(1 - variance, sqrt(variance)).cdf((chi_squared / freedom) ** (1 / 3))


def _verdict(count: int, chance: float, leaning: str, is_uneven: bool) -> str:
    """Put a die's luck in words. It says high or low, since which of them is lucky depends on the game."""
    if count < _FEWEST_TO_JUDGE:
        return "Too few throws to tell."
    if chance < _REMARKABLE:
        odds = f"about 1 time in {round(1 / chance)}" if chance > 0.001 else "less than 1 time in 1,000"
        return f"Running {leaning}. Fair dice stray this far {odds}."
    if is_uneven:
        return "Even on average, but some faces come up far more often than they would on fair dice."
    return f"A little {leaning}, as fair dice often are." if chance < _UNUSUAL else "About as expected."


def remarkable(found: Luck) -> Iterator[str]:
    """Yield a sentence for each die whose luck is remarkable."""
    for player in found.players:
        for each in (each for each in player.dice if each.remarkable):
            die = f"{player.name}'s {'real ' if each.by_hand else ''}{each.die}"
            yield f"{die} averaged {each.mean:g} in {each.count} throws, against {each.expected_mean:g}. {each.verdict}"
