"""House rules: what the published rules leave open, as settings of a campaign."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_type_hints

from msgspec import Meta, Struct, structs

from events.catalog import Event, event, part_holding, some_of
from events.marks import Public
from events.wording import called, notation


@event("house_rules_changed", 2, recap=None, public=True, worldwide=True)
class HouseRulesChanged(Event):
    """Its parts hold only the `settings` that changed, so undoing it leaves later changes alone."""


class Settings(Struct, frozen=True, kw_only=True):
    """Each field is a setting, with its default, its limits and its description."""

    changed: ClassVar[Any]
    """The part of `HouseRulesChanged` that holds changes to these settings."""
    suggested: ClassVar[Mapping[str, int]] = {}
    """Suggested values for the settings that are off by default."""

    def shown(self) -> dict[str, Any]:
        return structs.asdict(self)


S = TypeVar("S", bound=Settings)
SETTINGS: list[type[Settings]] = []


def settings(name: str, version: int = 1) -> Callable[[type[S]], type[S]]:
    """Declare settings. That puts them in `set_house_rules`, the log, the state's `house` and the page of rules."""

    def declare(kind: type[S]) -> type[S]:
        hints = get_type_hints(kind)
        changes = Public[some_of({field: hints[field] for field in kind.__struct_fields__})]  # type: ignore[misc,valid-type]
        kind.changed = part_holding(
            "settings", changes, name=f"{name}_changed", version=version, of=HouseRulesChanged, module=kind.__module__
        )
        SETTINGS.append(kind)
        SETTINGS.sort(key=lambda each: (each.__module__ != __name__, each.__module__))  # Whatever is imported first.
        return kind

    return declare


def number(about: str, least: int = 0, most: int = 10**9) -> Meta:
    """Annotate a setting that is a whole number, with its description and limits."""
    return Meta(ge=least, le=most, description=about)


def line(about: str) -> Meta:
    """Annotate a setting that is one line of text, with its description."""
    return Meta(min_length=1, max_length=200, extra={"text": "line"}, description=about)


@settings("common_settings")
class CommonSettings(Settings, frozen=True, kw_only=True):
    pain_threshold: Annotated[int, number("The most that stamina takes of one wound.")] = 4
    resurrection_hp: Annotated[
        int, number("Hit points on coming back to life.", least=1), called("Hit points on resurrection")
    ] = 1
    resurrection_after_funeral: Annotated[bool, Meta(description="Whether those at rest can return.")] = False
    initiative: Annotated[str, notation("What is rolled unless another is given, or `usual`.")] = "usual"
    initiative_ties: Annotated[
        str, line("The value on a sheet, such as DEX, that breaks ties, or `none`."), called("Break initiative ties by")
    ] = "none"
    dice_dialect: Annotated[
        Literal["none", "roll20", "foundry", "avrae"],
        Meta(description="Whose meaning applies where dice tools differ."),
        called(none="None", roll20="Roll20"),
    ] = "none"


@event("rest_defined", recap=None, worldwide=True)
class RestDefined(Event):
    name: Public[str]
    hours: Public[int]
    heals: Public[bool]
    resources: Public[tuple[str, ...]]


@event("rest_claimed", recap=None, worldwide=True)
class RestClaimed(Event):
    """The definition that follows was meant as a change to one of this name, or as a new one, and rests on that."""

    name: str
    is_new: bool


@event("rest_removed", recap=None, worldwide=True)
class RestRemoved(Event):
    name: Public[str]
