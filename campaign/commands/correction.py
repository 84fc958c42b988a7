"""Taking an action back and doing it right, as one entry and with the same dice."""

from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Literal

import attrs
from attrs import frozen
from msgspec import Meta

from campaign.commands.undo import refuse_dependents
from campaign.engine.command import Command, Telling, Told, command, commands, parse_command
from campaign.engine.contest import HANDFULS, Contest, Modifiers
from campaign.engine.extensions import Added
from campaign.engine.rulesets import installed
from campaign.engine.scene import Scene
from campaign.engine.throws import RealDice
from campaign.history.past import Past
from campaign.history.revision import Revision
from campaign.history.tries import carried_over
from campaign.problems import Invalid, Refused
from campaign.wire.fields import Amount, CharacterId, Faces, Living, Name, Position
from events.catalog import Event
from events.entry import Entry, split_ids
from events.health import DamageTyped, Healed, Rested, Wounded
from events.parties import Entered
from events.roll import Contested, ResultOverruled
from events.rulesets import is_played, rule_set_of
from events.sheet import ResourcesRefilled
from events.store import queries
from events.timeline import Undone
from events.wording import called
from projections.views.audience import Audience

Request = dict[str, Any]


@cache
def _any_dice() -> Any:
    """Build the class of a correction's `dice`: a field for each handful, offered under the rule sets that throw it."""
    hints = {}
    for name, contests in sorted(HANDFULS.items()):
        owners = sorted({owner.name for contest in contests if (owner := rule_set_of(contest))})
        offered = {"x-ruleset": owners[-1], "x-offered-in": owners} if owners else {}
        anywhere = all(any(is_played(contest, rules) for contest in contests) for rules in installed())
        hints[name] = Annotated[Faces | None, Meta(extra_json_schema={} if anywhere else offered)]
    body = {"__annotations__": hints, **dict.fromkeys(hints)}
    return frozen(type("AnyDice", (RealDice,), body), kw_only=True)


@frozen(kw_only=True)
class Correction(Command):
    """The base of commands that undo an action and decide it again with changes, as one entry.

    It takes any contest's real `dice`. A rule set extends it with other fields that can be given afresh.
    """

    position: Annotated[Position | None, called("Entry")] = None
    seen: Annotated[Position | None, called("Last entry seen")] = None
    cascade: Annotated[bool, called("Undo what rests on it too")] = False

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        yield from super().added_fields()
        yield "dice", Added(Annotated[_any_dice() | None, called("Real dice")])

    def corrected(self, entry: Entry, request: Request) -> Request:
        """The entry's `request` with this correction applied. Each subclass overrides it."""
        raise TypeError(f"{self.type} corrects nothing.")

    def party_for(self, scene: Scene) -> str:
        return scene.party_of_entry(self.position) if self.position else super().party_for(scene)

    def revise(self, scene: Scene) -> Revision:
        if self.position is None and self.seen is not None and scene.past.has_gone_on_from(self.seen):
            raise Refused(f"More has happened since entry {self.seen}. Read it, and then try again.")
        entry = scene.past.action(self.position)
        self._again(scene, entry)
        if carried_over(entry):
            raise Refused("A roll that this action called for was made before its reaction. Undo the reaction first.")
        _require_no_recovery(scene.past, entry.position, {*split_ids(entry.about), getattr(self, "target", None)})
        revision = scene.past.without(entry.position, entry.position)
        if not self.cascade:
            refuse_dependents(revision)
        if self.seen is not None and max(revision.dependents, default=0) > self.seen:
            raise Refused("More rests on that now than you saw. Read it, and then try again.")
        return revision

    def changes(self) -> Request:
        """The fields to change in the command that is decided again. An empty list is a change too."""
        values = attrs.asdict(self, recurse=False, filter=lambda field, value: value is not None)
        return {name: value for name, value in values.items() if name not in ("position", "seen", "cascade", "dice")}

    def _again(self, scene: Scene, entry: Entry) -> Command:
        again = parse_command(self.corrected(entry, request_of(entry)))
        again.require_played(scene)
        return again

    def redo_it(self, scene: Scene, preface: str) -> Telling:
        """Decide the corrected command with the original's dice, and start its sentence with `preface`."""
        revision = scene.revision
        assert revision
        entry = scene.past.entry(revision.chosen[0])
        if isinstance(again := self._again(scene, entry), Contest):
            telling = again.resolve_again(scene, entry, getattr(self, "dice", None))
        else:
            telling = again.decide(scene)
        if scene.listeners is not None and revision.public:
            # The table saw the mistake, so it must see it go, even if it sees nothing of what replaces it.
            scene.listeners = None
            scene.conceal(*scene.events[1:])

        def tell(to: Audience) -> Told:
            undone = {"undone": [position for position in revision.positions if to.sees_entry(position)]}
            if all(event["type"] == Undone.type for event in to.shown(scene.events)):
                return Told(f"{scene.actor.name} takes that back.", undone)
            text, outcome = Told.of(telling(to))
            return Told(f"{preface} {text}" if to.sees_entry(entry.position) else text, outcome | undone)

        return tell


