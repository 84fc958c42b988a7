"""Reading the state and the log."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

import click

from campaign import limits
from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import Json, cli
from campaign.cli.names import Names
from campaign.cli.output import print_entry, print_json, say
from campaign.cli.parties import PartyNames, concerns
from campaign.cli.sheets import print_state
from campaign.problems import Unauthorized, Unavailable
from campaign.wire.history import DatesQuery, WorldDays
from projections.views.entry import SeenEntry

if TYPE_CHECKING:
    from campaign.client import Update

Page = Callable[..., list[SeenEntry]]


@cli.command()
@click.option("--at", type=int, metavar="POSITION", help="Show the past.")
@with_json
@with_campaign
def state(connector: Connector, at: int | None, as_json: bool) -> None:
    """Show the party, the others and their gear."""
    with connector.client() as client:
        answer = client.state(at)
    if as_json:
        print_json(answer)
    else:
        print_state(answer.state, answer.position)


@cli.command()
@click.option("-n", "--limit", type=click.IntRange(min=1), default=30, show_default=True, help="How many entries.")
@click.option("--all", "everything", is_flag=True, help="Every entry that matches.")
@click.option("--after", type=int, metavar="POSITION", help="Start after this entry.")
@click.option("--before", type=int, metavar="POSITION", help="End before this entry.")
@click.option("--character", metavar="NAME", help="Only entries about this character.")
@click.option("--kind", metavar="TYPES", help="Only these commands, such as wound,heal.")
@click.option("--session", type=int, metavar="NUMBER", help="Only this game session.")
@click.option("--search", metavar="WORDS", help="Only entries with all these words, in any case or accents.")
@click.option("--here", is_flag=True, help="Leave out what other parties did meanwhile.")
@with_json
@with_campaign
def log(
    connector: Connector,
    limit: int,
    everything: bool,
    after: int | None,
    before: int | None,
    character: str | None,
    kind: str | None,
    session: int | None,
    search: str | None,
    here: bool,
    as_json: bool,
) -> None:
    """Show the latest entries, or search the log."""
    with connector.client() as client:
        character = Names(client).resolve(character, {"x-ref": "character"})
        page = partial(client.log, character=character, kind=kind, session=session, search=search, here=here)
        entries: Iterable[SeenEntry]
        if everything or after is not None:
            entries = forwards(page, after or 0, before, None if everything else limit)
        else:
            entries = latest = _backwards(page, before or client.info().position + 1, limit)
            if not latest:
                return
            after = latest[0].position
        days = WorldDays([]) if as_json else client.ask(DatesQuery(after=after or 0))
        parties = PartyNames(client)
        for date, of_one_day in groupby(entries, lambda entry: days.of_entry(entry.position, entry.party)):
            if date:
                say(date)
            for entry in of_one_day:
                print_entry(entry, as_json=as_json, elsewhere=parties.elsewhere(entry))


def forwards(page: Page, after: int, before: int | None = None, count: int | None = None) -> Iterator[SeenEntry]:
    """Page through the log oldest first, from `after` until `before` or until `count` entries are read."""
    while count != 0 and (entries := page(after=after, before=before, limit=min(count or 10**9, limits.LOG_PAGE))):
        yield from entries
        after, count = entries[-1].position, count and count - len(entries)


def _backwards(page: Page, before: int, count: int) -> list[SeenEntry]:
    found: list[SeenEntry] = []
    while len(found) < count and (entries := page(before=before, limit=min(count - len(found), limits.LOG_PAGE))):
        found[:0], before = entries, entries[0].position
    return found


@cli.command()
@with_json
@with_campaign
def watch(connector: Connector, as_json: bool) -> None:
    """Show each entry as it happens, until Ctrl+C."""
    latest: Update | None = None
    with suppress(KeyboardInterrupt):
        while True:
            for update in _updates(connector, latest):
                if update.entry:
                    print_entry(update.entry, as_json=as_json, elsewhere=_elsewhere(update.entry, update.state))
                elif latest is None and not as_json:
                    say(f"Watching {update.state['name']} from position {update.position}. Ctrl+C stops.")
                latest = update
            time.sleep(1)


def _elsewhere(entry: SeenEntry, state: Json) -> str:
    if "parties" not in state or concerns(entry, state["party"]["id"]):
        return ""
    return str(state["parties"].get(entry.party, {}).get("name", entry.party))


def _updates(connector: Connector, latest: "Update | None") -> Iterator["Update"]:
    """Yield updates until this server stops. A server on this machine has a new address and token at each start."""
    since, epoch = (latest.position, latest.epoch) if latest else (None, None)
    # With no server running, it takes one look and lets go, so that other commands can have the data folder.
    briefly = connector.would_hold_the_folder()
    passing = (Unavailable, Unauthorized) if latest and not connector.link else ()
    with suppress(*passing), connector.client() as client:
        for update in client.follow(since=since, epoch=epoch, reconnect=connector.link is not None):
            yield update
            if briefly and update.entry is None:
                return
