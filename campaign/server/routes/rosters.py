from random import Random

from starlette.responses import Response

from campaign import clock, limits
from campaign.engine.command import Told, parse_command
from campaign.engine.scene import Scene
from campaign.files import ENCODINGS
from campaign.history.changes import changes_between
from campaign.history.past import Past
from campaign.problems import Problem
from campaign.rosters.columns import PARTY
from campaign.rosters.faults import all_at_once, misfits
from campaign.rosters.reading import Roster, read_roster
from campaign.rosters.writing import rolls_csv, roster_csv
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.endpoint import C, Call, endpoint
from campaign.server.uploads import read_upload
from campaign.wire.rosters import RosterPreview, RosterQuery
from events.seat import Seat
from events.store.log import Log
from projections.views.audience import Audience
from projections.views.entry import SeenEntry
from projections.views.sight import Sight
from projections.views.state import show


@endpoint("POST", C + "/roster", "gm", accepts="application/octet-stream")
async def import_roster(call: Call, query: RosterQuery, key: str | None) -> SeenEntry | RosterPreview:
    """Import a CSV or xlsx file as one entry, whose outcome names the `unused_columns`. A `preview` changes nothing."""
    content = await call.content(limits.ROSTER_BYTES, "A roster")
    call.host.pace.spend(call.seat)
    party = None if query.party is None else query.party == "yes"
    roster = await read_upload(call, read_roster, content, query.encoding)
    async with call.turn():
        if roster.faults:
            raise await call.campaign.read(lambda book: _refusal(book, call.seat, roster))
        if query.preview:
            return await call.campaign.read(lambda book: _preview(call, book, roster, party))
    command = {"type": "import_roster", "rows": roster.rows, "party": party}
    entry = await call.do(command, key, is_large=True)
    entry.outcome |= {
        "unused_columns": roster.unused_columns,
        "skipped_rows": roster.skipped_rows,
        "encoding": roster.encoding,
    }
    return entry


def _refusal(book: LoadedCampaign, gm: Seat, roster: Roster) -> Problem:
    scene = Scene(book.state, gm, book.seats, Random(), clock.now())
    return all_at_once([*roster.faults, *misfits(scene, roster.rows)])


def _preview(call: Call, book: LoadedCampaign, roster: Roster, party: bool | None) -> RosterPreview:
    command = {"type": "import_roster", "rows": roster.rows, "party": bool(party)}
    state, sight = book.state, Sight(book.state, is_gm=True)
    before = show(sight)
    with call.host.storage.database.reading() as connection, state.journaling():
        past = Past(Log(connection, book.id), book.position, call.host.storage.workers)
        telling = parse_command(command).decide(Scene(state, call.seat, book.seats, Random(), clock.now(), past))
        outcome, after = Told.of(telling(Audience(state, is_gm=True))).outcome, show(sight)
        state.roll_back()
    after["characters"] = {id: after["characters"][id] for id in before["characters"]}
    return RosterPreview(
        **{how: outcome[how] for how in ("added", "updated", "unchanged", "retired")},
        unused_columns=roster.unused_columns,
        skipped_rows=roster.skipped_rows,
        changes=changes_between(before, after),
        needs_party=party is None and bool(outcome["added"]) and PARTY.field not in roster.rows[0],
        encoding=roster.encoding,
        encodings=ENCODINGS,
    )


@endpoint("GET", C + "/roster.csv", "seat", gives="text/csv")
async def export_roster(call: Call) -> Response:
    """The sheets that this seat sees, in a form that can be imported again."""
    content = await call.campaign.read(lambda book: roster_csv(show(Sight(book.state, is_gm=call.seat.is_gm))))
    return _download(content, "roster.csv")


@endpoint("GET", C + "/rolls.csv", "seat", gives="text/csv")
async def export_rolls(call: Call) -> Response:
    """Every throw of dice in this seat's log."""
    storage = call.host.storage

    def write(log: Log) -> bytes:
        return storage.workers.over(head := log.head(), log, rolls_csv, call.seat, head)

    return _download(await storage.read_log(call.seat.campaign, write), "rolls.csv")


def _download(content: bytes, name: str) -> Response:
    return Response(content, media_type="text/csv", headers={"Content-Disposition": f'attachment; filename="{name}"'})
