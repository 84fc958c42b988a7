"""Years of the d20 game: three parties of level 5 take turns, with spells, effects, reactions and pages."""

import json
from collections.abc import Iterator
from importlib.resources import files
from itertools import count, islice
from random import Random

from benchmarks.wide.saga import CALENDAR, SESSION_ENTRIES, SESSIONS_AT_MOST, do
from benchmarks.workload import Command
from events.seat import MAIN

_PARTIES = (MAIN, "north", "south")
_NAMES = ("Mira Torvin Ilse Brannoc", "Sela Hedda Oswin Ragna", "Pip Aldric Yara Dunstan")
_FIGHTS, _ROUNDS, _FOES, _A_GUEST_EVERY = 4, 5, 4, 5
# Nobody may go down, however the dice fall, or a later command would be refused.
_HIT_POINTS = 900
_SKILLS = ("stealth", "perception", "insight", "athletics", "arcana", "persuasion")
_TALK = ("The ferryman wants double.", "Rain, and a cold camp.", "Tracks lead north.", "Nobody trusts the miller.")
_RAIDER = {
    "attributes": {"AC": 13, "STR": 16, "DEX": 12, "CON": 14, "proficiency": 2, "speed": 30},
    "text": {"Type": "Medium humanoid", "Senses": "darkvision 60 ft.", "Challenge": "CR 1"},
    "damage_taken": {"cold": 0.5},
    "actions": {
        "Axe": {"like": "melee attack", "values": {"to_hit": 5}, "damage": {"slashing": "1d12+3"}},
        "Javelin": {"like": "ranged attack", "values": {"to_hit": 5}, "damage": {"piercing": "1d6+3"}},
    },
}


def heroes_of(party: str) -> list[str]:
    """A rogue, a cleric, a wizard and a fighter."""
    return [f"hero-{4 * _PARTIES.index(party) + each}" for each in range(4)]


def heroes(party: str = MAIN) -> Iterator[Command]:
    sheets = map(json.loads, files("campaign.demo").joinpath("d20.jsonl").read_text("utf-8").splitlines())
    for id, name, sheet in zip(heroes_of(party), _NAMES[_PARTIES.index(party)].split(), sheets, strict=False):
        yield sheet | {"id": id, "name": name}
        yield do("add_item", id=f"{id}-keepsake", owner=id, name="Keepsake", kind="gear")
        yield do("edit_character", character=id, hp=_HIT_POINTS)
    yield do("prepare_spells", character=heroes_of(party)[2], put_away=["Sleep", "Identify"], spells=["Fireball"])


def raiders(id: str, count: int) -> Command:
    return do("create_character", id=id, name="Raider", count=count, hp=_HIT_POINTS, hidden=False, **_RAIDER)


def fifth_edition(sessions: int, seed: int) -> Iterator[Command]:
    for party in _PARTIES:
        yield from [do("form_party", id=party, name=party.title())] if party != MAIN else ()
        yield from (command | {"in_party": party} for command in heroes(party))
    yield CALENDAR
    for number in range(1, sessions + 1):
        party, home = _PARTIES[(number - 1) % len(_PARTIES)], _PARTIES[number % len(_PARTIES)]
        guest = heroes_of(home)[3:] if number % _A_GUEST_EVERY == 0 else []
        yield from [do("join_party", characters=guest, to=party)] if guest else ()
        yield from (command | {"in_party": party} for command in _Evening(number, seed, party).commands())
        yield from [do("join_party", characters=guest, to=home)] if guest else ()


def _act(character: str, action: str, *targets: str, **more: object) -> Command:
    return do("act", character=character, action=action, targets=targets, **more)


