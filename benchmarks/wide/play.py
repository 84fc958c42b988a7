"""What a person does during play, over the socket and HTTP."""

import io
import wave
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from PIL import Image

from benchmarks.figures import Stopwatch
from benchmarks.ours import Campaign
from benchmarks.sockets import Socket
from benchmarks.wide.saga import ARCHER, HEROES, Evening, do
from benchmarks.wide.stage import Stage
from benchmarks.wide.timings import Timings
from benchmarks.workload import Command, require
from campaign.engine.command import commands

_PLAYER = 1
_OLDER_EDITION = Path(__file__).parents[2] / "tests/games/released/percentile.toml"


def roster(rows: int) -> bytes:
    return "\n".join(["name,hp,STR,armor", *(f"Guard {row},12,11,chain" for row in range(rows))]).encode()


def _silence(seconds: int) -> bytes:
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(seconds * 16_000))
    return file.getvalue()


def photo(width: int, height: int) -> bytes:
    Image.effect_noise((width, height), 20).convert("RGB").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def _seldom(stage: Stage) -> Iterator[Command]:
    audio = stage.campaign.json("POST", "/audio", _silence(5))["id"]
    yield do("add_track", id="drums", name="Drums", audio=audio, seconds=5)
    yield do("edit_track", track="drums", group="battle")
    yield do("save_playlist", id="war", name="War", tracks=["drums"])
    yield from (do("play_music", playlist="war"), do("play_effect", track="drums"), do("stop_music"))
    yield from (do("remove_playlist", playlist="war"), do("remove_track", track="drums"))
    yield do("set_calendar", year=1300, month=1, day=1)
    picture = stage.campaign.json("POST", "/pictures", photo(1200, 900))["id"]
    yield from (do("set_portrait", character=ARCHER, picture=picture), do("show", picture=picture), do("stop_showing"))
    yield do("use_suggested_numbers")
    yield do("set_house_rules", pain_threshold=5)
    yield do("define_spell", name="homing", bound=2, recall_cost=1)
    yield do("define_armor", name="scale", soak="2d6")
    yield do("define_rest", name="nap", hours=1)
    yield from (do("remove_rest", name="nap"), *_a_raid(), *_an_ambush())
    yield do("write_page", id="ford", title="Reed Ford", text="A toll bridge. %%Trolls.%%")
    yield do("reveal_passage", page="ford", passage=0, revision=stage.head)
    yield from (do(f"{verb}_page", page="ford") for verb in ("share", "hide", "reveal", "open", "hide", "remove"))
    yield do("bring_back", character="foe-1-1", name="An old foe")
    yield from (do("open_shop", name="The Anvil"), do("stock_shop", wares=[{"name": "Air", "price": 0}]))
    yield from (do("buy", ware="Air"), do("add_loot", id="opal", name="Opal", kind="gear", value=8))
    yield from (do("sell", item="opal"), do("close_shop"))
    yield do("rename_campaign", name="The Long Salt Road")
    yield do("import_roster", rows=[{"name": "Ferryman", "hp": 8}], party=True)
    yield do("import_character", file='{"format": "campaign character 1", "name": "Pilgrim", "hp": 8}')
    yield do("set_game", game={"name": "Lanterns", "values": {"AC": 10}, "derived": {"guard": "@AC/2"}})
    yield do("define_action", character=ARCHER, name="mend", heals="1d4", while_down=True)
    yield from (do(type, character=ARCHER, action="mend") for type in ("act", "remove_action"))
    yield from _with_effects()
    yield do("save_rolls", character=ARCHER, rolls=["2d10"])
    yield do("roll", expression="1d20", secret=True)
    yield do("reveal_roll", position=stage.head)
    yield from (*_a_new_hero(), *_a_scouting_trip())
    yield from (do("set_game", source=_OLDER_EDITION.read_text("utf-8")), do("update_game"))


def _a_new_hero() -> Iterator[Command]:
    glow = {"name": "Glow", "kind": "spell", "level": 1, "gives": {"choose": [{"name": "Gift", "values": ["luck"]}]}}
    yield do("define_entries", entries=[{"name": "Mage", "kind": "class", "hit_die": 6}, glow])
    for verb in ("decline", "accept"):
        yield do("propose_character", id="wren", name="Wren", classes={"Mage": 1})
        yield do(f"{verb}_character", proposal="wren")
    yield from (do("advance", character="wren"), do("add_to_sheet", character="wren", entries=["Glow"]))
    yield do("choose", character="wren", choices={"Gift": ["luck"]})
    yield do("prepare_spells", character="wren", put_away=["Glow"])
    yield from (do("remove_from_sheet", character="wren", entry="Glow"), do("remove_entry", kind="spell", name="Glow"))


