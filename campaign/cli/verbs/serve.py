"""The verb that runs the server."""

from contextlib import nullcontext
from dataclasses import replace

import click

from campaign import limits
from campaign.cli.connector import setting, with_settings
from campaign.cli.group import cli
from campaign.problems import Invalid, Refused
from campaign.settings import DEFAULT_PORT, Settings

_SHORTEST_OWNER_TOKEN = 16


@cli.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, show_default=True)
@click.option("--lan", is_flag=True, help="Listen for other devices, and print an address and a QR code for phones.")
@click.option("--demo", is_flag=True, help="Add demo campaigns, and print links to them.")
@setting("--public-url", metavar="URL", help="What links begin with, behind a proxy or a tunnel.")
@setting("--owner-token", help="Default: one is generated, and its link is printed.")
@setting(
    "--rate-limit",
    type=click.FloatRange(min=0),
    default=limits.COMMANDS_PER_SECOND,
    show_default=True,
    help="Commands a second for each seat. 0 turns off every limit on a seat's rate, of reads and bytes too.",
)
@with_settings
def serve(
    settings: Settings,
    host: str | None,
    port: int,
    lan: bool,
    demo: bool,
    public_url: str | None,
    owner_token: str | None,
    rate_limit: float,
) -> None:
    """Run the server, until Ctrl+C."""
    from campaign.cli.serving import Serving
    from campaign.folder import claim
    from campaign.server.address import listen, local_url, reachable_url

    if public_url and not public_url.startswith(("http://", "https://")):
        raise Invalid("--public-url must begin with http:// or https://.")
    if owner_token and len(owner_token) < _SHORTEST_OWNER_TOKEN:
        raise Invalid(
            f"An owner's token that short can be guessed. Give it {_SHORTEST_OWNER_TOKEN} characters or more."
        )
    settings = replace(settings, owner_token=owner_token, rate_limit=rate_limit)
    with nullcontext() if settings.database_url else claim(settings.data) as other:
        if other:
            raise Refused(f"A server at {other.url} is already using {settings.data}. Stop it, or use another --data.")
        with listen(host or ("0.0.0.0" if lan else "127.0.0.1"), port) as listener:
            address = public_url.rstrip("/") if public_url else reachable_url(listener)
            Serving(settings, listener, address, local_url(listener), demo=demo, lan=lan).run()
