"""The click group that verbs join, the plug-ins that rule sets add to it, and how a refusal ends a run."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import click

from campaign.cli.output import print_json, strip_controls
from campaign.problems import Problem

WANTS_JSON = "campaign.json"
Json = dict[str, Any]


class Terminal(NamedTuple):
    """A rule set's additions to the command line, registered by an entry point in `campaign.terminal`.

    It is separate from the rule set so that it loads quickly.
    """

    verbs: Sequence[click.Command] = ()
    columns: Mapping[str, Callable[[Json], str]] = {}
    """Extra columns for the characters in `campaign state`, by heading."""
    fields: Sequence[str] = ()
    """The character fields that this rule set displays itself. `campaign state` lists any others by name."""
    about_item: Callable[[Json], str | None] = lambda item: None


@cache
def terminals() -> list[Terminal]:
    """Load the command-line additions of every installed rule set."""
    from importlib.metadata import entry_points

    return [each.load() for each in entry_points(group="campaign.terminal")]


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *(verb.name or "" for each in terminals() for verb in each.verbs)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        return next((verb for each in terminals() for verb in each.verbs if verb.name == cmd_name), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            if ctx.meta.get(WANTS_JSON):
                print_json(problem.to_json())
            raise click.ClickException(strip_controls(problem.detail)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            from campaign.files import as_disk_full

            raise click.ClickException(strip_controls(str(as_disk_full(error) or error))) from None


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="campaign-server")
def cli() -> None:
    """Keep a tabletop campaign for years, live at every table.

    \b
    Try it:           campaign serve --demo
    Start your own:   campaign new "The Orc Road"

    Verbs work on this machine's data whether or not a server is running, or with --link on any server.
    """
