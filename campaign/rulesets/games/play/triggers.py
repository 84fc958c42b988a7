"""How a game's effects change the common commands, and the actions that they trigger as play goes on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from functools import partial

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.consequences import end, ids_on
from campaign.rulesets.games.actions.effects import guard_against_all, has_any
from campaign.rulesets.games.actions.narration import effect_named
from campaign.rulesets.games.actions.participants import Cast
from campaign.rulesets.games.actions.plans import action_named
from campaign.rulesets.games.formulas import Values, parse_formula
from campaign.rulesets.games.play import asks
from campaign.rulesets.games.play.react import MOVES_ON
from campaign.rulesets.games.reactions import offers
from campaign.rulesets.games.reactions.offers import withdraw_offers
from campaign.rulesets.games.values import changed_values, follow_hit_points
from campaign.rulesets.kit import (
    Audience,
    Character,
    Event,
    Invalid,
    Item,
    NotFound,
    Refused,
    Rested,
    Scene,
    Throws,
    inflict,
    is_seen,
    is_sheet_seen,
    labelled,
    limits,
    working,
)
from campaign.rulesets.kit.common import (
    CharacterDied,
    CharacterRetired,
    CharactersArrived,
    CharactersLeft,
    ConditionsEnded,
    DiceRolled,
    Encounter,
    EncounterEnded,
    Healed,
    Noted,
    Wounded,
    holder_of,
)
from campaign.rulesets.kit.dice import Rolled, values_on
from campaign.rulesets.kit.effects import Condition, ConditionBegan, EffectHooks, Until, is_secret, name_in, no_longer
from events.games.effects import ConditionFixed, ConditionReleased
from events.games.game import Effect, Moment, Refills
from projections.games.asks import Ask
from projections.games.effects import Borne, Effects, Fixed, definition_of, effects_on, immunities
from projections.games.reactions import offers_in
from projections.games.sheet import GameInPlay, game_in, sheet_of

_MAY_END_A_CONDITION = (ConditionsEnded, CharacterDied, CharacterRetired, CharactersLeft, CharactersArrived, *MOVES_ON)
_SET_NOTHING_OFF = frozenset((DiceRolled, Wounded, Noted))
_LEAVE_EFFECTS_ALONE = (*_SET_NOTHING_OFF, Healed)
_is_passing_on = ContextVar("is_passing_on", default=False)
_is_answering_damage = ContextVar("is_answering_damage", default=False)


class Triggers(EffectHooks):
    """The hooks by which the common commands apply a game's effects."""

    def changed_values(self, scene: Scene, character: Character) -> Values:
        return changed_values(game_in(scene.state), character, effects_on(scene.state, character))

    def damage_felt(self, scene: Scene, character: Character, amount: int, damage_type: str | None) -> int:
        if not (sheet_of(scene.state, character.id).damage_taken or effects_on(scene.state, character)):
            return amount
        return min(guard_against_all(Cast(scene)[character.id]).felt(damage_type or "", amount), limits.NUMBER)

    def level_of(self, scene: Scene, character: Character, condition: str, level: int | None) -> int | None:
        known = [each for each in effects_on(scene.state, character) if each.is_seen or scene.actor.is_gm]
        if condition in immunities(known):
            raise Refused(f"{character.name} can't be {condition}. End what makes them immune first.")
        is_in_view = scene.sight.sees_sheet(character.id)
        effect = definition_of(scene.state, character.id if is_in_view else "", condition) or _party_effect(
            scene, condition
        )
        if effect is None or level is None:
            return level or (1 if effect and effect.highest_level and condition not in character.conditions else None)
        if level > effect.highest_level:
            highest = f"{effect.highest_level} levels at most" if effect.highest_level else "no levels"
            raise Invalid(f"`level`: {condition} has {highest}.", field="level")
        return level

    def on_condition(self, scene: Scene, began: ConditionBegan) -> None:
        state, character = scene.state, scene.state.characters[began.character]
        is_bare = began.source is None and definition_of(state, character.id, began.condition) is None
        if is_bare and (character.party or scene.actor.is_gm) and (effect := _party_effect(scene, began.condition)):
            scene.record(ConditionFixed(character=character.id, id=began.id, numbers={}, effect=effect))
        ends = [name for each in effects_on(state, character) if each.id == began.id for name in each.changes.ends]
        if ended := end(scene, character, [id for id in ids_on(character, ends) if id != began.id]):
            scene.sequels.append(partial(no_longer, ended))

    def on_damage(
        self, scene: Scene, character: Character, amount: int, hp_before: int, is_doubled: bool, types: Collection[str]
    ) -> None:
        """Trigger the effects that wait on damage. Their own damage triggers nothing, so no sheet can make a loop."""
        if _is_answering_damage.get():
            return
        sharing = [(character, each) for each in effects_on(scene.state, character) if each.changes.wounds_source]
        token = _is_answering_damage.set(True)
        try:
            numbers = {"damage": amount, "excess": 0 if character.hp else max(0, amount - hp_before)}
            numbers |= {"doubled": int(is_doubled)}
            if not character.hp:
                _set_off(scene, character, "down" if hp_before > 0 else "damaged_while_down", numbers, types=types)
            _set_off(scene, character, "damaged", numbers, types=types)
        finally:
            _is_answering_damage.reset(token)
        _pass_on(scene, sharing, amount)

    def on_turn(self, scene: Scene, character: Character, moment: Until) -> None:
        if moment == "turn_start":
            _refill(scene, character, "turn")
        # A turn that was delayed has no start of its own, and one that is given up has no end.
        for each in _taking_part(scene, scene.state.get(Encounter)):
            _refill(scene, each, "any_turn")
        _set_off(scene, character, moment, {})
        theirs: Moment = "source_turn_start" if moment == "turn_start" else "source_turn_end"
        for bearer in [each for each in scene.state.characters.values() if each.conditions and not each.fate]:
            for id, held in list(bearer.conditions.items()):
                if held.source == character.id:
                    _set_off(scene, scene.state.characters[bearer.id], theirs, {}, id)

    def on_round(self, scene: Scene) -> None:
        for character in _taking_part(scene, scene.state.get(Encounter)):
            _refill(scene, character, "round")

    def after_command(self, scene: Scene) -> None:
        if _SET_NOTHING_OFF.issuperset(map(type, scene.events)) and not offers_in(scene.state):
            return
        for id in dict.fromkeys(
            each.character for each in scene.events_here if isinstance(each, Healed) and each.amount
        ):
            if healed := scene.state.characters.get(id):
                _set_off(scene, healed, "healed", {})
        is_for_all = scene.revision or (GameInPlay, "") in (scene.state.journal or ())
        for _ in scene.everywhere() if is_for_all and scene.state.party == scene.party else (scene.state,):
            _follow_hit_points(scene)
        withdraw_offers(scene)
        events = [each for each in scene.events_here if isinstance(each, _MAY_END_A_CONDITION)]
        if not events:
            return
        if any(isinstance(each, EncounterEnded) for each in events):
            for character in _taking_part(scene, scene.state.before(Encounter, "") or Encounter()):
                spent = costs.used_up(scene, character, None)
                costs.refill(scene, character, [name for name, each in spent.items() if not each.refill_roll])
        if offers_in(scene.state) and (moves := [each for each in events if isinstance(each, MOVES_ON)]):
            offers.lapse(scene, foes_only=not any(_is_felt(scene, each) for each in moves))
        gone, own = list(_gone(scene)), list(scene.events_here)
        told = {(it.character, id) for it in scene.events_here if isinstance(it, ConditionsEnded) for id in it.ids}
        if released := [(it, id) for it, id, was in gone if was.sustainers and (it.id, id) not in told]:
            scene.sequels.append(partial(no_longer, released))
        for character, id, _ in gone:
            _set_off_by_its_end(scene, character, id)
        _let_the_table_know(scene, released, own)


