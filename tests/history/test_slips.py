"""An undo takes a slip back for good: whoever joins afterwards can find no trace of what it showed."""

from contextlib import suppress
from random import Random

import pytest

from campaign.engine.command import commands
from campaign.history.memorial import memorial
from campaign.problems import Problem
from campaign.wire.history import MemorialQuery
from tests.properties.improviser import Improviser
from tests.properties.stage import AUDIO, equipped, staged
from tests.support.cast import HIT, MISS, arrow, bow, gear, hero, lurker, note, stranger, weapon, wounded
from tests.support.table import as_json

SLIPS = {
    "identify": (
        [bow("odd", draw=30, name="Old bow", true_name="Zzyx bow", aim_bonus=7)],
        {"type": "identify_item", "item": "odd"},
    ),
    "identify an arrow": (
        [arrow("odd", grains=150, true_name="Zzyx", enchantment={"spell": "returning", "phrase": "zzyx"})],
        {"type": "identify_item", "item": "odd"},
    ),
    "reveal an item": ([weapon("odd", name="Zzyx", hidden=True)], {"type": "reveal_item", "item": "odd"}),
    "rename an item": ([weapon("odd")], {"type": "edit_item", "item": "odd", "name": "Zzyx"}),
    "hand over": ([weapon("odd", "miller", name="Zzyx")], {"type": "move_item", "item": "odd", "owner": "mira"}),
    "reveal": ([equipped(lurker("odd", name="Zzyx"))], {"type": "reveal", "character": "odd"}),
    "rename": ([equipped(hero("odd"))], {"type": "edit_character", "character": "odd", "name": "Zzyx"}),
    "join": (
        [equipped(stranger("odd")), gear("odd", "odd", name="Zzyx")],
        {"type": "edit_character", "character": "odd", "party": True},
    ),
}


def all_that_is_left(table):
    late = table.invite("Late", characters=["mira"])
    told = table.recap(1)
    fallen = table.read(memorial, late.seat, MemorialQuery(everyone=True))
    # The dice of an undone entry stay in view by design.
    log = [entry for entry in late.log() if not entry.undone]
    past = [late.state(at) for at in range(1, table.position + 1)]
    return str(as_json([told, fallen, log, late.log(search="zzyx"), past])).lower()


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("slip", SLIPS)
@pytest.mark.slow
def test_an_undone_slip_leaves_no_trace_in_later_play(migrated_file, tmp_path, slip, seed):
    rng, table, (setting, command) = Random(f"{slip} {seed}"), staged(migrated_file, tmp_path), SLIPS[slip]
    slipped = table.given({"type": "start_session"}, *setting, command)[-1]
    known = {
        "character": ["odd", "odd", "mira", "miller"],
        "item": ["odd", "odd", "mira-bow", "mira-arrow-1", "odd-bow"],
    }
    # These would show it afresh, and on purpose.
    later = sorted(
        set(commands()) - {"reveal", "reveal_item", "identify_item", "stash_item", "undo", "redo", "end_session"}
    )
    for _ in range(400):
        made = Improviser(rng, known, audio=AUDIO.id).command(rng.choice(later))
        if not made.keys() & {"party", "owner"}:
            with suppress(Problem):
                table.send(made)
    assert table.position > slipped.position + 20
    table.do("undo", position=slipped.position, cascade=True)
    left = all_that_is_left(table)
    assert "zzyx" not in left and "+7 " not in left
    table.database.close()


def test_later_play_follows_a_name_that_is_undone_and_redone_but_no_later_one(table):
    table.given({"type": "start_session"}, stranger(name="A stranger"))
    renamed = table.do("edit_character", character="miller", name="The Count")
    table.given(wounded("miller", 5), {"type": "declare_death", "character": "miller"})
    table.do("edit_character", character="miller", name="Dust")
    table.do("undo", position=renamed.position)
    told = ["A stranger takes 5 damage.", "A stranger dies.", "A stranger is now called Dust."]
    assert [entry.text for entry in table.display.log(after=renamed.position)][:3] == told
    assert [entry.text for entry in table.display.log(search="stranger takes")] == told[:1]
    assert table.read(memorial, table.display.seat, MemorialQuery(everyone=True))[0].name == "A stranger"
    table.do("redo")
    assert [entry.text for entry in table.display.log(kind="wound")] == ["The Count takes 5 damage."]


