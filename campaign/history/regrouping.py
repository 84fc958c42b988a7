"""The differences between two states of the whole world, party by party. A record that changes party is a move."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from campaign.history.changes import Json, changes_between
from campaign.prose import tallied
from campaign.wire.history import Change
from projections.parties import name_of
from projections.records import RECORDS
from projections.state import Character, Item, Parties, State
from projections.story import Goal
from projections.views.sight import Sight
from projections.views.state import show

_ROSTERS = "party.members", "party.fallen"


def changes_in_the_world(today: State, then: State) -> list[Change]:
    """List the changes from one state to another: parties and moves first, and then the current party's.

    A change to a worldwide record is listed once.
    """
    parties = list(dict.fromkeys((today.party, *today.parties, *then.parties)))
    names = {id: name_of(today if id in today.parties else then, id) for id in parties}
    before, after = ({id: show(Sight(state.of(id), is_gm=True)) for id in parties} for state in (today, then))
    lasting = {*today.parties} & {*then.parties}
    changes = [_coming_or_going(id, names[id], id in then.parties) for id in parties if id not in lasting]
    changes += (moves := list(_moves(before, after, names)))
    listed = set[str]()
    for party in parties:
        for change in changes_between(before[party], after[party], after.values()):
            kind = RECORDS.get(change.path.partition(".")[0])
            is_its_own = kind is not None and not kind.worldwide
            if _goes_without_saying(change, party in lasting, has_moves=bool(moves)):
                continue
            if is_its_own or change.path not in listed:
                listed.add(change.path)
                is_here = party == today.party
                changes.append(change if is_here else replace(change, text=f"{names[party]}: {change.text}"))
    return changes


def _coming_or_going(id: str, name: str, comes: bool) -> Change:
    text = f"{name} is a party of its own again" if comes else f"{name} is no longer a party of its own"
    sides = (None, {"name": name}) if comes else ({"name": name}, None)
    return Change(f"{Parties.collection}.{id}", name, text, *sides)


def _goes_without_saying(change: Change, lasts: bool, *, has_moves: bool) -> bool:
    """Whether a change is implied: a party comes or goes with its date, purse and fight, and a move changes members."""
    kind = RECORDS.get(change.path.partition(".")[0])
    if kind is Parties or change.path in ("party.id", "party.name"):
        return None in (change.before, change.after)
    return (has_moves and change.path in _ROSTERS) or bool(not lasts and kind and (kind.single or kind.worldwide))


def _moves(before: dict[str, Json], after: dict[str, Json], names: dict[str, str]) -> Iterator[Change]:
    """Yield the moves between parties, and make them in `before` too, so that only real changes are left."""
    for collection in (collection for collection, kind in RECORDS.items() if not (kind.single or kind.worldwide)):
        homes = {id: party for party, view in after.items() for id in view.get(collection, ())}
        moved = defaultdict[tuple[str, str], list[str]](list)
        for party, view in before.items():
            for id in [id for id in view.get(collection, ()) if homes.get(id, party) != party]:
                record = before[homes[id]].setdefault(collection, {})[id] = view[collection].pop(id)
                after[party].setdefault(collection, {})
                # Gear goes wherever its owner does.
                if collection in (Character.collection, Item.collection, Goal.collection) and not record.get("owner"):
                    moved[party, homes[id]].append(record.get("name") or record["title"])
        for (source, to), what in moved.items():
            yield Change(collection, label := tallied(what), f"{label}: {names[source]} → {names[to]}", source, to)
