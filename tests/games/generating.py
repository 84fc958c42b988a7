"""Actions and effects made up from a seed, with dice so small that every throw can be tried."""

from random import Random

VALUES = {"skill": 1, "guard": 3}
ROLLS = ("1d4", "1d4+@skill", "2d2", "1d3+1d2", "6-1d4", "2d3kl1", "1d3+@modifier", "(max(0,2+@modifier))d2>=2")
NAMED = ("@a+@b", "max(@a,@b)+@skill", "@a+1d2", "@a+@{b shows 2}")
TESTS = (
    {"total": ">=3"},
    {"total": ">=@target.guard"},
    {"total": "<=2"},
    {"total": "<=@skill+2"},
    {"total": "=3"},
    {"total": ">=2", "when": "@total<=3"},
    {"natural": ">=3"},
    {"natural": "<=1"},
    {"shows": {"1": ">=1"}},
    {"when": "@{shows 2}>=1"},
)
CHANGES = (
    {"add": 1},
    {"add": "1d2"},
    {"add": "-1d2"},
    {"advantage": True},
    {"disadvantage": True},
    {"total": 3},
    {"result": "first"},
    {"turns": {"second": "first"}},
    {"deals": {"half": "none", "full": "double"}},
    {"damage": {"same": "1d2"}},
    {"damage": {"cold": "-1"}},
    {"add": 2, "when": "@skill>=1"},
)
GUARDS = (
    {"resistance": {"all": 1}},
    {"weakness": {"fire": 2}},
    {"damage_taken": {"fire": 0.5}},
    {"damage_taken": {"cold": 0}},
    {"add": {"guard": 1}},
)


def results(rng: Random, *, named: bool = False) -> list[dict]:
    tests = (*TESTS, *([{"when": "@a=@b"}, {"total": ">@b"}] * 3 if named else ()))
    return [{"name": name, **rng.choice(tests)} for name in ("first", "second")] + [{"name": "last"}]


def action(rng: Random, then: str | None = None) -> dict:
    named = rng.random() < 0.3
    made = {"roll": rng.choice(NAMED if named else ROLLS), "results": results(rng, named=named)}
    made["dice"] = {"a": "1d3", "b": "1d2"} if named else {}
    made["rolled_by"] = rng.choice(("actor", "actor", "target"))
    made["damage"] = rng.choice(({"fire": "1d2+1"}, {"fire": "1d2", "cold": 3}, {"fire": "@total"}, {"fire": "1d3-2"}))
    lands = rng.choice(made["results"])
    for each in made["results"]:
        each["deals"] = rng.choice(("full", "double", "twice", "most") if each is lands else ("none", "half", "full"))
    if rng.random() < 0.3:
        rng.choice(made["results"])["damage"] = rng.choice(({"same": "1d2"}, {"cold": "@total-@target.guard"}))
    if then:
        rng.choice(made["results"])["then"] = then
    return made


def sequel(rng: Random) -> dict:
    test = rng.choice((">=2", ">=@previous"))
    lands = {"name": "first", "total": test, "deals": "full"}
    return {"roll": "1d2", "damage": {"fire": 2}, "results": [lands, {"name": "last"}], "template": True}


def effect(rng: Random) -> dict:
    changes = {side: [rng.choice(CHANGES)] for side in ("rolls", "against") if rng.random() < 0.6}
    return changes | (rng.choice(GUARDS) if rng.random() < 0.6 else {})


def game(rng: Random) -> dict:
    """With the action `try`, and the conditions `mine` and `theirs`."""
    has_sequel = rng.random() < 0.3
    actions = {"try": action(rng, "next" if has_sequel else None)} | ({"next": sequel(rng)} if has_sequel else {})
    conditions = {"mine": effect(rng), "theirs": effect(rng)}
    return {"name": "Made up", "values": VALUES, "actions": actions, "conditions": conditions}
