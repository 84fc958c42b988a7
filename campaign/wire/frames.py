"""The messages of the websocket."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from campaign.wire.fields import InParty, Name
from projections.views.entry import SeenEntry


class Frame(Struct, tag_field="type", omit_defaults=True):
    pass


class HelloFrame(Frame, tag="hello"):
    """The client's first frame. With `since` and the right `epoch`, the entries that it missed come first.

    With `gzip`, a large frame may be binary, and then holds its text as gzip.
    """

    token: str
    since: Annotated[int, Meta(ge=0)] | None = None
    epoch: str | None = None
    notices: bool = False
    gzip: bool = False
    in_party: InParty | None = None


class CommandFrame(Frame, tag="command"):
    """`id` is the idempotency key. With `in_party`, it is refused if play has since taken it to another party."""

    id: Name
    command: dict[str, Any]
    in_party: InParty | None = None


class StateFrame(Frame, tag="state"):
    """Replaces the client's state. It may come at any time."""

    position: int
    epoch: str
    state: dict[str, Any]


class EntryFrame(Frame, tag="entry"):
    """`patch` is an RFC 7396 merge patch on this seat's state. Entries that were missed come without one."""

    entry: SeenEntry
    patch: dict[str, Any] | None = None


class DoneFrame(Frame, tag="done"):
    """The command is on disk."""

    id: str
    entry: SeenEntry


class RefusedFrame(Frame, tag="refused"):
    """Without an `id`, it is about a frame that could not be read, or about the socket itself."""

    problem: dict[str, Any]
    id: str | None = None


class NoticeFrame(Frame, tag="notice"):
    """Something outside the log has changed, and can be fetched again. Sent if the hello asked for `notices`."""

    changed: Literal["seats", "presence", "campaign"]


class PlaybackFrame(Frame, tag="playback"):
    """One step of a game session that is being played back. One without an `entry` ends the playback."""

    session: int
    step: int = 0
    steps: int = 0
    entry: SeenEntry | None = None
    state: dict[str, Any] | None = None


ClientFrame = HelloFrame | CommandFrame
ServerFrame = StateFrame | EntryFrame | DoneFrame | RefusedFrame | NoticeFrame | PlaybackFrame
