"""Verbs that undo and redo, and that read the past: game sessions, replays, recaps, the memorial and luck."""

import sys
import time
from functools import lru_cache, partial
from pathlib import Path

import click

from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.names import Names
from campaign.cli.output import local_time, print_entry, print_json, print_table, say
from campaign.cli.parties import PartyNames
from campaign.cli.verbs.archive import NEW_FILE, new_file
from campaign.cli.verbs.state_and_log import forwards
from campaign.files import plain_name
from campaign.problems import NotFound
from campaign.prose import listed
from campaign.wire.history import MemorialQuery, UndoPreview
from events.seat import MAIN
from events.wording import in_words


@cli.command()
@click.argument("position", type=int, required=False)
@click.option("--session", type=int, metavar="NUMBER", help="Undo a whole game session.")
@click.option("--after", type=int, metavar="POSITION", help="Undo everything after this entry.")
@click.option("--cascade", is_flag=True, help="Also undo the later entries that rest on it.")
@click.option("--seen", type=int, metavar="POSITION", help="Refuse if it would touch anything newer than this.")
@click.option("--preview", is_flag=True, help="Say what would happen, and change nothing.")
@with_json
@with_campaign
def undo(
    connector: Connector,
    position: int | None,
    session: int | None,
    after: int | None,
    cascade: bool,
    seen: int | None,
    preview: bool,
    as_json: bool,
) -> None:
    """Undo the latest action, or the one at POSITION. `campaign redo` brings it back."""
    with connector.client() as client:
        if not preview:
            entry = client.do("undo", position=position, session=session, after=after, cascade=cascade, seen=seen)
            print_entry(entry, as_json=as_json)
        elif as_json:
            print_json(client.preview_undo(position=position, session=session, after=after))
        else:
            _print_preview(client.preview_undo(position=position, session=session, after=after), "Undone")


def _print_preview(preview: UndoPreview, fate: str) -> None:
    say(preview.text)
    for death in preview.deaths:
        say(death.text)
    for records in preview.records:
        say(records.text)
    if preview.count + preview.dependent_count > 1:
        say("By kind: " + ", ".join(f"{in_words(kind)} ×{count:,}" for kind, count in preview.kinds.items()))
    for heading, entries, count in (
        (fate, preview.entries, preview.count),
        ("Undone too, with --cascade", preview.dependents, preview.dependent_count),
    ):
        if entries:
            say(f"\n{heading}:")
        for entry in entries:
            print_entry(entry)
        if count > len(entries):
            say(f"        and {count - len(entries):,} more")
    say("\nToday's values:" if preview.changes else "\nNone of today's values would change.")
    for change in preview.changes:
        say(f"        {change.text}")


@cli.command()
@click.argument("position", type=int, required=False)
@click.option("--preview", is_flag=True, help="Say what would come back, and change nothing.")
@with_json
@with_campaign
def redo(connector: Connector, position: int | None, preview: bool, as_json: bool) -> None:
    """Take back the latest undo, or the one at POSITION."""
    with connector.client() as client:
        if not preview:
            print_entry(client.do("redo", position=position), as_json=as_json)
        elif as_json:
            print_json(client.preview_redo(position=position))
        else:
            _print_preview(client.preview_redo(position=position), "Brought back")


@cli.command()
@with_json
@with_campaign
def sessions(connector: Connector, as_json: bool) -> None:
    """List the game sessions."""
    with connector.client() as client:
        played, parties = client.sessions(), PartyNames(client)
        names = {each.party: parties.of(each.party) for each in played}
    if as_json:
        print_json(played)
    elif not played:
        say("No game session has been played yet. Start one with `campaign do start_session`.")
    else:
        rows = (
            (
                each.number,
                each.date or local_time(each.started_at),
                names[each.party],
                each.title or "",
                f"{each.first}-{each.last}",
                each.open * "open",
            )
            for each in played
        )
        print_table(("Session", "Started", "Party", "Title", "Entries", ""), rows)


@cli.command()
@click.argument("session", type=int, required=False)
@click.option("--pace", type=click.FloatRange(min=0), metavar="SECONDS", help="Go on by itself, at this pace.")
@click.option("--everyone", is_flag=True, help="Play it back at the party's table, and not here.")
@click.option("--stop", is_flag=True, help="End a playback at the tables.")
@with_json
@with_campaign
def replay(
    connector: Connector, session: int | None, pace: float | None, everyone: bool, stop: bool, as_json: bool
) -> None:
    """Step through a game session, with what each entry changed. Without SESSION, it is the latest."""
    from campaign.history.changes import changes_between

    with connector.client() as client:
        if stop:
            client.stop_playback()
            return
        if everyone:
            client.play_back(session, seconds_per_entry=3 if pace is None else pace)
            return
        played = [each for each in client.sessions() if session in (each.number, None)]
        if not played:
            raise NotFound("There is no such game session. `campaign sessions` lists them.")
        # It is all read first, so that the data folder is free while somebody steps slowly.
        parties = PartyNames(client)
        evening = max(played, key=lambda each: (each.party == parties.at_hand, each.first))
        state_at = lru_cache(2)(
            partial(client.state, in_party=evening.party if evening.party in parties.open else None)
        )
        steps = []
        for entry in forwards(partial(client.log, session=evening.number), evening.first - 1, evening.last + 1):
            if not entry.undone and entry.kind not in ("undo", "redo"):
                before, after = state_at(entry.position - 1).state, state_at(entry.position).state
                is_one_party = before["party"].get("id", MAIN) == after["party"].get("id", MAIN)
                steps.append((entry, changes_between(before, after) if is_one_party else []))
    by_key = pace is None and sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    if by_key:
        say("Any key steps on, and q stops.")
    for entry, changes in steps:
        if as_json:
            print_json({"entry": entry, "changes": changes})
        else:
            print_entry(entry)
            for change in changes:
                say(f"          {change.text}")
        if by_key and click.getchar() == "q":
            return
        time.sleep(pace or 0)


