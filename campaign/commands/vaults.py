"""The command that imports a Markdown vault's notes as pages, in one entry."""

from attrs import evolve, frozen

from campaign import limits
from campaign.engine.command import Command, Telling, Told
from campaign.engine.scene import Scene, require_room
from campaign.prose import counted, listed
from campaign.wire.tokens import new_id
from campaign.world.new_version import succeeding
from campaign.world.texts import fetch
from campaign.world.vaults import Arrival, plan
from events.pictures import Filing, PicturesFiled
from events.world import Origin, VaultImported, Writing
from projections.pictures import Attachment
from projections.world import Page


@frozen
class ImportVault(Command):
    """Import notes as pages. The server builds this from a file, once the texts are stored, and no seat sends it."""

    type, sent_by, runs_alone = "import_vault", "gm", True

    arrivals: tuple[Arrival, ...]
    filings: tuple[Filing, ...] = ()

    def decide(self, scene: Scene) -> Telling:
        pages = scene.state[Page]
        added, updated, unchanged, kept = plan(self.arrivals, pages)
        require_room(len(pages) + len(added), "pages", limits.PAGES)
        position = scene.past.head + 1
        writings = [*(_writing(note, new_id()) for note in added), *_updates(scene, updated, position)]
        scene.record(VaultImported(position=position, writings=tuple(writings)))
        held = {(each.id, each.file) for each in scene.state[Attachment].values()}
        if filings := tuple(each for each in self.filings if (each.path, each.file) not in held):
            scene.record(PicturesFiled(filings=filings))
        counts = {"added": len(added), "updated": len(updated), "unchanged": len(unchanged), "kept": len(kept)}
        words = {"added": "added, and hidden", "kept": "kept as edited here"}
        what = listed(f"{counted(count, 'page')} {words.get(name, name)}" for name, count in counts.items() if count)
        what += f", with {counted(len(filings), 'picture')}" if filings else ""
        return lambda to: Told(f"A vault is imported: {what}.", counts)


def _writing(note: Arrival, id: str) -> Writing:
    origin = Origin(path=note.path, digest=note.digest)
    return Writing(page=id, heading=note.heading, digest=note.digest, bundle=note.bundle, origin=origin)


def _updates(scene: Scene, updated: list[tuple[Arrival, Page]], position: int) -> list[Writing]:
    """The new versions of pages whose notes changed. A title, kind or folder that was set in the campaign stays."""
    pairs = [
        (page, _writing(evolve(note, heading=evolve(page.writing.heading, aliases=note.heading.aliases)), page.id))
        for note, page in updated
    ]
    versions = [version for page, new in pairs for version in ((page.revision, page.writing), (position, new))]
    bodies = dict(fetch(scene.past.log, versions))
    return [succeeding(page, bodies[page.writing.digest], new, bodies[new.digest]) for page, new in pairs]
