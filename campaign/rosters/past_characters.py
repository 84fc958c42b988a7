"""Every character who has been in a campaign, and which of them the rows of its earlier rosters stood for."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from attrs import Factory, define

from campaign.history.past import Past
from campaign.rosters.spreadsheets import visible
from events.character import CharacterCreated, CharacterRenamed, CharacterRetired, CharacterReturned, RosterImported
from events.store import queries
from projections.namesakes import split_name
from projections.state import Character, State
from projections.views.entry import renditions_of
from projections.views.state import Json

_CAST_EVENTS = (CharacterCreated, CharacterRenamed, CharacterRetired, CharacterReturned, RosterImported)


def name_key(name: str) -> str:
    """Normalize a name for comparison: its case, spacing, apostrophes and Unicode form don't matter."""
    return " ".join(unicodedata.normalize("NFKC", visible(name)).casefold().replace("’", "'").split())


def stem_key(name: str) -> str:
    """Return a name's key without the number that tells namesakes apart."""
    return split_name(name_key(name))[0]


@define(eq=False)
class Member:
    """A character, present or retired, whom a roster's row may stand for."""

    id: str
    order: int
    name: str = ""
    key: str = ""
    keys: set[str] = Factory(set)
    """Every name that the character has had, as a `name_key`."""
    is_named_by_roster: bool = False
    """Whether the character's current name came from a roster."""
    character: Character | None = None
    """None once the character has retired."""


@define
class Cast:
    """A campaign's characters, indexed by the names and ids that a roster may use for them."""

    members: dict[str, Member] = Factory(dict)
    listed: defaultdict[str, list[list[Member]]] = Factory(lambda: defaultdict(list))
    """By a name's key: the members that its rows stood for in each import, with the most reliable import last."""
    by_row: dict[tuple[str, str], Member] = Factory(dict)
    """The member that a row with an id stood for, by that id and the key of the row's name."""
    by_id_key: dict[str, Member] = Factory(dict)
    """Members by the `name_key` of an id: for ids that a cell has tidied, and another campaign's, matched by name."""

    def with_id(self, id: str) -> Member | None:
        return self.members.get(id) or self.by_id_key.get(name_key(id))

    def name(self, id: str, name: str, *, by_roster: bool) -> Member:
        """Record the name that a character was given, adding the member if they are new."""
        member = self.members.setdefault(id, Member(id, len(self.members)))
        member.name, member.key, member.is_named_by_roster = name, name_key(name), by_roster
        member.keys.add(member.key)
        self.by_id_key[name_key(id)] = member
        return member

    def remember(self, rows: list[Json]) -> None:
        """Record which member each row of one import stood for.

        A row with an id will be found by that again, so its name counts for less than that of a row without.
        """
        groups = defaultdict[tuple[str, bool], list[Member]](list)
        for row in reversed(rows):
            # The character's creation may have been undone since.
            if member := self.members.get(row["character"]):
                groups[key := name_key(row["name"]), "id" in row].append(member)
                if "id" in row:
                    self.by_row[row["id"], key] = member
                    self.by_id_key.setdefault(name_key(row["id"]), member)
        for (key, have_ids), group in groups.items():
            self.listed[key].insert(0 if have_ids else len(self.listed[key]), group[::-1])


def cast_of(past: Past, state: State) -> Cast:
    """Fold the log into the cast of the current party and the retired. A row never means anyone in another party."""
    characters, elsewhere = state.characters, state.everyone().keys() - state.characters.keys()
    cast, present, struck = Cast(), dict[str, Member](), queries.struck_out(past.log)
    for position, events in queries.holding(past.log, _CAST_EVENTS, past.head):
        if position in struck:
            continue
        is_import = False
        for event in events:
            match event:
                case RosterImported():
                    is_import = True
                case CharacterCreated() | CharacterRenamed() | CharacterReturned() if event.character not in elsewhere:
                    member = present[event.character] = cast.name(event.character, event.name, by_roster=is_import)
                    if isinstance(event, CharacterCreated) and event.party and not is_import:
                        # A foe's name may be used again for another, but a member of the party is never duplicated.
                        cast.listed[member.key].insert(0, [member])
                case CharacterRetired():
                    present.pop(event.character, None)
        if is_import:
            outcome = renditions_of(past.entry(position)).gm.outcome
            cast.remember(outcome["rows"] if "rows" in outcome else _rows_guessed(outcome, present.values()))
    for id, character in characters.items():
        cast.members[id].character = character
    return cast


def _rows_guessed(outcome: Json, present: Iterable[Member]) -> list[Json]:
    """Reconstruct the rows of an older import, which stored only its characters' names.

    A Guard 2 beside a Guard may have been a second Guard row.
    """
    names = {name for how in ("added", "updated", "unchanged") for name in outcome.get(how, ())}
    keys = set(map(name_key, names))
    return [
        {"name": key, "character": member.id}
        for member in present
        if member.name in names
        for key in keys & {member.key, stem_key(member.name)}
    ]
