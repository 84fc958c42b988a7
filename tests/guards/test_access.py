"""Who may do what: every route and command, against every role and another campaign's token.

A new route or command fails a test here until it has a line in `ROUTES` or `COMMANDS`.
"""

from types import SimpleNamespace

import pytest

from campaign.engine.command import commands
from campaign.server import live_socket
from campaign.server.app import create_app
from tests.games.test_editions import released
from tests.server.watching import is_turned_away
from tests.support.cast import arrow, enchanted, gear, hero, lurker, moved, note, stranger
from tests.support.pictures import PAINTING, PICTURE
from tests.support.server import OWNER_TOKEN
from tests.support.sound import noise

# Each caller may do all that those before it may. Anna plays Mira, and Ben is another player.
CALLERS = ["nobody", "a guess", "another campaign's", "viewer", "ben", "anna", "gm", "owner"]
ANYONE, ANY_TOKEN, ANY_SEAT, ANY_PLAYER, HER_PLAYER, GM, OWNER = (CALLERS[start:] for start in (0, 2, 3, 4, 5, 6, 7))

C = "/api/campaigns/{campaign}"
ROUTES = {
    "GET /": ANYONE,
    "GET /c/{campaign}": ANYONE,
    "GET /web/{version}/{name:path}": ANYONE,
    "GET /release": ANYONE,
    "GET /worker.js": ANYONE,
    "GET /healthz": ANYONE,
    "GET /readyz": ANYONE,
    "GET /api/time": ANYONE,
    "GET /api/commands": ANYONE,
    "GET /api/openapi.json": ANYONE,
    "POST /api/qr": ANY_TOKEN,
    "GET /api/odds": ANY_TOKEN,
    "GET /api/jobs": ANY_TOKEN,
    "POST /api/imports": OWNER,
    "GET /metrics": OWNER,
    "GET /api/rulesets": OWNER,
    "GET /api/campaigns": OWNER,
    "POST /api/campaigns": OWNER,
    "POST /api/owner-link": OWNER,
    "GET C": ANY_SEAT,
    "PATCH C": GM,
    "DELETE C": OWNER,
    "SOCKET C/live": ANY_SEAT,
    "POST C/commands": ANY_PLAYER,
    "GET C/state": ANY_SEAT,
    "GET C/log": ANY_SEAT,
    "GET C/sessions": ANY_SEAT,
    "GET C/dates": ANY_SEAT,
    "GET C/parties": GM,
    "GET C/why": ANY_SEAT,
    "GET C/memorial": ANY_SEAT,
    "GET C/luck": ANY_SEAT,
    "GET C/book": ANY_SEAT,
    "GET C/recap": ANY_SEAT,
    "POST C/move-preview": GM,
    "POST C/undo-preview": GM,
    "POST C/redo-preview": GM,
    "GET C/redoable": GM,
    "GET C/showings": ANY_SEAT,
    "POST C/playback": GM,
    "DELETE C/playback": GM,
    "POST C/odds": ANY_SEAT,
    "POST C/odds/each": ANY_SEAT,
    "GET C/reading": ANY_SEAT,
    "GET C/value": ANY_SEAT,
    "GET C/actions": ANY_SEAT,
    "GET C/best-arrow": ANY_SEAT,
    "GET C/damage-by-range": ANY_SEAT,
    "GET /api/games": ANY_TOKEN,
    "GET /api/games/{name}": ANY_TOKEN,
    "POST C/game": GM,
    "GET C/game": ANY_SEAT,
    "GET C/game/update": GM,
    "POST C/sheet-preview": ANY_SEAT,
    "POST C/roster": GM,
    "GET C/character.json": ANY_SEAT,
    "GET C/roster.csv": ANY_SEAT,
    "GET C/rolls.csv": ANY_SEAT,
    "GET C/bestiary": GM,
    "GET C/bestiary.json": GM,
    "GET C/bestiary/{creature:path}": GM,
    "POST C/bestiary": GM,
    "POST C/calendar": GM,
    "GET C/encounters": GM,
    "GET C/compendium": ANY_SEAT,
    "GET C/compendium/{kind}/{name:path}": ANY_SEAT,
    "GET C/compendium.json": GM,
    "POST C/compendium": GM,
    "GET C/retired": ANY_SEAT,
    "GET C/pages": ANY_SEAT,
    "GET C/contents": ANY_SEAT,
    "GET C/pages/{page:path}": ANY_SEAT,
    "GET C/versions/{page:path}": ANY_SEAT,
    "GET C/appearances/{page:path}": ANY_SEAT,
    "POST C/page-preview": ANY_SEAT,
    "POST C/page-merge": ANY_SEAT,
    "GET C/notes": ANY_SEAT,
    "GET C/notes/html": ANY_SEAT,
    "POST C/vault": GM,
    "GET C/vault": ANY_SEAT,
    "POST C/forks": GM,
    "GET C/export": GM,
    "POST C/rebuild": OWNER,
    "PUT C/webhook": OWNER,
    "PATCH C/webhook": OWNER,
    "GET C/webhook": OWNER,
    "DELETE C/webhook": OWNER,
    "PUT C/mention": ANY_SEAT,
    "GET C/mention": ANY_SEAT,
    "DELETE C/mention": ANY_SEAT,
    "GET C/news": ANY_SEAT,
    "POST C/copy": ANY_SEAT,
    "GET C/seats": ANY_SEAT,
    "POST C/seats": GM,
    "PATCH C/seats/{seat}": GM,
    "POST C/seats/{seat}/link": GM,
    "DELETE C/seats/{seat}": GM,
    "POST C/audio": GM,
    "POST C/pictures": ANY_PLAYER,
    "POST C/picture-cookie": ANY_SEAT,
    "GET C/pictures/{id}": ANY_SEAT,
    "POST C/audio-cookie": ANY_SEAT,
    "GET C/audio/{id}": ANY_SEAT,
}

