"""Verbs that show the world's date and coming events, and import a calendar."""

from typing import Any, BinaryIO

import click
import msgspec

from campaign import limits
from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.output import print_entry, print_json, print_table, say
from campaign.cli.verbs.rosters import read_upload
from campaign.problems import NotFound
from campaign.prose import counted, listed
from campaign.wire.calendar import CalendarReport


@cli.command()
@with_json
@with_campaign
def calendar(connector: Connector, as_json: bool) -> None:
    """Show the date in the world, the phases of its moons, and the events that are coming."""
    with connector.client() as client:
        state = client.state().state
    if "calendar" not in state:
        raise NotFound("This campaign has no calendar. `campaign do set_calendar --help` says how to give it one.")
    if as_json:
        print_json({name: state[name] for name in ("calendar", "date", "coming_events")})
    else:
        print_date(state)


@cli.command()
@click.argument("file", type=click.File("rb"))
@click.option("--preview", is_flag=True, help="Say what would be imported, and change nothing.")
@click.option("--calendar", "name", metavar="NAME", help="Which one, if the file has several. Without it, the first.")
@click.option("--open", "is_open", is_flag=True, help="Let the table see the events that the file doesn't hide.")
@with_json
@with_campaign
def import_calendar(
    connector: Connector, file: BinaryIO, preview: bool, name: str | None, is_open: bool, as_json: bool
) -> None:
    """Import a calendar, with its date, moons and events, from Simple Calendar's or Fantasy Calendar's JSON.

    It replaces the calendar that there is. It is one entry, so `campaign undo` takes it back.
    """
    content = read_upload(file, "A calendar", "Export it without its notes.", limits.CALENDAR_FILE_BYTES)
    with connector.client() as client:
        if preview:
            report = client.preview_calendar(content, calendar=name, secret=not is_open)
            if as_json:
                print_json(report)
        else:
            entry = client.import_calendar(content, calendar=name, secret=not is_open)
            report = msgspec.convert(entry.outcome["report"], CalendarReport)
            print_entry(entry, as_json=as_json)
    if not as_json:
        _print_report(report)


def _print_report(report: CalendarReport) -> None:
    parts = counted(len(report.months), "month"), counted(len(report.weekdays), "weekday")
    say(f"{report.name}, from {report.source}: {listed(parts)}. It is {report.hour:02}:00 on {report.today}.")
    _print_sky(report.sky)
    rows = [(each.title, each.date, "yearly" * each.yearly, "secret" * each.secret) for each in report.events]
    print_table(("Event", "Date", "", ""), rows)
    if report.left_out:
        say("Not carried over:")
    for each in report.left_out:
        say(f"  {each.what}: {each.reason}")


def _print_sky(sky: list[dict[str, str]]) -> None:
    for each in sky:
        say(f"{each['moon']}: {each['phase']}")


def print_date(state: dict[str, Any], *, only_due: bool = False) -> None:
    if "calendar" not in state:
        return
    say(f"It is {state['date']['hour']:02}:00 on {state['calendar']['today']}.")
    _print_sky(state["calendar"].get("sky", []))
    rows = [
        (_distance(each["days_away"]), each["title"], each["date"], "secret" if each.get("secret") else "")
        for each in sorted(state["coming_events"].values(), key=lambda each: each["days_away"])
        if each["days_away"] <= 0 or not only_due
    ]
    print_table(("When", "Event", "Date", ""), rows)


def _distance(days: int) -> str:
    return f"{counted(-days, 'day')} ago" if days < 0 else f"In {counted(days, 'day')}" if days else "Today"
