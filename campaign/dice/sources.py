"""Where faces come from: the random generator, or real dice on the table."""

from collections.abc import Sequence
from random import Random

from campaign.dice.limits import MOST_DICE, TOO_MANY_DICE
from campaign.dice.modifiers import die_name
from campaign.problems import Invalid


class Throws:
    """Hands out the faces of one roll, and remembers them in order."""

    def __init__(self, rng: Random, real: Sequence[int] | None) -> None:
        self.rng = rng
        self.real = real
        self.thrown: list[int] = []
        self.landed: list[int] = []
        """What each die showed in the end, after any reroll."""
        self.kept: list[int] = []

    def take(self, number: int, faces: range) -> list[int]:
        start = len(self.thrown)
        if start + number > MOST_DICE:
            raise Invalid(TOO_MANY_DICE)
        if self.real is None:
            taken = [self.rng.choice(faces) for _ in range(number)]
        else:
            taken = list(self.real[start : start + number])
            _check_real(taken, number, faces)
        self.thrown += taken
        return taken

    def finish(self) -> tuple[int, ...]:
        """Return all the faces thrown, and refuse if any real ones are left over."""
        if self.real is not None and len(self.real) > len(self.thrown):
            raise Invalid(f"Too many faces were given: this roll takes {len(self.thrown)}, not {len(self.real)}.")
        return tuple(self.thrown)


class Again(Throws):
    """Hands out the faces of an earlier roll wherever they suit this one's dice, and throws the rest afresh."""

    def __init__(self, rng: Random, former: Sequence[int]) -> None:
        super().__init__(rng, None)
        self.former = former

    def take(self, number: int, faces: range) -> list[int]:
        start = len(self.thrown)
        taken = super().take(number, faces)
        for index, face in enumerate(self.former[start : start + number]):
            if face in faces:
                taken[index] = self.thrown[start + index] = face
        return taken


def _check_real(taken: list[int], number: int, faces: range) -> None:
    for face in taken:
        if face not in faces:
            raise Invalid(f"A {die_name(faces)} has no face {face}. Its faces run from {faces[0]} to {faces[-1]}.")
    if len(taken) < number:
        raise Invalid(
            f"Too few faces were given. Throw {number - len(taken)}{die_name(faces)} more and add it to them."
        )
