"""Carrying campaigns from one database to another as they are, with their ids, keys and seats."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from itertools import chain

from sqlalchemy import Connection

from campaign.archive.jobs import Progress
from campaign.archive.opening import connect, exclusive_access, existing, prepare
from campaign.archive.verification import verify
from campaign.problems import Refused
from campaign.prose import listed
from campaign.settings import Settings
from events.seat import Seat
from events.store import bulk, campaigns, media, seats, webhooks
from events.store import settings as stored
from events.store.campaigns import Listing


def copy_campaign(
    source: Connection, target: Connection, listing: Listing, sitting: Iterable[Seat], progress: Progress
) -> None:
    """Copy one campaign to another database: its listing, webhooks, log and files, with the seats in `sitting`."""
    id = listing.id
    campaigns.add(target, listing)
    for seat in sitting:
        seats.save(target, seat)
    for chat, webhook in webhooks.every(source, id).items():
        webhooks.save(target, chat, webhook)
    steps = chain(
        bulk.copy_log(source, id, id),
        bulk.copy_struck(source, id, id),
        *(bulk.copy_audio(source, id, id, file.id) for file in media.every(source, id)),
    )
    for done, step in enumerate(steps, start=1):
        step(target)
        progress(f"Writing {listing.name}", min(done * bulk.ENTRIES_A_STEP, listing.head), listing.head)


def copy_settings(source: Connection, target: Connection) -> None:
    """Copy the stored settings, such as the owner's token, except those that the target already has."""
    for name, value in stored.every(source).items():
        stored.add(target, name, value)


def move_to_postgresql(settings: Settings, progress: Progress) -> list[Listing]:
    """Copy every campaign from SQLite to PostgreSQL and verify it, all or nothing. The SQLite file stays as it is."""
    here = replace(settings, database_url=None)
    with exclusive_access(here), existing(here) as old, closing(connect(settings)) as new:
        prepare(old, here)
        prepare(new, settings)
        with old.reading() as source, new.writing() as target:
            listings = campaigns.every(source)
            if taken := [listing.name for listing in listings if campaigns.find(target, listing.id)]:
                raise Refused(f"That database already holds {listed(taken)}, so nothing was moved. Use an empty one.")
            for listing in listings:
                copy_campaign(source, target, listing, seats.of_campaign(source, listing.id).values(), progress)
                if faults := verify(target, listing, progress).faults:
                    raise Refused(f"Nothing was moved, because {listing.name} is not sound. {faults[0]}")
            copy_settings(source, target)
    return listings