def test_an_undo_tells_each_listener_only_of_their_own_whispers(table):
    ana, ben = table.invite("Ana"), table.invite("Ben")
    first, second = table.given(note(to=[ana.id]), note(to=[ben.id]))
    table.do("undo", after=1)
    for seat, whisper in ((ana, first), (ben, second)):
        [undo] = seat.log(kind="undo")
        assert (undo.text, undo.outcome) == ("Game master undoes an action.", {"undone": [whisper.position]})
        assert undo.events == [{"type": "undone", "positions": [whisper.position]}]


def test_an_item_that_is_veiled_later_hides_its_magic(table):
    spell = {"spell": "returning", "phrase": "zzyx"}
    table.given(
        hero(qort=9), stranger(qort=9), bow(owner="miller", aim_bonus=7), arrow(owner="miller", enchantment=spell)
    )
    for item in ("bow", "a1"):
        table.do("edit_item", item=item, true_name="Zzyx")
        table.do("move_item", item=item, owner="mira")
    table.do("set_values", character="mira", attributes={"STR": 14})
    table.do("shoot", character="mira", target="miller", yards=10, dice=MISS)
    assert not any(map(table.display.knows, ("zzyx", "aim", "enchantment")))


def test_a_secret_spell_answers_a_player_as_no_spell_does(table):
    spell = {"enchantment": {"spell": "returning"}, "place": "loosed"}
    table.given(hero(qort=9), arrow("plain", place="loosed"), arrow("veiled", true_name="Zzyx", **spell))
    table.given(arrow("hidden", hidden=True, **spell))
    phone = table.invite("Ana", characters=["mira"])
    assert len({phone.is_refused("refused", "recall", items=[id]).detail for id in ("plain", "veiled")}) == 1
    assert len({phone.is_refused("refused", "dispel", item=id).detail for id in ("plain", "veiled")}) == 1
    assert len({phone.is_refused("not_found", "dispel", item=id).detail for id in ("hidden", "absent")}) == 1
    assert phone.character("mira")["qort"]["bound_in"] == {}


def test_a_player_knows_the_spell_that_they_put_on_an_unidentified_arrow(table):
    table.given(hero(qort=9, magic_user=True), arrow(true_name="Zzyx"))
    phone = table.invite("Ana", characters=["mira"])
    phone.do("enchant", items=["a1"], spell="returning", enchanter="mira")
    assert phone.item("a1")["enchantment"]["spell"] == "returning"


def test_a_source_feels_only_an_arrow_that_the_table_has_had(table):
    spell = {"spell": "returning", "source": "mira"}
    table.given(
        hero(qort=9), stranger(), arrow("stolen", enchantment=spell), arrow("unknown", "miller", enchantment=spell)
    )
    table.do("move_item", item="stolen", owner="miller")
    phone = table.invite("Ana", characters=["mira"])
    assert phone.character("mira")["qort"]["away"] == {"stolen": 2}
    phone.is_refused("not_found", "dispel", item="unknown")
    phone.do("dispel", item="stolen")


def test_a_players_id_fares_the_same_whether_or_not_it_is_taken(table):
    table.given(hero(), gear("key", hidden=True))
    phone = table.invite("Ana", characters=["mira"])
    for id in ("key", "mug"):
        assert phone.send(gear(id)).outcome["id"].startswith(f"{id}-")


@pytest.mark.parametrize(
    "forced",
    [
        {"type": "dog_throw", "skill": 3, "difficulty": 20, "force": "success"},
        {"type": "level_check", "skill": "guns", "level": 1, "beat": 9, "force": "success"},
        {"type": "check", "against": "bran", "dice": MISS, "force": "success"},
    ],
)
def test_a_forced_result_shows_no_numbers_that_contradict_it(table, forced):
    table.given(hero(), hero("bran"), forced | {"character": "mira"})
    seen = table.display.log()[-1]
    assert not any(map(str.isdigit, seen.text)) and "difficulty" not in seen.outcome
    assert [event["type"] for event in seen.events] == ["contested"]


@pytest.mark.parametrize("secret", [{"force_damage": 9}, {"weapon": "mace"}])
def test_damage_dice_betray_neither_a_ruling_nor_a_hidden_weapon(table, secret):
    table.given(hero(), stranger(), weapon(hidden=True, thresholds={"STR": 1}))
    table.do("strike", character="mira", target="miller", dice=HIT, **secret)
    seen = str(table.display.log()[-1]).lower()
    assert "hits for" in seen and not any(word in seen for word in ("1d4", "2d6", "+1", "mace"))
