"""Two histories that differ only in their secrets look the same to a player.

Where one does anything behind the screen, the other writes a secret note, so that both have the same gaps.
"""

import json
import re
from collections import Counter
from random import Random

from campaign import clock
from campaign.engine.command import commands, parse_command
from campaign.engine.schemas import command_schemas
from campaign.history.luck import luck
from campaign.history.memorial import memorial
from campaign.problems import Problem
from campaign.wire.history import MemorialQuery
from tests.properties.improviser import Improviser, references
from tests.properties.stage import AUDIO, equipped, staged
from tests.support.cast import lurker, stranger
from tests.support.effort import is_full_run, scaled
from tests.support.rolls import rolls_listed
from tests.support.table import as_json

HISTORIES = scaled(15)
IDS = Random()
NOTHING = {"type": "note", "text": "Nothing.", "secret": True}
CONTESTS = ("check", "shoot", "strike", "maneuver", "level_check", "fire")
# These bring the hidden into the open, or into the order of turns, which the table can feel.
UNMASKING = {"reveal", "bring_back", "start_encounter", "join_encounter", "stash_item"}
ABOUT_SOMEONE = sorted(
    type
    for type, schema in command_schemas().items()
    if {"character", "characters", "owner", "item", "items"} & set(schema["required"]) and type not in UNMASKING
)
BEHIND_A_FLAG = sorted(
    (type, flag)
    for type, schema in command_schemas().items()
    for flag in ("secret", "hidden")
    if flag in schema["properties"] and type not in UNMASKING
)
# The player chances on the names of secrets, and the game master never uses them in the open.
SECRET_WORDS = {"condition": ("hexed", "marked"), "resource": ("doom", "dread")}
SECRETS = (
    {"type": "edit_goal", "goal": "quest", "reward": {"text": "A barony.", "secret": True}},
    {"type": "remove_condition", "character": "mira", "condition": "hexed 2"},
    {"type": "gain", "resource": "doom 2"},
    {"type": "join_party", "characters": ["ghoul"], "to": "n"},
    {"type": "join_party", "characters": ["ghoul"], "to": "main"},
    {"type": "roll", "expression": "1d20 ambush", "secret": True},
    {"type": "roll", "expression": "1d20", "character": "mira", "blind": True},
    {"type": "check", "character": "mira", "secret": True},
    {"type": "check", "character": "wraith", "against": "mira"},
    {"type": "edit_character", "character": "mira", "gm_notes": "A changeling."},
    {"type": "edit_character", "character": "duke", "qort": 99, "armor": "banded", "magic_user": True},
    {"type": "set_values", "character": "duke", "attributes": {"STR": 3}, "levels": {"dodge": 1}},
    {"type": "set_resource", "character": "duke", "resource": "gold", "max": 500},
    {"type": "add_item", "owner": "duke", "name": "Poison", "kind": "gear"},
    {"type": "add_item", "owner": "mira", "name": "Arrow", "kind": "arrow", "grains": 200, "hidden": True},
    {"type": "edit_item", "item": "mira-mace", "gm_notes": "Cursed."},
    {"type": "create_character", "name": "Orc", "hp": 5, "count": 3},
    {"type": "add_item", "id": "a", "owner": "mira", "name": "Key", "kind": "gear", "hidden": True},
    {
        "type": "add_item",
        "owner": "duke",
        "name": "Barb",
        "kind": "arrow",
        "grains": 200,
        "enchantment": {"spell": "returning", "source": "wraith"},
    },
    {"type": "add_loot", "name": "Orc", "kind": "gear", "hidden": True},
    {"type": "schedule_event", "title": "The duke strikes", "in_days": 0},
    {"type": "rest", "hours": 30, "characters": ["wraith"]},
    {"type": "edit_track", "track": "drums", "cue": "When the duke turns."},
    {"type": "add_condition", "character": "mira", "condition": "hexed", "secret": True},
    {"type": "add_condition", "character": "bran", "condition": "marked", "rounds": 1, "secret": True},
    {"type": "set_resource", "resource": "doom", "max": 6, "track": True, "secret": True},
    {"type": "gain", "resource": "doom"},
    {"type": "define_action", "character": "duke", "name": "bribe", "roll": "1d6"},
    {"type": "set_values", "character": "duke", "text": {"Plan": "Treason"}, "damage_taken": {"fire": 0}},
    {"type": "define_armor", "name": "wyrmscale", "soak": "3d12"},
)