MIRA, AT_THE_MILLER = {"character": "mira"}, {"character": "mira", "target": "miller"}
GAME = {"type": "set_game", "game": {"name": "Trolls"}}
MEND = MIRA | {"name": "mend", "heals": "1d4"}
KEEN = MIRA | {"name": "keen", "effect": {"add": {"STR": 1}}}
DARE = {"type": "define_action", **MIRA, "name": "dare", "roll": "1d6"}
PRESS = {"type": "define_action", **MIRA, "name": "press", "reaction": "acting", "rerolls": {}}
ASK = {"characters": ["mira"], "action": "dare"}
MAGE = {"type": "define_entries", "entries": [{"name": "Mage", "kind": "class", "hit_die": 6}]}
GIFT = {"choose": [{"name": "Gift", "values": ["luck"]}]}
GLOW = {"type": "define_entries", "entries": [{"name": "Glow", "kind": "spell", "level": 1, "gives": GIFT}]}
LEARN = {"type": "add_to_sheet", **MIRA, "entries": ["Glow"]}
WREN = {"name": "Wren", "classes": {"Mage": 1}}
PROPOSAL = {"type": "propose_character", "id": "wren", **WREN}
SPLIT = {"type": "form_party", "id": "n", "name": "North"}
SHOP, AIR = {"name": "The Anvil", "currency": "shells"}, {"wares": [{"name": "Air", "price": 0}]}
DEATH = {"type": "declare_death", "character": "miller"}
STRIKE = {"type": "strike", **AT_THE_MILLER}
FIGHT = {
    "type": "start_encounter",
    "participants": [{"character": "mira", "initiative": "20"}, {"character": "miller", "initiative": "1"}],
}

