"""Reading the creatures in an uploaded file. The readers are slow to import, so this loads at the first upload."""

import re
from typing import Any

from campaign.commands.bestiary import creature_in
from campaign.engine.rulesets import kept_in
from campaign.files import decode_text, encoding_named
from campaign.rosters.errors import combine_faults
from campaign.rosters.monsters.draft import Rules, letters
from campaign.rosters.monsters.files import Imported, creatures_from, in_vault, listed_in, written_in
from campaign.rosters.reading import read_roster
from campaign.rosters.spreadsheets import is_workbook
from campaign.runtime.loaded import LoadedCampaign
from campaign.wire.validation import read_json_file, without_remarks
from projections.views.state import Json


def rules_of(loaded: LoadedCampaign) -> Rules:
    """Return the campaign's actions and spell names, which imported creatures are matched against."""
    offered = [each.for_creatures(loaded.state) for each in kept_in(loaded.state.campaign.rules)]
    return Rules(
        {name: action for actions, _ in offered for name, action in actions.items()},
        {letters(name): name for _, spells in offered for name in spells},
    )


def read_creatures(
    game: Rules, bases: dict[str, Json] | None, content: bytes, encoding: str | None, rules: str
) -> tuple[Imported, list[str]]:
    """The creatures in a file, and any columns that weren't used."""
    if (listed := _listed(content, encoding)) is not None:
        return creatures_from(listed, game, bases), []
    roster = read_roster(content, encoding, rules, of_creatures=True)
    if roster.faults:
        raise combine_faults(roster.faults)
    return Imported(list(map(creature_in, roster.rows)), []), roster.unused_columns


def _listed(content: bytes, encoding: str | None) -> list[Any] | None:
    """Return the raw creatures in a vault, a note or a JSON file, or None for a spreadsheet."""
    if is_workbook(content):
        return in_vault(content)
    text = decode_text(content, encoding and encoding_named(encoding))
    lines = without_remarks(text)
    first = next(filter(None, lines), "")
    is_json = first.startswith(("[", "{"))
    # A Markdown note may begin with a link, whose bracket looks like JSON.
    if (not is_json or re.match(r"\[\[?[^\W\d]", first)) and (written := written_in(text)):
        return written
    return listed_in(read_json_file(lines)) if is_json else None