def _pass_on(scene: Scene, sharing: list[tuple[Character, Borne]], amount: int) -> None:
    """Deal the same damage to the source of each `wounds_source` condition. That damage is passed on no further."""
    if not sharing or _is_passing_on.get():
        return
    token = _is_passing_on.set(True)
    try:
        for bearer, borne in sharing:
            if (
                (source := scene.state.characters.get(borne.source or ""))
                and source.id != bearer.id
                and not source.fate
            ):
                scene.sequels.append(partial(_shared, source, amount))
                inflict(scene, source, amount)
    finally:
        _is_passing_on.reset(token)


def _shared(source: Character, amount: int, to: Audience) -> str:
    return f"{to.who(source)} takes {amount} damage too" if to.sees(source.id) else ""


def _follow_hit_points(scene: Scene) -> None:
    """Update the maximum hit points of each character whose effects may have changed.

    A character who is created with effects has them counted in their `hp` already.
    """
    state, journal = scene.state, scene.state.journal or {}
    if scene.revision or (GameInPlay, "") in journal:
        ids: Iterable[str | None] = list(state.characters)
    elif all(isinstance(each, _LEAVE_EFFECTS_ALONE) for each in scene.events_here):
        return
    else:
        touched = [(kind, id) for kind, id in journal if kind in (Character, Effects, Item)]
        items = (
            each for kind, id in touched if kind is Item for each in (state.find(Item, id), state.before(Item, id))
        )
        ids = dict.fromkeys(
            (*(id for kind, id in touched if kind is not Item), *(it.owner for it in items if it and it.worn))
        )
    for character in filter(None, (state.characters.get(id or "") for id in ids)):
        is_new = journal.get((Character, character.id), b"") is None
        follow_hit_points(scene, character, is_counted=is_new and not state.before_anywhere(Character, character.id))