@cli.command()
@click.argument("who")
@click.argument("value", required=False)
@click.option("--item", is_flag=True, help="WHO is an item, and not a character.")
@click.option("-n", "--limit", type=int, default=30, show_default=True, help="How many changes.")
@click.option("--before", type=int, metavar="POSITION", help="End before this entry.")
@with_json
@with_campaign
def why(
    connector: Connector, who: str, value: str | None, item: bool, limit: int, before: int | None, as_json: bool
) -> None:
    """List the entries that changed a value.

    \b
      campaign why Mira hp.current
      campaign why --item "Iron key" owner
      campaign why party.resources.gold.current
    """
    with connector.client() as client:
        kind = "item" if item else "character"
        path = who if value is None else f"{kind}s.{Names(client).id_of(who, kind)}.{value}"
        history = client.why(path, before=before, limit=limit)
    if as_json:
        print_json(history)
        return
    if not history.changes:
        say("There has never been such a value. `campaign state --json` shows those that there are.")
    rows = (
        (change.position, _shown(change.before), _shown(change.after))
        + ((entry.by, local_time(entry.at), " ".join(entry.text.split())) if (entry := change.entry) else ("", "", ""))
        for change in history.changes
    )
    print_table(("Entry", "Before", "After", "Who", "When", "What"), rows)
    if history.more:
        say(f"For earlier changes, add --before {history.changes[0].position}.")


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_shown(part)}" for name, part in value.items() if part != {})
    return "-" if value is None else str(value)


@cli.command()
@click.argument("session", type=int, required=False)
@click.option("--secrets", is_flag=True, help="The game master's version, which is not for sharing.")
@click.option("--plain", is_flag=True, help="Plain text, for wherever Markdown isn't rendered.")
@with_campaign
def recap(connector: Connector, session: int | None, secrets: bool, plain: bool) -> None:
    """Print a game session as Markdown for the group's chat. Without SESSION, it is the latest."""
    with connector.client() as client:
        say(client.recap(session, secrets=secrets, format="text" if plain else "markdown").rstrip())


@cli.command()
@click.argument("file", type=NEW_FILE, required=False)
@click.option("--world", is_flag=True, help="Tell what every party did. For a game master.")
@with_campaign
def book(connector: Connector, file: Path | None, world: bool) -> None:
    """Save the whole campaign, as the table knows it, as one HTML FILE to read offline or print."""
    from events.world import WRITE_UP

    with connector.client() as client:
        file = new_file(file, f"{plain_name(client.info().name)}.html")
        client.export_book(file, world=world)
        pages = client.pages(kind=WRITE_UP)
        left_out = [page.title for page in pages if page.hidden or page.to or (page.elsewhere and not world)]
    say(f"Saved {file}.")
    if left_out:
        say(f"It leaves out the write-ups that the whole table can't read: {listed(left_out)}.")


@cli.command()
@click.option("--everyone", is_flag=True, help="Foes too, and not only the party and those who had a funeral.")
@with_json
@with_campaign
def memorial(connector: Connector, everyone: bool, as_json: bool) -> None:
    """Remember the fallen."""
    with connector.client() as client:
        honored = earlier = client.memorial(everyone=everyone)
        while len(earlier) == MemorialQuery().limit:
            earlier = client.memorial(everyone=everyone, before=honored[0].position)
            honored = earlier + honored
    if as_json:
        print_json(honored)
        return
    if not honored:
        say("Nobody has fallen.")
    for fallen in honored:
        when = f"in game session {fallen.session}" if fallen.session else f"on {local_time(fallen.at, '%Y-%m-%d')}"
        say(f"{fallen.name} died {when}" + (f": {fallen.cause}" if fallen.cause else "."))
        if fallen.funeral:
            say(f"  {fallen.funeral}")


@cli.command()
@click.argument("session", type=click.IntRange(min=1), required=False)
@with_json
@with_campaign
def luck(connector: Connector, session: int | None, as_json: bool) -> None:
    """Compare each player's dice with fair ones. Without a game SESSION, it covers all time."""
    with connector.client() as client:
        found = client.luck(session)
    if as_json:
        print_json(found)
        return
    rows = [
        (player.name, f"real {it.die}" if it.by_hand else it.die, it.count, it.mean, it.expected_mean, it.verdict)
        for player in found.players
        for it in player.dice
    ]
    if rows:
        print_table(("Player", "Die", "Throws", "Average", "Expected", ""), rows)
    else:
        say("No dice have fallen in the open.")