class World:
    def __init__(self, table, duke, is_split):
        self.table = table
        if is_split:
            table.do("form_party", id="n", name="North")
        table.given(stranger("duke", hp=5000, **duke), {"type": "start_session"})
        table.do("add_goal", id="quest", title="A quest")
        self.start = table.position
        self.phone = table.invite("Ana", characters=["mira"])
        self.asked, self.secrets = [], []
        # Each die takes one draw, whatever its size, so a foe's larger die leaves the next ones as they were.
        table.rng.choice = lambda faces: faces[int(table.rng.random() * len(faces))]

    def send(self, command, seed, *, by_player=False):
        self.table.rng.seed(seed)
        IDS.seed(seed)
        try:
            return (self.phone if by_player else self.table).send(command)
        except Problem as problem:
            assert problem.code != "unavailable", problem.__cause__
            return None

    def ask_the_odds(self, command):
        scene = self.table.loaded.scene_for(self.phone.seat)
        try:
            self.asked.append(as_json(parse_command(command).question(scene)()))
        except Problem as problem:
            self.asked.append(problem.to_json())

    def as_the_player_knows_it(self):
        table, phone = self.table, self.phone
        recaps = [table.display.recap(each.number) for each in table.display.sessions()]
        known = {
            "heard": phone.heard,
            "odds": self.asked,
            "log": phone.log(),
            "searches": [phone.log(search="a"), phone.log(character="wraith"), phone.log(kind="note,roll")],
            "past": [phone.state(at) for at in range(1, table.position + 1, 5)],
            "memorial": table.read(memorial, phone.seat, MemorialQuery(everyone=True)),
            "recaps": recaps,
            "luck": [table.read(luck, table.display.seat, 0, table.position)],
            "rolls": rolls_listed(table, phone.seat),
        }
        return json.loads(re.sub(f"{phone.id}|{table.loaded.listing.epoch}", "", json.dumps(as_json(known))))


def behind_the_screen(rng, plain, scheming, done):
    state = scheming.table.state()
    hidden = [id for id in sorted(state["characters"]) if id in ("wraith", "ghoul")]
    known = {
        "character": hidden,
        "item": [id for id, item in sorted(state["items"].items()) if item.get("owner") in hidden],
    }
    for _ in range(10):
        improviser, (type, flag) = Improviser(rng, known, fresh="x", words=SECRET_WORDS), rng.choice(BEHIND_A_FLAG)
        revised = rng.choice([entry for entry in scheming.secrets if entry.kind != "redo"][-12:] or [None])
        secret = rng.choice(
            [
                *3 * [rng.choice(SECRETS)],
                *4 * [improviser.command(rng.choice(ABOUT_SOMEONE))],
                *2 * [improviser.command(type) | {flag: True}],
                *2 * [revision_of(revised) if revised else NOTHING],
            ]
        )
        if "to" not in secret and (entry := try_in_secret(scheming, secret, rng.random())):
            plain.table.send(NOTHING)
            scheming.secrets.append(entry)
            done["secret"] += 1
            done["secret revisions"] += entry.kind in ("undo", "redo")
            return


def revision_of(entry):
    return {"type": "redo" if entry.kind == "undo" else "undo", "position": entry.position}


def try_in_secret(world, command, seed):
    """A name may mean the player's open namesake, and then the command is no secret."""
    state = world.phone.patched
    open_names = {*state["party"]["resources"], *state["characters"].get("mira", {}).get("conditions", ())}
    open_names |= state["characters"].get("bran", {}).get("conditions", {}).keys()
    is_open = command.get("resource") in open_names or command.get("condition") in open_names
    return None if is_open else world.send(command, seed)


