"""Connecting a verb to a campaign: by a link, through the server that holds the data folder, or by a temporary one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from campaign.cli.group import WANTS_JSON
from campaign.cli.names import Names, pick
from campaign.problems import Invalid, NotFound
from campaign.prose import listed
from campaign.settings import Settings, default_data_folder
from campaign.wire.tokens import Link

if TYPE_CHECKING:
    from campaign.client import Client, Owner

Verb = Callable[..., None]

_PATIENCE_SECONDS = 5.0
_FOLDER = click.Path(file_okay=False, path_type=Path, resolve_path=True)


def setting(flag: str, *aliases: str, **details: Any) -> Callable[[Verb], Verb]:
    """An option that can also be set in the environment: --data as CAMPAIGN_DATA."""
    details.setdefault("envvar", f"CAMPAIGN_{flag.removeprefix('--').replace('-', '_').upper()}")
    return click.option(flag, *aliases, show_envvar=True, **details)


def with_settings(verb: Verb) -> Verb:
    """Give a verb the options that say where the data is, as `settings`."""

    @setting("--data", type=_FOLDER, help="The data folder. Default: your user data folder.")
    @setting("--database-url", metavar="URL", help="PostgreSQL, in place of SQLite.")
    @setting("--backups", type=_FOLDER, help="Default: `backups` in the data folder.")
    @wraps(verb)
    def run(data: Path | None, database_url: str | None, backups: Path | None, **others: Any) -> None:
        settings = Settings(data=data or default_data_folder(), database_url=database_url, backups=backups)
        verb(settings=settings, **others)

    return run


def with_json(verb: Verb) -> Verb:
    """Give a verb the `--json` flag, as `as_json`. A refusal is then printed as JSON too."""

    def remember(context: click.Context, parameter: click.Parameter, value: bool) -> bool:
        context.meta[WANTS_JSON] = value
        return value

    return click.option("--json", "as_json", is_flag=True, callback=remember, help="Print JSON.")(verb)


def with_server(verb: Verb) -> Verb:
    """Give a verb the options that name a server, as `connector`."""

    @setting("--link", metavar="LINK", help="A seat's or the owner's link, for any server.")
    @with_settings
    @wraps(verb)
    def run(
        link: str | None, settings: Settings, campaign: str | None = None, in_party: str | None = None, **others: Any
    ) -> None:
        verb(connector=Connector(settings, Link.parse(link) if link else None, campaign, in_party), **others)

    return run


def with_campaign(verb: Verb) -> Verb:
    """Give a verb the options that name a campaign, as `connector`."""
    help = "The campaign's name or id. Default: the only one."
    in_party = click.option("--in-party", metavar="NAME", help="One of several parties, by its name or id.")
    return setting("--campaign", "-c", envvar="CAMPAIGN_NAME", metavar="NAME", help=help)(in_party(with_server(verb)))


class Connector(NamedTuple):
    """Opens a `Client` or an `Owner` on the server and campaign that a verb's options name."""

    settings: Settings
    link: Link | None
    campaign: str | None
    in_party: str | None = None
    """The party's name or id, as it was typed."""

    @contextmanager
    def owner(self) -> Iterator["Owner"]:
        from campaign.client import Owner

        with self._server() as link, Owner(str(link), patience=_PATIENCE_SECONDS) as owner:
            yield owner

    @contextmanager
    def client(self) -> Iterator["Client"]:
        from campaign.client import Client

        with self._server() as link:
            if link.campaign is None:
                with self._replace(link=link).owner() as owner:
                    link = link._replace(campaign=self.choose_campaign(owner))
            party = None
            if self.in_party is not None:
                with Client(str(link), patience=_PATIENCE_SECONDS) as asker:
                    party = Names(asker).id_of(self.in_party, "party")
            with Client(str(link), patience=_PATIENCE_SECONDS, in_party=party) as client:
                yield client

    def would_hold_the_folder(self) -> bool:
        """Whether connecting would lock the data folder, as no server runs. That keeps every other verb waiting."""
        from campaign.folder import claim

        if self.link or self.settings.database_url:
            return False
        with claim(self.settings.data) as server:
            return server is None

    def choose_campaign(self, owner: "Owner") -> str:
        """The id of the campaign that was named, or else of the only one. Archived ones count only if all are."""
        campaigns = owner.campaigns()
        if self.campaign:
            return pick(self.campaign, {each.id: each.name for each in campaigns}, "campaign")
        candidates = [each for each in campaigns if not each.archived] or campaigns
        if not candidates:
            raise NotFound('There is no campaign yet. Create one with `campaign new "Its name"`.')
        if len(candidates) > 1:
            raise Invalid(f"Say which campaign, with -c: {listed((repr(each.name) for each in candidates), 'or')}.")
        return candidates[0].id

    @contextmanager
    def _server(self) -> Iterator[Link]:
        from campaign.folder import claim

        if self.link:
            yield self.link
            return
        with nullcontext() if self.settings.database_url else claim(self.settings.data) as server:
            if server:
                yield Link(server.url, None, server.token)
                return
            from campaign.server.temporary import temporary_server

            with temporary_server(self.settings) as link:
                yield link
