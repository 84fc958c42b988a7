"""How each player's dice have fallen, against how fair dice would.

It reads the log as a viewer does, so it is the same for all at one table and holds no secret die.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import sqrt
from operator import attrgetter
from statistics import NormalDist
from typing import Any

from attrs import Factory, define

from campaign.dice.modifiers import die_name
from campaign.dice.sizes import dice_behind
from campaign.history.throwers import seat_of
from campaign.history.tries import replaces
from campaign.wire.history import DieLuck, Luck, PlayerLuck
from events.entry import Entry
from events.roll import DiceRolled
from events.seat import Seat
from events.store import campaigns, search, seats
from events.store.log import Log
from projections.views.entry import SeenEntry, seen_by
from projections.views.marked import Json

_FEWEST_TO_JUDGE = 10
_MOST_FACES_LISTED = 100
_UNUSUAL, _REMARKABLE, _UNEVEN = 0.2, 0.05, 0.001
"""How often fair dice stray as far, in either direction, for each verdict."""


@define
class _Player:
    name: str = ""
    first_name: str = ""
    last_at: str = ""
    fallen: defaultdict[tuple[range, bool], Counter[int]] = Factory(lambda: defaultdict(Counter))
    """The faces of each die, thrown by hand or not."""


def luck(log: Log, table: Seat, after: int, until: int) -> Luck:
    by_seat: defaultdict[str, _Player] = defaultdict(_Player)
    unread = 0
    for seat, entry, throw in _throws(log, table, after, until):
        player = by_seat[seat]
        player.name, player.first_name, player.last_at = entry.by, player.first_name or entry.by, entry.at
        if (dice := dice_behind(throw["expression"], throw["faces"])) is None:
            unread += len(throw["faces"])
            continue
        for die, face in zip(dice, throw["faces"], strict=True):
            if len(die) > 1:
                player.fallen[die, throw["by_hand"]][face] += 1
    players, namesakes = [], Counter[str]()
    for player in sorted((each for each in _players(log, by_seat) if each.fallen), key=attrgetter("name")):
        namesakes[player.name] += 1
        name = player.name if (number := namesakes[player.name]) == 1 else f"{player.name} ({number})"
        kinds = sorted(player.fallen, key=lambda kind: (len(kind[0]), kind[0][0], kind[1]))
        players.append(PlayerLuck(name, [_judged(*kind, player.fallen[kind]) for kind in kinds]))
    return Luck(players, unread)


def _players(log: Log, by_seat: dict[str, _Player]) -> Iterator[_Player]:
    """Each seat, by its name of today.

    A fork or an import has none of the seats that played before it. Whoever is invited again there goes on with the
    dice of their name, unless two seats on either side have it.
    """
    sitting, listing = seats.of_campaign(log.connection, log.campaign), campaigns.find(log.connection, log.campaign)
    before, since = defaultdict[str, list[_Player]](list), defaultdict[str, list[_Player]](list)
    for id, player in by_seat.items():
        if id in sitting:
            player.name = sitting[id].name
        if id not in sitting and listing and player.last_at <= listing.created_at:
            before[player.name].append(player)
        else:
            since[player.first_name].append(player)
    for name, former in before.items():
        if len(former) == len(since[name]) == 1:
            for kind, faces in former[0].fallen.items():
                since[name][0].fallen[kind] += faces
        else:
            yield from former
    yield from chain.from_iterable(since.values())


def _throws(log: Log, table: Seat, after: int, until: int) -> Iterator[tuple[str, SeenEntry, Json]]:
    """Dice that were undone still fell. Those that a correction or a reaction kept fell only once."""
    for entry in log.entries_at(search.positions_holding(log, [DiceRolled], after, until)):
        if not (seen := seen_by(entry, table)):
            continue
        throws, kept = _throws_in(seen), list[tuple[str, Any]]()
        former: Entry | None = entry
        while former and (position := replaces(former)) and (former := log.entry(position)):
            kept += [(each["label"], each["faces"]) for each in _throws_in(seen_by(former, table))]
        yield from (
            (seat_of(entry, seen.by), seen, each) for each in throws if (each["label"], each["faces"]) not in kept
        )


def _throws_in(seen: SeenEntry | None) -> list[Json]:
    return [event for event in seen.events if event["type"] == DiceRolled.type and event["faces"]] if seen else []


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
    """High and low, since which of them is lucky depends on the game."""
    if count < _FEWEST_TO_JUDGE:
        return "Too few throws to tell."
    if chance < _REMARKABLE:
        odds = f"about 1 time in {round(1 / chance)}" if chance > 0.001 else "less than 1 time in 1,000"
        return f"Running {leaning}. Fair dice stray this far {odds}."
    if is_uneven:
        return "Even on average, but some faces come up far more often than they would on fair dice."
    return f"A little {leaning}, as fair dice often are." if chance < _UNUSUAL else "About as expected."


def remarkable(found: Luck) -> Iterator[str]:
    for player in found.players:
        for each in (each for each in player.dice if each.remarkable):
            die = f"{player.name}'s {'real ' if each.by_hand else ''}{each.die}"
            yield f"{die} averaged {each.mean:g} in {each.count} throws, against {each.expected_mean:g}. {each.verdict}"
