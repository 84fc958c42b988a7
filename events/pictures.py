"""Events for portraits, a vault's pictures, and what is shown to the table. A picture goes by its id in the store."""

from attrs import frozen

from events.catalog import Event, event
from events.marks import Internal, Public, Subject

PORTRAIT, SHOWING = "portrait", "showing"
"""The landmarks of entries that set a portrait, and that show a picture."""


@event("portrait_set", recap=None, landmark=PORTRAIT)
class PortraitSet(Event):
    character: Subject[str]
    picture: Public[str | None]
    is_posthumous: Internal[bool]

    @property
    def files(self) -> set[str | None]:
        return {self.picture}


@frozen(kw_only=True)
class Filing:
    """A picture from a vault, and the stored file that holds it."""

    path: str
    """The picture's path in its vault."""
    file: str
    """The stored file's id and extension, as in `0123….png`."""


@event("pictures_filed", recap=None, worldwide=True)
class PicturesFiled(Event):
    filings: Internal[tuple[Filing, ...]]

    @property
    def files(self) -> set[str]:
        return {filing.file.partition(".")[0] for filing in self.filings}


@event("picture_shown", recap=None, landmark=SHOWING)
class PictureShown(Event):
    picture: Public[str]
    caption: Public[str | None]

    @property
    def files(self) -> set[str]:
        return {self.picture}


@event("page_shown", recap=None)
class PageShown(Event):
    page: Public[str]
    told: Internal[tuple[str, ...] | None]


@event("show_ended", recap=None, public=True)
class ShowEnded(Event):
    pass