class _Evening:
    def __init__(self, number: int, seed: int, party: str) -> None:
        self._number, self._random = number, Random(seed * SESSIONS_AT_MOST + number)
        self._heroes = self._rogue, self._cleric, self._wizard, self._fighter = heroes_of(party)

    def commands(self) -> list[Command]:
        before = [do("start_session", title=f"Night {self._number}"), *self._pages()]
        after = [each for fight in range(_FIGHTS) for each in self._fight(f"foe-{self._number}-{fight}")]
        after += [*self._slips(), do("end_session")]
        talk = list(islice(self._talk(), SESSION_ENTRIES - len(before) - len(after)))
        if talk[-1]["type"] == "ask":
            # Its answer was cut off, and rolls that are never made would pile up.
            talk[-1] = do("note", text=_TALK[0])
        return [*before, *talk, *after]

    def _pages(self) -> Iterator[Command]:
        number, earlier = self._number, self._random.randint(1, self._number)
        text = f"A day's ride from [[Ford {earlier}]]. %%Its reeve takes bribes.%% " + " ".join(_TALK * 5)
        yield do("write_page", id=f"ford-{number}", title=f"Ford {number}", kind="place", text=text)
        yield do("reveal_page", page=f"ford-{number}")
        yield do("note", text=f"They come to [[Ford {number}]] at dusk.")

    def _talk(self) -> Iterator[Command]:
        pick = self._random.choice
        for _ in count():
            hero = pick(self._heroes)
            yield do("note", text=pick(_TALK))
            yield _act(hero, "skill check", value=pick(_SKILLS))
            yield do("roll", expression=pick(("1d100", "2d6")), secret=self._random.random() < 0.3)
            yield do("ask", characters=[hero], action="saving throw", value="dex_save", difficulty=13)
            yield do("answer", character=hero)
            yield do("wound", character=hero, amount=self._random.randint(1, 6))

    def _fight(self, band: str) -> Iterator[Command]:
        foes = [f"{band}-{each + 1}" for each in range(_FOES)]
        order = [self._cleric, self._rogue, *foes[:2], self._wizard, self._fighter, *foes[2:]]
        yield raiders(band, _FOES)
        places = [{"character": id, "initiative": str(20 - place)} for place, id in enumerate(order)]
        yield do("start_encounter", participants=places)
        yield do("add_condition", character=foes[3], condition="prone")
        for round in range(_ROUNDS):
            for id in order:
                yield from self._turn(id, foes, round)
                yield do("next_turn")
        yield do("wound_several", characters=foes, amount=_HIT_POINTS)
        yield do("end_encounter", retire_fallen=True)
        yield from (do("award", resource="xp", amount=50), do("award", resource="gp", amount=41, split=True))
        yield from (_act(self._rogue, "spend a hit die"), do("rest", kind="long"))

    def _turn(self, id: str, foes: list[str], round: int) -> Iterator[Command]:
        """Where a reaction or a save follows, real dice make sure of the hit."""
        pick, rogue, cleric, wizard, fighter = self._random.choice, *self._heroes
        if id == cleric:
            spells = [("Bless", rogue, cleric, fighter), ("Guiding Bolt", foes[1]), ("Healing Word", fighter)]
            yield _act(id, *spells[round]) if round < len(spells) else _act(id, "Sacred Flame", pick(foes))
        elif id == rogue:
            yield _act(id, "Rapier", foes[0], dice={"roll": [self._random.randint(12, 19), pick((1, 2, 3, 4))]})
            yield do("react", character=id, action="Sneak Attack")
        elif id == wizard:
            yield _act(id, pick(("Fire Bolt", "Ray of Frost")), pick(foes)) if round else _act(id, "Fireball", *foes)
        elif id == fighter:
            yield from (_act(id, "Longsword", pick(foes[1:])) for _ in range(2))
        elif (id, round) == (foes[0], 1):
            yield from (_act(id, "Axe", wizard, dice={"roll": [10]}), do("react", character=wizard, action="Shield"))
        elif (id, round) == (foes[0], 2):
            yield from (
                _act(id, "Axe", cleric, dice={"roll": [18]}),
                do("answer", character=cleric, dice={"roll": [18, 2]}),
            )
        else:
            yield _act(id, pick(("Axe", "Javelin")), pick((rogue, wizard, fighter)))

    def _slips(self) -> Iterator[Command]:
        porter = f"porter-{self._number}"
        yield from (do("wound", character=self._rogue, amount=2), do("undo"), do("redo"))
        yield from (do("wound", character=self._rogue, amount=2), do("retarget", target=self._wizard))
        yield do("create_character", id=porter, name=f"Porter {self._number}", hp=4, party=True)
        yield from (do("declare_death", character=porter), do("hold_funeral", characters=[porter]))
        yield do("retire", characters=[porter])
