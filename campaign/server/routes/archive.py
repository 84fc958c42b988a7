"""Endpoints that fork, export, import, delete and rebuild a campaign, and list the jobs that do so."""

from contextlib import ExitStack
from pathlib import Path

from starlette.responses import Response

from campaign import limits
from campaign.archive.rebuild import rebuild
from campaign.archive.scratch_space import scratch_folder
from campaign.archive.transfer.exports import Manifest, write_export
from campaign.archive.transfer.forks import fork
from campaign.archive.transfer.imports import import_export
from campaign.files import plain_name
from campaign.server.deletions import Deletions
from campaign.server.downloads import ZIP, Download
from campaign.server.endpoint import Call, answers, endpoint, uploaded
from campaign.wire import campaigns as wire
from campaign.wire.query import C
from campaign.worker_pool import Progress
from events.store.log import Log


@endpoint("POST", C + "/forks", "gm", status=201)
async def fork_campaign(call: Call, body: wire.NewFork) -> wire.Invitation:
    """Make a new campaign with this one's history up to a position, and a seat for its game master."""
    storage = call.host.storage
    async with call.job("fork") as progress:
        seat, token = await storage.in_job_thread(fork, storage.database, storage.workers, call.seat, body, progress)
    call.host.unindexed.add(seat.campaign)
    return wire.Invitation(seat.campaign, token, call.link(seat.campaign, token))


@answers(wire.ExportQuery, takes_turn=False)
async def export_campaign(call: Call) -> Response:
    storage = call.host.storage

    def write(log: Log, file: Path, progress: Progress) -> Manifest:
        with storage.workers.relaying(progress) as relay:
            return storage.workers.over(log.head(), log, write_export, file, relay)

    with ExitStack() as scratch:
        file = scratch.enter_context(scratch_folder(call.host.settings)) / "export.zip"
        async with call.job("export") as progress:
            manifest = await storage.read_log(call.seat.campaign, write, file, progress)
        return Download(file, f"{plain_name(manifest.name)}.zip", scratch.pop_all())


@endpoint("POST", "/api/imports", "owner", status=201, accepts=ZIP)
async def import_campaign(call: Call) -> wire.Invitation:
    """Make a new campaign from an export, with a seat for its game master."""
    storage = call.host.storage
    async with uploaded(call, limits.IMPORT_BYTES, "An export") as file, call.job("import") as progress:
        seat, token = await storage.in_job_thread(
            import_export, storage.database, storage.workers, file, file.parent, progress
        )
    call.host.unindexed.add(seat.campaign)
    return wire.Invitation(seat.campaign, token, call.link(seat.campaign, token))


@endpoint("DELETE", C, "owner")
async def delete_campaign(call: Call, query: wire.DeletionQuery) -> wire.Deletion:
    """Delete the campaign and its seats at once. Its export is left in the server's folder of backups."""
    deletions: Deletions = call.request.app.state.deletions
    return await deletions.delete(call.seat.campaign, wait=query.wait)


@answers(wire.JobsQuery, takes_turn=False)
async def list_jobs(call: Call) -> wire.RunningJobs:
    deletions: Deletions = call.request.app.state.deletions
    return wire.RunningJobs(
        [*call.host.jobs.seen_by(call.seat), *(deletions.failed.values() if call.seat.is_owner else ())]
    )


@endpoint("POST", C + "/rebuild", "owner")
async def rebuild_campaign(call: Call) -> wire.Rebuilt:
    """Discard the campaign's snapshots, and make them again from its log."""
    storage = call.host.storage
    async with call.job("rebuild"):
        rebuilt = await storage.in_job_thread(rebuild, storage.database, storage.workers, call.seat.campaign)
    call.host.unindexed.add(call.seat.campaign)
    await call.campaign.refresh()
    return rebuilt