def _party_effect(scene: Scene, condition: str) -> Effect | None:
    """Find a party member's own definition of a condition, which works on whomever the condition is put."""
    sheets = sorted(scene.state[Effects].items())
    own = (
        each
        for id, each in sheets
        if condition in each.own_conditions and is_sheet_seen(scene.state.characters.get(id))
    )
    return next((each.own_conditions[condition].effect for each in own), None)


def _taking_part(scene: Scene, encounter: Encounter) -> list[Character]:
    characters = map(scene.state.characters.get, dict.fromkeys(map(holder_of, encounter.order)))
    return [each for each in characters if each and not each.fate]


def _is_felt(scene: Scene, event: Event) -> bool:
    is_hidden = isinstance(event, Rested) and not is_seen(scene.state.characters.get(event.character))
    return not (is_hidden or scene.is_concealed(event))


def _let_the_table_know(scene: Scene, released: list[tuple[Character, str]], own: list[Event]) -> None:
    """Tell the table that a condition which it sees has ended, and no more, even if its sustainer is hidden.

    `own` are the entry's events up to the condition's end.
    """
    seen = [(each, id) for each, id in released if is_seen(each) and not is_secret(id)]
    if not (seen and scene.actor.is_gm) or scene.revision or scene.listeners:
        return
    # A move between parties tells each only what it may know already, and the other party's events must stay.
    if not any(isinstance(each, CharactersArrived) for each in scene.events):
        if scene.listeners is None and Audience(scene.state, is_gm=False, withheld=scene.concealed).shown(own):
            return
        scene.conceal(*scene.events)
        scene.listeners, scene.aside = None, partial(no_longer, seen)
    for id in dict.fromkeys(each.id for each, _ in seen):
        scene.record(ConditionReleased(character=id))


def _gone(scene: Scene) -> Iterator[tuple[Character, str, Condition]]:
    """Yield the conditions that this entry has ended, each as it was."""
    for kind, id in list(scene.state.journal or ()):
        if (
            kind is Character
            and (now := scene.state.characters.get(id))
            and (before := scene.state.before_anywhere(Character, id))
        ):
            yield from ((now, name, each) for name, each in before.conditions.items() if name not in now.conditions)


def _set_off_by_its_end(scene: Scene, character: Character, id: str) -> None:
    """Trigger the `ended` action of a condition that has just ended.

    The actions that the condition brought have gone with it, so that action is the game's, or else its bearer's.
    """
    if character.fate or (character.party and is_secret(id)):
        return
    fixed = (scene.state.before_anywhere(Effects, character.id) or Effects()).fixed.get(id, Fixed())
    own = fixed.effect or definition_of(scene.state, character.id, name_in(id))
    for effect, is_foreign in ((own, bool(fixed.effect)), (fixed.more, True)):
        if effect and (action := effect.on.get("ended")):
            ask = Ask(
                "",
                action,
                is_set_off=True,
                numbers=fixed.numbers,
                reads_a_foe=fixed.reads_a_foe,
                is_foreign=is_foreign,
                is_unseen=is_secret(id) or not is_seen(character),
            )
            take_or_ask(scene, character, ask)


