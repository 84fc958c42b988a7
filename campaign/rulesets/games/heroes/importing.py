"""The command that a character's file becomes."""

from typing import Annotated

from attrs import asdict
from msgspec import Meta

from campaign import limits
from campaign.engine.command import Command, Telling, Told, command, parse_command
from campaign.engine.scene import Scene
from campaign.history.past import Past
from campaign.problems import Invalid, Problem
from campaign.prose import sentences
from campaign.rosters.cast import cast_of
from campaign.rosters.matching import match
from campaign.rulesets.games.heroes.hero import Hero
from campaign.rulesets.games.heroes.merging import Merger, brought_by
from campaign.rulesets.games.heroes.outfitting import Report, sheet_for
from campaign.rulesets.games.heroes.sheet_file import SheetFile
from campaign.wire.validation import read_json, validate
from events.games.imports import Brought, CharacterImported
from events.store import search
from events.wording import called
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen

File = Annotated[str, Meta(min_length=1, max_length=limits.CHARACTER_FILE_BYTES, extra={"text": "prose"})]


@command("import_character", label="Import a character", runs_alone=True, most_bytes=limits.ROSTER_BYTES)
class ImportCharacter(Command):
    """Add the character of an exported `file`, given as its text, or update them and keep what play has done.

    This is the command that an uploaded character becomes. A new one joins the party, unless the file or `party` says
    otherwise.
    """

    file: Annotated[File, called("The text of the file")]
    party: Annotated[bool | None, called("In the party")] = None

    def decide(self, scene: Scene) -> Telling:
        file, report = self._read(scene)
        # As a roster's row, they are found again whatever they have come to be called.
        row = {"name": file.name} | ({"id": file.id} if file.id else {})
        known = match([row | {"row": 1}], cast_of(scene.past, scene.state.characters)).get(0)
        if isinstance(known, Problem):
            raise known
        hp = known.character.max_hp if known and known.character else max(1, file.hp)
        party = file.party if self.party is None else self.party
        roster = {"type": "import_roster", "rows": [file.columns | row | {"hp": hp}], "party": party}
        as_a_row = parse_command(roster).decide(scene)
        outcome = Told.of(as_a_row(Audience(scene.state, is_gm=True))).outcome
        if known and not known.character:
            return as_a_row
        character, recorded = scene.character(outcome["rows"][0]["character"]), len(scene.events)
        Merger(scene, character, file, _last_brought(scene.past, character.id) if known else None).merge(
            is_new=not known
        )
        if known and len(scene.events) > recorded:
            outcome |= {"updated": [character.name], "unchanged": []}
        scene.record(CharacterImported(character=character.id, brought=brought_by(file)))
        news = (
            "is imported" if not known else "is updated from a file" if outcome["updated"] else "is as the file has it"
        )

        def tell(to: Audience) -> Told:
            text = f"{to.who(character)} {news}" if to.is_gm or is_sheet_seen(character) else "A roster is imported"
            return Told(sentences(text), outcome | asdict(report) | {"id": character.id} if to.is_gm else {})

        return tell

    def _read(self, scene: Scene) -> tuple[SheetFile, Report]:
        raw = read_json(self.file)
        if not isinstance(raw, dict) or "format" not in raw:
            raise Invalid("`file` is not a character's export. Send another tool's file as a roster.", field="file")
        fields = {name: value for name, value in raw.items() if name != "format"}
        if raw["format"] == Hero.__struct_config__.tag:
            return sheet_for(scene, validate(fields, Hero))
        if raw["format"] != SheetFile.__struct_config__.tag:
            raise Invalid("This file is of a format that this release doesn't know. Upgrade it.", field="file")
        return validate(fields, SheetFile), Report()


def _last_brought(past: Past, character: str) -> Brought | None:
    struck = search.struck_out(past.log)
    entries = (events for at, events in search.holding(past.log, (CharacterImported,), past.head) if at not in struck)
    imports = [it for events in entries for it in events if isinstance(it, CharacterImported)]
    return next((it.brought for it in reversed(imports) if it.character == character), None)