# Who may send it, fields that the game master can send, and any commands that it needs first.
COMMANDS = {
    "note": (ANY_PLAYER, note()),
    "roll": (ANY_PLAYER, {"expression": "2d10"}),
    "reveal_roll": (HER_PLAYER, {"position": 2}),
    "undo": (HER_PLAYER, {}, note()),
    "redo": (GM, {}, note(), {"type": "undo"}),
    "rename_campaign": (GM, {"name": "The Sea Road"}),
    "start_session": (GM, {}, {"type": "end_session"}),
    "end_session": (GM, {}),
    "set_house_rules": (GM, {"ties_succeed": True}),
    "define_spell": (GM, {"name": "homing", "bound": 1, "recall_cost": 1}),
    "define_armor": (GM, {"name": "bark", "soak": "1d4"}),
    "use_suggested_numbers": (GM, {}),
    "remove_rest": (GM, {"name": "nap"}, {"type": "define_rest", "name": "nap", "hours": 1}),
    "define_rest": (GM, {"name": "nap", "hours": 1}),
    "create_character": (GM, hero("aldric")),
    "import_character": (GM, {"file": '{"format": "campaign character 1", "name": "Aldric", "hp": 9}'}),
    "import_roster": (GM, {"rows": [{"name": "Aldric", "hp": 9}], "party": True}),
    "edit_character": (GM, MIRA | {"hp": 20}),
    "set_values": (HER_PLAYER, MIRA | {"attributes": {"STR": 14}}),
    "set_game": (GM, {"game": {"name": "Lanterns"}}),
    "update_game": (GM, {}, {"type": "set_game", "source": released("2d6")}),
    "define_action": (HER_PLAYER, MEND),
    "remove_action": (HER_PLAYER, MIRA | {"action": "mend"}, {"type": "define_action", **MEND}),
    "act": (HER_PLAYER, MIRA | {"action": "mend"}, {"type": "define_action", **MEND}),
    "define_effect": (HER_PLAYER, KEEN),
    "remove_effect": (HER_PLAYER, MIRA | {"name": "keen"}, {"type": "define_effect", **KEEN}),
    "react": (HER_PLAYER, MIRA | {"action": "press"}, DARE, PRESS, {"type": "act", **MIRA, "action": "dare"}),
    "ask": (GM, ASK, DARE),
    "answer": (HER_PLAYER, MIRA, DARE, {"type": "ask", **ASK}),
    "answer_all": (GM, {}, DARE, {"type": "ask", **ASK}),
    "wear": (HER_PLAYER, {"item": "bow"}),
    "take_off": (HER_PLAYER, {"item": "bow"}, {"type": "wear", "item": "bow"}),
    "save_rolls": (HER_PLAYER, MIRA | {"rolls": ["1d6"]}),
    "overrule": (GM, MIRA | {"hp": 1}),
    "raise_level": (GM, MIRA | {"skill": "dodge"}),
    "reveal": (GM, {"character": "gorzag"}),
    "hide": (GM, {"character": "miller"}),
    "retire": (GM, {"characters": ["gorzag"]}),
    "wound": (HER_PLAYER, MIRA | {"amount": 1}),
    "wound_several": (GM, {"characters": ["mira"], "amount": 1}),
    "heal": (HER_PLAYER, MIRA | {"amount": 1}),
    "grant_temp_hp": (HER_PLAYER, MIRA | {"amount": 1}),
    "rest": (GM, {"hours": 8}),
    "add_condition": (HER_PLAYER, MIRA | {"condition": "prone"}),
    "remove_condition": (HER_PLAYER, MIRA | {"condition": "merry"}),
    "set_resource": (HER_PLAYER, MIRA | {"resource": "gold", "current": 1}),
    "spend": (HER_PLAYER, MIRA | {"resource": "gold"}),
    "gain": (HER_PLAYER, MIRA | {"resource": "gold"}),
    "remove_resource": (HER_PLAYER, MIRA | {"resource": "gold"}),
    "define_entries": (GM, {"entries": MAGE["entries"]}),
    "remove_entry": (GM, {"kind": "class", "name": "Mage"}, MAGE),
    "advance": (HER_PLAYER, MIRA | {"class": "Mage"}, MAGE),
    "add_to_sheet": (HER_PLAYER, MIRA | {"entries": ["Glow"]}, GLOW),
    "remove_from_sheet": (HER_PLAYER, MIRA | {"entry": "Glow"}, GLOW, LEARN),
    "prepare_spells": (HER_PLAYER, MIRA | {"put_away": ["Glow"]}, GLOW, LEARN),
    "choose": (HER_PLAYER, MIRA | {"choices": {"Gift": ["luck"]}}, GLOW, LEARN),
    "propose_character": (ANY_PLAYER, WREN, MAGE),
    "accept_character": (GM, {"proposal": "wren"}, MAGE, PROPOSAL),
    "decline_character": (GM, {"proposal": "wren"}, MAGE, PROPOSAL),
    "declare_death": (GM, MIRA),
    "resurrect": (GM, {"character": "miller"}, DEATH),
    "hold_funeral": (GM, {"characters": ["miller"]}, DEATH),
    "add_item": (HER_PLAYER, gear()),
    "edit_item": (HER_PLAYER, {"item": "bow", "name": "Old Yew"}),
    "move_item": (HER_PLAYER, moved("a1", "loosed")),
    "destroy_item": (HER_PLAYER, {"item": "bow"}),
    "reveal_item": (GM, {"item": "ring"}),
    "identify_item": (GM, {"item": "ring"}),
    "enchant": (HER_PLAYER, enchanted("a2", enchanter="mira"), arrow("a2")),
    "recall": (HER_PLAYER, {"items": ["a1"]}, moved("a1", "loosed")),
    "dispel": (HER_PLAYER, {"item": "a1"}),
    "train_qort": (GM, MIRA),
    "check": (HER_PLAYER, MIRA),
    "dog_throw": (HER_PLAYER, MIRA | {"skill": 5, "difficulty": 5}),
    "shoot": (HER_PLAYER, AT_THE_MILLER | {"yards": 10}),
    "collect_arrows": (HER_PLAYER, {"characters": ["mira"]}, moved("a1", "loosed")),
    "strike": (HER_PLAYER, AT_THE_MILLER),
    "maneuver": (HER_PLAYER, AT_THE_MILLER | {"move": "push"}),
    "level_check": (HER_PLAYER, MIRA | {"skill": "dodge", "beat": 3}),
    "fire": (HER_PLAYER, AT_THE_MILLER),
    "burst": (HER_PLAYER, MIRA | {"width_feet": 10, "targets": [{"character": "miller"}]}),
    "reload": (HER_PLAYER, {"item": "gun"}, {"type": "fire", **AT_THE_MILLER}),
    "retarget": (GM, {"target": "gorzag"}, STRIKE),
    "overrule_result": (GM, {"force_damage": 1}, STRIKE),
    "start_encounter": (GM, FIGHT),
    "delay_turn": (HER_PLAYER, {}, FIGHT),
    "roll_initiative": (HER_PLAYER, MIRA, {**FIGHT, "participants": [MIRA], "players_roll": True}),
    "stash_item": (HER_PLAYER, {"item": "bow"}),
    "add_loot": (HER_PLAYER, {"name": "Ruby", "kind": "gear"}),
    "award": (GM, {"resource": "gold", "amount": 1}),
    "next_turn": (HER_PLAYER, {}, FIGHT),
    "join_encounter": (GM, {"character": "gorzag"}, FIGHT),
    "leave_encounter": (GM, MIRA, FIGHT),
    "move_in_order": (GM, MIRA, FIGHT),
    "end_encounter": (GM, {}, FIGHT),
    "add_goal": (GM, {"title": "Get home"}),
    "edit_goal": (GM, {"goal": "bell", "title": "Ring the bell"}),
    "edit_complication": (GM, {"complication": "flood", "text": "The ford freezes."}),
    "settle_goal": (GM, {"goal": "bell", "status": "won"}),
    "remove_goal": (GM, {"goal": "bell"}),
    "plan_complication": (GM, {"text": "Fog."}),
    "spring_complication": (GM, {"complication": "flood"}),
    "drop_complication": (GM, {"complication": "flood"}),
    "bring_back": (GM, {"character": "gorzag"}, {"type": "retire", "characters": ["gorzag"]}),
    "write_page": (HER_PLAYER, {"id": "diary", "title": "Our diary", "text": "Rain."}),
    "open_shop": (GM, SHOP),
    "stock_shop": (GM, AIR, {"type": "open_shop", **SHOP}),
    "close_shop": (GM, {}, {"type": "open_shop", **SHOP}),
    "buy": (HER_PLAYER, MIRA | {"ware": "Air"}, {"type": "open_shop", **SHOP}, {"type": "stock_shop", **AIR}),
    "sell": (
        HER_PLAYER,
        {"item": "bow"},
        {"type": "open_shop", **SHOP},
        {"type": "edit_item", "item": "bow", "value": 8},
    ),
    "share_page": (ANY_PLAYER, {"page": "letter"}),
    "form_party": (GM, {"name": "North"}),
    "join_party": (GM, {"characters": ["miller"], "to": "n"}, SPLIT),
    "merge_party": (GM, {"party": "n", "into": "main"}, SPLIT),
    "rename_party": (GM, {"name": "Town"}, SPLIT),
    "reveal_page": (GM, {"page": "letter"}),
    "reveal_passage": (GM, {"page": "letter", "passage": 0, "revision": 5}),
    "hide_page": (GM, {"page": "diary"}),
    "open_page": (HER_PLAYER, {"page": "diary"}),
    "remove_page": (HER_PLAYER, {"page": "diary"}),
    "define_creature": (GM, {"name": "Bat", "hp": 1}),
    "import_creatures": (GM, {"creatures": [{"name": "Bat", "hp": 1}]}),
    "save_as_creature": (GM, {"character": "miller"}),
    "remove_creature": (GM, {"creature": "rat"}, {"type": "remove_encounter", "encounter": "cellar"}),
    "spawn": (GM, {"creature": "rat"}),
    "identify": (GM, {"characters": ["shape"]}, {"type": "spawn", "creature": "rat", "id": "shape", "name": "Shape"}),
    "prepare_encounter": (GM, {"name": "Attic", "foes": [{"creature": "rat"}]}),
    "remove_encounter": (GM, {"encounter": "cellar"}),
    "spring_encounter": (GM, {"encounter": "cellar"}),
    "set_calendar": (GM, {"year": 2, "month": 1, "day": 1}),
    "pass_time": (GM, {"days": 1}),
    "schedule_event": (GM, {"title": "A fair", "in_days": 2}),
    "reveal_event": (GM, {"event": "eclipse"}),
    "close_event": (GM, {"event": "eclipse"}),
    "set_portrait": (HER_PLAYER, MIRA | {"picture": PICTURE.id}),
    "show": (GM, {"picture": PICTURE.id}),
    "stop_showing": (GM, {}),
    "add_track": (GM, {"name": "Wind", "audio": "AUDIO", "seconds": 1}),
    "edit_track": (GM, {"track": "rain", "name": "Drizzle"}),
    "remove_track": (GM, {"track": "rain"}),
    "save_playlist": (GM, {"name": "Weather", "tracks": ["rain"]}),
    "remove_playlist": (GM, {"playlist": "road"}),
    "play_music": (GM, {"track": "rain"}),
    "play_effect": (GM, {"track": "rain"}),
    "stop_music": (GM, {}),
}

