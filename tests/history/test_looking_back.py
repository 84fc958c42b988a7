"""Previews, a value's history, game sessions and the memorial, through a real server."""

import pytest

from campaign.problems import Forbidden, Invalid, Refused
from tests.support.cast import arrow, enchanted, hero, lurker, moved, stranger


def given(gm, *commands):
    return [gm.send(command).position for command in commands]


def steps(history):
    return [(change.position, change.before, change.after) for change in history.changes]


def test_a_preview_names_dependents_and_todays_values_and_changes_nothing(gm):
    *_, spell, _ = given(gm, hero(qort=4), arrow(), enchanted("a1"), moved("a1", "loosed"))
    recall = gm.do("recall", items=["a1"]).position
    before = gm.state()
    preview = gm.preview_undo(position=spell)
    assert ([e.position for e in preview.entries], [e.position for e in preview.dependents]) == ([spell], [recall])
    assert preview.text == "This would undo 1 entry. 1 later entry rests on that, and would have to go too."
    assert {change.text for change in preview.changes} == {
        "Mira, bound Q'ort: 2 → 0",
        "Mira, spent Q'ort: 1 → 0",
        "Mira, available Q'ort: 1 → 4",
        "300-grain arrow, place: carried → loosed",
        "300-grain arrow, enchantment: returning → none",
    }
    assert (preview.position, gm.state()) == (recall, before)


def test_a_preview_points_out_a_death_that_would_stand(gm):
    given(gm, hero(), hero("bran"))
    blow = gm.do("wound", character="mira", amount=20).position
    gm.do("declare_death", character="bran")
    death = gm.do("declare_death", character="mira").position
    assert [(each.character, each.position) for each in gm.preview_undo(position=blow).deaths] == [("mira", death)]
    assert gm.preview_undo(after=blow - 1).deaths == []


def test_a_preview_warns_only_of_a_death_that_it_bears_on(gm):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    gm.do("create_character", id="pip", name="Pip", hp=12, party=True)

    def warned(entry):
        preview = gm.preview_undo(position=entry.position)
        assert "dead" not in preview.text
        return [death.character for death in preview.deaths]

    healed = gm.do("wound", character="mira", amount=12)
    gm.do("heal", character="mira", amount=12)
    rope = gm.do("add_item", owner="mira", name="Rope", kind="gear")
    scratch = gm.do("wound", character="pip", amount=1)
    weakening = gm.do("wound", character="mira", amount=5)
    last = gm.do("wound", character="mira", amount=7)
    gm.do("declare_death", character="mira")
    gm.do("declare_death", character="pip", cause="old age")
    assert [warned(each) for each in (healed, rope, scratch, weakening, last)] == [[], [], [], ["mira"], ["mira"]]


def test_a_preview_sums_up_every_entry_and_all_that_no_view_shows(server, gm):
    for id in ("ford", "inn", "crypt", "mill"):
        gm.do("write_page", id=id, title=id.title(), text="Old.", hidden=id == "inn")
    start = gm.do("import_creatures", creatures=[{"id": "rat", "name": "Rat", "hp": 1}]).position
    for _ in range(105):
        gm.do("roll", expression="1d6")
    for number in range(12):
        gm.do("write_page", title=f"Tale {number}", text="Once.")
    gm.do("write_page", id="ford", title="Ford", text="New.")
    gm.do("reveal_page", page="inn")
    gm.do("hide_page", page="crypt")
    gm.do("remove_page", page="mill")
    gm.do("import_creatures", creatures=[{"id": "rat", "name": "Rat", "hp": 2}, {"id": "bat", "name": "Bat", "hp": 1}])
    gm.do("prepare_encounter", name="Cellar", foes=[{"creature": "bat"}])
    gm.do("add_goal", title="Go home")
    server.invite(gm, "Ann").do("note", text="At last.")

    undo = gm.preview_undo(after=start)
    tales = ", ".join(f"Tale {number}" for number in range(10))
    assert {each.text for each in undo.records} == {
        f"12 pages would be removed: {tales} and 2 more",
        "1 page would be rewritten: Ford",
        "1 page would be hidden: Inn",
        "1 page would be revealed: Crypt",
        "1 page would be added: Mill",
        "1 creature would be changed: Rat",
        "1 creature would be removed: Bat",
        "1 prepared encounter would be removed: Cellar",
        "1 goal would be removed: Go home",
    }
    assert list(undo.kinds.items())[:2] == [("roll", 105), ("write_page", 13)]
    assert (sum(undo.kinds.values()), undo.authors) == (undo.count, ["Game master", "Ann"])
    gm.do("undo", after=start)
    redo = gm.preview_redo()
    assert redo.kinds == undo.kinds
    assert [len(each.names) for each in redo.records if (each.kind, each.fate) == ("pages", "added")] == [12]


