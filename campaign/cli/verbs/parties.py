"""The verb that gives an overview of every party."""

import click

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.output import print_entry, print_json, print_table, say
from campaign.prose import tallied
from campaign.wire.history import DatedSession, PartySummary


@cli.command()
@click.option(
    "-n", "--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many game sessions."
)
@with_json
@with_campaign
def parties(connector: Connector, limit: int, as_json: bool) -> None:
    """Show each party with its members, date and last doings, and the latest game sessions by the date in the world."""
    with connector.client() as client:
        world = client.parties()
    if as_json:
        print_json(world)
        return
    for party in world.parties:
        _print_party(party)
    print_table(("Session", "Party", "In the world", "Title", ""), map(_row, world.timeline[-limit:]))


def _print_party(party: PartySummary) -> None:
    say(f"{party.name} ({party.id}): {', '.join(party.members.values()) or 'nobody'}")
    remarks = (
        party.others and f"With them: {tallied(list(party.others.values()))}.",
        party.date and f"It is {party.date}.",
        party.session and f"Game session {party.session} is open.",
        party.round and f"Round {party.round}" + (f", {party.turn}'s turn." if party.turn else "."),
        party.due and f"Due: {', '.join(party.due)}.",
    )
    if said := " ".join(str(each) for each in remarks if each):
        say(f"        {said}")
    for entry in party.last:
        print_entry(entry)
    say()


def _row(dated: DatedSession) -> tuple[object, ...]:
    session = dated.session
    return session.number, dated.party_name, " to ".join(dated.dates), session.title or "", session.open * "open"
