"""Dice and their odds. Only a question about a character needs a campaign."""

from collections.abc import Sequence
from random import SystemRandom
from typing import get_args

import click

from campaign.cli.arguments import read_command, schema_of
from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.histogram import print_histogram
from campaign.cli.names import Names
from campaign.cli.output import print_json, say
from campaign.prose import labelled, listed
from campaign.wire.fields import Dialect
from campaign.wire.odds import Distribution, Odds

_FREE_TEXT = {"ignore_unknown_options": True}


@cli.command(context_settings=_FREE_TEXT)
@click.argument("words", metavar="ROLL", nargs=-1, required=True, type=click.UNPROCESSED)
@click.option("--dialect", type=click.Choice(get_args(Dialect)), help="Whose meaning applies where tools differ.")
@with_json
def roll(words: tuple[str, ...], dialect: Dialect | None, as_json: bool) -> None:
    """Roll dice, outside any campaign.

    To roll into a campaign's log, use `campaign do roll`.

    \b
      campaign roll 4d6kh3
      campaign roll "1d20+5 adv to hit"
    """
    from campaign import dice

    notation = dice.parse(" ".join(words), dialect)
    rolled = dice.roll(notation, rng=SystemRandom())
    if as_json:
        print_json(
            {"total": rolled.total, "faces": rolled.faces, "working": rolled.working, "reading": notation.reading}
        )
    else:
        say(f"{labelled(notation.expression, notation.label)}: {rolled.working} = {rolled.total}")
        say(notation.reading)


def _questions() -> dict[str, tuple[str, str | None]]:
    """The options that rule sets add to `campaign odds`. Each maps to the field that takes the dice, and its help."""
    from campaign.engine.odds import dice_options

    return dice_options()


class _WithRuleSetsOptions(click.Command):
    """A click command that adds the rule sets' options only for help or an unknown option, as they are slow to load."""

    _theirs: Sequence[click.Option] = ()

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        own = {flag for each in self.params for flag in each.opts}
        flags = {word.partition("=")[0] for word in args if word.startswith("--") or word in ctx.help_option_names}
        if flags - own or ctx.resilient_parsing:
            self._theirs = [click.Option([f"--{name}"], help=about) for name, (_, about) in _questions().items()]
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self._theirs, *super().get_params(ctx)]


@cli.command(cls=_WithRuleSetsOptions, context_settings=_FREE_TEXT)
@click.argument("words", metavar="ROLL", nargs=-1, required=True, type=click.UNPROCESSED)
@with_json
@with_campaign
def odds(connector: Connector, words: tuple[str, ...], as_json: bool, **options: str | None) -> None:
    """Draw the exact odds of a roll, or of any command in a campaign that dice decide.

    \b
      campaign odds 4d6kh3
      campaign odds roll 1d20+@STR character=Mira
    """
    from campaign import dice
    from campaign.dice.odds import of_roll

    if _is_a_command(type := words[0].replace("-", "_")):
        with connector.client() as client:
            schema = schema_of(client.commands(type), type)
            fields = Names(client).resolve(read_command(type, words[1:], schema), schema)
            (print_json if as_json else _print_odds)(client.odds(fields.pop("type"), **fields))
        return
    text, given = " ".join(words), {name: value for name, value in options.items() if value}
    if given:
        title, distribution = _ask_a_rule_set(text, given)
    else:
        title, distribution = dice.parse(text).reading, of_roll(dice.parse(text))
    if as_json:
        print_json(distribution)
    else:
        say(title)
        print_histogram(distribution)


def _is_a_command(word: str) -> bool:
    """Whether a word is a command type. Dice notation is ruled out first, to avoid loading every command."""
    from campaign.dice.labels import DIE

    if not word.isidentifier() or DIE.match(word):
        return False
    from campaign.engine.command import declared_commands

    return word in declared_commands()


def _ask_a_rule_set(text: str, given: dict[str, str]) -> tuple[str, Distribution]:
    from campaign.engine.extensions import composed
    from campaign.engine.odds import OddsQuery
    from campaign.wire.validation import validate

    field = _questions()[min(given)][0]
    question = validate({field: text, **given}, composed(OddsQuery)).question()
    return f"{field.capitalize()} {text}, against {listed(given.values())}", question()


def _print_odds(odds: Odds) -> None:
    drop = "" if odds.drop is None else f", and {odds.drop:.1%} to drop the target"
    if odds.chance is not None:
        aim = "hit" if odds.distribution or odds.hits else "succeed"
        say(f"{odds.chance:.1%} to {aim}{drop}. {odds.assumes or ''}".rstrip())
    if odds.distribution:
        print_histogram(odds.distribution)
    elif odds.hits:
        print_histogram(odds.hits)
