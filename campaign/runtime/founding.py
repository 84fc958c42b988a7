"""Creating a campaign with its first entry, and creating seats with their tokens."""

from random import SystemRandom

from sqlalchemy import Connection

from campaign import clock
from campaign.engine.command import parse_command
from campaign.engine.rulesets import installed, shipped_games
from campaign.engine.scene import Scene
from campaign.engine.telling import build_entry
from campaign.prose import sentence
from campaign.wire.campaigns import NewCampaign, NewSeat
from campaign.wire.names import one_of
from campaign.wire.tokens import hash_token, new_id, new_token
from events.rulesets import DEFAULT_RULES
from events.seat import MAIN, Seat, owner_seat
from events.store import campaigns, log, seats
from events.store.campaigns import Listing
from events.store.rows import ORIGIN, Row
from events.story import CampaignCreated
from projections.state import State

FIRST_SEAT = NewSeat("Game master", "gm")


def found(connection: Connection, new: NewCampaign) -> tuple[Seat, str]:
    """Create a campaign, and return its game master's seat and token."""
    id, now = new_id(), clock.now()
    usual, game = shipped_games()[one_of(new.game, shipped_games(), "game")] if new.game else (DEFAULT_RULES, None)
    rules = one_of(new.rules or usual, installed(), "rules")
    scene = Scene(State(), owner_seat(id), {}, SystemRandom(), now)
    scene.record(CampaignCreated(name=new.name, rules=rules))
    if game:
        parse_command(dict(game.command)).decide(scene)
    entry = build_entry(scene, lambda to: sentence(f"The campaign begins: {new.name}"), "create_campaign", 1)
    campaigns.add(connection, Listing(id, new.name, rules, epoch=new_id(), created_at=now))
    log.append(connection, [Row.of(id, entry, ORIGIN)])
    seat, token = new_seat(id, FIRST_SEAT)
    seats.save(connection, seat)
    return seat, token


def new_seat(campaign: str, new: NewSeat) -> tuple[Seat, str]:
    token = new_token()
    made = new.name, new.role, new.characters, new.real_dice, hash_token(token), clock.now(), new.in_party or MAIN
    return Seat(new_id(), campaign, *made), token
