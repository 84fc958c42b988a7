"""Printing a campaign's state as tables, for `campaign state`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from campaign.cli.group import Json, terminals
from campaign.cli.output import print_table, say
from campaign.prose import tallied


def print_state(state: Json, position: int) -> None:
    party = f": {state['party']['name']}" if "name" in state["party"] else ""
    say(f"{state['name']}{party}, at position {position}")
    if session := state.get("session"):
        title = f": {session['title']}" if "title" in session else ""
        say(f"Game session {session['number']}{title} ({'open' if session['open'] else 'ended'})")
    characters = state["characters"]
    if encounter := state.get("encounter"):
        names = (characters[id]["name"] for id in encounter["order"])
        order = (("> " if place == encounter.get("place") else "") + name for place, name in enumerate(names))
        say(f"Round {encounter['round']}: {', '.join(order)}")
        if awaited := encounter.get("awaited"):
            say(f"Yet to roll initiative: {', '.join(characters[id]['name'] for id in awaited)}")
    every = (column for each in terminals() for column in each.columns.items())
    columns = {heading: cell for heading, cell in every if any(map(cell, characters.values()))}
    for heading, in_party in (("Party", True), ("Others", False)):
        if rows := [_character(id, each, columns) for id, each in characters.items() if each["party"] == in_party]:
            say()
            print_table((heading, "Id", "Health", "HP", "Stamina", *columns, ""), rows)
    if resources := _resources(state["party"]):
        say(f"\nThe party has {', '.join(resources)}.")
    if items := state["items"]:
        say()
        print_table(("Gear", "Id", "Owner", "Place", ""), _gear(items, characters))
    if goals := state["goals"]:
        say()
        print_table(
            ("Goal", "", "Reward"),
            ((goal["title"], goal["status"], goal.get("reward_in_words", "")) for goal in goals.values()),
        )


def _character(id: str, character: Json, columns: Mapping[str, Callable[[Json], str]]) -> tuple[str, ...]:
    health = "at rest" if character["status"] == "at_rest" else character["health"]
    temporary = [f"{character['temp_hp']} temporary HP"] if character.get("temp_hp") else []
    hidden = ["hidden"] if character.get("hidden") else []
    remarks = ", ".join([*character["conditions"], *temporary, *_resources(character), *_others(character), *hidden])
    meters = (_meter(character.get("hp")), _meter(character.get("stamina")))
    return character["name"], id, health, *meters, *(cell(character) for cell in columns.values()), remarks


def _others(character: Json) -> Iterator[str]:
    """The numbers that a rule set with no columns of its own keeps on a sheet."""
    known = {"hp", "stamina", "temp_hp", "pain_threshold", *(field for each in terminals() for field in each.fields)}
    for name, value in character.items():
        if name not in known and (shown := _meter(value) if isinstance(value, dict) else type(value) is int and value):
            yield f"{name.replace('_', ' ')} {shown}"


def _resources(holder: Json) -> list[str]:
    return [f"{name} {_meter(each) or each['current']}" for name, each in holder.get("resources", {}).items()]


def _meter(meter: Json | None) -> str:
    return f"{meter['current']}/{meter['max']}" if meter and meter.get("max") and "current" in meter else ""


def _gear(items: Json, characters: Json) -> Iterator[tuple[str, ...]]:
    """The rows of the gear table. Like items share a row, under the id of the first."""
    alike = defaultdict[tuple[str, ...], list[str]](list)
    for id, item in items.items():
        marks = (
            *(each.about_item(item) for each in terminals()),
            "true_name" in item and f"really {item['true_name']}",
            "value" in item and f"worth {item['value']}",
            "weight" in item and f"weighs {item['weight']}",
            item.get("hidden") and "hidden",
        )
        alike[item["name"], item.get("owner", ""), item["place"], ", ".join(mark for mark in marks if mark)].append(id)
    for (name, owner, place, remarks), ids in alike.items():
        yield tallied([name] * len(ids)), ids[0], characters[owner]["name"] if owner else "The stash", place, remarks
