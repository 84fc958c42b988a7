"""Adjusting a sheet's totals to match those that another tool shows, by the least change that keeps them computed."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from msgspec.structs import replace

from campaign.rulesets.games.actions.plans import in_full
from campaign.rulesets.games.formulas import evaluate
from campaign.rulesets.games.heroes.hero import Attack, dice_and_rest
from campaign.rulesets.games.values import Makeup, values_under, worked_sheet
from campaign.rulesets.kit import Character, Invalid, Scene
from campaign.rulesets.kit.fifth_edition import ABILITIES, SAVES, SKILLS
from events.games.effects import EffectDefined
from events.games.game import Action, Effect, Formula
from projections.games.effects import effects_on
from projections.games.sheet import game_in

FEATURE = "As imported"
_TEXT = "What makes the totals those of the tool that this sheet came from."
_FIRST = (*map(str.upper, ABILITIES), "level", "proficiency", "spell_mod")
"""The values to match first, since other values read them."""
_LAST = ("passive_perception",)


class Reconciler:
    """Records the effect that makes a sheet's totals match a tool's. `adjusted` lists the changes, for the preview."""

    def __init__(self, scene: Scene, character: Character) -> None:
        self._scene, self._character, self._game = scene, character, game_in(scene.state)
        self._set, self._add, self.adjusted = dict[str, Formula](), dict[str, Formula](), list[str]()

    def values(self) -> dict[str, int]:
        return dict(values_under(self._game, self._character, effects_on(self._scene.state, self._character)))

    def cast_with(self, ability: str) -> None:
        if (values := self.values()).get("spell_mod") != values[f"{ability}_mod"] or "spell_mod" not in self._changed():
            self._set["spell_mod"] = f"@{ability}_mod"
            self._record()

    def _changed(self) -> Mapping[str, Makeup]:
        return worked_sheet(self._game, self._character, effects_on(self._scene.state, self._character)).makeup

    def match(self, shown: Mapping[str, int]) -> None:
        """Add to each of the sheet's values what it takes to reach the total that is `shown`."""
        rounds = [*([name] for name in _FIRST), [name for name in shown if name not in (*_FIRST, *_LAST)], _LAST]
        values = self.values()
        for names in rounds:
            gaps = {name: self._gap(name, shown[name], values) for name in names if name in shown}
            for name, gap in ((name, gap) for name, gap in gaps.items() if gap):
                self.adjusted.append(f"{name} {gap:+}")
                self._add[self._through(name, values)] = gap
            if any(gaps.values()):
                self._record()
                values = self.values()

    def _through(self, name: str, values: dict[str, int]) -> str:
        """Return the value that an adjustment to `name` is added to.

        Added to a part of the sheet's own figure, it gives way to whatever sets that, as armor and being held do.
        """
        part = {"AC": "unarmored_bonus", "speed": "speed_bonus"}.get(name, name)
        made = self._changed().get(name.casefold())
        is_set = made is not None and any(change.how == "set" for change, _ in made.parts)
        return part if part in values and not (is_set and name == "AC") else name

    def _gap(self, name: str, shown: int, values: dict[str, int]) -> int:
        if name.casefold() not in values:
            return 0
        tags = ["save" if name in SAVES else "check", f"@{name}"] if name in SAVES or name in SKILLS else []
        return _beyond(shown - values[name.casefold()], self._added(tags, values)[0])

    def _added(self, tags: Collection[str], values: dict[str, int]) -> tuple[int, int]:
        """What effects add to a roll with these tags as it is made, and to its damage, without any dice."""
        to_roll = to_damage = 0
        changes = (it for borne in effects_on(self._scene.state, self._character) for it in borne.changes.rolls)
        for change in changes if tags else ():
            if (not change.tags or {*change.tags} & {*tags}) and not {*change.unless} & {*tags}:
                with suppress(Invalid):
                    if evaluate(change.when or 1, values):
                        to_roll += dice_and_rest(str(change.add or 0), values)[1]
                        to_damage += dice_and_rest(str(change.damage.get("same", 0)), values)[1]
        return to_roll, to_damage

    def _record(self) -> None:
        """Record the adjustments as features, 20 to each: an effect holds no more changes than that."""
        sums = list(self._add.items())
        for page in range(0, max(1, len(sums)), 20):
            effect = Effect(text=_TEXT, set={} if page else dict(self._set), add=dict(sums[page : page + 20]))
            name = f"{FEATURE} {page // 20 + 1}" if page else FEATURE
            self._scene.record(EffectDefined(character=self._character.id, name=name, kind="feature", effect=effect))

    def matched(self, actions: dict[str, Action], attack: Attack) -> dict[str, Action]:
        """Return a weapon's actions, adjusted so that the first matches the tool's attack. The rest move with it."""
        values, main = self.values(), in_full(next(iter(actions.values())), self._game)
        to_hit = to_damage = 0
        with suppress(Invalid):
            for name, formula in main.values.items():
                values[name.casefold()] = evaluate(formula, values)
            more_to_hit, more_damage = self._added(main.tags, values)
            if attack.to_hit is not None:
                to_hit = _beyond(attack.to_hit - dice_and_rest(main.roll or "0", values)[1], more_to_hit)
            if attack.damage and main.damage:
                ours = dice_and_rest(str(next(iter(main.damage.values()))), values)[1]
                to_damage = _beyond(attack.damage[0].plus - ours, more_damage)
        if to_hit == values["proficiency"] and values.get("trained") == 0:
            to_hit, actions = 0, {name: replace(it, values=it.values | {"trained": 1}) for name, it in actions.items()}
        self.adjusted += [
            f"{attack.name} {by:+} {what}" for what, by in (("to hit", to_hit), ("damage", to_damage)) if by
        ]

        def moved(action: Action) -> Action:
            whole = in_full(action, self._game)
            if "weapon" not in whole.tags:
                return action
            if to_hit and "to_hit" in whole.values:
                action = replace(action, values=action.values | {"to_hit": f"{whole.values['to_hit']}{to_hit:+}"})
            for kind, formula in list(whole.damage.items())[: bool(to_damage)]:
                action = replace(action, damage=whole.damage | {kind: f"{formula}{to_damage:+}"})
            return action

        return {name: moved(action) for name, action in actions.items()}


def _beyond(gap: int, added_in_play: int) -> int:
    """Return the gap less what effects here add to the roll. A tool may or may not show that, and it counts once."""
    return max(0, gap - max(0, added_in_play)) if gap > 0 else gap
