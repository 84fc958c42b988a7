"""Conditions: being stunned, poisoned or anything else, for a while or until it is ended."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal, NamedTuple

from campaign import limits
from campaign.engine.command import Command, Telling, command
from campaign.engine.rulesets import effects_in
from campaign.engine.scene import Scene, living, require_room
from campaign.problems import Invalid, Refused
from campaign.prose import counted, listed, sentences
from campaign.wire.fields import CharacterId, LivingAlly, Name, Positive, among, gm_only
from campaign.wire.names import as_known
from events.catalog import Event
from events.ids import is_secret, name_in
from events.turns import ConditionBegan, ConditionsEnded, Until, UntilWhose
from events.wording import called
from projections.conditions import ROUNDS_A_MINUTE, Borne
from projections.state import Character, Condition
from projections.views.audience import Audience
from projections.views.sight import Sight

_UNTIL = {
    "turn_start": "until the start of their next turn",
    "turn_end": "until the end of their next turn",
    "source_turn_start": "until the start of its giver's next turn",
    "source_turn_end": "until the end of its giver's next turn",
}


class Duration(NamedTuple):
    rounds: int | None = None
    until: UntilWhose | None = None
    minutes: int | None = None

    @classmethod
    def of(cls, rounds: int | None, until: UntilWhose | None, minutes: int | None, hours: int | None) -> "Duration":
        return cls(rounds, until, min((minutes or 0) + 60 * (hours or 0), limits.NUMBER) or None)

    def in_words(self, *, at_least: bool = False) -> str:
        """The duration as a phrase with a leading space, such as " for 2 rounds", or "" if it has no end."""
        least = "at least " if at_least else ""
        if self.minutes:
            spans = zip(divmod(self.minutes, 60), ("hour", "minute"), strict=True)
            return f" for {least}{listed(counted(count, unit) for count, unit in spans if count)}"
        if self.rounds:
            return f" for {least}{counted(self.rounds, 'round')}"
        return f" {least}{_UNTIL[self.until]}" if self.until else ""


ENDLESS = Duration()


def afflict(
    scene: Scene,
    character: Character,
    typed: str,
    duration: Duration = ENDLESS,
    *,
    level: int | None = None,
    source: str | None = None,
    sustained_by: str | None = None,
    secret: bool = False,
    reveals: bool = False,
    part: Callable[[ConditionBegan], Event | None] | None = None,
) -> ConditionBegan:
    """Record that a condition begins on a character, run the rule sets' hooks, and return the event.

    Names are stored in lower case, so that the rules recognise "Prone". Only with `secret` or `reveals` can the name
    mean a secret condition that the character has. Otherwise an open one is added beside that.
    """
    known = Sight(scene.state, is_gm=secret or reveals).by_name(character.conditions)
    id = known.get(name := as_known(typed.lower(), known), name)
    had = character.conditions.get(id)
    continues: Literal["secret", "revealed"] | None = None
    if had and secret and not is_secret(id):
        raise Refused(f"The table knows that {character.name} is {name}. End that first.")
    if had and not secret:
        continues = "secret" if is_secret(id) else "revealed" if had.was_secret else None
    event = ConditionBegan(
        character=character.id,
        condition=name_in(id),
        **duration._asdict(),
        level=level,
        source=source,
        sustained_by=sustained_by,
        secret=secret,
        continues=continues,
    )
    scene.record(event)
    if part and (more := part(event)):
        scene.record(more)
    require_room(len({*known.values(), event.id}), "conditions on one character")
    for effects in effects_in(scene.rules):
        effects.on_condition(scene, event)
    return event


def run_out(timed: Iterable[Borne]) -> list[Borne]:
    """The conditions in `timed` that have ended since it was listed."""
    return [(character, id, each) for character, id, each in timed if id not in character.conditions]


def worn_off(timed: Iterable[Borne], to: Audience) -> str:
    """Tell which of the `timed` conditions have ended. A sustained one is left for its sustainer to tell."""
    return no_longer([(character, id) for character, id, each in run_out(timed) if not each.sustainers], to)


def no_longer(ended: Iterable[tuple[Character, str]], to: Audience) -> str:
    """Tell an audience of ended conditions, leaving out the characters and secrets that it can't see."""
    told = ((character, id) for character, id in ended if (not is_secret(id) or to.is_gm))
    return sentences(
        *(
            f"{to.who(character, stand_in='Someone')} is no longer {to.ended(character, id)}"
            for character, id in told
            if to.sees(character.id)
        )
    )


@command("add_condition", sent_by="player")
class AddCondition(Command):
    """Mark a character as stunned, poisoned or anything else. It can last a number of `rounds`, of 6 seconds each.

    Or it lasts `until` the start or the end of their next turn, or for `minutes` and `hours` that outlast encounters.
    If they already have it, the longer duration stays. `level` is for one that comes in levels. A player may mark an
    ally too. Only game masters know of a `secret` one, until it is added again without that, which leaves it the time
    that it has.
    """

    character: LivingAlly
    condition: Name
    rounds: Positive | None = None
    until: Annotated[
        Until | None, called(turn_start="The start of their next turn", turn_end="The end of their next turn")
    ] = None
    minutes: Positive | None = None
    hours: Positive | None = None
    level: Positive | None = None
    secret: Annotated[bool, gm_only("keep a condition secret")] = False

    def decide(self, scene: Scene) -> Telling:
        duration = Duration.of(self.rounds, self.until, self.minutes, self.hours)
        if duration.count(None) < 2:
            field = "until" if self.until else "rounds"
            raise Invalid("Give only one of `rounds`, `until` and a time in `minutes` or `hours`.", field=field)
        character, level = living(scene.own_or_ally(self.character), "have a condition"), self.level
        name = as_known(self.condition.lower(), scene.sight.by_name(character.conditions))
        for effects in effects_in(scene.rules):
            level = effects.level_of(scene, character, name, level)
        began = afflict(scene, character, name, duration, level=level, secret=self.secret, reveals=scene.actor.is_gm)
        has = character.conditions.get(began.id) or Condition()
        rounds = duration.minutes * ROUNDS_A_MINUTE if duration.minutes else self.rounds
        length = duration.in_words(at_least=(has.rounds or None, has.until) != (rounds, self.until))
        return lambda to: f"{to.who(character)} is {at_its_level(began)}{length}."


def at_its_level(began: ConditionBegan) -> str:
    """A condition's name with its level, if it has one, such as "exhaustion 2"."""
    return f"{began.condition} {began.level}" if began.level else began.condition


@command("remove_condition", sent_by="player")
class RemoveCondition(Command):
    """End a condition."""

    character: Annotated[CharacterId, among("ally")]
    condition: Name

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_or_ally(self.character)
        known = scene.sight.by_name(character.conditions)
        if (name := as_known(self.condition, known)) not in known:
            raise Refused(f"{character.name} is not {name}. Name a condition that they have.")
        id = known[name]
        scene.record(ConditionsEnded(character=character.id, conditions=(name_in(id),), secret=is_secret(id)))
        return lambda to: f"{to.who(character)} is no longer {name}."
