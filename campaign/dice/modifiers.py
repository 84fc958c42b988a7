"""What each modifier does to a die. Rolling and odds both ask these, so they can't disagree."""

from collections.abc import Mapping, Sequence
from typing import Literal

from attrs import evolve, frozen

from campaign.dice.limits import LARGEST_NUMBER, MOST_SIDES, within_limit
from campaign.dice.operators import COMPARISONS, Value
from campaign.problems import Invalid

FUDGE_FACES = range(-1, 2)


def faces_of(sides: int) -> range:
    if not 1 <= sides <= MOST_SIDES:
        raise Invalid(f"A die has from 1 to {MOST_SIDES:,} sides, not {sides:,}.")
    return range(1, sides + 1)


def die_name(faces: range) -> str:
    return "dF" if faces == FUDGE_FACES else f"d{len(faces)}"


class Sheet(dict[str, int]):
    """A character's values by name, with their owner's name, so that a refusal can say who lacks one."""

    def __init__(self, owner: str, values: Mapping[str, int]) -> None:
        super().__init__(values)
        self.owner = owner

    def source_of(self, name: str) -> tuple[Mapping[str, int], str]:
        """The sheet that a name is read from, and the name on that sheet."""
        return self, name


def look_up(name: str, values: Mapping[str, int]) -> int:
    """The value of `@name`, in any case. If there is none, the refusal lists the names that there are."""
    wanted = name.casefold()
    try:
        return int(within_limit(values[wanted]))
    except KeyError:
        pass
    for known, value in values.items():
        if known.casefold() == wanted:
            return int(within_limit(value))
    if isinstance(values, Sheet):
        values, name = values.source_of(name)
    if isinstance(values, Sheet):
        advice = f"It has {', '.join(values)}." if values else "Write it there first."
        raise Invalid(f"{values.owner}'s sheet has no value named @{name}. {advice}")
    advice = f"The sheet has {', '.join(values)}." if values else "Roll for a character whose sheet has it."
    raise Invalid(f"There is no value named @{name}. {advice}")


@frozen
class Target:
    """A comparison such as >=5. With a `name`, the number is a multiple of that value on the sheet."""

    comparison: str
    number: int
    name: str = ""

    def given(self, values: Mapping[str, int]) -> "Target":
        """This target with any named value looked up, so that its number is plain."""
        return Target(self.comparison, self.number * look_up(self.name, values)) if self.name else self

    def matches(self, value: Value) -> bool:
        return COMPARISONS[self.comparison](value, self.number)


@frozen
class Reroll:
    targets: tuple[Target, ...]  # Empty means the lowest face.
    once: bool

    def applies(self, face: int, faces: range) -> bool:
        return any(target.matches(face) for target in self.targets) if self.targets else face == faces[0]


@frozen
class Explode:
    target: Target | None  # None means the highest face.
    style: Literal["repeat", "once", "compound", "penetrate"]

    def applies(self, face: int, faces: range) -> bool:
        return self.target.matches(face) if self.target else face == faces[-1]

    def extra_value(self, face: int) -> int:
        return face - 1 if self.style == "penetrate" else face


def refuse_endless(faces: range, reroll: Reroll | None, explode: Explode | None) -> None:
    """Refuse a die that has no face on which it could come to rest."""
    reroll = reroll if reroll and not reroll.once else None
    explode = explode if explode and explode.style != "once" else None
    # A target changes its answer only at its own number, so a few faces stand for a million.
    targets = [*(reroll.targets if reroll else ()), *([explode.target] if explode and explode.target else ())]
    edges = [faces[0], faces[-1], *(target.number for target in targets)]
    telling = {face for edge in edges for face in (edge - 1, edge, edge + 1) if face in faces}
    if all(any(rule and rule.applies(face, faces) for rule in (reroll, explode)) for face in telling):
        raise Invalid(f"Every face of this {die_name(faces)} is thrown again, so it would never stop. Leave one out.")


@frozen
class Clamp:
    """The least and most that each die counts as, from `min` and `max`."""

    least: int = -LARGEST_NUMBER
    most: int = LARGEST_NUMBER

    def apply(self, value: int) -> int:
        return min(max(value, self.least), self.most)


@frozen
class Keep:
    verb: Literal["keep", "drop"]
    end: Literal["highest", "lowest"]
    number: int


def kept_ranks(keeps: Sequence[Keep], thrown: int) -> range:
    """Which places still count, when `thrown` dice are lined up from low to high."""
    ranks = range(thrown)
    for keep in keeps:
        if keep.verb == "drop" and keep.number > len(ranks):
            raise Invalid(f"You can't drop {keep.number:,} out of {len(ranks):,}. Roll more dice, or drop fewer.")
        left = min(keep.number, len(ranks)) if keep.verb == "keep" else len(ranks) - keep.number
        top_stays = (keep.verb == "keep") == (keep.end == "highest")
        ranks = ranks[len(ranks) - left :] if top_stays else ranks[:left]
    return ranks


@frozen
class Count:
    """Count successes, less failures, in place of adding up."""

    success: Target
    failure: Target | None = None

    def given(self, values: Mapping[str, int]) -> "Count":
        return evolve(self, success=self.success.given(values), failure=self.failure and self.failure.given(values))

    def score(self, value: Value) -> int:
        return self.success.matches(value) - bool(self.failure and self.failure.matches(value))

    def verdict(self, value: Value) -> str:
        return {1: " success", 0: "", -1: " failure"}[self.score(value)]


@frozen
class Sift:
    """Keep or drop dice by what they show, and add up the rest."""

    verb: Literal["keep", "drop"]
    targets: tuple[Target, ...]

    def given(self, values: Mapping[str, int]) -> "Sift":
        return Sift(self.verb, tuple(target.given(values) for target in self.targets))

    def stays(self, value: Value) -> bool:
        return any(target.matches(value) for target in self.targets) == (self.verb == "keep")

    def score(self, value: Value) -> Value:
        return value if self.stays(value) else 0

    def verdict(self, value: Value) -> str:
        return "" if self.stays(value) else " dropped"


@frozen
class Mark:
    """A critical range. It names a die in the working, and changes no total."""

    word: Literal["critical", "fumble"]
    target: Target
