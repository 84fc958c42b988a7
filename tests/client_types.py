"""What a type checker knows of the clients. `mypy` checks this, and fails on an `ignore` that isn't needed."""

from typing import assert_type

from campaign.client import AsyncClient, AsyncOwner, Client, Owner, SeenEntry
from campaign.rulesets.era.wire import BestArrowQuery, BestArrows
from campaign.wire.campaigns import CampaignInfo
from campaign.wire.history import RetiredCharacters, RetiredQuery, ValueHistory


def blocking(client: Client, owner: Owner) -> None:
    assert_type(client.why("party.name", limit=3), ValueHistory)
    assert_type(client.log(after=3), list[SeenEntry])
    assert_type(client.roster_csv(), bytes)
    assert_type(client.do("rest", hours=8), SeenEntry)
    assert_type(client.ask(RetiredQuery()), RetiredCharacters)
    assert_type(client.ask(BestArrowQuery("mira", 30)), BestArrows)
    assert_type(owner.campaigns(), list[CampaignInfo])
    client.why()  # type: ignore[call-arg]
    client.log(after="3")  # type: ignore[arg-type]
    client.fork("Copy", at="3")  # type: ignore[arg-type]
    client.whither()  # type: ignore[attr-defined]


async def awaited(client: AsyncClient, owner: AsyncOwner) -> None:
    assert_type(await client.why("party.name", limit=3), ValueHistory)
    assert_type(await client.log(after=3), list[SeenEntry])
    assert_type(await client.roster_csv(), bytes)
    assert_type(await client.do("rest", hours=8), SeenEntry)
    assert_type(await client.ask(RetiredQuery()), RetiredCharacters)
    assert_type(await client.ask(BestArrowQuery("mira", 30)), BestArrows)
    assert_type(await owner.campaigns(), list[CampaignInfo])
    await client.why()  # type: ignore[call-arg]
    await client.log(after="3")  # type: ignore[arg-type]
    await client.fork("Copy", at="3")  # type: ignore[arg-type]
    await client.whither()  # type: ignore[attr-defined]
