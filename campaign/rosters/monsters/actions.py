"""Turning a parsed attack or save (a `Move`) into the game's action definitions."""

from collections import defaultdict

from campaign.rosters.monsters.draft import ATTACK, ENDING, Draft
from campaign.rosters.monsters.moves import Affliction, Attack, Damage, Move, Outcome, Save
from campaign.rosters.monsters.phrases import CONDITIONS
from projections.views.state import Json

_THIS_ENDS = {"ends": ["this condition"]}
_LASTING_DRAIN = {"text": "Until it is removed.", "max_level": 1000, "add": {"max_hp": "-@at_level"}}
_PLAIN_RESULTS = (
    {"name": "critical", "natural": ">=20", "deals": "double"},
    {"name": "miss", "natural": "<=1"},
    {"name": "hit", "total": ">=@target.AC", "deals": "full"},
    {"name": "miss"},
)


def _summed(damage: Damage) -> Json:
    by_kind = defaultdict[str, list[str]](list)
    for kind, formula in damage:
        by_kind[kind].append(formula)
    return {"damage": {kind: "+".join(each) for kind, each in by_kind.items()}} if damage else {}


def _tags_of(attack: Attack) -> list[str]:
    return ["action", "attack", attack.reach, "spell" if attack.is_spell else "weapon"]


def _named(name: str, attack: Attack) -> str:
    return f"{name} ({attack.label})" if attack.label else name


def without_a_game(name: str, move: Move) -> dict[str, Json]:
    """Return a move as actions with only its roll and damage, for a campaign without the d20 game.

    A target with no listed save rolls its ability's modifier.
    """
    if move.attacks or not move.save:
        return {
            _named(name, each): {"tags": _tags_of(each), "roll": f"1d20{each.bonus:+}", "results": _PLAIN_RESULTS}
            | _summed(each.damage)
            for each in move.attacks
            if each.label != "ranged" or each.damage != move.attacks[0].damage
        }
    save, ability = move.save, move.save.ability[:3]
    saved = {"name": "saved", "total": f">={save.dc}", "deals": "half" if save.is_halved else "none"}
    action = {
        "tags": ["action", "save"],
        "rolled_by": "target",
        "assumes": {ability: 10, f"{ability}_mod": f"floor((@{ability}-10)/2)", f"{ability}_save": f"@{ability}_mod"},
        "roll": f"1d20+@{ability}_save",
        "results": [saved, {"name": "failed", "deals": "full"}],
    }
    return {name: action | _summed(save.failure.damage)}