SCENE = [
    {"type": "write_page", "id": "letter", "title": "A letter", "text": "Come. %%A trap.%%"},
    {"type": "reveal_page", "page": "letter", "to": ["anna", "ben"]},
    {"type": "start_session"},
    hero(hp=99, qort=9, magic_user=True, levels={"dodge": 3, "guns": 3}, resources={"gold": 5}, conditions=["merry"]),
    stranger(hp=999),
    lurker(),
    gear("bow", kind="bow", draw=30),
    gear("gun", kind="gun", damage="1d6", rate=3, ammunition=30),
    gear("ring", hidden=True, true_name="The Ring of Bells"),
    arrow(grains=150),
    enchanted("a1"),
    {"type": "define_creature", "id": "rat", "name": "Rat", "hp": 2},
    {"type": "prepare_encounter", "id": "cellar", "name": "Cellar", "foes": [{"creature": "rat"}]},
    {"type": "add_goal", "id": "bell", "title": "Find the bell"},
    {"type": "plan_complication", "id": "flood", "text": "The ford floods."},
    {"type": "set_calendar", "preset": "gregorian", "year": 1, "month": 1, "day": 1},
    {"type": "schedule_event", "id": "eclipse", "title": "An eclipse", "in_days": 9},
    {"type": "show", "picture": PICTURE.id},
    {"type": "add_track", "id": "rain", "name": "Rain", "audio": "AUDIO", "seconds": 1},
    {"type": "save_playlist", "id": "road", "name": "The road", "tracks": ["rain"]},
    {"type": "play_music", "track": "rain", "loop": True},
]


