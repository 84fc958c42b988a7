"""One try of an action: its inputs, and the ways to read the real dice that come with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from attrs import frozen
from msgspec import Struct

from campaign.rulesets.games.actions.dice import dice_kept_in
from campaign.rulesets.games.actions.resolution import Reading
from campaign.rulesets.kit import (
    Faces,
    RealDice,
    Scene,
    Throws,
)
from campaign.rulesets.kit.past import Entry
from events.games.effects import AskClosed
from events.games.game import Action
from events.games.play import ActionDiceKept, Handful
from events.games.reactions import Reacted


@frozen(kw_only=True)
class ActionDice(RealDice):
    roll: Faces | None = None
    damage: Faces | None = None
    heals: Faces | None = None


class Try(Struct, frozen=True):
    """The inputs to one try of an action, beside its request. Each reaction or correction makes another try."""

    ignores_unseen: bool
    ask: str | None = None
    kept: Mapping[str, Handful] = {}
    reactions: Sequence[Reacted] = ()
    began: int | None = None
    sheets: Scene | None = None
    """The campaign as it stood before the first try. Set only for a new reaction, which is the last of `reactions`."""
    is_open: Callable[[str, Action], bool] | None = None
    """Says whether a character may still use a reaction, given the play since the first try."""

    @classmethod
    def of(cls, entry: Entry) -> "Try":
        """Read a try back from the entry that recorded it."""
        events = entry.events()
        return cls(
            any(isinstance(each, ActionDiceKept) and each.ignores_unseen for each in events),
            next((each.ask for each in events if isinstance(each, AskClosed)), None),
            dice_kept_in(events),
            [each for each in events if isinstance(each, Reacted)],
            next((each.began for each in events if isinstance(each, ActionDiceKept)), None) or entry.position,
        )


def readings(scene: Scene, throws: Throws) -> Iterator[Reading]:
    """Yield the ways to assign real faces to the action's dice, in the order in which to try them.

    A game master may give the dice of unseen effects too, and anyone may leave out the damage of what missed.
    """
    for covers_unseen in (True, False) if scene.actor.is_gm and throws.real else (False,):
        yield Reading(covers_unseen)
        if "damage" in throws.real:
            yield Reading(covers_unseen, skips_misses=True)
    if "damage" in throws.real and not scene.actor.is_gm:
        yield Reading(is_lenient=True)
