"""The dice of one action. Each handful has a key, so that a later try finds the same faces again."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from campaign.rulesets.games.formulas import Values
from campaign.rulesets.kit import Event, Invalid, Throws, about_field, counted, dice
from campaign.rulesets.kit.common import DiceRolled
from campaign.rulesets.kit.dice import Rolled, look_up, roll_from
from campaign.rulesets.kit.dice import Throws as Source
from events.games.play import ActionDiceKept, Handful

Place = tuple[str, str, int, str]
"""Identifies a handful: the actions that led here, what the dice are for, the target's index, and which of several."""


def key_of(place: Place) -> str:
    return "{}\t{}\t{}\t{}".format(*place)


def place_of(key: str) -> Place:
    """Split a key back into its place. That is safe since no name holds a tab."""
    path, what, index, which = key.split("\t", 3)
    return path, what, int(index), which


def dice_kept_in(events: Iterable[Event]) -> dict[str, Handful]:
    """Return an entry's handfuls by key. An entry of format 2 has no keys, so they follow from its throws' order."""
    kept, count = dict[str, Handful](), Counter[str]()
    for event in events:
        if isinstance(event, ActionDiceKept):
            return dict(event.dice)
        if isinstance(event, DiceRolled):
            nth, label = count[event.label], event.label
            index, which = {"roll": (nth, ""), "effect": (0, event.expression), "heals": (0, "")}.get(
                label, (0, str(nth))
            )
            kept[key_of(("", label, index, which))] = Handful(event.faces, event.by_hand)
            count[label] += 1
    return kept


class _Faces(Source):
    """A source of faces that reuses an earlier throw's wherever they suit this one. The cup gives the rest."""

    def __init__(self, cup: "Cup", former: Sequence[int | None], real: str | None, is_lenient: bool) -> None:
        super().__init__(cup.rng, None)
        self._cup, self._former, self._name, self._is_lenient = cup, former, real, is_lenient
        self.has_real_faces = False

    def take(self, number: int, faces: range) -> list[int]:
        start = len(self.thrown)
        taken = super().take(number, faces)
        if self._former or self._name:
            old = dict(enumerate(self._former[start : start + number]))
            fresh = [index for index in range(number) if (face := old.get(index)) is None or face not in faces]
            real = self._cup.real_faces(self._name, len(fresh), faces, self._is_lenient) if self._name else []
            self.has_real_faces |= bool(real)
            known = {index: face for index, face in old.items() if index not in fresh} | dict(
                zip(fresh, real, strict=False)
            )
            for index, face in known.items():
                if face is not None and face in faces:
                    taken[index] = self.thrown[start + index] = face
        return taken


class Cup:
    """Throws an action's dice and remembers them, so that a place that is rolled twice reuses its faces.

    Real faces replace those that were `kept`, unless they are only for what a reaction adds.
    """

    def __init__(self, throws: Throws, kept: Mapping[str, Handful], *, real_only_adds: bool = False) -> None:
        self.rng, self.controls, self._real = throws.scene.rng, throws.scene.controls, throws.real
        self._kept, self._real_only_adds = kept, real_only_adds
        self._is_gm = throws.scene.actor.is_gm
        self._holes: Mapping[str, Collection[int]] = {}
        self.thrown: dict[str, Handful] = {}
        self._rolled: dict[tuple[object, ...], Rolled] = {}
        self.used = Counter[str]()

    def keep(self, kept: Mapping[str, Handful], but: Mapping[str, Collection[int]]) -> None:
        """Keep these dice, but for the faces at some indexes, which are thrown again."""
        self._kept, self._holes = kept, but

    def roll(
        self,
        place: Place,
        notation: dice.Notation,
        values: Values,
        real: str | None = None,
        *,
        label: str | None = None,
        is_lenient: bool = False,
    ) -> Rolled:
        """Roll the dice of one place.

        `real` names the real faces that it may take. For a lenient roll, the server throws any that are missing.
        """
        key = key_of(place)
        same = key, notation.expression, *[look_up(name, values) for name in notation.names]
        if rolled := self._rolled.get(same):
            return rolled
        real = real if real in self._real else None
        kept = self._kept.get(key) if self._real_only_adds or not real else None
        before, holes = self.thrown.get(key) or kept, self._holes.get(key, ())
        former = [None if at in holes else face for at, face in enumerate(kept.faces)] if kept else []
        # A roll is made twice where an unseen effect adds to it, and the longer one needs the rest of what was kept.
        if so_far := self.thrown.get(key):
            former[: len(so_far.faces)] = so_far.faces
        roll = roll_from(notation, values, source := _Faces(self, former, real, is_lenient))
        by_hand = source.has_real_faces or bool(
            before and before.by_hand and before.faces[: len(roll.faces)] == roll.faces
        )
        if roll.faces and (key not in self.thrown or len(roll.faces) > len(self.thrown[key].faces)):
            self.thrown[key] = Handful(roll.faces, by_hand)
        rolled = self._rolled[same] = Rolled(label or place[1], notation, roll, by_hand and bool(roll.faces))
        return rolled

    def real_faces(self, name: str, number: int, faces: range, is_lenient: bool) -> list[int]:
        """Take the next `number` of the named real faces, or fewer if the roll is lenient and they run out."""
        left = self._real[name][self.used[name] :]
        with about_field(f"dice.{name}"):
            if is_lenient and not self._is_gm:
                taken = list(left[:number])
            else:
                taken = Source(self.rng, left).take(min(number, len(left)) if is_lenient else number, faces)
        self.used[name] += len(taken)
        return taken

    def has_more(self, name: str) -> bool:
        """Whether any of the named real faces are still unused."""
        return len(self._real.get(name, ())) > self.used[name]

    def leave_the_rest(self, name: str) -> None:
        """Discard the unused real faces of this name, so that `finish` doesn't refuse them."""
        self.used[name] = len(self._real.get(name, ()))

    def finish(self) -> None:
        """Refuse real faces that no roll used."""
        for name in filter(self.has_more, self._real):
            field, given = f"dice.{name}", counted(len(self._real[name]), "face")
            raise Invalid(f"`{field}` has {given}, and this takes {self.used[name]}.", field=field)

    @property
    def all_kept(self) -> dict[str, Handful]:
        return {**self._kept, **self.thrown}
