"""Sending commands: one from the command line, or many from a file."""

from typing import Any, BinaryIO

import click

from campaign.cli.arguments import print_help, read_command, schema_of
from campaign.cli.connector import Connector, with_campaign, with_json
from campaign.cli.group import cli
from campaign.cli.names import Names
from campaign.cli.output import print_entry
from campaign.cli.verbs.calendar import print_date
from campaign.files import decode_text
from campaign.problems import Invalid, Problem
from campaign.prose import counted
from campaign.wire.validation import read_json, read_json_file, without_remarks


def _complete_type(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from campaign.engine.command import declared_commands

    return sorted(name for name in declared_commands() if name.startswith(typed))


@cli.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@click.argument("type", required=False, shell_complete=_complete_type)
@click.argument("fields", nargs=-1, type=click.UNPROCESSED)
@click.option("-h", "--help", "wants_help", is_flag=True, help="List the commands, or describe the one named.")
@with_json
@with_campaign
def do(connector: Connector, type: str | None, fields: tuple[str, ...], wants_help: bool, as_json: bool) -> None:
    """Carry out one command.

    Write fields as field=value, lists with commas, and parts of an object with dots. Required fields can be given
    bare, in order. Names work wherever an id does.

    \b
      campaign do create_character Mira 12 party=yes attributes.STR=14
      campaign do wound Mira 5
      campaign do roll "2d10+3 to climb" character=Mira dice=4,9
    """
    if wants_help or type is None:
        print_help(type)
        return
    whole = _as_command(type) if type.startswith("{") else None
    type = whole["type"] if whole else type.replace("-", "_")
    with connector.client() as client:
        # Every schema is fetched only for an unknown type, to suggest a close one.
        schema = schema_of(client.commands(type) or client.commands(), type)
        entry = client.send(Names(client).resolve(whole or read_command(type, fields, schema), schema))
        print_entry(entry, as_json=as_json)
        if entry.kind in ("pass_time", "rest") and not as_json:
            print_date(client.state().state, only_due=True)


@cli.command()
@click.argument("file", type=click.File("rb"))
@with_json
@with_campaign
def play(connector: Connector, file: BinaryIO, as_json: bool) -> None:
    """Carry out the commands in a file, one JSON object on each line.

    One JSON array of them works too, and FILE may be - for standard input. Blank lines, and lines that start with #
    or //, are skipped. Nothing is played unless every command is well formed, and play stops at the first one that
    the rules refuse.
    """
    script = _read_script(decode_text(file.read()))
    with connector.client() as client:
        schemas, names = client.commands(), Names(client)
        for played, (place, command) in enumerate(script):
            try:
                entry = client.send(names.resolve(command, schema_of(schemas, command["type"])))
            except Problem as problem:
                done = f"{counted(played, 'command')} before it {'was' if played == 1 else 'were'} played."
                raise _at(place, problem, done) from None
            print_entry(entry, as_json=as_json)


def _read_script(text: str) -> list[tuple[str, dict[str, Any]]]:
    from campaign.engine.command import parse_command

    script = []
    for place, source in _sources(text):
        try:
            script.append((place, _as_command(source)))
            parse_command(script[-1][1])
        except Problem as problem:
            raise _at(place, problem, "Nothing was played.") from None
    if not script:
        raise Invalid("This file holds no commands. Write one JSON object on each line.")
    return script


def _sources(text: str) -> list[tuple[str, Any]]:
    """Split a script into commands, each with its place, such as "Line 3". A command is text or an array's element."""
    lines = without_remarks(text)
    if next(filter(None, lines), "").startswith("["):
        return [(f"Command {number}", each) for number, each in enumerate(read_json_file(lines), 1)]
    return [(f"Line {number}", line) for number, line in enumerate(lines, 1) if line]


def _at(place: str, problem: Problem, consequence: str) -> Problem:
    return problem.__class__(f"{place}: {problem.detail} {consequence}", **problem.extra)


def _as_command(source: Any) -> dict[str, Any]:
    command = read_json(source) if isinstance(source, str) else source
    if not isinstance(command, dict) or not isinstance(command.get("type"), str):
        raise Invalid('A command is a JSON object with a `type`, such as {"type": "next_turn"}.')
    return command
