"""Declaring a command, and reading one from JSON."""

import inspect
from collections.abc import Callable
from functools import cache
from keyword import iskeyword
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar, dataclass_transform

import attrs

from campaign import limits
from campaign.engine.extensions import Extensible, as_fields, composed
from campaign.engine.rulesets import rule_set_named
from campaign.engine.scene import Scene
from campaign.history.revision import Revision
from campaign.problems import Invalid, Refused, TooLarge
from campaign.prose import byte_size, listed
from campaign.wire.fields import implies_own
from campaign.wire.names import suggestion
from campaign.wire.odds import Odds
from campaign.wire.references import gm_only_in, named_in
from campaign.wire.validation import validate
from events.catalog import import_features
from events.rulesets import is_played, load_rule_sets, rule_set_of
from events.wording import in_words
from projections.parties import name_of
from projections.records import RECORDS
from projections.views.audience import Audience


class Told(NamedTuple):
    """An entry's sentence and its structured outcome, for one audience."""

    text: str
    outcome: dict[str, Any]

    @classmethod
    def of(cls, told: "str | Told") -> "Told":
        return told if isinstance(told, Told) else cls(told, {})


Telling = Callable[[Audience], str | Told]
"""Gives an entry's sentence, and its outcome if any. It is called once for each audience, after the events."""

Question = Callable[[], Odds]
"""A deferred calculation of odds. It holds no state, so a worker process can run it."""


Place = Literal["character", "item", "party", "rules"]

_OF_A_PARTY = {sort: f"{sort}s" for sort in ("character", "item", "goal", "complication", "proposal")}
"""The collection for each sort of record that a field can name and that belongs to one party."""


class Command(Extensible):
    """A request. Its docstring is its help, on the command line, in the pages and in the reference."""

    __slots__ = ()

    type: ClassVar[str]
    menu_label: ClassVar[str]
    sent_by: ClassVar[Literal["gm", "player"]]
    runs_alone: ClassVar[bool]
    most_bytes: ClassVar[int]
    offered: ClassVar[tuple[Place, ...]]

    @classmethod
    def declared(cls) -> None:
        """A hook that runs after `@command` has named the class, for a base class that has more to declare."""

    @classmethod
    def with_fields(cls, **fields: object) -> "Command":
        """Build and validate this command, with the fields that rule sets add, for another command to carry out."""
        return parse_command({"type": cls.type, **fields})

    @property
    def reads_the_past(self) -> bool:
        """Whether it must run alone. Override this if a command reads the past only when given certain fields."""
        return self.runs_alone

    def party_for(self, scene: Scene) -> str:
        """Return the party in which a game master's command takes place: the one that holds whatever it names."""
        named = (
            (RECORDS.get(collection), id) for sort, collection in _OF_A_PARTY.items() for id, _ in named_in(self, sort)
        )
        parties = {holder.party for kind, id in named if kind and (holder := scene.state.holding(kind, id))}
        if len(parties) > 1:
            names = listed(sorted(name_of(scene.state, party) for party in parties))
            raise Refused(f"That names those of different parties: {names}. Send it to each, or bring them together.")
        return next(iter(parties), scene.party)

    def revise(self, scene: Scene) -> Revision | None:
        """Return the revised history, if this command undoes or redoes entries. `decide` then runs in its state."""
        return None

    def decide(self, scene: Scene) -> Telling:
        """Refuse by raising a `Problem`, or record events in the scene and say how to tell them."""
        raise TypeError(f"{self.type} decides nothing.")

    def question(self, scene: Scene) -> Question:
        """Set up this command's odds as `decide` sets up its dice, but from no more than the asker may know."""
        raise Invalid(f"`{self.type}` has no odds. Ask about a roll, a check or an attack.", field="type")

    def require_played(self, scene: Scene) -> None:
        """Refuse a player's `gm_only` field, and a rule set's command that the campaign or the seat may not use."""
        if not scene.actor.is_gm and (to_do := gm_only_in(self)):
            scene.require_gm(to_do)
        if rule_set_of(self) is None:
            return
        if not is_played(self, scene.rules):
            title = rule_set_named(scene.rules).title
            raise Refused(f"`{self.type}` belongs to a rule set that this campaign doesn't use. It plays {title}.")
        for id, traits in () if scene.actor.is_gm else named_in(self, "character"):
            if implies_own(traits):
                scene.own_character(id)
            elif "ally" in traits:
                scene.own_or_ally(id)


