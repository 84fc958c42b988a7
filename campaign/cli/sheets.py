"""The state, for reading in a terminal."""

from typing import Any

from campaign.cli.output import print_table, say

Json = dict[str, Any]


def print_state(state: Json, position: int) -> None:
    say(f"{state['name']}, at position {position}")
    if session := state.get("session"):
        title = f": {session['title']}" if "title" in session else ""
        say(f"Game session {session['number']}{title} ({'open' if session['open'] else 'ended'})")
    characters = state["characters"]
    if encounter := state.get("encounter"):
        order = (("> " if id == encounter.get("turn") else "") + characters[id]["name"] for id in encounter["order"])
        say(f"Round {encounter['round']}: {', '.join(order)}")
    for heading, in_party in (("Party", True), ("Others", False)):
        if rows := [_character(id, each) for id, each in characters.items() if each["party"] == in_party]:
            say()
            print_table((heading, "Id", "Health", "HP", "Stamina", "Q'ort", ""), rows)
    if items := state["items"]:
        say()
        print_table(("Gear", "Id", "Owner", "Place", ""), (_item(id, each, characters) for id, each in items.items()))


def _character(id: str, character: Json) -> tuple[str, ...]:
    health = "at rest" if character["status"] == "at_rest" else character["health"]
    remarks = ", ".join([*character["conditions"], *(["hidden"] if character.get("hidden") else [])])
    meters = (_meter(character.get("hp")), _meter(character.get("stamina")), _qort(character.get("qort")))
    return character["name"], id, health, *meters, remarks


def _meter(meter: Json | None) -> str:
    return f"{meter['current']}/{meter['max']}" if meter and meter["max"] else ""


def _qort(qort: Json | None) -> str:
    if not qort or not qort["total"]:
        return ""
    losses = ", ".join(f"{qort[loss]} {loss}" for loss in ("bound", "spent") if qort[loss])
    return f"{qort['available']}/{qort['total']}" + (f" ({losses})" if losses else "")


def _item(id: str, item: Json, characters: Json) -> tuple[str, ...]:
    spell = item.get("enchantment", {}).get("spell", "")
    return item["name"], id, characters[item["owner"]]["name"], item["place"], spell
