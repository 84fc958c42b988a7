"""Reading the form-fillable PDF sheet, by the names that Wizards of the Coast and D&D Beyond give its fields."""

import re
from collections.abc import Iterator

from campaign.rulesets.games.heroes.hero import COINS, Attack, Class, Damage, Feature, Gear, Hero, Spell
from campaign.rulesets.games.heroes.readers.lenient import line, number, prose, whole, written
from campaign.rulesets.kit import Invalid
from campaign.rulesets.kit.fifth_edition import (
    ABILITIES,
    DAMAGE_TYPES,
    IN_FULL,
    SAVES,
    SKILLS,
    modifier,
    proficiency_at,
)
from campaign.rulesets.kit.files import Field

_BOXES = dict(zip((*SAVES, *sorted(SKILLS)), (11, *range(18, 41)), strict=True))
_TEXTS = {
    "Background": ["background"],
    "Alignment": ["alignment"],
    "Proficiencies": ["proficiencieslang"],
    "Features": ["featuresandtraits", "feattraits", *(f"featurestraits{at}" for at in range(1, 10))],
    "Attacks": ["attacksspellcasting", "actions1", "actions2"],
    "Treasure": ["treasure"],
}
_BETWEEN = re.compile(r"(?i)(?:[;•]|,(?! ?(?:light|heavy|hand|hempen|silk) *(?:[,(]|$)))(?![^()]{0,99}\))")
_SAME_COLUMN, _SAME_ROW = 60, 5
"""How near two fields must be to share a column or a row, in points."""


