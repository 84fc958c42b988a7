"""Requests and answers about campaigns, seats, background jobs and uploads."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from campaign.wire.fields import CharacterId, Distinct, Name, PartyId, Position
from campaign.wire.query import C, Query
from events.seat import Role


class NewCampaign(Struct, omit_defaults=True):
    """`game` names one that comes with the server, and brings its own `rules`."""

    name: Name
    rules: Name | None = None
    game: Name | None = None


class Invitation(Struct):
    """The only time that a token is shown. `id` is that of the campaign or the seat that was made."""

    id: str
    token: str
    link: str


class CampaignInfo(Struct, omit_defaults=True):
    id: str
    name: str
    rules: str
    created_at: str
    archived: bool
    position: int
    damage: (
        Annotated[str, Meta(description="What was found wrong with its log. Only game masters are told.")] | None
    ) = None
    is_copy: Annotated[bool, Meta(description="A fork or an import, made at `created_at`.")] = False
    chat_problem: Annotated[str, Meta(description="Why its chat gets nothing. Only the owner is told.")] | None = None


class CampaignQuery(Query[CampaignInfo]):
    """The campaign's name and rules, and whether it is archived."""

    url = C


class Campaigns(Struct, omit_defaults=True):
    campaigns: list[CampaignInfo]
    backup_failure: Annotated[str, Meta(description="Why this node's latest automatic backup failed.")] | None = None


class CampaignsQuery(Query[Campaigns]):
    """Every campaign, archived ones too, oldest first."""

    url = "/api/campaigns"
    who = "owner"


class CampaignChange(Struct):
    """An archived campaign can be read, and takes no commands."""

    archived: bool


_IN_PARTY = "Where it sits, which is `main` if it is left out. A player goes wherever their first character does."


class NewSeat(Struct):
    name: Name
    role: Role
    characters: Distinct[CharacterId] = ()
    real_dice: bool = True
    in_party: Annotated[PartyId, Meta(description=_IN_PARTY)] | None = None


class SeatChange(Struct, omit_defaults=True):
    name: Name | None = None
    characters: Distinct[CharacterId] | None = None
    real_dice: bool | None = None
    in_party: Annotated[PartyId, Meta(description=_IN_PARTY)] | None = None


class SeatInfo(Struct, omit_defaults=True):
    id: str
    name: str
    role: Role
    characters: list[str]
    real_dice: bool
    connected: Annotated[bool, Meta(description="Only game masters are told.")] | None = None
    party: Annotated[str, Meta(description="The one that it looks at, once there are several.")] | None = None
    parties: Annotated[
        dict[str, str], Meta(description="For your own seat, the names of those that you can choose.")
    ] = {}


class Seats(Struct):
    you: SeatInfo
    seats: list[SeatInfo]


class SeatsQuery(Query[Seats]):
    """Who sits at this table, and which seat is yours."""

    url = C + "/seats"


class OwnerLink(Struct):
    token: str
    link: str


class NewFork(Struct):
    name: Name
    at: Annotated[Position, Meta(description="The present, if it is left out.")] | None = None


class DeletionQuery(Struct):
    wait: Annotated[bool, Meta(description="Answer only when the export is whole, however large it is.")] = False


class Deletion(Struct, omit_defaults=True):
    """Where on the server the campaign can still be found.

    There is a `backup` if an import would refuse the export, and no `export` if the log is damaged. While it is
    `pending`, the export is still being written.
    """

    export: str | None
    backup: str | None = None
    pending: bool = False


JobKind = Literal["fork", "export", "import", "deletion", "rebuild"]


class Job(Struct):
    """`total` is 0 while the amount of work isn't known. One with a `problem` has failed, and will be tried again."""

    kind: JobKind
    campaign: str | None
    doing: str = "Starting"
    done: int = 0
    total: int = 0
    problem: str | None = None


class RunningJobs(Struct):
    jobs: list[Job]


class JobsQuery(Query[RunningJobs]):
    """How far this node has come with this seat's forks and exports. The owner sees all, and deletions that failed."""

    url = "/api/jobs"
    who = "token"


class Rebuilt(Struct):
    """`changed` says that the old snapshots gave another state."""

    entries: int
    snapshots: int
    changed: bool


class StoredAudio(Struct):
    id: str
    media_type: str
    size: int


class StoredPicture(Struct):
    """`embed` puts it in a page."""

    id: str
    media_type: str
    size: int
    embed: str


PictureSize = Literal["thumbnail", "small", "full"]
PICTURE_SIDES: dict[PictureSize, int] = {"thumbnail": 320, "small": 1280}


class ExportQuery(Query[bytes]):
    """The whole history, secrets and undone entries included, with its audio. It holds no token."""

    url = C + "/export"
    who = "gm"
    gives = "application/zip"


class AudioQuery(Query[bytes]):
    """An audio file, or the `Range` of it that is asked for. Only game masters get what isn't being played."""

    url = C + "/audio/{id}"
    gives = "audio/*"
    id: str


class PictureQuery(Query[bytes]):
    """A picture that this seat was shown, or that is a portrait or in a page that it may see.

    A `thumbnail` has 320 pixels on its longer side at most, and a `small` one 1,280.
    """

    url = C + "/pictures/{id}"
    gives = "image/*"
    id: str
    size: PictureSize = "full"


class CommandsQuery(Query[dict[str, dict[str, Any]]]):
    """The JSON Schema of each command, or of one `type`. Forms and the command line are built from these."""

    url = "/api/commands"
    who = "anyone"
    type: str | None = None