def _a_scouting_trip() -> Iterator[Command]:
    yield do("form_party", id="scouts", name="Scouts", characters=HEROES[:2], with_session=True)
    yield from (do("rename_party", name="The camp"), do("join_party", characters=[HEROES[2]], to="scouts"))
    yield do("merge_party", party="scouts", into="main", wrap_up=True)


def _with_effects() -> Iterator[Command]:
    yield do("define_effect", character=ARCHER, name="keen", effect={"rolls": [{"add": "1d4"}]})
    yield do("add_item", id="torc", owner=ARCHER, name="Torc", kind="gear", effect={"add": {"AC": 1}})
    yield from (do(type, item="torc") for type in ("wear", "take_off"))
    yield do("define_action", character=ARCHER, name="dare", roll="1d20")
    yield do("define_action", character=ARCHER, name="press", reaction="acting", rerolls={}, while_down=True)
    yield from 2 * [do("ask", characters=[ARCHER], action="dare")]
    yield from (do("answer", character=ARCHER), do("react", character=ARCHER, action="press"), do("answer_all"))
    yield do("remove_effect", character=ARCHER, name="keen")


def _a_raid() -> Iterator[Command]:
    reward = {"awards": [{"resource": "xp", "amount": 50}], "items": [{"name": "Ruby", "value": 40}]}
    yield from (do("add_goal", id="raid", title="Raid"), do("edit_goal", goal="raid", reward=reward))
    yield do("plan_complication", id="dogs", text="Dogs.")
    yield do("edit_complication", complication="dogs", goal="raid")
    yield do("create_character", id="raider", name="Raider", hp=5, count=8, hidden=False)
    raiders = [{"character": f"raider-{number}", "initiative": "1"} for number in range(1, 9)]
    yield do("start_encounter", participants=[{"character": ARCHER}, *raiders], share_rolls=True, players_roll=True)
    yield from (do("roll_initiative", character=ARCHER), do("delay_turn"), do("next_turn", whole_line=True))
    yield from (do("end_encounter"), do("settle_goal", goal="raid", status="won"))
    yield do("add_loot", id="bolt", name="Bolt", kind="gear", count=20, weight=0.1)
    yield from (do("move_item", item="bolt-1", owner=ARCHER, count=20), do("stash_item", item="bolt-1", count=20))
    yield do("award", resource="gold", amount=101, split=True)


async def time_command(campaign: Campaign, socket: Socket, command: Command) -> float:
    """The milliseconds from sending it to its answer."""
    frame, answer = campaign.frame(command), b""
    with Stopwatch() as watch:
        socket.transport.write(frame)
        while b'{"type":"done"' not in answer:
            answer = await socket.expect(b"")
            require(b'{"type":"refused"' not in answer, f"{command} was refused: {answer!r}")
    return watch.milliseconds


def _an_ambush() -> Iterator[Command]:
    yield do("define_creature", id="wolf", name="Wolf", hp="2d8+2")
    yield do("import_creatures", creatures=[{"id": "crow", "name": "Crow", "hp": 1}])
    yield from (do("save_as_creature", character=ARCHER, name="Double"), do("remove_creature", creature="crow"))
    yield do("spawn", creature="wolf", id="shape", name="Shape", hidden=False)
    yield do("identify", characters=["shape"])
    yield do("prepare_encounter", id="pack", name="The pack", foes=[{"creature": "wolf", "count": 6}])
    yield from (do("spring_encounter", encounter="pack"), do("end_encounter"), do("remove_encounter", encounter="pack"))


async def time_commands(timings: Timings, stage: Stage) -> None:
    """One more evening, which holds every command, from sending each to its answer."""
    campaign, taken = stage.campaign, dict[str, list[float]]()
    socket = await campaign.join(0)
    for script in (Evening(stage.sessions + 1, stage.seed).commands()[:-1], _seldom(stage), [do("end_session")]):
        for command in script:
            taken.setdefault(command["type"], []).append(await time_command(campaign, socket, command))
    socket.transport.abort()
    untimed = commands().keys() - taken.keys()
    require(not untimed, f"Add these to `_seldom` in benchmarks/wide/play.py: {', '.join(sorted(untimed))}.")
    timings.add(f"Each of {len(taken)} kinds of command", stage.name, *map(median, taken.values()))
    timings.add("The slowest kind", stage.name, max(map(median, taken.values())))


