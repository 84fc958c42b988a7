"""The commands that ask a character for a roll, and that make it. An open ask never blocks play."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any

from attrs import evolve
from msgspec import structs

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.attempt import Attempt, Participant, discreetly
from campaign.rulesets.games.actions.consequences import Recording
from campaign.rulesets.games.actions.dice import Cup
from campaign.rulesets.games.actions.matchup import Matchup
from campaign.rulesets.games.actions.narration import Teller
from campaign.rulesets.games.actions.participants import Cast
from campaign.rulesets.games.actions.plans import action_named
from campaign.rulesets.games.actions.resolution import Calculation, Reading
from campaign.rulesets.games.labels import label_of
from campaign.rulesets.games.play.act import Act, Ignored, InTheOpen, NamedResult, as_an_act
from campaign.rulesets.games.play.tries import ActionDice, Try
from campaign.rulesets.kit import (
    AnyLiving,
    Audience,
    Character,
    CharacterId,
    Command,
    Distinct,
    Forced,
    Invalid,
    Modifiers,
    Name,
    NotFound,
    Positive,
    Refused,
    Scene,
    Several,
    Telling,
    Throws,
    among,
    called,
    command,
    gm_only,
    labelled,
    limits,
    listed,
    living,
    require_room,
    sentences,
)
from campaign.rulesets.kit.odds import Question
from events.games.effects import AskClosed, RollAsked
from events.games.play import GameSettings
from projections.games.asks import DIFFICULTY, Ask, Asks, asks_of
from projections.games.sheet import game_in

_answered = ContextVar[list[tuple[str, str, str | None]]]("answered")


@contextmanager
def as_answered(asks: Iterable[RollAsked]) -> Iterator[None]:
    """Keep an action that is settled again inside the block from asking for these rolls a second time."""
    token = _answered.set([(each.character, each.action.casefold(), each.condition) for each in asks])
    try:
        yield
    finally:
        _answered.reset(token)


def _set_up(scene: Scene, character: Character, ask: Ask) -> tuple[Attempt, list[Participant]]:
    """Build an ask's attempt with a game master's rights, since whoever triggered it may not control the character."""
    sheets = evolve(scene, actor=structs.replace(scene.actor, role="gm"))
    attempt, targets = as_an_act(sheets, character, ask).set_up(sheets, Cast(sheets), ask)
    with discreetly(attempt.name, character):
        attempt.require_readable()
        Matchup(attempt, targets[0] if targets else None).require_readable(set())
    return attempt, targets


def take_now(
    scene: Scene, character: Character, ask: Ask, head: Callable[[Audience], str] | None = None
) -> Callable[[Audience], str]:
    """Take an asked action in this entry, with the server's dice. Any refusal comes before anything is recorded."""
    attempt, targets = _set_up(scene, character, ask)
    costs.require_affordable(scene, attempt)
    calculation = Calculation(Cup(Throws(scene, {}), {}), lambda id: True, Reading(), is_gm=True)
    report = Recording(scene, is_unseen=ask.is_unseen).record(calculation.settle(attempt, targets))

    def tell(to: Audience) -> str:
        if not to.sees(character.id):
            return ""
        teller, action = Teller(report, to, is_unseen=ask.is_unseen, is_set_off=True), attempt.plan.action
        if head and (to.is_gm or not ask.is_unseen):
            return sentences(*teller.parts(head(to)))
        return sentences(*teller.parts(teller.usual_head("rolls") if action.roll else to.who(character)))

    return tell


def put(scene: Scene, character: Character, ask: Ask) -> Callable[[Audience], str] | None:
    """Record an ask for the character to roll later. A foe who rolls by themselves does so now: return its telling."""
    if (same := (character.id, ask.action.casefold(), ask.condition)) in (answered := _answered.get([])):
        answered.remove(same)
        return None
    if not character.party and scene.settings(GameSettings).foes_answer:
        return take_now(scene, character, ask)
    attempt = _set_up(scene, character, ask)[0]
    costs.require_met(attempt)
    owed = asks_of(scene.state, character.id)
    require_room(len(owed) + 1, f"rolls asked of {character.name}", limits.ASKS)
    nth = sum(isinstance(each, RollAsked) and each.character == character.id for each in scene.events)
    fields: dict[str, Any] = structs.asdict(ask) | {"action": attempt.name}
    del fields["id"]
    scene.record(event := RollAsked(character=character.id, ask=f"{scene.position}.{nth}", **fields))
    if ask.is_unseen:
        scene.conceal(event)
    return None


