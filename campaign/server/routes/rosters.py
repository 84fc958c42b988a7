"""Endpoints that import and export rosters and single characters, and export the log's rolls."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import json, structs
from starlette.responses import Response

from campaign import limits
from campaign.engine.command import Told, parse_command
from campaign.engine.rulesets import CharacterFiles, kept_in
from campaign.files import ENCODINGS
from campaign.history.changes import changes_between
from campaign.history.rolls import write_rolls
from campaign.problems import NotFound, Problem, Refused, TooLarge
from campaign.prose import byte_size
from campaign.rosters.columns import PARTY
from campaign.rosters.errors import combine_faults, unknown_references
from campaign.rosters.file_types import is_a_character
from campaign.rosters.reading import Roster, read_roster
from campaign.rosters.writing import roster_csv
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.downloads import download_from_the_log
from campaign.server.endpoint import Call, answers, endpoint
from campaign.server.routes.media import picture_within, store_picture
from campaign.server.uploads import read_upload
from campaign.wire.query import C
from campaign.wire.rosters import CharacterFileQuery, RollsCsvQuery, RosterCsvQuery, RosterPreview, RosterQuery
from events.seat import Seat
from events.store.log import Log
from projections.pictures import Portrait
from projections.state import Character
from projections.views.audience import Audience
from projections.views.entry import SeenEntry
from projections.views.sight import Sight
from projections.views.state import show


@endpoint("POST", C + "/roster", "gm", accepts="application/octet-stream")
async def import_roster(call: Call, query: RosterQuery, key: str | None) -> SeenEntry | RosterPreview:
    """Import a CSV or xlsx file as one entry, whose outcome names the `unused_columns`. A `preview` changes nothing.

    It also takes one character: our own file, D&D Beyond's JSON, a Foundry actor or a form-fillable PDF.
    """
    content = await call.content(limits.CHARACTER_FILE_BYTES, "A character's file or a roster")
    call.host.pace.spend(call.seat)
    party = None if query.party is None else query.party == "yes"
    if is_a_character(content):
        return await _import_character(call, content, query, party, key)
    if len(content) > limits.ROSTER_BYTES:
        raise TooLarge(f"A roster may be {byte_size(limits.ROSTER_BYTES)} at most. Save the characters alone.")
    roster = await read_upload(call, read_roster, content, query.encoding)
    async with call.turn():
        if roster.faults:
            raise await call.campaign.read(lambda loaded: _refusal(loaded, call.seat, roster))
        if query.preview:
            return await call.campaign.read(lambda loaded: _preview(call, loaded, roster, party))
    command = {"type": "import_roster", "rows": roster.rows, "party": party}
    entry = await call.do(command, key, is_large=True)
    entry.outcome |= {
        "unused_columns": roster.unused_columns,
        "skipped_rows": roster.skipped_rows,
        "encoding": roster.encoding,
    }
    return entry


def _refusal(loaded: LoadedCampaign, gm: Seat, roster: Roster) -> Problem:
    scene = loaded.scene_for(gm)
    return combine_faults([*roster.faults, *unknown_references(scene, roster.rows)])


def _character_files(loaded: LoadedCampaign) -> CharacterFiles:
    """Return the format of the campaign's own rule set, or else that of another which it keeps."""
    rules = loaded.state.campaign.rules
    for each in sorted(kept_in(rules), key=lambda each: each.name != rules):
        if each.character_files:
            return each.character_files
    raise Refused("This campaign's rules have no file for one character. Use a roster.")


async def _import_character(
    call: Call, content: bytes, query: RosterQuery, party: bool | None, key: str | None
) -> SeenEntry | RosterPreview:
    files = await call.campaign.read(_character_files)
    read, portrait = await read_upload(call, files.read, content, query.encoding)
    command = {**read, "party": party}
    if query.preview:
        async with call.turn():
            return await call.campaign.read(lambda loaded: _tried(call, loaded, command))
    if portrait:
        command["portrait"] = (await store_picture(call, lambda: portrait)).id
    entry = await call.do(command, key, is_large=True)
    entry.outcome |= {"unused_columns": [], "skipped_rows": [], "encoding": None}
    return entry


def _preview(call: Call, loaded: LoadedCampaign, roster: Roster, party: bool | None) -> RosterPreview:
    would = _tried(call, loaded, {"type": "import_roster", "rows": roster.rows, "party": bool(party)})
    return structs.replace(
        would,
        unused_columns=roster.unused_columns,
        skipped_rows=roster.skipped_rows,
        needs_party=party is None and bool(would.added) and PARTY.field not in roster.rows[0],
        encoding=roster.encoding,
    )


def _tried(call: Call, loaded: LoadedCampaign, command: Mapping[str, object]) -> RosterPreview:
    state, sight = loaded.state_for(call.seat), loaded.sight_of(call.seat)
    before = show(sight)
    with call.host.storage.database.reading() as connection, state.journaling():
        telling = parse_command(command).decide(loaded.scene_for(call.seat, Log(connection, loaded.id)))
        outcome, after = Told.of(telling(Audience(state, is_gm=True))).outcome, show(sight)
        state.roll_back()
    owners = {None, *before["characters"]}
    after["characters"] = {id: after["characters"][id] for id in before["characters"]}
    after["items"] = {id: it for id, it in after["items"].items() if it.get("owner") in owners}
    return RosterPreview(
        **{name: outcome[name] for name in RosterPreview.__struct_fields__ if name in outcome},
        unused_columns=[],
        skipped_rows=[],
        changes=changes_between(before, after),
        needs_party=False,
        encoding=None,
        encodings=ENCODINGS,
    )


@answers(CharacterFileQuery)
async def export_character(call: Call, query: CharacterFileQuery) -> Response:

    def write(loaded: LoadedCampaign) -> tuple[bytes, str | None]:
        is_gm, state = call.seat.is_gm, loaded.state_for(call.seat)
        state = (is_gm and state.holding(Character, query.character)) or state
        character = state.characters.get(query.character)
        if character is None or not Sight(state, is_gm=is_gm).sees_sheet(character.id):
            raise NotFound("This seat sees no such sheet. Choose one of the party's.", field="character")
        return json.encode(_character_files(loaded).write(state, character, is_gm)), state.get(
            Portrait, character.id
        ).portrait

    content, portrait = await call.campaign.read(write)
    if portrait:
        # As text it grows by a third, and the file must stay small enough to import.
        picture = await picture_within(call, portrait, limits.CHARACTER_FILE_BYTES // 4)
        content = json.encode(json.decode(content) | {"portrait": picture})
    return _download(json.format(content), "character.json", "application/json")


@answers(RosterCsvQuery)
async def export_roster(call: Call) -> Response:
    content = await call.campaign.read(lambda loaded: roster_csv(show(loaded.sight_of(call.seat))))
    return _download(content, "roster.csv")


@answers(RollsCsvQuery, takes_turn=False)
async def export_rolls(call: Call) -> Response:

    def write(log: Log, file: Path) -> None:
        call.host.storage.workers.over(head := log.head(), log, write_rolls, call.seat, head, file)

    return await download_from_the_log(call, "rolls.csv", "text/csv", write)


def _download(content: bytes, name: str, media_type: str = "text/csv") -> Response:
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