def _key(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def _is_ticked(value: str) -> bool:
    return value.strip() not in ("", "/Off", "Off")


def read_paper(fields: list[Field]) -> Hero:
    return _Form([it._replace(name=_key(it.name), value=it.value.strip()) for it in fields]).hero()


class _Form:
    def __init__(self, fields: list[Field]) -> None:
        self.fields = sorted(fields, key=lambda it: (it.page, -it.y))
        self.values = {it.name: it.value for it in reversed(self.fields) if it.value}

    def _text(self, *names: str) -> str:
        return next((self.values[name] for name in names if name in self.values), "")

    def _numbered(self, start: str) -> list[Field]:
        return [it for it in self.fields if it.value and re.fullmatch(rf"{start}\d*", it.name)]

    def _beside(self, field: Field, start: str) -> str:
        """Return the value of the nearest field in the same row whose name begins with `start`.

        The numbers in fields' names won't do, since some start again on each page.
        """
        row = (it for it in self.fields if it.page == field.page and abs(it.y - field.y) < _SAME_ROW)
        named = (it for it in row if it.name.startswith(start))
        return min(named, key=lambda it: abs(it.x - field.x), default=field._replace(value="")).value

    def hero(self) -> Hero:
        if not any(it.name == "charactername" for it in self.fields):
            raise Invalid(
                "This PDF has no fields of a character sheet that can be read. A printed or flattened one has lost "
                "them. Send the form-fillable sheet itself, or the one that D&D Beyond exports."
            )
        name, hp = line(self._text("charactername", "charactername2")), number(self._text("hpmax", "maxhp"))
        if not name or hp < 1:
            missing = "hit point maximum" if name else "character's name"
            raise Invalid(f"This sheet has no {missing}. Fill that in, and save it.")
        classes, scores = list(self._classes()), {it.upper(): self._score(it) for it in ABILITIES}
        level = sum(it.level for it in classes)
        figures = {
            "proficiency": ["profbonus"],
            "AC": ["ac"],
            "initiative": ["initiative", "init"],
            "speed": ["speed"],
            "passive_perception": ["passive", "passive1"],
            "spell_dc": ["spellsavedc2", "spellsavedc0"],
        }
        figures |= {save: [f"st{full}"] for save, full in zip(SAVES, IN_FULL.values(), strict=True)}
        figures |= {skill: [_key(skill), skill.partition("_")[0]] for skill in SKILLS}
        shown = {value: total for value, names in figures.items() if (total := whole(self._text(*names))) is not None}
        proficiency = max(1, shown.get("proficiency", proficiency_at(level)))
        ability = self._text("spellcastingability2", "spellcastingability0")[:3].lower()
        current = whole(self._text("hpcurrent", "currenthp"))
        texts = {title: prose("\n".join(map(self._text, names))) for title, names in _TEXTS.items()}
        return Hero(
            name=name,
            hp=hp,
            wounds=0 if current is None else max(0, hp - current),
            temp_hp=max(0, number(self._text("hptemp", "temphp"))),
            ancestry=line(self._text("race", "species")) or None,
            classes=classes,
            scores=scores,
            training={
                name: self._training(name, shown.get(name, -99) - modifier(scores[ability.upper()]), proficiency)
                for name, ability in (SAVES | SKILLS).items()
            },
            shown=scores | shown,
            spell_ability=ability if ability in ABILITIES else None,
            slots={f"level {level} slots": count for level, count in self._slots() if count > 0},
            counts={coin: max(0, number(self._text(coin))) for coin in COINS}
            | {"xp": max(0, number(self._text("xp", "experiencepoints")))},
            damage_taken=self._defenses(),
            text=written(texts),
            features=list(_features(texts["Features"] or "")),
            spells=list(self._spells()),
            gear=list(self._gear()),
            attacks=list(self._attacks()),
        )

    def _score(self, ability: str) -> int:
        """Read an ability score from either box: many put the modifier in the large one, and the score in the small."""
        boxes = self._text(ability), self._text(f"{ability}mod")
        scores = [number(it) for it in boxes if it[:1].isdigit() and number(it) > 0]
        return max(scores) if scores else 10 + 2 * number(boxes[0] or boxes[1])

    def _classes(self) -> Iterator[Class]:
        """Parse the class line, such as "Fighter (Champion) 3 / Wizard 2" or "Level 5 Rogue"."""
        parts = [part for part in re.split(r"[/,;&+](?![^()]*\))", line(self._text("classlevel"))) if part.strip()]
        parts = [" ".join(parts)] if sum(whole(part) is not None for part in parts) < 2 else parts
        dice = re.findall(r"d(\d{1,2})", self._text("total") + " " + self._text("hdtotal") + " " + self._text("hd"))
        for at, part in enumerate(parts):
            subclass = re.search(r"\(([^()\d]+)\)", part)
            if name := line(re.sub(r"(?i)\([^()]*\)|\d+(st|nd|rd|th)?|\b(level|lvl|lv)\b\.?|[-:] ", " ", part)):
                yield Class(
                    name=name.strip("- ") or name,
                    level=max(1, abs(number(part))),
                    hit_die=int(dice[at]) if at < len(dice) else 8,
                    subclass=(line(subclass[1]) or None) if subclass else None,
                )

    def _training(self, name: str, over_ability: int, proficiency: int) -> int:
        """Return the training in a save or a skill, from the sheet's marks, or if it has none, from its totals."""
        marks = {it: self._text(f"checkbox{box}", f"{_key(SAVES.get(it, it))}prof") for it, box in _BOXES.items()}
        marks["animal_handling"] = marks["animal_handling"] or self._text("animalprof")
        by_total = max(0, min(over_ability // proficiency, 1 if name in SAVES else 2))
        if not any(map(_is_ticked, marks.values())):
            return by_total
        return max(1 + (marks[name] == "E"), by_total) if _is_ticked(marks[name]) and marks[name] != "H" else 0

    def _defenses(self) -> dict[str, float]:
        taken, rows = dict[str, float](), self._text("defenses").lower().splitlines()
        for start, by in ("vulnerab", 2.0), ("resist", 0.5), ("immun", 0.0):
            taken |= {harm: by for row in rows if row.startswith(start) for harm in DAMAGE_TYPES if harm in _words(row)}
        return taken

    def _attacks(self) -> Iterator[Attack]:
        for field in self._numbered("wpnname"):
            at = field.name.removeprefix("wpnname") or "1"
            damage = list(_damage(self._text(f"wpn{at}damage")))
            to_hit = self._text(f"wpn{at}atkbonus")
            is_a_bonus = re.fullmatch(r"[-−+]? ?\d+", to_hit)
            if name := line(field.value):
                yield Attack(name=name, to_hit=whole(to_hit) if is_a_bonus else None, damage=damage)

    def _gear(self) -> Iterator[Gear]:
        for field in self._numbered("eqname"):
            count = number(self._text(field.name.replace("name", "qty")))
            yield Gear(name=line(field.value) or "?", count=max(1, count))
        # In a list with bullets, a comma is part of a name, as in "Clothes, Fine".
        rows = self._text("equipment").splitlines()
        for part in (it for row in rows for it in ([row] if row.startswith(("- ", "* ")) else _BETWEEN.split(row))):
            name = re.sub(r"(?i)^([-*] *|(an?|and) )+", "", line(part)).rstrip(".")
            counted = re.fullmatch(
                r"(\d{1,4}) ?x? (?!f(?:ee|oo)?t)(.+)|(.+?) (?:[x×] ?(\d{1,4})|\([x×]?(\d{1,4})\))", name
            )
            if counted:
                count = number(counted[1] or counted[4] or counted[5])
                yield Gear(name=counted[2] or counted[3], count=max(1, count))
            elif name:
                yield Gear(name=name)

    def _slots(self) -> Iterator[tuple[int, int]]:
        for field in self._numbered("slotstotal"):
            yield number(field.name) - 18, number(field.value)
        for field in self._numbered("spellslotheader"):
            if found := re.match(r"(\d+) Slots", field.value):
                yield number(self._text(field.name.replace("slot", ""))), int(found[1])

    def _spells(self) -> Iterator[Spell]:
        """Yield the sheet's spells, each at the level of the heading above it."""
        level, slots = 0, [it for it in self.fields if re.fullmatch(r"slotstotal(19|2[0-7])", it.name)]
        for field in (it for it in self.fields if line(it.value)):
            if re.fullmatch(r"spellheader\d+", field.name):
                level = min(9, abs(number(field.value)))
            elif re.fullmatch(r"spellname\d+", field.name):
                source, mark = self._beside(field, "spellsource"), self._beside(field, "spellprepared")
                yield Spell(
                    name=line(field.value.replace("[R]", "")) or "?",
                    level=level,
                    of_class=line(source) or None,
                    is_prepared=mark != "O" or "Always" in source,
                    ritual="[R]" in field.value,
                    concentration="Concentration" in self._beside(field, "spellduration"),
                )
            elif re.fullmatch(r"spells\d+", field.name):
                column = (it for it in slots if it.page == field.page and abs(it.x - field.x) < _SAME_COLUMN)
                above = min((it for it in column if it.y > field.y), key=lambda it: it.y, default=None)
                yield Spell(
                    name=line(field.value),
                    level=number(above.name) - 18 if above else 0,
                    is_prepared=not above or _is_ticked(self._beside(field, "checkbox")),
                )


def _words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def _damage(text: str) -> Iterator[Damage]:
    """Parse damage such as "1d8+3 slashing + 1d6 fire", "1d6 + 2 P" or "4 Bludgeoning"."""
    parts = re.findall(r"(\d{0,2}d\d{1,3})? ?((?:[-+] ?)?\d{1,3}\b(?!d))?[ /]*([a-z]+\b)?", line(text).lower())
    for at, (dice, plus, word) in enumerate(part for part in parts if part[0] or part[1]):
        kinds = ("bludgeoning", "piercing", "slashing", *DAMAGE_TYPES)
        kind = next((it for it in kinds if word and it.startswith(word)), "untyped")
        if not at or (dice and kind != "untyped" and "+" in text and not re.search(r"[(/]|\bor\b", text)):
            yield Damage(kind=kind, dice=f"1{dice}" if dice.startswith("d") else dice, plus=number(plus))


def _features(text: str) -> Iterator[Feature]:
    """Yield each piece of the text that may be a feature's name. The text itself goes on the sheet whole."""
    for part in re.split(r"[\n,;•|]", text)[:1000]:
        if name := line(part.strip("*- ")):
            yield Feature(name=name)