def set_the_scene(server):
    gm = server.new_campaign()
    seats = {"gm": gm, "viewer": server.invite(gm, "Display", "viewer")}
    seats |= {name: server.invite(gm, name) for name in ("anna", "ben")}
    seats["anna"].do("roll", expression="1d6", secret=True)
    seats["anna"].do("write_page", id="diary", title="Our diary", text="")
    gm.do("define_entries", entries=[{"name": "Lamp", "kind": "gear"}])
    audio = server.ask(gm, "POST", "/audio", content=noise()).json()["id"]
    server.ask(gm, "POST", "/pictures", content=PAINTING)

    def filled_in(command):
        return {name: audio if value == "AUDIO" else value for name, value in command.items()}

    head = [gm.send(filled_in(command)) for command in (*SCENE, GAME)][-1].position
    gm.change_seat(seats["anna"].seats().you.id, characters=["mira"])
    tokens = {"nobody": None, "a guess": "0" * 48, "another campaign's": server.new_campaign().link.token}
    tokens |= {name: seat.link.token for name, seat in seats.items()} | {"owner": OWNER_TOKEN}
    return SimpleNamespace(**seats, tokens=tokens, audio=audio, filled_in=filled_in, head=head)


@pytest.fixture(scope="module")
def scene(server):
    return set_the_scene(server)


