"""Creating, listing and naming campaigns, and setting or updating their game."""

from typing import BinaryIO

import click

from campaign.cli.connector import Connector, with_campaign, with_json, with_server
from campaign.cli.group import cli
from campaign.cli.output import local_time, print_entry, print_json, print_table, say, strip_controls
from events.rulesets import DEFAULT_RULES


@cli.command()
@click.argument("name")
@click.option(
    "--rules", metavar="NAME", help=f"An installed rule set, or other. Without --game, it is {DEFAULT_RULES}."
)
@click.option("--game", metavar="NAME", help="A game to start with, such as d20, percentile or wild-die.")
@with_json
@with_server
def new(connector: Connector, name: str, rules: str | None, game: str | None, as_json: bool) -> None:
    """Create a campaign, and print its game master's link."""
    with connector.owner() as owner:
        made = owner.create(name, rules, game=game)
    if as_json:
        print_json(made)
    else:
        say(f"Created {name}. While `campaign serve` runs, its game master opens:\n{made.link}")


@cli.command()
@click.argument("file", type=click.File("rb"), required=False)
@with_json
@with_campaign
def game(connector: Connector, file: BinaryIO | None, as_json: bool) -> None:
    """Play by a game FILE, or without one, print the campaign's."""
    with connector.client() as client:
        if file:
            print_entry(entry := client.set_game(file.read()), as_json=as_json)
            for warning in () if as_json else entry.outcome.get("warnings", ()):
                click.echo(strip_controls(warning["text"]), err=True)
        else:
            click.echo(client.game_file(), nl=False)


@cli.command("list")
@with_json
@with_server
def list_campaigns(connector: Connector, as_json: bool) -> None:
    """List the campaigns."""
    with connector.owner() as owner:
        campaigns = owner.campaigns()
    if as_json:
        print_json(campaigns)
    elif not campaigns:
        say('There is no campaign yet. Create one with `campaign new "Its name"`.')
    else:
        rows = (
            (
                each.name,
                each.id,
                each.rules,
                each.position,
                local_time(each.created_at) + each.is_copy * ", as a copy",
                each.archived * "archived",
            )
            for each in campaigns
        )
        print_table(("Name", "Id", "Rules", "Entries", "Created", ""), rows)
        for each in campaigns:
            if each.chat_problem:
                say(f"The chat of {each.name}: {each.chat_problem}")


@cli.command()
@click.argument("name")
@with_json
@with_campaign
def rename(connector: Connector, name: str, as_json: bool) -> None:
    """Give a campaign another name."""
    with connector.client() as client:
        print_entry(client.do("rename_campaign", name=name), as_json=as_json)


@cli.command()
@click.option("--undo", is_flag=True, help="Bring the campaign back from the archive.")
@with_json
@with_campaign
def archive(connector: Connector, undo: bool, as_json: bool) -> None:
    """Put a campaign away. It can still be read, and takes no commands."""
    with connector.client() as client:
        info = client.archive(not undo)
    if as_json:
        print_json(info)
    else:
        say(f"{info.name} is {'archived' if info.archived else 'back in play'}.")


@cli.command("update-game")
@click.option("--preview", is_flag=True, help="Only say what would change.")
@with_json
@with_campaign
def update_game(connector: Connector, preview: bool, as_json: bool) -> None:
    """Play by the newer edition of the campaign's game."""
    with connector.client() as client:
        if not preview:
            print_entry(client.do("update_game"), as_json=as_json)
            return
        update = client.game_update()
    if as_json:
        print_json(update)
        return
    parts = [(update.name, update.news + update.details), *((each.name, each.changes) for each in update.sheets)]
    for heading, lines in parts:
        say("\n  ".join((heading, *lines)))
