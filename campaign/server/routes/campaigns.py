"""Endpoints that create, list and archive campaigns, reissue the owner's link, and take commands."""

from campaign import limits
from campaign.chat.status import problems
from campaign.engine.command import require_size
from campaign.problems import Refused
from campaign.prose import byte_size
from campaign.runtime.founding import found
from campaign.runtime.loaded import LoadedCampaign, no_such_campaign
from campaign.server.endpoint import Call, answers, endpoint
from campaign.wire import campaigns as wire
from campaign.wire.query import C
from campaign.wire.validation import read_json
from events.store import campaigns
from events.store.campaigns import Listing
from events.store.database import PendingWrites
from projections.views.entry import SeenEntry


@endpoint("POST", "/api/campaigns", "owner", status=201)
async def create_campaign(call: Call, body: wire.NewCampaign) -> wire.Invitation:
    """Create a campaign, with a seat for its game master."""
    seat, token = await call.host.storage.write(found, body)
    return wire.Invitation(seat.campaign, token, call.link(seat.campaign, token))


@answers(wire.CampaignsQuery)
async def list_campaigns(call: Call) -> wire.Campaigns:
    return wire.Campaigns(
        await _described(call, await call.host.storage.read(campaigns.every)), call.host.backup_failure
    )


@answers(wire.CampaignQuery)
async def describe_campaign(call: Call) -> wire.CampaignInfo:
    return await _own(call)


async def _own(call: Call) -> wire.CampaignInfo:
    if listing := await call.host.storage.read(campaigns.find, call.seat.campaign):
        return (await _described(call, [listing]))[0]
    raise no_such_campaign()


@endpoint("PATCH", C, "gm")
async def archive_campaign(call: Call, body: wire.CampaignChange) -> wire.CampaignInfo:
    """Archive the campaign, or bring it back. To rename it, send the command `rename_campaign`."""

    def archive(loaded: LoadedCampaign, writes: PendingWrites) -> None:
        writes.also(lambda connection: campaigns.change(connection, loaded.id, archived=body.archived))

    await call.campaign.change(archive)
    return await _own(call)


@endpoint("POST", "/api/owner-link", "owner")
async def reissue_owner_link(call: Call) -> wire.OwnerLink:
    """Give the owner a new link. The old one stops working."""
    if call.host.settings.owner_token:
        raise Refused("The owner's token is set by CAMPAIGN_OWNER_TOKEN. Change it there, and restart the server.")
    token = await call.host.reissue_owner_token()
    return wire.OwnerLink(token, call.link(None, token))


async def _described(call: Call, listings: list[Listing]) -> list[wire.CampaignInfo]:
    copies = await call.host.storage.read(campaigns.copies, [listing.id for listing in listings])
    chats = await call.host.storage.read(problems) if call.seat.is_owner else {}
    return [_info(call, listing, listing.id in copies, chats.get(listing.id)) for listing in listings]


def _info(call: Call, listing: Listing, is_copy: bool, chat_problem: str | None) -> wire.CampaignInfo:
    damage = call.host.storage.findings.of(listing.id) if call.seat.is_gm else None
    return wire.CampaignInfo(
        listing.id,
        listing.name,
        listing.rules,
        listing.created_at,
        listing.archived,
        listing.head,
        damage,
        is_copy,
        chat_problem,
    )


@endpoint("POST", C + "/commands", "seat", accepts="application/json")
async def send_command(call: Call, key: str | None) -> SeenEntry:
    """Carry out a command. The answer comes once it is on disk, and a repeated `Idempotency-Key` never acts twice."""
    content = await call.content(
        limits.PAGE_COMMAND_BYTES, f"A command may be {byte_size(limits.COMMAND_BYTES)}, and a page"
    )
    require_size(command := read_json(content), len(content))
    call.host.pace.spend(call.seat)
    return await call.do(command, key)
