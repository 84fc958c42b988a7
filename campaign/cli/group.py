"""The group that verbs join, and how a refusal ends a run."""

from typing import Any

import click

from campaign.cli.output import harmless, print_json
from campaign.problems import Problem

WANTS_JSON = "campaign.json"


class _Verbs(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            if ctx.meta.get(WANTS_JSON):
                print_json(problem.to_json())
            raise click.ClickException(harmless(problem.detail)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(harmless(str(error))) from None


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="campaign-server")
def cli() -> None:
    """Keep a tabletop campaign for years, live at every table.

    \b
    Try it:           campaign serve --demo
    Start your own:   campaign new "The Orc Road"

    Verbs work on this machine's data whether or not a server is running, or with --link on any server.
    """
