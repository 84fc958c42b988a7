"""A view that is kept current, and says what changed in it."""

from collections.abc import Iterable

from projections.state import State
from projections.views.patch import diff
from projections.views.sight import Sight
from projections.views.state import Json, Part, show, show_part


class View:
    """It filters first and compares afterwards, so a secret change gives an empty patch."""

    def __init__(self, state: State, *, is_gm: bool) -> None:
        self.is_gm = is_gm
        self.shown = show(Sight(state, is_gm=is_gm))

    def update(self, state: State, parts: Iterable[Part]) -> Json:
        sight = Sight(state, is_gm=self.is_gm)
        patch: Json = {}
        for name, id in parts:
            holder, key = (self.shown[name], id) if id else (self.shown, name)
            old, new = holder.get(key), show_part(sight, (name, id))
            if old == new:
                continue
            (patch.setdefault(name, {}) if id else patch)[key] = diff(old, new)
            if new is None:
                del holder[key]
            else:
                holder[key] = new
        return patch

    def replace(self, state: State) -> Json:
        old, self.shown = self.shown, show(Sight(state, is_gm=self.is_gm))
        patch: Json = diff(old, self.shown)
        return patch