async def time_joining(timings: Timings, stage: Stage) -> None:
    for _ in range(5):
        with Stopwatch() as watch:
            socket = await stage.campaign.join(_PLAYER)
        socket.transport.abort()
        timings.add("Joining", stage.name, watch.milliseconds)


def time_questions(timings: Timings, stage: Stage) -> None:
    head = stage.head
    paths = {
        "The latest page of the log": f"/log?before={head}",
        "One character's log": f"/log?before={head}&character=hero-3",
        "The log of a character long gone": f"/log?before={head}&character=foe-1-0",
        "The log of a rare kind of command": f"/log?before={head}&kind=define_spell",
        "The first game session's log": "/log?session=1",
        "A search for a common word": f"/log?before={head}&search=ferryman",
        "A search that finds nothing": f"/log?before={head}&search=basilisk",
        "The history of hit points": "/why?path=characters.hero-1.hp.current",
        "The history of a value that never changed": "/why?path=characters.hero-1.attributes.STR",
        "The history of a keepsake's owner": "/why?path=items.hero-1-gear-0.owner",
        "The history of the party's Q'ort": "/why?path=party.qort.bound",
        "A search for words that never meet": f"/log?before={head}&search=ferryman+healed",
        "The history of a passing item's notes": "/why?path=items.charm.gm_notes",
        "The history of the game session's number": "/why?path=session.number",
        "The history of the round": "/why?path=encounter.round",
        "A search for many short words": f"/log?before={head}&search=the+a+e+z+q+x",
        "A search among one kind of command": f"/log?before={head}&kind=roll&search=healed",
        "Only what the players did": f"/log?before={head}&by_players=true",
    }
    for feature, path in paths.items():
        timings.time(feature, stage.name, partial(stage.campaign.fetch, "GET", path), 5)


def time_requests(timings: Timings, stage: Stage) -> None:
    head, campaign = stage.head, stage.campaign
    shot = do("shoot", character=ARCHER, target="hero-1", bow="bow", arrow="arrow-300", yards=30)
    picture = campaign.json("POST", "/pictures", photo(1200, 900))["id"]
    requests: dict[str, tuple[str, object]] = {
        "A roll": ("/commands", do("roll", expression="2d6")),
        "The state": ("/state", None),
        "A past state": (f"/state?at={head // 3}", None),
        "The list of game sessions": ("/sessions", None),
        "The dates in the world": ("/dates", None),
        "The latest recap": ("/recap", None),
        "The first recap": ("/recap?session=1", None),
        "The latest game session's luck": (f"/luck?session={stage.sessions}", None),
        "What is new in the last 100 entries": (f"/news?after={max(1, head - 100)}", None),
        "A device's copy": ("/copy", {}),
        "The memorial": ("/memorial", None),
        "A preview of undoing the latest action": ("/undo-preview", {}),
        "The odds of a shot": ("/odds", shot),
        "The odds of 30 shots": ("/odds/each", {"commands": [shot] * 30}),
        "The odds of a roll": ("/odds", do("roll", expression="8d6kh3+2d10!")),
        "The best arrow": (f"/best-arrow?character={ARCHER}&yards=40", None),
        "Damage by range": ("/damage-by-range?grains=300", None),
        "A preview of a roster of 50": ("/roster?preview=true", roster(50)),
        "The roster as CSV": ("/roster.csv", None),
        "The seats": ("/seats", None),
        "A new seat": ("/seats", {"name": "Guest", "role": "viewer"}),
        "A picture's thumbnail": (f"/pictures/{picture}?size=thumbnail", None),
        "Uploading a minute of audio": ("/audio", _silence(60)),
    }
    for feature, (path, body) in requests.items():
        timings.time(feature, stage.name, partial(campaign.fetch, "GET" if body is None else "POST", path, body), 5)
    qr = partial(campaign.http.fetch, "POST", "/api/qr", campaign.token(0), {"link": stage.link()})
    timings.time("A QR code", stage.name, qr, 5)
