"""Declaring a command, and reading one from JSON."""

import inspect
from collections.abc import Callable
from functools import cache
from keyword import iskeyword
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar, dataclass_transform

import attrs

from campaign import limits
from campaign.engine.extensions import Extensible, as_fields, composed
from campaign.problems import Invalid, Refused, TooLarge
from campaign.prose import byte_size, listed
from campaign.wire.odds import Odds
from campaign.wire.references import named_in
from campaign.wire.validation import suggestion, validate
from events.catalog import import_features
from events.rulesets import is_played, load_rule_sets, rule_set_of
from events.wording import in_words
from projections.parties import name_of
from projections.records import RECORDS
from projections.views.audience import Audience

if TYPE_CHECKING:
    from campaign.engine.scene import Scene
    from campaign.history.revision import Revision


class Told(NamedTuple):
    text: str
    outcome: dict[str, Any]

    @classmethod
    def of(cls, told: "str | Told") -> "Told":
        return told if isinstance(told, Told) else cls(told, {})


Telling = Callable[[Audience], str | Told]
"""An entry's sentence, and its outcome if it has one. It is asked once for each audience, after the events."""

Question = Callable[[], Odds]
"""Odds that are yet to be worked out. It holds no state, so another process can do that."""


Place = Literal["character", "item", "party", "rules"]

_OF_A_PARTY = {sort: f"{sort}s" for sort in ("character", "item", "goal", "complication", "proposal")}
"""The collections of what a field can name that each party has its own of."""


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
        """Called once it has its name, for a family of commands that has more to declare."""

    @classmethod
    def with_fields(cls, **fields: object) -> "Command":
        """A command for another to carry out, validated, and with the fields that rule sets add to it."""
        return parse_command({"type": cls.type, **fields})

    @property
    def reads_the_past(self) -> bool:
        """One that does so only for some of its fields overrides this, and then runs alone only with those."""
        return self.runs_alone

    def party_for(self, scene: "Scene") -> str:
        """Where a game master's takes place, in a world of several parties: with whatever it names."""
        named = (
            (RECORDS.get(collection), id) for sort, collection in _OF_A_PARTY.items() for id, _ in named_in(self, sort)
        )
        parties = {holder.party for kind, id in named if kind and (holder := scene.state.holding(kind, id))}
        if len(parties) > 1:
            names = listed(sorted(name_of(scene.state, party) for party in parties))
            raise Refused(f"That names those of different parties: {names}. Send it to each, or bring them together.")
        return next(iter(parties), scene.party)

    def revise(self, scene: "Scene") -> "Revision | None":
        """The history that it puts in place of today's, if any. It then decides in the state which that leaves."""
        return None

    def decide(self, scene: "Scene") -> Telling:
        """Refuse by raising a `Problem`, or record events in the scene and say how to tell them."""
        raise TypeError(f"{self.type} decides nothing.")

    def question(self, scene: "Scene") -> Question:
        """If dice decide it, set it up as `decide` does, but from no more than the asker may know."""
        raise Invalid(f"`{self.type}` has no odds. Ask about a roll, a check or an attack.", field="type")

    def require_played(self, scene: "Scene") -> None:
        """Refuse a rule set's command if the campaign doesn't play it, or the seat the characters that it names."""
        if rule_set_of(self) is None:
            return
        if not is_played(self, scene.rules):
            raise Refused(
                f"`{self.type}` belongs to a rule set that this campaign doesn't use. It plays {scene.rule_set.title}."
            )
        for id, traits in () if scene.actor.is_gm else named_in(self, "character"):
            if "own" in traits or traits.isdisjoint(("ally", "other", "any")):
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
    """Forms and the command line ask in this order, and what a command shares with others matters least."""
    return sorted(fields, key=lambda field: field.name not in inspect.get_annotations(kind))


@cache
def declared_commands() -> dict[str, Any]:
    """As they are written. Composing one takes a while, which a process that parses a single command is spared."""
    import_features("campaign.commands")
    load_rule_sets()
    return _declared


@cache
def commands() -> dict[str, type[Command]]:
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
    """A field such as `class_` travels as `class`, which Python doesn't allow as a name."""
    return {name[:-1]: name for name in attrs.fields_dict(kind) if name.endswith("_") and iskeyword(name[:-1])}