class Writer:
    """Turns a move into actions of the d20 game. The follow-up actions are added to the draft as templates."""

    def __init__(self, draft: Draft, name: str, move: Move) -> None:
        self._draft, self._name, self._move = draft, name, move
        self._magic = ["magical"] if move.is_magical else []

    def actions(self) -> dict[str, Json]:
        move = self._move
        if move.save and not move.attacks:
            return {self._name: self._save(move.save, ["action", "save", *self._magic])}
        save = self._template(f"{move.save.ability} save", self._save(move.save, ["save"])) if move.save else None
        if move.save and move.save.most_hp:
            weak = {"name": "weak enough", "when": f"(@target.hp-@hp_lost)<={move.save.most_hp}", "then": save}
            save = self._template("hit points left", {"results": [weak, {"name": "too strong"}]})
        on_a_hit = self._afflicting(move.hit, then=save or self._when_down())
        return {_named(self._name, each): self._attack(each, on_a_hit) for each in move.attacks}

    def _template(self, what: str, action: Json) -> str:
        return self._draft.add(f"{self._name}: {what}", action | {"template": True})

    def _when_down(self) -> str | None:
        if not self._move.when_down:
            return None
        # The hit that a save follows may have felled them already.
        before = "@lost_to_the_hit" if self._move.attacks and self._move.save else "0"
        down = {"name": "down", "when": f"(@target.hp>=({before}+1))*(@target.hp<=@hp_lost)"} | self._afflicting(
            self._move.when_down
        )
        return self._template("at 0 hit points", {"results": [down, {"name": "still up"}]})

    def _attack(self, attack: Attack, on_a_hit: Json) -> Json:
        like = "spell attack" if attack.is_spell else ATTACK if attack.reach == "melee" else "ranged attack"
        own = [self._name.lower()] * any(each.hit_again for each in self._move.hit.afflictions)
        action: Json = {"like": like, "tags": _tags_of(attack) + self._magic + own, "values": {"to_hit": attack.bonus}}
        if on_a_hit or attack.critical:
            more = {"full": on_a_hit, "double": on_a_hit | _summed(attack.critical)}
            usual = self._draft.rules.templates[like]["results"]
            action["results"] = [each | more.get(each.get("deals"), {}) for each in usual]
        return action | _summed(attack.damage) | ({"drains": "full"} if self._move.drains else {})

    def _save(self, save: Save, tags: list[str]) -> Json:
        saved: Json = {"name": "saved", "total": ">=@spell_dc"} | ({"deals": "half"} if save.is_halved else {})
        if save.immune_hours:
            tags = [*tags, tag := self._name.lower()]
            immunity = {"rolls": [{"tags": [tag], "from_source": True, "result": "saved"}]}
            saved |= {"condition": f"immune to {tag}", "hours": save.immune_hours, "effect": immunity, "success": False}
        if (then := self._when_down()) and save.is_halved:
            saved |= {"then": then, "success": False}
        failed: Json = {"name": "failed", "deals": "full"}
        worse = save.worse and failed | {"name": "failed badly", "total": f"<={save.worse[0]}"}
        results = [saved, *([worse | self._afflicting(save.worse[1])] if worse and save.worse else ())]
        results.append(failed | self._afflicting(save.failure, then))
        if save.always.afflictions:
            after = self._template("either way", {"results": [{"name": "affected"} | self._afflicting(save.always)]})
            results = [each | {"then": after, "success": each is not saved} for each in results]
        action: Json = {"like": f"{save.ability} save for half", "tags": tags, "values": {"spell_dc": save.dc}}
        if then and self._move.attacks:
            action["values"]["lost_to_the_hit"] = "@hp_lost"
        if save.or_ability:
            action["roll"] = f"1d20+max(@{save.ability[:3]}_save,@{save.or_ability[:3]}_save)"
        return action | {"results": results} | _summed(save.failure.damage)

    def _afflicting(self, outcome: Outcome, then: str | None = None) -> Json:
        """Return the keys of a result that inflicts an outcome.

        A result gives one condition, so any others are chained to it by `then`.
        """
        result: Json = {"then": then} if then else {}
        for at, affliction in reversed(list(enumerate(outcome.afflictions))):
            result |= self._condition(affliction)
            if at:
                result = {"then": self._template(result["condition"], {"results": [{"name": "affected"} | result]})}
        return result | ({"cures": outcome.cures} if outcome.cures else {})

    def _condition(self, affliction: Affliction) -> Json:
        if affliction.saps:
            if affliction.names != ["drained"]:
                self._draft.own_conditions[affliction.names[0]] = _LASTING_DRAIN
            return {"condition": affliction.names[0], "saps": affliction.saps}
        name, *others = affliction.names or [self._name.lower()]
        effect, duration, on = dict(affliction.changes), affliction.duration, dict[str, str]()
        if name not in CONDITIONS:
            effect["text"] = f"From {self._name}."
        if duration.get("until") == "this_turn_end":
            duration, on["turn_end"] = {}, self._template("wearing off", {"results": [{"name": "over"} | _THIS_ENDS]})
        if others:
            effect["includes"] = others
        if affliction.hit_again:
            effect["against"] = [{"tags": [self._name.lower()], "from_source": True} | affliction.hit_again]
        if affliction.escape:
            effect["grants"] = [self._escape(*affliction.escape)]
        if affliction.repeats and (save := self._move.save):
            on["turn_end"] = self._repeated(save, affliction.worsens)
        if affliction.repeats_when and (save := self._move.save):
            again = self._template("save again", {"like": f"{save.ability} save ends"})
            if "damaged" in affliction.repeats_when:
                on["damaged"] = again
            if "asked" in affliction.repeats_when:
                effect["grants"] = [*effect.get("grants", ()), again]
        if affliction.release_dc:
            self._release(name, affliction.release_dc)
        if affliction.ongoing:
            moment, damage = affliction.ongoing
            results = [{"name": "hurt", "deals": "full"}]
            on[moment] = self._template("each turn", {"while_down": True, "results": results} | _summed(damage))
        if affliction.ends_on_damage:
            on["damaged"] = ENDING
        effect |= {"on": on} if on else {}
        return {"condition": name} | duration | ({"effect": effect} if effect else {})

    def _release(self, condition: str, dc: int) -> None:
        kept = {"name": "saved", "total": f">={dc}", "success": True}
        results = [kept, {"name": "failed", "cures": [condition], "condition": "prone", "success": False}]
        action = {"tags": ["save"], "roll": "1d20+@con_save", "results": results}
        self._draft.add(f"{self._name} (regurgitate)", action | {"text": "Aim it at whoever it swallowed."})

    def _escape(self, dc: int, bonus: str) -> str:
        results = [{"name": "escaped", "total": f">={dc}"} | _THIS_ENDS, {"name": "still held"}]
        action = {"tags": ["action", "check"], "roll": f"1d20+{bonus}", "results": results, "template": True}
        return self._draft.add(f"Escape (DC {dc})", action)

    def _repeated(self, save: Save, worsens: Outcome | None) -> str:
        usual = f"{save.ability} save ends"
        if not worsens:
            return usual
        saved = {"name": "saved", "total": f">={save.dc}"} | _THIS_ENDS
        failed = {"name": "failed"} | _THIS_ENDS | self._afflicting(worsens)
        return self._template("second save", {"like": usual, "results": [saved, failed]})
