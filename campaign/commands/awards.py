"""Handing out gold, experience or any other resource."""

from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import Annotated, NamedTuple

from campaign.commands.resources import Gain, filled, held_by, room_in
from campaign.engine.command import Command, Telling, command
from campaign.engine.money import Money, names_of_a_coin
from campaign.engine.rulesets import coins_in
from campaign.engine.scene import Scene, living, require_room
from campaign.problems import Refused
from campaign.prose import agreeing, sentences
from campaign.wire.fields import Living, Name, Positive, Several
from campaign.wire.names import as_known
from events.ids import is_secret
from events.sheet import CoinsChanged, ResourceAwarded
from events.wording import called
from projections.character import Party
from projections.resources import Holder, holder, resources_of
from projections.state import Character, Resource
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen


class _Share(NamedTuple):
    character: Character
    gained: int
    news: list[str]
    """Consequences of the share, as phrases to put after the character's name, such as " can advance"."""


@command("award")
class Award(Command):
    """Give an `amount` of a resource, such as gold or experience, to each of the party's members or the `characters`.

    With `split` they share it, and what won't divide or fit goes to the party. A game's coins are changed into
    smaller ones first. The hidden have no part in a split, since the size of a share would count them.
    """

    resource: Name
    amount: Positive
    characters: Several[Living] | None = None
    split: Annotated[bool, called("Split it between them")] = False

    class Hooks(Gain.Hooks):
        __slots__ = ()

        def newly_able_to(self, scene: Scene, character: Character) -> str | None:
            """What the character can now do, such as "advance". It is told only if their share caused it."""
            return None

    def decide(self, scene: Scene) -> Telling:
        named = [living(scene.character(id), "be given anything") for id in self._ids(scene)]
        left_out = [each for each in named if each.hidden and self.split]
        if left_out and self.characters:
            raise Refused(
                f"{left_out[0].name} is hidden, and a share would show that. Give them an award of their own."
            )
        takers = [each for each in named if not (each.hidden and self.split)]
        if not takers and not self.split:
            raise Refused("The party has no living members. Name who gets it in `characters`.")
        name = _spelling(scene, self.resource, takers)
        clocks = held_by(scene, scene.state.get(Party)) if self.split else {}
        if (clock := clocks.get(as_known(name, clocks))) and is_secret(clock.id):
            raise Refused(f"{name} is counted in secret, and an award is told to the table. Use `gain`.")
        coins = coins_in(scene) if self.split and takers else {}
        if (coin := as_known(name, coins)) in coins:
            portions = _in_coins(Money(coins), coin, name, self.amount, len(takers))
            made = {name: 0} | {each: due * len(takers) + spare for each, (due, spare) in portions.items()}
            if made[name] != self.amount:
                scene.record(CoinsChanged(by=made | {name: made[name] - self.amount}))
        else:
            portions = {name: divmod(self.amount, len(takers)) if self.split and takers else (self.amount, 0)}
        tellings = [self._hand_out(scene, takers, each, *portion) for each, portion in portions.items()]
        return lambda to: sentences(
            self.split and f"{self.amount} {name} is split",
            *(told(to) for told in tellings),
            to.is_gm and left_out and f"Being hidden, {agreeing(to.who_all(left_out), 'gets', 'get')} no share",
        )

    def _hand_out(
        self, scene: Scene, takers: Sequence[Character], name: str, due: int, spare: int
    ) -> Callable[[Audience], str]:
        shares = [self._share(scene, each, name, due) for each in takers if due]
        # A foe's overflow doesn't go to the party, since its size would reveal their maximum.
        spare += sum(due - gained for each, gained, _ in shares if self.split and is_sheet_seen(each))
        spare = spare if takers else self.amount
        pooled, pool_is_full = self._give(scene, None, name, spare) if spare else (0, None)

        def tell(to: Audience) -> str:
            seen = sorted((each for each in shares if to.sees_sheet(each.character.id)), key=lambda each: -each.gained)
            gains = (
                _gain(to.who_all(each.character for each in alike), gained, name, due)
                for gained, alike in groupby(seen, key=lambda each: each.gained)
            )
            return sentences(
                *gains,
                *(f"{to.who(each.character)}{news}" for each in seen for news in each.news),
                spare and _gain(["The party"], pooled, name, spare),
                pool_is_full,
            )

        return tell

    def _share(self, scene: Scene, character: Character, name: str, due: int) -> _Share:
        hooks = self.extensions(Award.Hooks, scene.rules)
        # One entry may hand out several things, and only the share that makes the difference tells of it.
        told_already = [each.newly_able_to(scene, character) for each in hooks]
        gained, full = self._give(scene, character.id, name, due)
        deeds = (each.newly_able_to(scene, character) for each in hooks)
        can = [f" can {deed}" for deed in deeds if deed and deed not in told_already]
        return _Share(character, gained, [f"'s {full.removeprefix('The ')}", *can] if full else can)

    def _give(self, scene: Scene, character: str | None, typed: str, due: int) -> tuple[int, str | None]:
        """Record an award to a character or the party. Return how much fitted, and a sentence if it filled a track."""
        held = _open_resources(scene, holder(scene.state, character))
        name = _held_as(scene, typed, held) or typed
        had = held.get(name)
        gained, may_begin = room_in(had, due), had is None or not (had.max is not None or had.was_secret)
        scene.record(ResourceAwarded(character=character, resource=name, by=gained, may_begin=may_begin))
        require_room(len({*held, name}), "resources in one place")
        meanings = (each.when_full(scene, name) for each in self.extensions(Award.Hooks, scene.rules))
        return gained, filled(name, had, gained, next(filter(None, meanings), None))

    def _ids(self, scene: Scene) -> Sequence[str]:
        return self.characters or scene.state.get(Party).members


def _in_coins(money: Money, coin: str, spelt: str, amount: int, takers: int) -> dict[str, tuple[int, int]]:
    """How many of each coin are due to each taker, and how many are left over."""
    whole = money.worth({coin: amount})
    due = money.counted_out(whole / takers, from_coin=coin)
    spare = money.counted_out(whole - takers * money.worth(due), from_coin=coin)
    return {
        spelt if name == coin else name: (due[name], spare[name]) for name in money.coins if due[name] or spare[name]
    }


def _spelling(scene: Scene, typed: str, takers: Sequence[Character]) -> str:
    """The name to award a resource under: the spelling that the takers or the party already use, if any.

    A coin goes by its everyday name, if it has one.
    """
    holders: list[Holder] = [*filter(is_sheet_seen, takers), scene.state.get(Party)]
    held = [name for each in holders for name in _open_resources(scene, each)]
    usual, *_ = names_of_a_coin(coins_in(scene), typed)
    return _held_as(scene, usual, held) or usual


def _held_as(scene: Scene, typed: str, held: Collection[str]) -> str | None:
    """The held resource that a typed name means, if any. Coins of one worth, such as gold and gp, count as one."""
    names = (as_known(each, held) for each in (typed, *names_of_a_coin(coins_in(scene), typed)))
    return next((name for name in names if name in held), None)


def _open_resources(scene: Scene, holder: Holder) -> dict[str, Resource]:
    return {id: each for id, each in resources_of(scene.state, holder).items() if not is_secret(id)}


def _gain(names: Sequence[str], gained: int, resource: str, due: int) -> str:
    no_more = ", with no room for more" if gained < due else ""
    return f"{agreeing(names, 'gains', 'each gain')} {gained} {resource}{no_more}"
