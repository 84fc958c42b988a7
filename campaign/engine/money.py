"""Coins that change into each other: paying, giving change, and sharing out. All amounts are exact."""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from campaign.prose import listed
from campaign.wire.names import as_known


class Coin(NamedTuple):
    worth: Fraction
    """Its value, in the unit of an item's `value`."""
    is_change: bool = True
    """Whether it is given as change. Any coin is accepted as payment."""


def exact(amount: float) -> Fraction:
    """Convert a float to the fraction that was typed, so that 0.1 is exactly a tenth."""
    return Fraction(str(amount))


def names_of_a_coin(coins: Mapping[str, Coin], typed: str) -> list[str]:
    """List the coins worth the same as the typed one, those given as change first.

    A name that is no coin's is returned alone.
    """
    if (coin := coins.get(as_known(typed, coins))) is None:
        return [typed]
    alike = (name for name, each in coins.items() if each.worth == coin.worth)
    return sorted(alike, key=lambda name: (not coins[name].is_change, name != as_known(typed, coins)))


class Money:
    """Arithmetic on one game's coins. A purse is a count of each coin, by the coin's name."""

    def __init__(self, coins: Mapping[str, Coin]) -> None:
        self.coins = dict(sorted(coins.items(), key=lambda coin: -coin[1].worth))
        self._change = [name for name, coin in self.coins.items() if coin.is_change] or list(self.coins)
        self.smallest = self.coins[self._change[-1]].worth

    def worth(self, purse: Mapping[str, int]) -> Fraction:
        return sum((self.coins[name].worth * count for name, count in purse.items()), Fraction())

    def rounded_up(self, amount: Fraction) -> Fraction:
        return ceil(amount / self.smallest) * self.smallest

    def counted_out(self, amount: Fraction, purse: Iterable[str] = (), *, from_coin: str | None = None) -> Counter[str]:
        """Count an amount out in the fewest coins, rounded down. Of two equal coins, prefer the one in the purse."""
        own = {self.coins[name].worth: name for name in purse}
        names = [own.get(self.coins[name].worth, name) for name in self._change]
        if from_coin:
            names = [from_coin, *(name for name in names if self.coins[name].worth < self.coins[from_coin].worth)]
        counted = Counter[str]()
        for name in names:
            counted[name], amount = divmod(amount, self.coins[name].worth)
        return +counted

    def payment(self, price: Fraction, purse: Mapping[str, int]) -> dict[str, int] | None:
        """Return how paying a price changes each coin's count, change included. None if the purse holds too little."""
        everyday = {self.coins[name].worth for name in self._change}
        usual = {name: count for name, count in purse.items() if self.coins[name].worth in everyday}
        for coins in (usual, purse):
            if self.worth(coins) >= price:
                handed = self._handed_over(price, coins)
                moves = self.counted_out(self.worth(handed) - price, purse)
                moves.subtract(handed)
                return {name: moves[name] for name in self.coins if moves[name]}
        return None

    def _handed_over(self, price: Fraction, purse: Mapping[str, int]) -> Counter[str]:
        """Choose the largest coins that fit. If they fall short, break one more, and keep the smaller coins back."""
        handed, names = Counter[str](), [name for name in self.coins if purse.get(name)]
        for name in names:
            handed[name] = min(purse[name], (price - self.worth(handed)) // self.coins[name].worth)
        if self.worth(handed) < price:
            broken = next(name for name in reversed(names) if handed[name] < purse[name])
            handed = Counter({name: handed[name] for name in names[: names.index(broken) + 1]})
            handed[broken] += 1
        return handed

    def in_words(self, amount: Fraction) -> str:
        counted = self.counted_out(amount) or {self._change[0]: 0}
        return listed(f"{count:,} {name}" for name, count in counted.items())
