"""Setting portraits, and showing a picture or a page on the table's screens."""

from typing import Annotated

from msgspec import Meta

from campaign.engine.command import Command, Telling, command
from campaign.engine.scene import Scene
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import sentence
from campaign.wire.fields import CharacterId, Name, PageId, SeatId, Several
from campaign.world.page_index import LinkResolver, PageIndex
from events.pictures import PageShown, PictureShown, PortraitSet, ShowEnded
from events.store import media
from events.wording import called
from events.world import PageRevealed
from projections.pictures import Portrait
from projections.world import may_be_told

PictureId = Annotated[Name, Meta(description="What its upload was answered with.")]


def _require_uploaded(scene: Scene, picture: str) -> None:
    file = media.find(scene.past.log.connection, scene.past.log.campaign, picture)
    if not (file and file.is_picture):
        raise NotFound("`picture`: this campaign has no such picture. Upload the file first.", field="picture")


@command("set_portrait", sent_by="player", runs_alone=True)
class SetPortrait(Command):
    """Give a character an uploaded `picture` as their portrait, or without one, take it away."""

    character: CharacterId
    picture: PictureId | None = None

    def decide(self, scene: Scene) -> Telling:
        sitter = scene.own_character(self.character)
        if self.picture:
            _require_uploaded(scene, self.picture)
        elif not scene.state.get(Portrait, sitter.id).portrait:
            raise Refused(f"{sitter.name} has no portrait. Name a `picture` to give them one.")
        scene.record(PortraitSet(character=sitter.id, picture=self.picture, is_posthumous=sitter.fate is not None))
        return lambda to: f"{to.who(sitter)} {'has a new' if self.picture else 'no longer has a'} portrait."


@command("show", runs_alone=True)
class Show(Command):
    """Put an uploaded `picture` or a `page` on the display and every phone, or only on the seats named in `to`.

    A page is revealed to those who couldn't read it. Its secret passages stay secret.
    """

    picture: PictureId | None = None
    page: PageId | None = None
    caption: Name | None = None
    to: Annotated[Several[SeatId] | None, called("Whisper to")] = None

    def decide(self, scene: Scene) -> Telling:
        if self.to:
            scene.whisper(self.to)
            if not scene.listeners:
                raise Refused("Game masters see everything. Name a player's seat or a display in `to`.")
        if self.page and not (self.picture or self.caption):
            return self._show_page(scene, self.page)
        if self.page or not self.picture:
            raise Invalid("Give a `picture`, with a `caption` if you like, or else a `page`.")
        _require_uploaded(scene, self.picture)
        scene.record(PictureShown(picture=self.picture, caption=self.caption))
        return lambda to: sentence("A picture is shown" + (f": {self.caption}" if self.caption else ""))

    def _show_page(self, scene: Scene, id: str) -> Telling:
        page = LinkResolver(PageIndex.of(scene.state), scene.actor).page(id)
        readers = None if scene.listeners is None else tuple(scene.listeners)
        if not may_be_told(scene.state, page, readers):
            scene.record(PageRevealed(page=page.id, to=readers or scene.table))
        scene.record(PageShown(page=page.id, told=readers))
        return lambda to: sentence(f"A page is shown: {to.title(page)}")


@command("stop_showing")
class StopShowing(Command):
    """Take what is being shown off every screen, or off those of the seats named in `to`.

    Where that was a whisper, they go back to what the whole table is being shown.
    """

    to: Annotated[Several[SeatId] | None, called("Whisper to")] = None

    def decide(self, scene: Scene) -> Telling:
        if self.to:
            scene.whisper(self.to)
        scene.record(ShowEnded())
        return lambda to: "What was shown is put away."
