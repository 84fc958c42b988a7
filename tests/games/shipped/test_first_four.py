"""The d20, percentile, 2d6 and pool games, by play and against odds that were worked out by hand."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.games.test_acting import odds
from tests.games.test_editions import playing

TEMPLATES = (
    *("mace", "rapier", "shortbow", "blessing", "holding spell", "fan of flame", "healing touch"),
    *("shield spell", "halve the blow", "sly strike", "holy strike"),
)


def like(*names):
    return {name: {"like": name} for name in names}


def left(gm, resource, id="ada"):
    return gm.character(id)["resources"][resource]["current"]


def act(chair, action, *targets, by="ada", roll=None, damage=None, **fields):
    dice = {name: faces for name, faces in (("roll", roll), ("damage", damage)) if faces}
    return chair.do("act", character=by, action=action, targets=targets, **({"dice": dice} if dice else {}) | fields)


def chances(gm, action, *targets, by="ada", **fields):
    return odds(gm, character=by, action=action, targets=list(targets), **fields).results


@pytest.fixture
def d20(database):
    """Each has +3 to hit against an AC of 14, and +0 against a DC of 11, so every roll is even."""
    sheet = {"attributes": {"level": 5, "caster_level": 5, "AC": 14}, "actions": like(*TEMPLATES)}
    table = playing(database, shipped_file("d20"), **sheet)
    table.do("create_character", id="orc", name="Orc", hp=90, hidden=False, **sheet)
    return table


@pytest.mark.parametrize(
    ("condition", "attacks", "in_melee", "from_afar", "dodges", "speed"),
    [
        ("blessed", 0.625, 0.5, 0.5, 0.625, 30),
        ("blinded", 0.25, 0.75, 0.75, 0.5, 30),
        ("deafened", 0.5, 0.5, 0.5, 0.5, 30),
        ("frightened", 0.25, 0.5, 0.5, 0.5, 30),
        ("grappled", 0.5, 0.5, 0.5, 0.5, 0),
        ("incapacitated", None, 0.5, 0.5, 0.5, 30),
        ("invisible", 0.75, 0.25, 0.25, 0.5, 30),
        ("paralyzed", None, 0.75, 0.75, 0, 0),
        ("petrified", None, 0.75, 0.75, 0, 0),
        ("poisoned", 0.25, 0.5, 0.5, 0.5, 30),
        ("prone", 0.25, 0.75, 0.25, 0.5, 30),
        ("restrained", 0.25, 0.75, 0.75, 0.25, 0),
        ("shielded", 0.5, 0.25, 0.25, 0.5, 30),
        ("stunned", None, 0.75, 0.75, 0, 0),
        ("unconscious", None, 0.75, 0.5, 0, 0),
    ],
)
def test_each_condition_changes_the_odds(d20, condition, attacks, in_melee, from_afar, dodges, speed):
    d20.do("add_condition", character="orc", condition=condition)
    if attacks is None:
        d20.is_refused("refused", "act", character="orc", action="mace", targets=["ada"])
    else:
        assert 1 - chances(d20, "mace", "ada", by="orc")["miss"] == pytest.approx(attacks)
    mace, bow = chances(d20, "mace", "orc"), chances(d20, "shortbow", "orc")
    saved = chances(d20, "fan of flame", "orc").get("saved", 0)
    assert (1 - mace["miss"], 1 - bow["miss"], saved) == pytest.approx((in_melee, from_afar, dodges))
    assert (not mace.get("hit")) == (condition in ("paralyzed", "unconscious")) and bow["hit"]
    assert d20.character("orc")["derived"].get("speed", 30) == speed


def test_stone_halves_damage_and_the_charmed_spare_their_charmer(d20):
    d20.do("define_action", character="orc", name="charm", results=[{"name": "charmed", "condition": "charmed"}])
    act(d20, "charm", "ada", by="orc")
    assert chances(d20, "mace", "orc")["miss"] == 1
    assert act(d20, "skill check", "ada", by="orc", value="persuasion", roll=[3, 17]).outcome["total"] == 17
    d20.do("add_condition", character="orc", condition="petrified")
    assert d20.do("wound", character="orc", amount=9).text == "Orc takes 4 damage."
    d20.is_refused("refused", "add_condition", character="orc", condition="poisoned")


def test_exhaustion_adds_up_and_a_long_rest_takes_a_level_and_gives_half_the_hit_dice(d20):
    seen = []
    for level in (1, 2, 3, 5):
        d20.do("add_condition", character="ada", condition="exhausted", level=level)
        seen.append((d20.character("ada")["derived"].get("speed", 30), round(chances(d20, "mace", "orc")["miss"], 2)))
    assert seen == [(30, 0.5), (15, 0.5), (15, 0.75), (0, 0.75)]
    assert act(d20.anna, "skill check", value="stealth", roll=[3, 17]).outcome["total"] == 3
    d20.do("spend", character="ada", resource="hit dice", amount=4)
    d20.do("rest", kind="long")
    assert (left(d20, "hit dice"), d20.character("ada")["conditions"]) == (3, {"exhausted": {"level": 4}})
    d20.do("add_condition", character="ada", condition="grappled")
    assert d20.character("ada")["derived"]["speed"] == 0


@pytest.mark.parametrize(
    "ending",
    [
        [{"type": "wound", "amount": 2}, {"type": "answer", "dice": {"roll": [9]}}],
        [{"type": "wound", "amount": 12}],
        [{"type": "add_condition", "condition": "stunned"}],
    ],
    ids=["a failed save", "going down", "being incapacitated"],
)
def test_a_blessing_ends_with_concentration(d20, ending):
    act(d20.anna, "blessing", "orc", level=2)
    d20.do("wound", character="ada", amount=1)
    assert [each["action"] for each in d20.character("ada")["asks"]] == ["concentration"]
    d20.anna.do("answer", character="ada", dice={"roll": [10]})
    assert "blessed" in d20.character("orc")["conditions"] and left(d20, "level 2 slots") == 2
    d20.given(*({"character": "ada"} | each for each in ending))
    assert not d20.character("orc")["conditions"] and not d20.character("ada").get("asks")


def test_the_held_save_again_as_their_turn_ends(d20):
    d20.do("start_encounter", participants=[{"character": "orc", "initiative": "9"}])
    act(d20, "holding spell", "orc", roll=[10])
    for face in (10, 11):
        d20.is_refused("refused", "act", character="orc", action="mace", targets=["ada"])
        d20.do("next_turn")
        d20.do("answer", character="orc", dice={"roll": [face]})
    assert not d20.character("orc")["conditions"]


def test_reactions_turn_a_blow_aside_halve_it_and_add_to_it(d20):
    act(d20, "mace", "ada", by="orc", roll=[15], damage=[5])
    d20.anna.do("react", character="ada", action="halve the blow")
    assert d20.character("ada")["hp"]["current"] == 10
    assert d20.anna.do("react", character="ada", action="shield spell").outcome["result"] == "miss"
    assert (d20.character("ada")["hp"]["current"], left(d20, "level 1 slots")) == (12, 3)
    act(d20.anna, "rapier", "orc", roll=[15], damage=[1])
    d20.anna.do("react", character="ada", action="sly strike", dice={"damage": [2, 2, 2]})
    d20.anna.do("react", character="ada", action="holy strike", level=2, dice={"damage": [8, 8, 8]})
    assert d20.character("orc")["hp"]["current"] == 90 - 1 - 6 - 24


def test_a_higher_slot_throws_more_dice_and_hit_dice_heal_only_their_owner(d20):
    assert act(d20, "fan of flame", "orc", level=3, roll=[1], damage=[2] * 5).outcome["results"]["orc"]["damage"] == 10
    assert "7 healed" in act(d20.anna, "healing touch", "orc", level=2, dice={"heals": [3, 4]}).text
    d20.is_refused("refused", "act", character="ada", action="spend a hit die", targets=["orc"])
    d20.do("wound", character="ada", amount=12)
    d20.is_refused("refused", "act", character="ada", action="spend a hit die")


def test_the_stable_stop_rolling_until_they_are_hit(d20):
    act(d20, "mace", "ada", by="orc", roll=[20], damage=[6, 6])
    assert (left(d20, "death failures"), chances(d20, "death save")["success"]) == (0, pytest.approx(0.5))
    for face in (9, 10, 10, 10):
        act(d20.anna, "death save", roll=[face])
    assert (left(d20, "death successes"), left(d20, "death failures")) == (0, 0)
    d20.anna.is_refused("refused", "act", character="ada", action="death save")
    act(d20, "shortbow", "ada", by="orc", roll=[15])
    assert (left(d20, "death failures"), d20.character("ada")["conditions"]) == (1, {})
    assert act(d20, "mace", "ada", by="orc", roll=[2, 15]).outcome["result"] == "critical"
    assert left(d20, "death failures") == 3
    d20.anna.is_refused("refused", "act", character="ada", action="death save")


@pytest.mark.parametrize(("wounds", "failures"), [((23,), 0), ((24,), 3), ((12, 1, 11), 2), ((12, 12), 3)])
def test_damage_while_down_and_massive_damage_mark_failures_for_the_party_alone(d20, wounds, failures):
    d20.do("create_character", id="rat", name="Rat", hp=12, hidden=False)
    for amount in wounds:
        d20.do("wound", character="ada", amount=amount)
        assert d20.do("wound", character="rat", amount=amount).text == f"Rat takes {amount} damage."
    assert (left(d20, "death failures"), d20.character("rat")["resources"]) == (failures, {})


def test_healing_ends_stability_and_hit_dice_wait_for_the_end_of_a_fight(d20):
    d20.do("wound", character="ada", amount=12)
    d20.do("add_condition", character="ada", condition="stable")
    d20.do("heal", character="ada", amount=1)
    assert d20.character("ada")["conditions"] == {}
    d20.do("start_encounter", participants=[{"character": "orc", "initiative": "9"}])
    d20.is_refused("refused", "act", character="ada", action="spend a hit die")
    d20.do("end_encounter")
    assert "8 healed" in act(d20.anna, "spend a hit die", dice={"heals": [8]}).text


def test_dodging_help_and_cover_change_the_odds(d20):
    def misses():
        return round(chances(d20, "mace", "ada", by="orc")["miss"], 2)

    act(d20.anna, "dodge")
    assert misses() == 0.75
    d20.do("add_condition", character="ada", condition="grappled")
    for cover, chance in (("half cover", 0.6), ("three-quarters cover", 0.75)):
        d20.do("add_condition", character="ada", condition=cover)
        assert misses() == chance
    act(d20, "help", "ada", by="orc")
    assert act(d20.anna, "skill check", value="stealth", roll=[3, 17]).outcome["total"] == 17
    assert "helped" not in d20.character("ada")["conditions"]


@pytest.fixture
def percentile(database):
    return playing(database, shipped_file("percentile"), attributes={"POW": 60}, actions=like("club"))


def test_advantage_steadies_and_sanity_and_luck_can_rise(percentile):
    ways = ({}, {"advantage": True}, {"disadvantage": True})
    steady = [chances(percentile, "sanity check", **each)["steady"] for each in ways]
    assert steady == pytest.approx([0.6, 1 - 0.4**2, 0.6**2])
    for resource in ("sanity", "luck"):
        percentile.do("gain", character="ada", resource=resource, amount=5)
    assert (left(percentile, "sanity"), left(percentile, "luck")) == (65, 55)


def test_an_extreme_hit_deals_the_most_and_the_unconscious_deal_none(percentile):
    percentile.do("create_character", id="rat", name="Rat", hp=30, hidden=False)
    assert chances(percentile, "club", "rat")["extreme hit"] == pytest.approx(0.05)
    assert act(percentile.anna, "club", "rat", roll=[5]).outcome["results"]["rat"]["damage"] == 8
    percentile.do("add_condition", character="ada", condition="unconscious")
    percentile.is_refused("refused", "act", character="ada", action="club", targets=["rat"])


def test_a_failure_is_pushed_or_bought_with_luck(percentile):
    anna, push = percentile.anna, {"character": "ada", "action": "push the roll"}
    act(anna, "check", value="notice", roll=[70])
    assert anna.do("react", **push, dice={"roll": [10]}).outcome["result"] == "hard success"
    act(anna, "check", value="notice", roll=[32])
    assert anna.do("react", character="ada", action="spend luck", level=7).outcome["result"] == "success"
    assert left(percentile, "luck") == 43
    for action in ("luck check", "sanity check"):
        act(anna, action, roll=[70])
        anna.is_refused("refused", "react", **push)


@pytest.mark.parametrize(("condition", "trait"), [("afraid", "nerve"), ("dazed", "wits"), ("weary", "might")])
def test_a_condition_takes_1_off_moves_with_its_trait(database, condition, trait):
    gm = playing(database, shipped_file("2d6"))
    gm.do("add_condition", character="ada", condition=condition)
    misses = [chances(gm, "move", value=each)["miss"] for each in (trait, "heart")]
    assert misses == pytest.approx([21 / 36, 15 / 36])
    assert act(gm, "fight", "ada", roll=[3, 4]).outcome["total"] == 7 - (trait == "might")


def test_help_is_used_up_by_the_next_move(database):
    gm = playing(database, shipped_file("2d6"))
    gm.do("create_character", id="bo", name="Bo", hp=9, party=True)
    act(gm, "help", "ada", by="bo", roll=[4, 4])
    assert chances(gm, "move", value="wits")["miss"] == pytest.approx(10 / 36)
    assert [act(gm.anna, "move", value="wits", roll=[3, 3]).outcome["total"] for _ in range(2)] == [7, 6]


@pytest.fixture
def pool(database):
    return playing(database, shipped_file("pool"), attributes={"sneak": 1, "tinker": 1, "charm": 1})


def test_a_push_and_an_assist_each_add_a_die_once(pool):
    def dice():
        return next(n for n in range(1, 9) if chances(pool, "action roll", value="sneak")["bad outcome"] > 0.9 / 2**n)

    pool.do("create_character", id="bo", name="Bo", hp=9, party=True)
    act(pool.anna, "push yourself")
    pool.anna.is_refused("refused", "act", character="ada", action="push yourself")
    act(pool, "assist", "ada", by="bo")
    assert (dice(), left(pool, "stress"), left(pool, "stress", "bo")) == (3, 2, 1)
    pool.do("add_condition", character="ada", condition="hurt")
    assert act(pool.anna, "action roll", value="sneak", roll=[2, 6]).outcome["result"] == "success"
    assert chances(pool, "action roll", value="sneak")["bad outcome"] == pytest.approx(0.75)
    pool.do("add_condition", character="ada", condition="broken")
    pool.is_refused("refused", "act", character="ada", action="action roll", value="sneak")


def test_a_push_needs_room_and_downtime_clears_a_rolls_worth(pool):
    pool.do("gain", character="ada", resource="stress", amount=9)
    for action in ("push yourself", "assist"):
        pool.anna.is_refused("refused", "act", character="ada", action=action)
    pool.do("rest", kind="downtime")
    assert left(pool, "stress") == 9
    pool.anna.do("answer", character="ada", dice={"roll": [4]})
    assert left(pool, "stress") == 5