def _require_no_recovery(past: Past, position: int, characters: Container[str | None]) -> None:
    """Refuse if a rest has restored any of the characters since `position`.

    A correction applies now, so it would wound or charge them again for what the rest has made good.
    """
    rests = past.log.entries_at(queries.positions_holding(past.log, [Rested], position, past.head))
    for rest in rests:
        for event in rest.events() if rest.undone_by is None else ():
            restores = isinstance(event, ResourcesRefilled) or (isinstance(event, Rested) and event.heals)
            if restores and (who := event.fields()["character"]) and who in characters:
                raise Refused(
                    f"A correction lands now, and the rest in entry {rest.position} has made up for this since. "
                    "Leave it, or undo it."
                )


def request_of(entry: Entry) -> Request:
    """The command that would do an entry again."""
    events = [event for event in entry.events() if not isinstance(event, Undone | Entered)]
    for event, part in pairwise(events):
        if isinstance(event, Contested):
            return {"type": event.action, **part.fields()["request"]}
    match events:
        case [Wounded(character=character, amount=amount, direct=direct), *rest] if _is_all_one_wound(entry, rest):
            wound = {"type": "wound", "character": character, "amount": amount, "direct": direct}
            typed = next(iter(rest), None)
            if isinstance(typed, DamageTyped):
                wound |= {"amount": typed.before, "damage_type": typed.damage_type}
            return wound
        case [Healed(character=character, amount=amount)]:
            return {"type": "heal", "character": character, "amount": amount}
    raise Refused(f"Entry {entry.position} is not one attack, check, wound or healing. Undo it, and do it again.")


def _is_all_one_wound(entry: Entry, rest: Sequence[Event]) -> bool:
    """Whether an entry is a single wound, so that `rest`, its other events, are only what that set off."""
    return entry.kind in ("wound", "retarget") or all(event.part_of for event in rest)


@command("retarget", runs_alone=True)
class Retarget(Correction):
    """Wrong target: undo the latest action, or the one at a `position`, and do it to `target` with the same dice.

    Dice that the first target didn't call for are rolled then. What was said of the first target stays behind.
    Of several targets, say which one it is `instead_of`.
    """

    target: Living
    instead_of: Annotated[CharacterId | None, called("In place of")] = None

    def corrected(self, entry: Entry, request: Request) -> Request:
        kind = commands()[request["type"]]
        field, left_behind = (
            (kind.target_field, kind.the_targets_own) if issubclass(kind, Contest) else ("character", ())
        )
        if field not in request:
            raise Refused(f"Entry {entry.position} has no target. Undo it, and do it again.")
        former = [request[field]] if isinstance(request[field], str) else list(request[field])
        if self.target in former:
            raise Refused(f"That is already the target of entry {entry.position}. Name another.")
        if (wrong := self.instead_of or (former[0] if len(former) == 1 else None)) not in former:
            raise Invalid("Say in `instead_of` which of the targets was wrong.", field="instead_of")
        targets = [self.target if id == wrong else id for id in former]
        changes = {name: value for name, value in self.changes().items() if name not in ("target", "instead_of")}
        changes[field] = self.target if isinstance(request[field], str) else targets
        return {name: value for name, value in request.items() if name not in left_behind} | ruling_of(entry) | changes

    def decide(self, scene: Scene) -> Telling:
        return self.redo_it(scene, "Wrong target.")


def ruling_of(entry: Entry) -> Request:
    """The fields that repeat an entry's forced result, if it has one, so that the result stays forced."""
    for event in entry.events():
        if isinstance(event, ResultOverruled):
            force = None if event.success is None else "success" if event.success else "failure"
            damage = {} if event.damage is None else {"force_damage": event.damage}
            return {"force": force, "reason": event.reason, **damage}
    return {}


@command("overrule_result", runs_alone=True)
class OverruleResult(Correction):
    """Undo the latest check or attack, or the one at a `position`, and settle it again with the same dice.

    `force` decides it. `force_damage` sets what a hit deals. New modifiers take the place of the old.
    """

    force: Annotated[Literal["success", "failure"] | None, called("Force the result")] = None
    force_damage: Annotated[Amount | None, called("Force the damage")] = None
    modifiers: Modifiers | None = None
    reason: Name | None = None

    def corrected(self, entry: Entry, request: Request) -> Request:
        if not self.changes().keys() - {"reason"}:
            raise Invalid("Say what changes, such as `force` or `force_damage`.")
        if not issubclass(commands()[request["type"]], Contest):
            raise Refused(f"No dice decided entry {entry.position}. Undo it, or set the value with `overrule`.")
        return request | self.changes()

    def decide(self, scene: Scene) -> Telling:
        return self.redo_it(scene, "On second thought:")