@command("ask", label="Ask for a roll", offered=("party",))
class AskForARoll(Command):
    """Ask some `characters` for a roll of an `action`, with the `value` that it reads. It holds up nothing.

    With a `difficulty`, which they are told, a roll that has no results of its own succeeds if it reaches that.
    """

    characters: Several[AnyLiving]
    action: Name
    value: Name | None = None
    difficulty: Positive | None = None

    def decide(self, scene: Scene) -> Telling:
        asked = [living(scene.character(id), "roll") for id in self.characters]
        for character in asked:
            name, plan = action_named(scene.state, character, self.action)
            if not plan.action.roll or plan.action.reaction or (plan.needs_target and not plan.is_rolled_by_target):
                raise Refused(f"{name} is no roll that someone makes alone. Ask for a check or a save.")
            if self.difficulty and plan.action.results and DIFFICULTY not in plan.names:
                raise Invalid(f"{name} has results of its own. Leave `difficulty` out.", field="difficulty")
        numbers = {DIFFICULTY: self.difficulty} if self.difficulty else {}
        rolled = [put(scene, character, Ask("", self.action, self.value, numbers=numbers)) for character in asked]

        roll = labelled(name, self.value and label_of(game_in(scene.state), self.value))
        roll += f" against {self.difficulty}" if self.difficulty else ""

        def tell(to: Audience) -> str:
            names = [
                to.who(each) for each, told in zip(asked, rolled, strict=True) if not told and to.sees_sheet(each.id)
            ]
            asks = names and f"{scene.actor.name} asks {listed(names)} to roll {roll}"
            return sentences(asks, *(told(to) for told in rolled if told))

        return tell


@command("answer", label="Make a roll that was asked for", sent_by="player")
class Answer(Command):
    """Make the oldest roll that was asked of a character.

    `ask` takes the id of another. It can be modified as with `act`. Only a game master may `dismiss` it.
    """

    character: Annotated[CharacterId, among("own", "sheet", "living")]
    ask: Name | None = None
    dismiss: Annotated[bool, gm_only("dismiss a roll")] = False
    advantage: bool = False
    disadvantage: bool = False
    modifiers: Modifiers = ()
    ignore: Ignored = ()
    secret: bool = False
    open: InTheOpen = False
    dice: Annotated[ActionDice | None, called("Real dice")] = None
    force: Forced = None
    force_result: NamedResult = None
    reason: Annotated[Name | None, gm_only("overrule a result")] = None

    def decide(self, scene: Scene) -> Telling:
        character, ask = self._owed(scene)
        if self.dismiss:
            scene.record(AskClosed(character=character.id, ask=ask.id))
            if ask.is_unseen:
                scene.whisper()
            roll = labelled(ask.action, ask.value and label_of(game_in(scene.state), ask.value))
            return lambda to: f"{to.who(character)} need not roll {roll}."
        act = self._act(scene, character, ask)
        return act.settle(scene, Throws.holding(scene, self.dice), Try(scene.actor.is_gm, ask.id))

    def question(self, scene: Scene) -> Question:
        character, ask = self._owed(scene)
        return self._act(scene, character, ask).question(scene, ask)

    def _owed(self, scene: Scene) -> tuple[Character, Ask]:
        character = living(scene.own_sheet(self.character), "roll")
        known = (each for each in asks_of(scene.state, character.id) if scene.actor.is_gm or not each.is_unseen)
        if ask := next((each for each in known if self.ask in (None, each.id)), None):
            return character, ask
        raise Refused(f"{character.name} owes {'that roll no longer' if self.ask else 'no roll'}.")

    def _act(self, scene: Scene, character: Character, ask: Ask) -> Act:
        given = {name: value for name, value in self.given().items() if name not in ("ask", "dismiss", "dice")}
        return as_an_act(scene, character, ask, given)


@command("answer_all", label="Roll all that is owed")
class AnswerAll(Command):
    """Make every roll that is asked of these `characters`, or of anyone, with the server's dice."""

    characters: Distinct[AnyLiving] = ()

    def decide(self, scene: Scene) -> Telling:
        owing = [scene.character(id) for id in self.characters or sorted(scene.state[Asks])]
        owed = [(character, ask) for character in owing for ask in asks_of(scene.state, character.id)]
        if not owed:
            raise Refused("Nobody here owes a roll.")
        told: list[Callable[[Audience], str]] = []
        for character, ask in owed:
            # An earlier roll may have ended the condition that this ask belongs to.
            if ask in asks_of(scene.state, character.id):
                told.append(self._answer(scene, character, ask, is_alone=len(owed) == 1))
        if not scene.events:
            raise Refused("None of those rolls can be made as things stand. Try each, or dismiss it.")
        return lambda to: sentences(*(tell(to) for tell in told))

    def _answer(self, scene: Scene, character: Character, ask: Ask, *, is_alone: bool) -> Callable[[Audience], str]:
        """Make one asked roll. If it can't be made, it stays owed and doesn't block the other rolls."""
        try:
            costs.require_affordable(scene, _set_up(scene, character, ask)[0])
        except (Invalid, NotFound, Refused) as problem:
            if is_alone:
                raise
            why = problem.detail
            return lambda to: f"{to.who(character)} still owes {ask.action}. {why}" if to.is_gm else ""
        scene.record(closed := AskClosed(character=character.id, ask=ask.id))
        if ask.is_unseen:
            scene.conceal(closed)
        return take_now(scene, character, ask)
