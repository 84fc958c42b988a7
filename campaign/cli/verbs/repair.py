"""Repairing damaged logs. It works on the database itself, so it runs on the server's machine."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from campaign.cli.connector import with_json, with_settings
from campaign.cli.group import cli
from campaign.cli.output import print_json, showing_progress, strip_controls
from campaign.cli.verbs.backups import backup_file, named, one_campaign
from campaign.problems import Refused
from campaign.prose import counted, listed
from campaign.settings import Settings

if TYPE_CHECKING:
    from campaign.archive.repair.procedure import Repair

_NAMED_AT_MOST = 20


@cli.command()
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--strike", is_flag=True, help="Strike out what no backup has, and undo what depends on it.")
@click.option("--yes", is_flag=True, help="Don't ask first.")
@one_campaign
@with_json
@with_settings
def repair(settings: Settings, file: Path | None, strike: bool, yes: bool, campaign: str | None, as_json: bool) -> None:
    """Take damaged entries from the backups, or from a backup FILE, and keep all play since."""
    from campaign.archive.repair.procedure import mend, strike_out

    def tell(text: str) -> None:
        click.echo(strip_controls(text), err=as_json)

    with showing_progress("Repairing") as progress:
        choose = partial(named, campaign) if campaign else None
        repairs = mend(settings, file and backup_file(settings, file), choose, progress)
    for each in repairs:
        tell(f"{each.name}: {_outcome(each)}")
    if left := [each for each in repairs if each.damaged]:
        try:
            with showing_progress("Finding what depends on them") as progress:
                strike_out(settings, left, progress, for_real=False)
        except Refused as refusal:
            raise Refused(
                f"To see what depends on them, or strike them out, no server may run. {refusal.detail}"
            ) from None
        for each in left:
            tell(_losses(each))
        if not strike:
            tell("Name a backup that has them, or run `campaign repair --strike`.")
        elif yes or click.confirm("Strike them out?", abort=True, err=True):
            with showing_progress("Striking out") as progress:
                strike_out(settings, left, progress, for_real=True)
            tell(f"Struck out. What was there before is kept in {left[0].kept}")
    if as_json:
        print_json(repairs)
    if any(each.damaged or each.fault for each in repairs):
        raise SystemExit(1)


def _outcome(repair: "Repair") -> str:
    said = []
    if repair.mended:
        said.append(f"Mended {_entries(repair.mended)}{f' from {listed(repair.sources)}' if repair.sources else ''}.")
    if repair.damaged:
        said.append(f"No backup has a sound copy of {_entries(repair.damaged)}.")
    if repair.fault:
        said.append(f"{repair.fault} It is as it was saved, so upgrade, or restore an earlier backup.")
    return " ".join(said) or "No entry is damaged."


def _losses(repair: "Repair") -> str:
    losses, lines = repair.losses, [f"Striking out in {repair.name}:"]
    if losses and losses.struck:
        lines.append(f"  loses {_entries(losses.struck)}")
    if losses and losses.retold:
        lines.append(f"  loses the words of {_entries(losses.retold)}, and keeps what happened there")
    dependents = losses.dependents if losses else []
    lines.append(f"  undoes {counted(len(dependents), 'later entry', 'later entries')} that would no longer fit")
    return "\n".join([*lines, *(f"{each.position:>10}  {' '.join(each.text.split()):.100}" for each in dependents)])


def _entries(positions: list[int]) -> str:
    if len(positions) > _NAMED_AT_MOST:
        return f"{len(positions):,} entries from {positions[0]} to {positions[-1]}"
    return f"{'entry' if len(positions) == 1 else 'entries'} {listed(positions)}"
