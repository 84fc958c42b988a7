"""The projection of house rules: each rule set's settings, and the kinds of rest."""

from msgspec import Struct, convert

from events.catalog import Event
from events.house import SETTINGS, HouseRulesChanged, RestClaimed, RestDefined, RestRemoved, S
from events.marks import Internal, Public
from events.rulesets import is_kept
from projections.fold import fit, fold, fold_parts, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import State
from projections.views.marked import Json
from projections.views.sight import Sight


class KindOfRest(Struct, frozen=True, kw_only=True):
    hours: int
    heals: bool = False
    resources: list[str] = []


@record("house", single=True, always=True, worldwide=True, words={"": "House rules", "rests.*": "kind of rest “{}”"})
class House(Record, kw_only=True):
    changed: Internal[dict[str, int | bool | str]] = {}
    """The settings, of any rule set, that have been given a value."""
    rests: Public[dict[str, KindOfRest]] = {}


def settings_in(source: State | Sight, kind: type[S]) -> S:
    return convert(source.get(House).changed, kind)


@shown(House, spread=True)
def every_setting(sight: Sight, house: House) -> Public[Json]:
    kept = (settings_in(sight, kind).shown() for kind in SETTINGS if is_kept(kind, sight.rules))
    return {name: value for settings in kept for name, value in settings.items()}


rests_on_nothing(HouseRulesChanged, RestDefined)


@fold_parts(HouseRulesChanged)
def change(state: State, event: Event) -> None:
    state.change(House).changed |= event.fields()["settings"]


@fold(RestDefined)
def define_rest(state: State, event: RestDefined) -> None:
    rest = KindOfRest(hours=event.hours, heals=event.heals, resources=list(event.resources))
    state.change(House).rests[event.name] = rest


@fit(RestClaimed)
def is_as_it_was_taken_to_be(state: State, event: RestClaimed) -> bool:
    return (event.name not in state.get(House).rests) == event.is_new


@fit(RestRemoved)
def rest_exists(state: State, event: RestRemoved) -> bool:
    return event.name in state.get(House).rests


@fold(RestRemoved)
def remove_rest(state: State, event: RestRemoved) -> None:
    del state.change(House).rests[event.name]
