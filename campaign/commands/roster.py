"""The command that adds and updates characters from a roster's rows."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import attrs
import msgspec
from attrs import frozen
from msgspec import Meta

from campaign import limits
from campaign.commands.character import CreateCharacter
from campaign.engine.columns import Column
from campaign.engine.command import Command, Telling, Told, command, parse_command
from campaign.engine.extensions import Added, Extensible, composed, not_in_these_rules
from campaign.engine.naming import in_the_way, new_names
from campaign.engine.rulesets import kept_in
from campaign.engine.scene import Scene
from campaign.problems import Invalid, Problem
from campaign.prose import counted, listed, sentences
from campaign.rosters import cells
from campaign.rosters.columns import fields
from campaign.rosters.errors import combine_faults, in_row
from campaign.rosters.matching import is_renamed, match
from campaign.rosters.past_characters import Cast, Member, cast_of, name_key
from campaign.wire.fields import Name, Positive
from campaign.wire.names import as_known
from events.character import RosterImported
from events.wording import called
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen
from projections.views.state import Json, show_part

_NAMED_AT_MOST = 12


@frozen(kw_only=True)
class RosterRow(Extensible):
    """`row` is its number in the spreadsheet, for a refusal to name. `id` tells namesakes apart."""

    name: Name
    row: Positive | None = None

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        owners = {column: each.name for each in kept_in(None) for column in each.columns}
        for field, column in fields(None).items():
            kind: Any = Annotated[column.kind, called(column.title)]
            optional = Added(kind | None, rule_set=owners.get(column))
            yield field, Added(kind, attrs.NOTHING) if column.is_needed else optional


@command("import_roster", label="Import a roster", runs_alone=True)
class ImportRoster(Command):
    """Add characters, and update those of the same name, keeping what play has done to them.

    This is the command that an uploaded spreadsheet becomes. `party` says whether new characters join the party, and
    is needed if a row that adds one doesn't say.
    """

    rows: Annotated[tuple[RosterRow, ...], Meta(min_length=1, max_length=limits.CHARACTERS)]
    party: Annotated[bool | None, called("In the party")] = None

    def decide(self, scene: Scene) -> Telling:
        given = (
            {field: value for field, value in msgspec.to_builtins(row).items() if value is not None}
            for row in self.rows
        )
        rows: list[Json] = [{"row": place} | row for place, row in enumerate(given, 1)]
        for field in {field for row in rows for field in row} - {*fields(scene.rules), "row"}:
            raise not_in_these_rules(field)
        cast = cast_of(scene.past, scene.state)
        meant = match([{"party": self.party} | row for row in rows], cast)
        scene.record(RosterImported(rows=len(rows)))
        here = {index: each for index, each in meant.items() if isinstance(each, Member) and each.character}
        renamed = {each.id: rows[index]["name"] for index, each in here.items() if is_renamed(rows[index], each, cast)}
        _rename(scene, renamed)
        done: dict[str, list[Character]] = {"added": [], "updated": [], "unchanged": []}
        retired, matched = list[str](), list[Json]()
        faults: dict[Problem, Problem] = {}
        for index, row in enumerate(rows):
            recorded, known = len(scene.events), meant.get(index)
            try:
                if isinstance(known, Problem):
                    raise known
                if not known:
                    id = _create(scene, {"party": bool(self.party)} | row, cast)
                    done["added"].append(scene.character(id))
                elif known.character:
                    _update(scene, id := known.id, row)
                    is_changed = len(scene.events) > recorded or id in renamed
                    done["updated" if is_changed else "unchanged"].append(scene.character(id))
                else:
                    id = known.id
                    retired.append(known.name)
                matched.append({field: row[field] for field in ("name", "id") if field in row} | {"character": id})
            except Problem as problem:
                faults[problem] = in_row(problem, row["row"])
        if faults:
            raise combine_faults(list(faults.values()))
        if self.party is None and any("party" not in row for index, row in enumerate(rows) if index not in meant):
            raise Invalid(
                "This roster doesn't say who is in the party. Add a Party column, or give `party`: with yes the new "
                "characters join it and the table sees their sheets, and with no they start as hidden foes.",
                field="party",
            )

        def tell(to: Audience) -> Told:
            seen = {how: [each for each in all if to.is_gm or is_sheet_seen(each)] for how, all in done.items()}
            changes = (
                seen[how] and f"{how.capitalize()}: {_named(to.who_all(seen[how]))}" for how in ("added", "updated")
            )
            text = sentences("A roster is imported", *changes)
            # Names in an outcome can't follow an undo, so the table gets none.
            if not to.is_gm:
                return Told(text, {})
            names = {how: [each.name for each in characters] for how, characters in done.items()}
            left_out = f"Retired, and left out: {_named(retired)}" if retired else None
            return Told(sentences(text, left_out), names | {"retired": retired, "rows": matched})

        return tell


def _rename(scene: Scene, names: dict[str, str]) -> None:
    """Rename characters, numbering any name that is taken. A second pass gives out names freed during the first."""
    for is_last_round in (False, True):
        for id, wanted in names.items():
            character = scene.character(id)
            others = [each for each in in_the_way(scene, wanted, hidden=character.hidden) if each.id != id]
            if character.name != wanted and not (others and is_last_round):
                [name] = new_names(scene, wanted, 1, hidden=character.hidden) if others else [wanted]
                _send(scene, [{"type": "edit_character", "character": id, "name": name}])


def _create(scene: Scene, row: Json, cast: Cast) -> str:
    """Create a row's character, and return its id. An export's id is kept if free, so a reimport finds it."""
    given = {column: column.settle(scene, row[field]) for field, column in fields(scene.rules).items() if field in row}
    is_taken = scene.state.holding(Character, row.get("id", "")) or cast.with_id(row.get("id", ""))
    id = scene.fresh_id(None if is_taken else row.get("id"))
    create = composed(CreateCharacter)
    at_once = {
        column.field: value
        for column, value in given.items()
        if column.field in attrs.fields_dict(create) and not column.start
    }
    at_once["id"] = id
    create(**at_once).decide(scene)
    for column, value in given.items():
        if column.start and value != column.held(sheet := _sheet(scene, id)):
            _send(scene, column.start(value, sheet, row))
    return id


def _update(scene: Scene, id: str, row: Json) -> None:
    """Apply a row to an existing character, recording only what differs."""
    sheet = _sheet(scene, id)
    for field, column in fields(scene.rules).items():
        if not column.change or row.get(field) in (None, held := column.held(sheet)):
            continue
        if (value := _differing(column, column.settle(scene, row[field]), held)) not in (None, {}):
            _send(scene, column.change(value, sheet, row))


def _differing(column: Column, new: Any, old: Any) -> Any:
    """The part of a cell's `new` value that differs from the `old`. Spacing is ignored, as a cell can't hold it all."""
    if not column.family:
        return None if cells.as_read(new) == cells.as_read(old) else new
    spelled = {name_key(name): name for name in reversed(old)} if new.keys() - old.keys() else {}
    known = {
        name if name in old else spelled.get(name_key(name)) or as_known(name, old): value
        for name, value in new.items()
    }
    return {name: value for name, value in known.items() if cells.as_read(old.get(name)) != cells.as_read(value)}


def _sheet(scene: Scene, id: str) -> Json:
    return {"id": id} | (show_part(scene.sight, ("characters", id)) or {})


def _send(scene: Scene, commands: Iterable[Json]) -> None:
    for each in commands:
        parse_command(each).decide(scene)


def _named(names: list[str]) -> str:
    return listed(names) if len(names) <= _NAMED_AT_MOST else counted(len(names), "character")
