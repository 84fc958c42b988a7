"""What the owner of a server can do."""

from types import NoneType
from urllib.parse import quote, urlencode

from campaign.client.blocking import AsyncBase, Blocking
from campaign.client.http import PATIENCE_SECONDS, File, send_file
from campaign.client.methods import Methods, asks, async_or_blocking
from campaign.wire import campaigns as wire
from campaign.wire.chat import NewWebhook, WebhookChange, WebhookQuery


def _path(campaign: str) -> str:
    return f"/api/campaigns/{quote(campaign, safe='')}"


def _webhook(campaign: str, in_party: str | None) -> str:
    return f"{_path(campaign)}/webhook" + ("" if in_party is None else f"?{urlencode({'in_party': in_party})}")


class OwnerMethods(Methods):
    campaigns = asks(wire.CampaignsQuery, lambda answer: answer.campaigns)
    jobs = asks(wire.JobsQuery, lambda answer: answer.jobs)
    webhook = asks(WebhookQuery)

    @async_or_blocking
    async def create(self, name: str, rules: str | None = None, *, game: str | None = None) -> wire.Invitation:
        """Create a campaign. The answer holds its game master's link."""
        return await self._http.call(
            "POST", "/api/campaigns", wire.Invitation, body=wire.NewCampaign(name, rules, game)
        )

    @async_or_blocking
    async def import_campaign(self, file: File) -> wire.Invitation:
        """Make a new campaign from an export. The answer holds its game master's link."""
        return await send_file(self._http, "/api/imports", file, wire.Invitation)

    @async_or_blocking
    async def delete(self, campaign: str, *, wait: bool = True) -> wire.Deletion:
        """Delete a campaign by its id. The answer says where its export is, or unless you `wait`, where it will be."""
        return await self._http.call("DELETE", _path(campaign), wire.Deletion, query=wire.DeletionQuery(wait))

    @async_or_blocking
    async def rebuild(self, campaign: str) -> wire.Rebuilt:
        """Discard a campaign's snapshots, and make them again from its log."""
        return await self._http.call("POST", f"{_path(campaign)}/rebuild", wire.Rebuilt)

    @async_or_blocking
    async def set_webhook(self, campaign: str, url: str, *, rolls: bool = False, in_party: str | None = None) -> None:
        """Post a party's recaps to a Discord webhook from now on, and with `rolls`, the table's rolls too."""
        await self._http.call("PUT", _webhook(campaign, in_party), NoneType, body=NewWebhook(url, rolls))

    @async_or_blocking
    async def change_webhook(self, campaign: str, *, rolls: bool, in_party: str | None = None) -> None:
        await self._http.call("PATCH", _webhook(campaign, in_party), NoneType, body=WebhookChange(rolls))

    @async_or_blocking
    async def remove_webhook(self, campaign: str, *, in_party: str | None = None) -> None:
        await self._http.call("DELETE", _webhook(campaign, in_party), NoneType)

    @async_or_blocking
    async def reissue_link(self) -> wire.OwnerLink:
        """Give the owner a new link. The old one stops working."""
        return await self._http.call("POST", "/api/owner-link", wire.OwnerLink)


class AsyncOwner(AsyncBase, OwnerMethods):
    """A client for the whole server, opened with the owner's link."""


class Owner(Blocking[AsyncOwner], OwnerMethods):
    """The blocking wrapper of `AsyncOwner`, with the same methods."""

    def __init__(self, link: str, *, patience: float = PATIENCE_SECONDS) -> None:
        super().__init__(AsyncOwner(link, patience=patience))
