"""What the owner of a server can do."""

from types import NoneType
from urllib.parse import quote, urlencode

from campaign.client.blocking import AsyncBase, Blocking, blocking
from campaign.client.http import PATIENCE_SECONDS, File, send_file
from campaign.wire.campaigns import (
    CampaignInfo,
    Campaigns,
    Deletion,
    DeletionQuery,
    Invitation,
    Job,
    NewCampaign,
    OwnerLink,
    Rebuilt,
    RunningJobs,
)
from campaign.wire.chat import ChatStatus, NewWebhook, WebhookChange


def _path(campaign: str) -> str:
    return f"/api/campaigns/{quote(campaign, safe='')}"


def _webhook(campaign: str, in_party: str | None) -> str:
    return f"{_path(campaign)}/webhook" + ("" if in_party is None else f"?{urlencode({'in_party': in_party})}")


class AsyncOwner(AsyncBase):
    """A client for the whole server, opened with the owner's link."""

    async def create(self, name: str, rules: str | None = None, *, game: str | None = None) -> Invitation:
        """Create a campaign. The answer holds its game master's link."""
        return await self._http.call("POST", "/api/campaigns", Invitation, body=NewCampaign(name, rules, game))

    async def campaigns(self) -> list[CampaignInfo]:
        return (await self._http.call("GET", "/api/campaigns", Campaigns)).campaigns

    async def import_campaign(self, file: File) -> Invitation:
        """Make a new campaign from an export. The answer holds its game master's link."""
        return await send_file(self._http, "/api/imports", file, Invitation)

    async def delete(self, campaign: str, *, wait: bool = True) -> Deletion:
        """Delete a campaign by its id. The answer says where its export is, or unless you `wait`, where it will be."""
        return await self._http.call("DELETE", _path(campaign), Deletion, query=DeletionQuery(wait))

    async def jobs(self) -> list[Job]:
        """How far the server has come with each fork, export, import and deletion."""
        return (await self._http.call("GET", "/api/jobs", RunningJobs)).jobs

    async def rebuild(self, campaign: str) -> Rebuilt:
        """Discard a campaign's snapshots, and make them again from its log."""
        return await self._http.call("POST", f"{_path(campaign)}/rebuild", Rebuilt)

    async def set_webhook(self, campaign: str, url: str, *, rolls: bool = False, in_party: str | None = None) -> None:
        """Post a party's recaps to a Discord webhook from now on, and with `rolls`, the table's rolls too."""
        await self._http.call("PUT", _webhook(campaign, in_party), NoneType, body=NewWebhook(url, rolls))

    async def change_webhook(self, campaign: str, *, rolls: bool, in_party: str | None = None) -> None:
        await self._http.call("PATCH", _webhook(campaign, in_party), NoneType, body=WebhookChange(rolls))

    async def webhook(self, campaign: str, *, in_party: str | None = None) -> ChatStatus:
        """Whether a party posts to a chat, and how that is going. The address is never given back."""
        return await self._http.call("GET", _webhook(campaign, in_party), ChatStatus)

    async def remove_webhook(self, campaign: str, *, in_party: str | None = None) -> None:
        await self._http.call("DELETE", _webhook(campaign, in_party), NoneType)

    async def reissue_link(self) -> OwnerLink:
        """Give the owner a new link. The old one stops working."""
        return await self._http.call("POST", "/api/owner-link", OwnerLink)


class Owner(Blocking[AsyncOwner]):
    """The blocking wrapper of `AsyncOwner`, with the same methods."""

    def __init__(self, link: str, *, patience: float = PATIENCE_SECONDS) -> None:
        super().__init__(AsyncOwner(link, patience=patience))

    create = blocking(AsyncOwner.create)
    campaigns = blocking(AsyncOwner.campaigns)
    import_campaign = blocking(AsyncOwner.import_campaign)
    delete = blocking(AsyncOwner.delete)
    jobs = blocking(AsyncOwner.jobs)
    rebuild = blocking(AsyncOwner.rebuild)
    set_webhook = blocking(AsyncOwner.set_webhook)
    change_webhook = blocking(AsyncOwner.change_webhook)
    webhook = blocking(AsyncOwner.webhook)
    remove_webhook = blocking(AsyncOwner.remove_webhook)
    reissue_link = blocking(AsyncOwner.reissue_link)