def test_a_values_history_holds_entries_that_never_name_the_character(gm):
    born, _, _, spell = given(gm, hero(qort=4), hero("bran"), arrow(owner="bran"), enchanted("a1", source="mira"))
    gm.do("wound", character="mira", amount=1)
    burnt = gm.do("destroy_item", item="a1").position
    history = gm.why("characters.mira.qort.available")
    assert steps(history) == [(born, None, 4), (spell, 4, 2), (burnt, 2, 4)]
    assert (history.changes[-1].entry.by, history.more) == ("Game master", False)


def test_a_values_history_pages_back_over_snapshots_and_skips_what_is_undone(gm):
    born, first, undone = given(gm, hero("st.anne"), *[{"type": "wound", "character": "st.anne", "amount": 1}] * 2)
    for _ in range(520):
        gm.do("note", text="Time passes.")
    gm.do("undo", position=undone)
    last = gm.do("wound", character="st.anne", amount=4).position
    latest = gm.why("characters.st.anne.hp.current", limit=2)
    assert (steps(latest), latest.more) == ([(first, 12, 11), (last, 11, 7)], True)
    assert steps(gm.why("characters.st.anne.hp.current", before=first)) == [(born, None, 12)]
    assert steps(gm.why("characters.st.anne.hp.current", after=first)) == [(last, 11, 7)]
    assert steps(gm.why("characters.st.anne.hp.max", after=born)) == []


def test_a_player_learns_no_history_of_what_they_cannot_see(server, gm):
    given(gm, stranger(), lurker())
    gm.do("wound", character="miller", amount=7)
    tv = server.invite(gm, "Display", "viewer")
    for path in ("characters.miller.hp.current", "characters.gorzag.name", "characters.nobody.name"):
        assert tv.why(path).changes == []
    assert [change.after for change in tv.why("characters.miller.health").changes] == ["unhurt", "bloodied"]
    with pytest.raises(Invalid, match="Did you mean `characters`"):
        tv.why("character.miller.health")
    with pytest.raises(Forbidden):
        tv.preview_undo()


def test_view_as_a_seat_gives_exactly_what_that_seat_gets(server, gm):
    given(gm, hero(gm_notes="An heir"), lurker())
    seat = gm.invite("Phone", "player", ["mira"])
    phone = server.client(seat.link)
    gm.do("note", text="You smell smoke", to=[seat.id])
    gm.do("note", text="An ambush", secret=True)
    for path in ("/state", "/log", "/memorial"):
        assert server.ask(gm, "GET", f"{path}?as_seat={seat.id}").json() == server.ask(phone, "GET", path).json()
        assert server.ask(phone, "GET", f"{path}?as_seat={gm.seats().you.id}").status_code == 403


def test_game_sessions_have_titles_and_bounds_and_an_undone_one_is_gone(gm):
    bounds = given(gm, *({"type": kind} for kind in ["start_session", "end_session"] * 2))
    third = gm.do("start_session", title="The pyre").position
    head = gm.do("undo", session=2).position
    listed = [(each.number, each.first, each.last, each.open, each.title) for each in gm.sessions()]
    assert listed == [(1, *bounds[:2], False, None), (3, third, head, True, "The pyre")]