def _set_off(
    scene: Scene,
    character: Character,
    moment: Moment,
    numbers: Mapping[str, int],
    only: str | None = None,
    *,
    types: Collection[str] = (),
) -> None:
    """Trigger the effects that wait on this moment. `only` is one condition's id, and `types` are the damage's."""
    borne_now = effects_on(scene.state, character)
    waiting = [each for each in borne_now if moment in each.changes.on and only in (None, each.id)]
    if moment == "down":
        waiting.sort(key=lambda each: not _keeps_them_up(scene, character, each))
    for borne in waiting:
        if moment == "down" and scene.state.characters[character.id].hp:
            return
        if borne.kind == "condition" and borne.id not in character.conditions:
            continue
        ask = Ask(
            "",
            borne.changes.on[moment],
            is_set_off=True,
            condition=borne.id if borne.kind == "condition" else None,
            numbers={**borne.numbers, **numbers},
            reads_a_foe=borne.reads_a_foe,
            is_foreign=borne.is_foreign,
            is_unseen=not borne.is_seen,
        )
        if "damage" not in numbers or _answers(scene, character, ask, types):
            take_or_ask(scene, character, ask, partial(_headed, character, borne))


def _answers(scene: Scene, character: Character, ask: Ask, types: Collection[str]) -> bool:
    with suppress(Invalid, NotFound, Refused):
        if wanted := action_named(scene.state, character, ask.action, is_foreign=ask.is_foreign)[1].action.answers:
            return has_any(frozenset(map(str.lower, types)), wanted)
    return True


def _keeps_them_up(scene: Scene, character: Character, borne: Borne) -> bool:
    """Whether an effect's `down` action heals. Such an effect goes first, since whoever it heals never went down."""
    with suppress(NotFound, Refused):
        action = action_named(scene.state, character, borne.changes.on["down"], is_foreign=borne.is_foreign)[1].action
        return any(each is not None for each in (action.heals, *(result.heals for result in action.results)))
    return False


def _headed(character: Character, borne: Borne, to: Audience) -> str:
    return labelled(to.who(character), effect_named(to, character, borne))


def take_or_ask(scene: Scene, character: Character, ask: Ask, head: Callable[[Audience], str] | None = None) -> None:
    """Take a triggered action now, or ask for its roll.

    An action that can't be taken is skipped. The game master is told why, unless the cause is its own `requires`.
    """
    place, recorded = len(scene.sequels), len(scene.events)
    try:
        has_roll = action_named(scene.state, character, ask.action, is_foreign=ask.is_foreign)[1].action.roll
        told = asks.put(scene, character, ask) if has_roll else asks.take_now(scene, character, ask, head)
    except costs.Unmet:
        return
    except (Invalid, NotFound, Refused) as problem:
        if len(scene.events) > recorded:
            raise
        told = partial(_passed_over, ask.action, problem.detail)
    if told:
        scene.sequels.insert(place, told)


def _passed_over(action: str, why: str, to: Audience) -> str:
    return f"An effect's {action} was passed over. {why}" if to.is_gm else ""


def _refill(scene: Scene, character: Character, moment: Refills) -> None:
    refilled = []
    for name, counter in costs.used_up(scene, character, moment).items():
        if counter.refill_roll is None:
            refilled.append(name)
            continue
        with suppress(Invalid):
            rolled = Throws(scene, {}).roll(name, parse_formula(counter.refill_roll), values_on(scene, character))
            Throws(scene, {}).record(rolled, character, is_shown=is_sheet_seen(character))
            refilled += [name] if rolled.total else []
            scene.sequels.append(partial(_recharged, character, name, rolled))
    costs.refill(scene, character, refilled)


def _recharged(character: Character, name: str, rolled: Rolled, to: Audience) -> str:
    if not to.sees_sheet(character.id):
        return ""
    does = "gets back" if rolled.total else "doesn't get back"
    return f"{to.who(character)} {does} {name}{working(f' ({rolled.roll.working})')}"
