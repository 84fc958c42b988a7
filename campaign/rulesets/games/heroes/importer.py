"""Deciding `import_character`: finding or creating the character that a file is about, and updating their sheet."""

from attrs import asdict

from campaign.rulesets.games.heroes.conversion import Report, sheet_for
from campaign.rulesets.games.heroes.hero import Hero
from campaign.rulesets.games.heroes.merge import Merger, brought_by
from campaign.rulesets.games.heroes.sheet_file import SheetFile
from campaign.rulesets.kit import (
    Audience,
    Invalid,
    Problem,
    Scene,
    Telling,
    Told,
    is_sheet_seen,
    parse_command,
    sentences,
)
from campaign.rulesets.kit.common import Portrait
from campaign.rulesets.kit.files import cast_of, match, read_json, validate
from campaign.rulesets.kit.past import Past, queries
from events.games.imports import Brought, CharacterImported


def import_character(scene: Scene, text: str, party: bool | None, portrait: str | None) -> Telling:
    file, report = _read(scene, text)
    # Matching the file as a roster's row finds the character again, even after a rename.
    row = {"name": file.name} | ({"id": file.id} if file.id else {})
    known = match([row | {"row": 1}], cast_of(scene.past, scene.state)).get(0)
    if isinstance(known, Problem):
        raise known
    hp = known.character.max_hp if known and known.character else max(1, file.hp)
    party = file.party if party is None else party
    roster = {"type": "import_roster", "rows": [file.columns | row | {"hp": hp}], "party": party}
    as_a_row = parse_command(roster).decide(scene)
    outcome = Told.of(as_a_row(Audience(scene.state, is_gm=True))).outcome
    if known and not known.character:
        return as_a_row
    character, recorded = scene.character(outcome["rows"][0]["character"]), len(scene.events)
    Merger(scene, character, file, _last_brought(scene.past, character.id) if known else None).merge(is_new=not known)
    if portrait and not scene.state.get(Portrait, character.id).portrait:
        parse_command({"type": "set_portrait", "character": character.id, "picture": portrait}).decide(scene)
    if known and len(scene.events) > recorded:
        outcome |= {"updated": [character.name], "unchanged": []}
    scene.record(CharacterImported(character=character.id, brought=brought_by(file)))
    news = "is imported" if not known else "is updated from a file" if outcome["updated"] else "is as the file has it"

    def tell(to: Audience) -> Told:
        text = f"{to.who(character)} {news}" if to.is_gm or is_sheet_seen(character) else "A roster is imported"
        return Told(sentences(text), outcome | asdict(report) | {"id": character.id} if to.is_gm else {})

    return tell


def _read(scene: Scene, text: str) -> tuple[SheetFile, Report]:
    raw = read_json(text)
    if not isinstance(raw, dict) or "format" not in raw:
        raise Invalid("`file` is not a character's export. Send another tool's file as a roster.", field="file")
    fields = {name: value for name, value in raw.items() if name not in ("format", "portrait")}
    if raw["format"] == Hero.__struct_config__.tag:
        return sheet_for(scene, validate(fields, Hero))
    if raw["format"] != SheetFile.__struct_config__.tag:
        raise Invalid("This file is of a format that this release doesn't know. Upgrade it.", field="file")
    return validate(fields, SheetFile), Report()


def _last_brought(past: Past, character: str) -> Brought | None:
    struck = queries.struck_out(past.log)
    entries = (events for at, events in queries.holding(past.log, (CharacterImported,), past.head) if at not in struck)
    imports = [it for events in entries for it in events if isinstance(it, CharacterImported)]
    return next((it.brought for it in reversed(imports) if it.character == character), None)
