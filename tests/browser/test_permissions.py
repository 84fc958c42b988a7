"""The pages and the server read one table of permissions, and must agree on what it says."""

from campaign.problems import Problem
from tests.browser.insides import opened_up, run

COMMANDS = {
    "heal": ("character", {"amount": 0}),
    "grant_temp_hp": ("character", {"amount": 1}),
    "roll": ("character", {"expression": "1d6"}),
    "set_resource": ("character", {"resource": "luck", "current": 1}),
    "add_item": ("owner", {"name": "Rope", "kind": "gear"}),
}
CAST = {"mira": True, "pip": True, "tam": True, "wolf": False, "ghoul": False}
OFFERED = """({ eligible, schemas, solid }, [type, field]) =>
    eligible(solid(schemas[type].properties[field])["x-among"]).sort()"""


def accepts(seat, type, **fields):
    try:
        seat.do(type, **fields)
    except Problem as problem:
        assert problem.code in ("forbidden", "refused", "not_found")
        return False
    return True


def test_each_seat_is_offered_just_those_whom_the_server_accepts(server, gm, sit):
    for id, party in CAST.items():
        gm.do("create_character", id=id, name=id.title(), hp=9, party=party, hidden=False)
    gm.do("create_character", id="lurker", name="Lurker", hp=9)
    gm.do("wound", character="pip", amount=9)
    for id in ("tam", "ghoul"):
        gm.do("declare_death", character=id)
    players = [server.invite(gm, id.title(), characters=[id]) for id in ("mira", "tam", "wolf", "lurker")]
    for seat in (gm, *players):
        page = opened_up(sit(seat.link))
        for type, (field, rest) in COMMANDS.items():
            accepted = [id for id in sorted([*CAST, "lurker"]) if accepts(seat, type, **{field: id}, **rest)]
            assert run(page, OFFERED, [type, field]) == accepted, type
        has_the_stash = accepts(seat, "add_loot", name="Rope", kind="gear")
        assert run(page, "({ handlesGear }) => handlesGear()") == has_the_stash
        page.context.close()