def test_the_memorial_keeps_cause_session_rites_and_eulogy_and_no_secrets(server, gm):
    given(gm, hero("aldric"), hero("bran"), lurker(), {"type": "start_session"})
    for id in ("bran", "aldric", "gorzag"):
        gm.do("declare_death", character=id, cause="An axe")
    gm.do("resurrect", character="bran")
    gm.do("hold_funeral", characters=["aldric", "gorzag"], eulogy="He held the road.")
    [fallen] = server.invite(gm, "Display", "viewer").memorial(everyone=True)
    kept = (fallen.name, fallen.cause, fallen.session, fallen.rites, fallen.eulogy)
    assert kept == ("Aldric", "An axe", 1, "a pyre", "He held the road.")
    assert "Gorzag" not in fallen.funeral
    assert [each.name for each in gm.memorial()] == ["Aldric", "Gorzag"]


def test_a_seat_is_told_only_of_the_retired_whom_it_saw_go(server, gm):
    gm.do("create_character", id="orc", name="Orc", hp=5, hidden=False)
    gm.do("create_character", id="spy", name="Spy", hp=5)
    gm.do("retire", characters=["orc", "spy"])
    player = server.invite(gm, "Ann")

    def retired(seat):
        return [each["name"] for each in server.ask(seat, "GET", "/retired").json()["characters"]]

    assert (retired(gm), retired(player)) == (["Orc", "Spy"], ["Orc"])
    gm.do("create_character", id="orc", name="Orc in hiding", hp=5)
    assert (retired(gm), retired(player)) == (["Spy"], ["Orc"])


def test_a_correction_takes_along_nothing_newer_than_was_seen(gm):
    swift = {"id": "swift", "name": "Swift", "kind": "arrow", "grains": 150, "enchantment": {"spell": "returning"}}
    gear = [{"name": "Bow", "kind": "bow", "draw": 30}, swift]
    gm.do("create_character", id="mira", name="Mira", hp=9, qort=9, party=True, gear=gear)
    for id in ("orc", "imp"):
        gm.do("create_character", id=id, name=id, hp=99)
    shot = gm.do("shoot", character="mira", target="orc", arrow="swift", yards=10).position
    recalled = gm.do("recall", items=["swift"]).position
    with pytest.raises(Refused, match="More rests on that"):
        gm.do("retarget", position=shot, target="imp", cascade=True, seen=shot)
    entry = gm.do("retarget", position=shot, target="imp", cascade=True, seen=recalled)
    assert entry.outcome["undone"] == [shot, recalled]


def test_a_correction_and_its_first_try_are_never_both_in_force(gm):
    for id in ("mira", "pip"):
        gm.do("create_character", id=id, name=id, hp=9)
    gm.do("wound", character="mira", amount=3)
    correction = gm.do("retarget", target="pip").position
    undo = gm.do("undo").position
    gm.do("redo", position=correction)
    with pytest.raises(Refused, match="since been brought back"):
        gm.do("redo", position=undo)


def test_only_what_a_redo_would_take_is_redoable(server, gm):
    def redoable(position=None):
        return server.ask(gm, "GET", "/redoable", params={"position": position} if position else {}).json()["undos"]

    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    gm.do("create_character", id="pip", name="Pip", hp=12, party=True)
    wound = gm.do("wound", character="mira", amount=1).position
    correction = gm.do("retarget", target="pip").position
    assert redoable() == redoable(wound) == redoable(correction) == []
    undo = gm.do("undo").position
    assert (redoable(), redoable(wound), redoable(correction)) == ([undo], [correction], [correction, undo])
    gm.do("redo", position=correction)
    assert redoable() == redoable(undo) == redoable(correction) == []
