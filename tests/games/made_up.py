"""Games made up at random, over the whole format. Most of their parts are sound, and a few are not."""

from random import Random

VALUES = ("AC", "DEX", "mod", "luck", "hp", "max_hp")
RESOURCES = ("luck", "grit", "fate", "dread", "arrows")
CONDITIONS = ("dazed", "blessed", "Burning", "unheard of")
TAGS = ("attack", "save", "magic", "reaction", "@DEX")
RESULTS = ("crit", "hit", "graze", "miss")
KINDS = ("fire", "Cold", "all")
DEALS = ("none", "half", "full", "double", "twice", "most")
DICE = ("1d20", "2d6", "1d4", "3d6kh1", "1d6!", "2dF", "4d6cs>=5", "1d4-3")
ACTIONS = ("jab", "hex", "mend", "ward", "parry", "push")
SLIPS = 0.004


class Maker:
    def __init__(self, seed):
        self.rng = Random(seed)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, chance):
        return self.rng.random() < chance

    def allowed(self, is_sound):
        """Now and then, what the checker should refuse."""
        return bool(is_sound) or self.chance(SLIPS)

    def some(self, choices):
        return self.rng.sample(choices, min(len(choices), self.pick(1, 1, 2)))

    def table(self, names, make):
        return {name: make() for name in self.some(names)}

    def keys(self, chance, **makers):
        """Each by that chance. A maker that is false is left out."""
        return {key: make() for key, make in makers.items() if make and self.chance(chance)}

    def number(self, names):
        name = self.pick("total", "previous", "target.AC", "typo") if self.chance(SLIPS) else self.pick(*names)
        read = f"@{{{name}}}"
        usual = self.pick(1, 2, 0, -1, 5, read, read, f"{read}-2", f"floor({read}/3)", f"max(1,{read})")
        return f"6/{read}" if self.chance(0.02) else usual

    def amount(self, names):
        dice = self.pick(*DICE)
        return self.pick(self.number(names), dice, f"{dice}+({self.number(names)})", "-1d4")

    def test(self, names):
        return self.pick(">=", ">=", "<=", "<", "=", "!=") + str(self.pick(self.number(names), 4, 10))

    def guards(self, names):
        def amounts():
            return self.table(KINDS, lambda: self.number(names))

        return {
            "damage_taken": lambda: self.table(KINDS, lambda: self.pick(0, 0.5, 2)),
            "weakness": amounts,
            "resistance": amounts,
        }

    def change(self, names, side):
        names = (*names, "actor.DEX", "target.AC")
        return self.keys(
            0.2,
            tags=lambda: self.some(TAGS),
            unless=lambda: self.some(("ranged", "magic") if self.allowed(False) else ("ranged",)),
            when=lambda: str(self.number(names)),
            add=lambda: self.amount(names),
            total=lambda: self.number(names),
            result=lambda: self.pick(*RESULTS),
            turns=lambda: self.table(RESULTS, lambda: self.pick(*RESULTS)),
            deals=lambda: self.table(DEALS, lambda: self.pick(*DEALS)),
            damage=lambda: self.table((*KINDS, "same"), lambda: self.amount(names)),
            **dict.fromkeys(("from_source", "advantage", "disadvantage", "once"), lambda: True),
            **(self.guards(names) if self.allowed(side == "against") else {}),
        )

    def effect(self, names, *, lasts=True):
        def changed():
            return self.table(("AC", "DEX", "mod", "new", *["hp"] * self.allowed(False)), lambda: self.number(names))

        def moments():
            chosen = self.some(("turn_start", "turn_end", "damaged", "down"))
            return {it: self.pick(*ACTIONS) if self.allowed(it != "damaged") else "ward" for it in chosen}

        lasts = self.allowed(lasts)
        return self.keys(
            0.45,
            rolls=lambda: [self.change(names, "rolls") for _ in range(self.pick(1, 2))],
            against=lambda: [self.change(names, "against") for _ in range(self.pick(1, 2))],
            on=lasts and moments,
        ) | self.keys(
            0.13,
            text=lambda: "Words.",
            set=changed,
            add=changed,
            includes=lambda: self.some(CONDITIONS),
            immune=lambda: self.some(CONDITIONS),
            ends=lasts and (lambda: self.some(CONDITIONS)),
            forbids=lambda: self.some(TAGS),
            grants=lasts and (lambda: self.some(ACTIONS)),
            **self.guards(names),
        )

    def condition(self, *, has_levels):
        names = (*VALUES, "at_level", "source.DEX")
        levels = self.pick({"max_level": 3}, {"levels": [self.effect(names), self.effect(names)]})
        return self.effect(names) | (levels if has_levels else {})

    def result(self, name, names, later, *, has_roll, is_last, harms):
        def counters():
            whose = self.pick("", "", "target.", "actor.")
            return self.table([whose + each for each in RESOURCES], lambda: self.amount(names))

        tests = {"when": str(self.number(names))}
        if self.allowed(has_roll):
            shows = {"shows": {self.pick("1", "6"): self.pick(">=1", "=0")}}
            tests = self.pick(tests, shows, {"natural": self.test(names)}, *[{"total": self.test(names)}] * 3)
        result = {"name": name} | ({} if is_last and self.chance(0.8) else tests)
        if self.chance(0.35):
            result["condition"] = self.pick(*CONDITIONS)
        if self.allowed("condition" in result):
            result |= self.pick({}, {"rounds": 1}, {"until": "turn_start"}, {"until": "turn_end"}, {"minutes": 1})
            result |= self.keys(0.2, hours=self.allowed("minutes" in result) and (lambda: 1))
        if self.allowed(result.get("condition") == "dazed"):
            result |= self.keys(0.4, level=lambda: self.amount(names), raises=lambda: self.amount(names))
        return result | self.keys(
            0.15,
            damage=harms and (lambda: self.table(KINDS, lambda: self.amount(names))),
            ends=lambda: self.some(CONDITIONS),
            cures=lambda: self.some(CONDITIONS),
            gain=counters,
            spend=counters,
            heals=lambda: self.amount(names),
            temp_hp=lambda: self.amount(names),
            then=harms and self.allowed(later) and (lambda: self.pick(*later or ACTIONS)),
            success=lambda: self.chance(0.5),
        )

    def action(self, name):
        harms, later = name != "ward", ACTIONS[ACTIONS.index(name) + 1 :]
        action = self.keys(0.25, level=lambda: self.pick(1, 2), values=lambda: {"power": self.number(VALUES)})
        names = (*VALUES, "fate", *action.get("values", ()), *["at_level"] * ("level" in action))
        names += {"ward": ("damage", "source.DEX"), "jab": ("value", "modifier")}.get(name, ())
        action |= self.rolling(names) if self.chance(0.7) else {}
        facts = ("total", "shows 1") if "roll" in action else ()
        facts += ("wild", "wild shows 6") if "dice" in action else ()
        known = (*names, *facts, *facts)
        if harms and self.chance(0.6):
            action["damage"] = self.table(KINDS, lambda: self.amount(known))
        if self.chance(0.85):
            named, known = RESULTS[self.pick(0, 1, 2, 3) :], (*known, "target.AC", "actor.DEX")
            action["results"] = [
                self.result(it, known, later, has_roll="roll" in action, is_last=it == "miss", harms=harms)
                for it in named
            ]
            for result in action["results"] if "damage" in action else ():
                is_first = result is action["results"][0]
                result["deals"] = self.pick(*(DEALS if self.allowed(not is_first) else DEALS[1:]))
        if self.allowed(name in ("parry", "push")):
            action |= self.reacting((*names, *facts[:1]), names, is_a_reroll=name == "push")
        prices = (*RESOURCES, *["level {level} slots"] * 3 * self.allowed("level" in action))
        return (
            action
            | self.keys(0.7, tags=lambda: self.some(TAGS[:3]))
            | self.keys(
                0.12,
                cost=lambda: self.table(prices, lambda: self.pick(1, str(self.number(names)))),
                marks=lambda: {"dread": self.pick(1, str(self.number(names)))},
                heals=lambda: self.amount(names),
                most_targets=lambda: self.pick(1, 2, "@DEX"),
                requires=lambda: {"nerve": str(self.number(names))},
                sustained_by=lambda: self.pick(*CONDITIONS),
                for_each_target=lambda: True,
                while_down=lambda: True,
            )
            | self.keys(0.04, **dict.fromkeys(("only_self", "only_while_down", "template"), lambda: True))
        )

    def rolling(self, names):
        dice = self.keys(0.25, dice=lambda: {"wild": self.pick("1d6", "2d6", "1d4!")})
        rolls = (
            *DICE,
            f"1d20+({self.number(names)})",
            "1d20+@DEX",
            "(@mod)d6",
            *["@wild+1d4", "@wild"] * 4 * len(dice),
        )
        return (
            {"roll": self.pick(*rolls)}
            | dice
            | self.keys(
                0.2,
                rolled_by=lambda: "target",
                assumes=lambda: {"new": self.number(VALUES)},
                with_advantage=lambda: self.pick(*rolls),
                with_disadvantage=lambda: self.pick(*rolls),
            )
        )

    def reacting(self, known, names, *, is_a_reroll):
        rerolls = self.keys(
            0.4,
            dice=lambda: self.some(("roll", "damage", "wild", "mend")),
            showing=lambda: self.test(names),
            most=lambda: self.pick(1, "@mod"),
            keeps=lambda: [1, 6],
            keep_better=lambda: True,
        )
        return (
            {"reaction": self.pick("targeted", "acting")}
            | ({"rerolls": rerolls} if is_a_reroll else {"effect": self.effect(known, lasts=False)})
            | self.keys(0.2, answers=lambda: self.some(TAGS), after=lambda: self.some(RESULTS))
        )

    def counter(self):
        refills = self.keys(0.4, refills=lambda: self.pick("turn", "round"), foes_too=lambda: True)
        roll = self.allowed("refills" in refills) and (lambda: self.pick("1d6>=5", "1d4-@mod"))
        return refills | self.keys(0.4, refill_roll=roll)

    def game(self):
        actions = {name: self.action(name) for name in ACTIONS}
        # No effect forbids this one, so each has something to bear on.
        actions["poke"] = {"tags": ["plain"], "roll": "1d20", "damage": {"fire": "1d4"}}
        own = self.keys(0.3, roll=lambda: self.pick(*DICE), values=lambda: {"power": 3})
        return {
            "name": "Made up",
            "values": {"AC": 10, "DEX": self.pick(0, 3, 12)},
            "derived": {"mod": self.pick("floor(@DEX/4)", "@luck", "@hp>5", 2)},
            "resources": {
                "luck": {"max": self.pick(3, "@DEX", "@mod")} | self.counter(),
                "grit": self.keys(0.5, max=lambda: 4, min=lambda: -2, start=lambda: self.pick(1, "@mod")),
                "fate": {"shared": True} | self.keys(0.5, max=lambda: 5, min=lambda: -2, start=lambda: 2),
                "level 1 slots": {"max": 2},
                "level 2 slots": {"max": "@mod"},
            },
            "tracks": {
                "dread": {"boxes": self.pick(2, "@mod")}
                | self.counter()
                | self.keys(0.4, full=lambda: "flee", cleared_by_healing=lambda: True)
            },
            "conditions": {
                "dazed": self.condition(has_levels=True),
                "blessed": self.condition(has_levels=False),
                "Burning": self.pick("Only words.", self.condition(has_levels=False)),
            },
            "rests": {
                "night": {"hours": 8, "resources": self.some(RESOURCES)}
                | self.keys(0.5, heals=lambda: True, then=lambda: self.pick(*ACTIONS))
            },
            "actions": actions | {"copy": {"like": self.pick(*ACTIONS)} | own},
        } | self.keys(
            0.25,
            features=lambda: {"born so": self.effect(VALUES)},
            untagged=lambda: [{"reads": ["target.AC"], "tags": ["attack"]}, {"tags": ["magic"]}],
            foe_values=lambda: {"DEX": 4},
            wounds=lambda: {"boxes": 4},
            initiative=lambda: "1d20+@mod",
            groups=lambda: {"Body": {"values": ["DEX"], "action": "jab"}},
            advancement=lambda: {"resource": "grit", "needs": self.pick("@DEX", [1, 2]), "level": "DEX"},
        )
