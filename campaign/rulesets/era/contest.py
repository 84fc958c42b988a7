"""The base of Era's commands that make an opposed check, with the modifiers that their sender gives."""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from attrs import frozen

from campaign.rulesets.combat.footing import typed_by_a_player
from campaign.rulesets.combat.opposition import Opposition, on_their_footing, opposed
from campaign.rulesets.era import rules as era
from campaign.rulesets.kit import (
    Character,
    Contest,
    Extension,
    Invalid,
    Item,
    Modifiers,
    OverruleResult,
    Retarget,
    Scene,
    as_known,
    called,
    extends,
    gm_only,
    named_values,
    suggestion,
)


@frozen(kw_only=True)
class OpposedContest(Contest):
    the_targets_own = ("against_modifiers", "rolls_with")
    is_an_attack: ClassVar[bool] = True

    modifiers: Modifiers = ()
    against_modifiers: Annotated[
        Modifiers, called("Opponent's modifiers"), gm_only("give an opponent's modifiers")
    ] = ()

    def opposition(
        self,
        scene: Scene,
        attacker: Character,
        defender: Character | None,
        from_gear: Sequence[era.Modifier] = (),
        gear: Item | None = None,
    ) -> Opposition:
        mine, theirs = on_their_footing(scene, attacker, defender, is_an_attack=self.is_an_attack)
        mine = [*from_gear, *_given(scene, attacker, self.modifiers, "modifiers"), *mine]
        theirs = [*_given(scene, defender, self.against_modifiers, "against_modifiers"), *theirs]
        typed = [f"{each:+}" for each in self.modifiers if isinstance(each, int) and each]
        explained = {each: ("item", gear.id) for each in from_gear if gear}
        if gear and (aim := era.aim(gear.true_traits.get("aim_bonus", 0))).amount:
            explained[aim] = ("magic", gear.id)
        return Opposition(attacker, defender, opposed(scene, mine, theirs), explained, typed_by_a_player(scene, typed))


def _given(scene: Scene, character: Character | None, written: Sequence[int | str], field: str) -> list[era.Modifier]:
    read = [from_the_sheet(scene, character, each, field) for each in written if isinstance(each, str)]
    names = [name for name, _ in read]
    if any(as_known(name, names[:at]) in names[:at] for at, name in enumerate(names)):
        raise Invalid(f"`{field}` names a value twice. Name each once.", field=field)
    numbers = (era.Modifier(each, "given") for each in written if isinstance(each, int))
    return [*(era.Modifier(value, f"from {name}") for name, value in read), *numbers]


@extends(Retarget)
class NewDefense(Extension):
    against_modifiers: Annotated[Modifiers | None, called("Opponent's modifiers")] = None


@extends(OverruleResult)
class NewModifiers(Extension):
    against_modifiers: Annotated[Modifiers | None, called("Opponent's modifiers")] = None


def from_the_sheet(scene: Scene, character: Character | None, written: str, field: str) -> tuple[str, int]:
    """Return the name and the value on a sheet that `@climb`, `@{sleight of hand}` or plain `climb` stands for."""
    if character is None:
        raise Invalid(f"`{field}`: there is no opponent whose sheet has {written}. Give a number.", field=field)
    values, typed = named_values(scene, character), written.strip().removeprefix("@").strip("{}")
    if (name := as_known(typed.casefold(), values)) not in values:
        fix = suggestion(name, values) if values else "Write it there, or give a number."
        raise Invalid(f"`{field}`: {character.name}'s sheet shows no {typed}. {fix}", field=field)
    return typed, values[name]