C = TypeVar("C", bound=Command)
_declared: dict[str, Any] = {}


@dataclass_transform(frozen_default=True, kw_only_default=True)
def command(
    name: str,
    *,
    label: str | None = None,
    sent_by: Literal["gm", "player"] = "gm",
    runs_alone: bool = False,
    offered: tuple[Place, ...] = (),
    most_bytes: int = limits.COMMAND_BYTES,
) -> Callable[[type[C]], type[C]]:
    """Declare a frozen attrs class as a command.

    One that reads the past or may take long `runs_alone`: it shares no commit, so no other campaign waits for it.
    The pages' command bar has every command, and `offered` names the menus that have it too. They show it by its
    `label`, or else by its name in words.
    """

    def declare(plain: type[C]) -> type[C]:
        kind: type[C] = as_fields(plain, field_transformer=own_fields_first)
        kind.type, kind.sent_by, kind.runs_alone, kind.offered = name, sent_by, runs_alone, offered
        kind.most_bytes, kind.menu_label = most_bytes, label or in_words(name)
        if _declared.setdefault(name, kind) is not kind:
            raise TypeError(f"Two commands are called {name}.")
        kind.declared()
        return kind

    return declare


def own_fields_first(kind: type, fields: list["attrs.Attribute[Any]"]) -> list["attrs.Attribute[Any]"]:
    """Sort a command's own fields before those it inherits, since forms and the command line ask in this order."""
    return sorted(fields, key=lambda field: field.name not in inspect.get_annotations(kind))


@cache
def declared_commands() -> dict[str, Any]:
    """Return the command classes by name, without rule sets' fields.

    Composing those in takes a while, which a process that parses a single command is spared.
    """
    import_features("campaign.commands")
    load_rule_sets()
    return _declared


@cache
def commands() -> dict[str, type[Command]]:
    """Return the command classes by name, each composed with the fields that rule sets add."""
    return {name: composed(kind) for name, kind in declared_commands().items()}


def require_size(raw: object, size: int) -> None:
    """Refuse a command that took more bytes of JSON than one of its type may."""
    if size <= limits.COMMAND_BYTES:
        return
    kind = commands().get(str(raw.get("type"))) if isinstance(raw, dict) else None
    if size > (limit := kind.most_bytes if kind else limits.COMMAND_BYTES):
        raise TooLarge(f"A command may be {byte_size(limit)} at most. Send a smaller one.")


def parse_command(raw: object) -> Command:
    if not isinstance(raw, dict) or not isinstance(name := raw.get("type"), str):
        raise Invalid('A command is a JSON object with a `type`, such as {"type": "next_turn"}.', field="type")
    if name not in (declared := declared_commands()):
        raise Invalid(f"`type`: there is no command {name[:60]!r}. {suggestion(name, declared)}", field="type")
    kind = composed(declared[name])
    keywords = keywords_of(kind)
    fields = {keywords.get(word, word): value for word, value in raw.items()} if keywords else dict(raw)
    del fields["type"]
    try:
        command: Command = validate(fields, kind)
    except Invalid as problem:
        for word, field in keywords.items():
            if field in problem.detail:
                raise Invalid(problem.detail.replace(field, word), field=word) from None
        raise
    return command


@cache
def keywords_of(kind: Any) -> dict[str, str]:
    """Map each Python keyword to the field that stands for it: `class_` travels in JSON as `class`."""
    return {name[:-1]: name for name in attrs.fields_dict(kind) if name.endswith("_") and iskeyword(name[:-1])}