def in_the_open(rng, plain, scheming, done):
    """Say whether the two can go on. A secret may stop the game master, as a hidden item stops a retirement."""
    known = references(plain.table.state())
    known["character"] = [id for id in known["character"] if id not in ("duke", "ghoul")]
    # Settling an attack on the duke again would let his numbers decide it.
    told = (entry for entry in plain.phone.log(after=plain.start) if "Duke" not in entry.text)
    known["position"] = [entry.position for entry in told][-8:] or [1]
    known["goal"] = [id for id in known["goal"] if id != "quest"]
    type = rng.choice([*sorted(commands()), *6 * ["undo"], *4 * ["redo"]])
    if type == "redo":
        known["position"] = [entry.position for entry in plain.table.log(kind="undo")] or [1]
    by_player = commands()[type].sent_by == "player" and type not in ("undo", "reveal_roll") and rng.random() < 0.6
    if by_player:
        # The player also guesses at names that they shouldn't know.
        known["character"] = [*known["character"], "mira", "mira", "wraith"]
        known["item"] = [*known["item"], "wraith-bow"]
    for _ in range(10):
        words = SECRET_WORDS if by_player and rng.random() < 0.5 else {}
        command = Improviser(rng, known, audio=AUDIO.id, words=words).command(type)
        if "position" in command_schemas()[type]["properties"]:
            command = {name: value for name, value in command.items() if name not in ("session", "after", "seen")}
            command["position"] = rng.choice(known["position"])
        seed = rng.random()
        entries = [world.send(command, seed, by_player=by_player) for world in (plain, scheming)]
        if any(entries):
            done["open"] += 1
            return all(entries) or by_player
    return True


def at_the_duke(rng, plain, scheming, done):
    """His numbers differ. The odds must not, nor an attack whose result is the same."""
    type, seed = rng.choice(CONTESTS), rng.random()
    fields = command_schemas()[type]["properties"]
    given = {"yards": 20, "arrow": "mira-arrow-1", "move": "push", "skill": "guns", "target": "duke", "against": "duke"}
    command = {"type": type, "character": "mira", **{name: given[name] for name in given.keys() & fields}}
    for world, modifiers in ((plain, [0]), (scheming, [6])):
        world.ask_the_odds(command)
        ruling = {"force": "success", "force_damage": 2, "against_modifiers": modifiers}
        done["duke"] += bool(world.send(command | {name: ruling[name] for name in ruling.keys() & fields}, seed))
    return True


def test_secrets_make_no_difference_to_a_player(migrated_file, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: "2030-01-01T20:00:00.000Z")
    for module in ("engine.scene", "commands.wiki", "commands.parties", "runtime.founding"):
        monkeypatch.setattr(f"campaign.{module}.new_id", lambda: IDS.randbytes(6).hex())
    done = Counter()

    def compare(seed):
        rng, is_split = Random(seed), seed % 3 == 0
        IDS.seed(seed)
        plain = World(staged(migrated_file, tmp_path_factory.mktemp("plain")), {}, is_split)
        IDS.seed(seed)
        scheming = World(
            staged(migrated_file, tmp_path_factory.mktemp("scheming")),
            {"armor": "plate", "levels": {"dodge": 6}},
            is_split,
        )
        plain.table.given(NOTHING, NOTHING)
        scheming.table.given(equipped(lurker("wraith")), equipped(lurker("ghoul")))
        for _ in range(60):
            behind_the_screen(rng, plain, scheming, done)
            if not (at_the_duke if rng.random() < 0.15 else in_the_open)(rng, plain, scheming, done):
                return
            assert plain.phone.patched == scheming.phone.patched
        known, also_known = plain.as_the_player_knows_it(), scheming.as_the_player_knows_it()
        for part in known:
            for one, other in zip(known[part], also_known[part], strict=True):
                assert one == other, f"{part}:\n{one}\n{other}"
        done["compared"] += 1

    for seed in range(HISTORIES):
        compare(seed)
    if is_full_run():
        assert done["compared"] >= 10 and min(done["secret"], done["open"]) > 300 and done["duke"] > 50, done
        assert done["secret revisions"] > 50, done
