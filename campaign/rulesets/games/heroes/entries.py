"""Finding the compendium's entry for what a file names, or building one from the file's own figures."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from campaign.rulesets.games.compendium.library import Library, Listed
from campaign.rulesets.games.formulas import evaluate
from campaign.rulesets.games.heroes.hero import DICE, Attack, Class, Feature, Gear, Spell
from campaign.rulesets.kit import Invalid, searchable
from campaign.rulesets.kit.fifth_edition import IN_FULL
from events.games.compendium import Entry, EntryKind
from events.games.game import Action, Effect, Formula, Result, Supply

_FILLERS = {"armor", "armour", "of", "the", "path", "college", "domain", "circle", "way", "oath", "school", "patron"}
_FILLERS |= {"warrior"}
_DEXTERITY = {"light": "+@dex_mod", "medium": "+min(2,@dex_mod)", "heavy": ""}


def key_of(name: str) -> frozenset[str]:
    """Return a key for loose matching: "Studded Leather" matches "Studded leather armor", and "Daggers" "Dagger"."""
    words = re.findall(r"\+?\w+", searchable(re.sub("['’]", "", name)))
    return frozenset(word.removesuffix("s") for word in words if word not in _FILLERS) or frozenset(words)


def without_remarks(name: str) -> str:
    return re.sub(r"\s*[(\[].*", "", name) or name


class Finder:
    """Looks up compendium entries by loosely matched names, since tools and people word a name in their own ways."""

    def __init__(self, library: Library) -> None:
        self._library, self.listed = library, defaultdict[EntryKind, list[Listed]](list)
        self._names: dict[tuple[EntryKind, frozenset[str]], str] = {}
        for each in library.listing().values():
            self.listed[each.kind].append(each)
            self._names[each.kind, key_of(each.name)] = each.name

    def find(self, kind: EntryKind, name: str) -> Entry | None:
        found = (self._names.get((kind, key_of(each))) for each in _wordings(kind, name))
        exact = self._library.get(kind, name)
        return exact or next((self._library.get(kind, each) for each in found if each), None)


def _wordings(kind: EntryKind, name: str) -> Iterator[str]:
    yield from (name, without_remarks(name))
    if kind == "spell":
        # The reference document leaves out the wizards whom some spells are named after.
        yield re.sub(r"^\w+['’]s ", "", name)
    if kind == "gear":
        yield re.sub(r"(?i)\b(half ?plate|plate|splint|scale|chain|ring) ?mail\b", r"\1", name)
        yield re.sub(r"(?i)\b(scale|chain|ring)mail\b", r"\1 mail", name)
        yield re.sub(r"(?i)\b(long|short|great|hand|battle|war|quarter|cross) (?=[abhs])", r"\1", name)


def built_class(given: Class) -> Entry:
    dice: dict[str, Formula] = {f"d{given.hit_die}_hit_dice": given.level} if given.hit_die != 8 else {}
    return Entry(name=given.name, kind="class", hit_die=given.hit_die, effect=Effect(add=dice))


def built_feature(given: Feature) -> Entry:
    """Build an entry for a feature whose uses are counted, and whose effect the table settles by hand."""
    supply = Supply(max=given.uses, rests=("short", "long") if given.rest == "short" else ("long",))
    return Entry(
        name=given.name,
        kind="feature",
        text=given.text,
        effect=Effect(resources={given.name: supply}),
        action=Action(cost={given.name: 1}),
    )


def _sum(dice: str, *more: str, plus: int = 0) -> str:
    return ("+".join(filter(None, (dice, *more))) + (f"{plus:+}" if plus else "")).removeprefix("+") or "0"


def _spell_roll(spell: Spell) -> str | None:
    if not (spell.dice and spell.dice.dice):
        return None
    first, _, others = spell.dice.dice.partition("+")
    count, faces = first.split("d")
    if not spell.level:
        first = f"({count}*(1+(@level+1)/6))d{faces}"
    elif spell.more:
        first = f"({count}+{spell.more}*(@at_level-{spell.level}))d{faces}"
    return _sum(first, others, "@spell_mod" * spell.adds_ability, plus=spell.dice.plus)


def built_spell(spell: Spell) -> Entry:
    """Build an entry from a spell's figures.

    Dice that neither an attack nor a save decides may be a rider on something else, so those stay in its text.
    """
    action, roll = Action(tags=("action",)), _spell_roll(spell)
    damage: dict[str, Formula] = {spell.dice.kind: roll} if roll and spell.dice and not spell.heals else {}
    if spell.heals and roll:
        action = Action(tags=("action", "healing"), heals=roll)
    elif spell.attack:
        action = Action(like="melee spell attack" if spell.attack == "melee" else "spell attack", damage=damage)
    elif spell.save in IN_FULL:
        saved = Result(name="saved", total=">=@spell_dc", deals="half" if spell.is_halved else "none")
        results = (saved, Result(name="failed", deals="full"))
        action = Action(like=f"{IN_FULL[spell.save]} save for half", damage=damage, results=results)
    return Entry(
        name=spell.name,
        kind="spell",
        level=spell.level,
        text=spell.text,
        concentration=spell.concentration,
        ritual=spell.ritual,
        action=action,
    )


def with_the_files_dice(entry: Entry, spell: Spell) -> Entry:
    """Return a spell's entry with the file's dice, where another edition gives it other dice.

    Darts and rays are left alone, since tools sum them in their own ways.
    """
    action, roll = entry.action, _spell_roll(spell)
    if not (action and roll and spell.dice) or action.for_each_target or entry.level != spell.level:
        return entry
    ours = action.heals if spell.heals else action.damage.get(spell.dice.kind)
    found = DICE.search(str(ours or ""))
    try:
        dice = found and f"{evaluate(found[1] or 1, {'level': 1, 'at_level': spell.level})}d{found[2]}"
    except Invalid:
        return entry
    if not found or dice == spell.dice.dice.partition("+")[0]:
        return entry
    theirs = DICE.search(roll)
    formula = str(ours).replace(found[0], theirs[0] if theirs else roll, 1)
    if spell.heals:
        return replace(entry, text=spell.text, action=replace(action, heals=formula))
    return replace(entry, text=spell.text, action=replace(action, damage=action.damage | {spell.dice.kind: formula}))


def built_attack(attack: Attack) -> Action:
    """Build an action for an attack. `Reconciler.matched` later corrects its totals."""
    reach = "ranged" if attack.is_ranged else "melee"
    values: dict[str, Formula] = {"ability": f"@{attack.ability}_mod"} if attack.ability else {}
    return Action(
        like=f"{reach} attack",
        tags=tuple(dict.fromkeys(("action", "attack", reach, "weapon", *attack.tags))),
        values=values | {"trained": int(attack.is_trained), "bonus": attack.magic},
        damage={attack.damage[0].kind: _sum(attack.damage[0].dice, "@ability", "@bonus")} if attack.damage else {},
    )


def wielded(entry: Entry, attack: Attack) -> Entry:
    """Return a weapon's entry with the file's ability, dice and magic in each way to use it."""
    own = entry.action if entry.action and entry.action.like else built_attack(attack)
    main, usual = next(iter(attack.damage), None), DICE.search(str(next(iter(own.damage.values()), "")))

    def changed(action: Action) -> Action:
        if "weapon" not in action.tags:
            return action
        values, damage = dict(action.values), dict(action.damage)
        if attack.ability:
            values |= {"ability": f"@{attack.ability}_mod", "bonus": attack.magic}
        if main and main.dice and usual and damage:
            kind, formula = next(iter(damage.items()))
            del damage[kind]
            kind = kind if main.kind == "untyped" else main.kind
            damage = {kind: str(formula).replace(usual[0], main.dice, 1)} | damage
        for more in attack.damage[1:]:
            is_the_same = main is not None and more.kind == main.kind and more.kind in damage
            damage[more.kind] = _sum(str(damage[more.kind]) if is_the_same else "", more.dice, plus=more.plus)
        magical = ("magical",) * bool(attack.magic or "magical" in attack.tags)
        return replace(action, values=values, damage=damage, tags=tuple(dict.fromkeys((*action.tags, *magical))))

    return replace(entry, action=changed(own), actions={name: changed(it) for name, it in entry.actions.items()})


def renamed(entry: Entry, name: str) -> Entry:
    return replace(
        entry, name=name, actions={old.replace(entry.name, name, 1): it for old, it in entry.actions.items()}
    )


def built_gear(gear: Gear, base: Entry | None) -> Entry:
    """Build an entry for gear, on top of `base`, the plain item that it is a variant of, if the compendium has that."""
    entry = renamed(base, gear.name) if base else Entry(name=gear.name, kind="gear")
    effect = entry.effect or Effect()
    effect = replace(
        effect,
        add={**effect.add, **gear.add},
        at_least={**effect.at_least, **gear.at_least},
        damage_taken=effect.damage_taken | gear.damage_taken,
    )
    return replace(
        entry,
        text=gear.text or entry.text,
        value=gear.value or entry.value,
        weight=gear.weight or entry.weight,
        effect=None if effect == Effect() else effect,
    )


def with_the_files_armor(entry: Entry, gear: Gear) -> Entry:
    """Return an armor's or a shield's entry with the file's armor class, which includes any magic bonus."""
    if gear.armor is None:
        return entry
    effect = entry.effect or Effect()
    add = {name: by for name, by in effect.add.items() if name != "AC"}
    if gear.armor == "shield":
        effect = replace(effect, add=add | {"AC": gear.armor_class}, set=effect.set | {"shield_worn": 1})
        return replace(entry, slot="shield", effect=effect)
    worn: dict[str, Formula] = {"AC": f"{gear.armor_class}{_DEXTERITY[gear.armor]}", "armored": 1}
    worn |= {"heavy_armor": 1} if gear.armor == "heavy" else {}
    return replace(entry, slot="armor", effect=replace(effect, add=add, set=effect.set | worn))