def refusal_for(caller, path=C):
    """Another campaign's token isn't told whether this one exists."""
    if caller not in ANY_TOKEN:
        return "unauthorized"
    return "not_found" if caller not in ANY_SEAT and C in path else "forbidden"


def test_every_route_and_command_is_listed():
    served = {
        f"{method} {route.path.replace(C, 'C')}"
        for route in create_app(None, None, "").routes
        for method in route.methods - {"HEAD"}
    }
    served.add(f"SOCKET {live_socket.PATH.replace(C, 'C')}")
    differing = {"ROUTES": served ^ set(ROUTES), "COMMANDS": set(commands()) ^ set(COMMANDS)}
    assert not any(differing.values()), f"Add these to their tables in this file, or take them out: {differing}"


@pytest.mark.parametrize("route", [route for route in ROUTES if not route.startswith("SOCKET")])
def test_route(server, scene, route):
    """No request has a body, so one that is let in may then be `invalid`."""
    method, path = route.replace(" C", f" {C}").split()
    if route == "DELETE C":
        scene = set_the_scene(server)
    if path.startswith("/web/"):
        path = server.request("GET", "/").text.partition('"stylesheet" href="')[2].partition('"')[0]
    for caller in CALLERS:
        seat = scene.gm.invite("Guest").id if "{seat}" in path else None
        file = PICTURE.id if "/pictures/" in path else scene.audio
        url = (
            path.replace("{creature:path}", "rat")
            .replace("{page:path}", "diary")
            .replace("{kind}/{name:path}", "gear/Lamp")
            .format(campaign=scene.gm.link.campaign, seat=seat, id=file, name="d20")
        )
        reply = server.request(method, url, scene.tokens[caller], json={} if "commands" in path else None)
        server.http.cookies.clear()
        if caller in ROUTES[route]:
            assert reply.is_success or reply.json()["code"] in ("invalid", "refused"), caller
        else:
            assert reply.json()["code"] == refusal_for(caller, path), caller


@pytest.fixture(scope="module")
def sockets(server, scene):
    return {caller: server.sit(scene.gm, token=scene.tokens[caller]) for caller in ROUTES["SOCKET C/live"]}


def test_the_socket_turns_the_others_away(server, scene, sockets):
    for caller in set(CALLERS) - set(sockets):
        table = server.knock(scene.gm, token=scene.tokens[caller] or "")
        assert is_turned_away(table, refusal_for(caller))
        assert len(table.heard) == 1


@pytest.mark.parametrize("type", COMMANDS)
def test_command(server, scene, sockets, type):
    allowed, fields, *needed = COMMANDS[type]
    command, path = scene.filled_in({"type": type, **fields}), f"/api/campaigns/{scene.gm.link.campaign}/commands"

    def over_http(caller):
        return server.request("POST", path, scene.tokens[caller], json=command).json()

    def over_the_socket(caller):
        return sockets[caller].command(type, command).get("problem", {})

    def reset():
        server.ask(scene.gm, "POST", "/commands", json={"type": "undo", "after": scene.head})
        for step in needed:
            # An id that a player chooses is only the beginning of one.
            is_hers = "anna" in COMMANDS[step["type"]][0] and "id" not in step
            (scene.anna if is_hers else scene.gm).send(step)

    reset()
    for caller in CALLERS:
        for send in (over_http, over_the_socket) if caller in sockets else (over_http,):
            answer = send(caller)
            if caller in allowed:
                assert "code" not in answer, (caller, answer)
                reset()
            else:
                # Whose a secret roll is, is itself a secret.
                expected = "not_found" if (type, caller) == ("reveal_roll", "ben") else refusal_for(caller)
                assert answer.get("code") == expected, (caller, answer)
