"""The demo campaigns: an evening of each, played through real commands."""

from collections.abc import Sequence
from importlib.resources import files

from sqlalchemy import Connection

from campaign.runtime.founding import found, new_seat
from campaign.runtime.host import Host
from campaign.wire.campaigns import NewCampaign, NewSeat
from campaign.wire.validation import read_json
from events.seat import Seat
from events.store import campaigns, seats, settings

_EVENINGS = {
    "evening.jsonl": (
        NewCampaign("The Salt Road"),
        (NewSeat("Tamsin's player", "player", ("tamsin",)), NewSeat("Shared display", "viewer")),
    ),
    "d20.jsonl": (
        NewCampaign("The Sunken Keep", game="d20"),
        tuple(NewSeat(f"{name}'s player", "player", (name.lower(),)) for name in ("Sela", "Torvin", "Ilse", "Brannoc")),
    ),
}


async def find_demo(host: Host) -> str | None:
    """The id of the first demo campaign, if one was staged and still exists."""
    id = await host.storage.read(settings.read, "demo")
    listing = await host.storage.read(campaigns.find, id or "")
    return listing.id if listing else None


async def stage_demo(host: Host) -> dict[str, list[tuple[Seat, str]]]:
    """Create and play each demo campaign. Return their seats with their tokens, by campaign name."""
    staged = {new.name: await _play(host, script, new, guests) for script, (new, guests) in _EVENINGS.items()}
    first, _ = next(iter(staged.values()))[0]
    await host.storage.write(settings.write, "demo", first.campaign)
    return staged


async def _play(host: Host, script: str, new: NewCampaign, invited: Sequence[NewSeat]) -> list[tuple[Seat, str]]:
    gm, token = await host.storage.write(found, new)
    live = host.campaign(gm.campaign)
    for line in files(__package__).joinpath(script).read_bytes().splitlines():
        await live.do(gm, read_json(line))
    guests = [new_seat(gm.campaign, guest) for guest in invited]

    def save(connection: Connection) -> None:
        for seat, _ in guests:
            seats.save(connection, seat)

    await live.change(lambda loaded, writes: writes.also(save))
    return [(gm, token), *guests]
