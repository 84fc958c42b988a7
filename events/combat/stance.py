"""The conditions that an action rested on, such as not being held."""

from events.catalog import Event, event


@event("stance_relied_on", recap=None)
class StanceReliedOn(Event):
    """An action was possible because someone had a condition of `any_of`, if that lists any, and none of `none_of`."""

    character: str
    any_of: tuple[str, ...]
    none_of: tuple[str, ...]
