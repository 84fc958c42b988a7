"""Finding a log's damaged rows, and replacing them with copies that the checksum chain proves to be the originals."""

from collections.abc import Iterator
from itertools import chain

from attrs import Factory, define

from campaign.archive.jobs import Progress, counting
from events.store import salvage
from events.store.log import Log
from events.store.rows import ORIGIN, Row


@define
class Survey:
    """One log's damaged rows, and the replacements that have been found for them."""

    damaged: dict[int, Row | None] = Factory(dict)
    """Each position that is yet to be mended, with its row, or None if that is missing."""
    mended: dict[int, Row] = Factory(dict)
    strays: list[Row] = Factory(list)
    """Rows that belong nowhere."""
    _moved: list[Row] = Factory(list)
    _checksums: dict[int, bytes] = Factory(lambda: {0: ORIGIN})
    """The checksum that each position must have, as far as its own row or the next one shows it."""

    @classmethod
    def of(cls, log: Log, progress: Progress) -> "Survey":
        survey, links, broken = cls(), {0: (b"", ORIGIN)}, salvage.strays(log)
        for row in counting(chain.from_iterable(salvage.pages(log)), progress, "Reading the log", log.head()):
            if row.is_intact:
                links[row.position] = row.previous, row.checksum
            else:
                broken.append(row)
        survey._sort_out(log, links, survey._bring_home(log.campaign, links, broken))
        return survey

    def _bring_home(self, campaign: str, links: dict[int, tuple[bytes, bytes]], broken: list[Row]) -> list[Row]:
        """Mend the broken rows of which only the position or the campaign has changed, and return the rest."""
        follows = {checksum: position + 1 for position, (_, checksum) in links.items()} if broken else {}
        for row in broken:
            home = row._replace(campaign=campaign, position=follows.get(row.previous, 0))
            if home.position not in links and home.is_intact:
                self.mended[home.position], links[home.position] = home, (home.previous, home.checksum)
                self._moved.append(row)
        return [row for row in broken if row not in self._moved]

    def _sort_out(self, log: Log, links: dict[int, tuple[bytes, bytes]], broken: list[Row]) -> None:
        # Each broken row was an entry, so those that fill no gap were the last ones.
        head = max(*links, len(links) - 1 + len(broken))
        self.damaged = dict.fromkeys(position for position in range(1, head + 1) if position not in links)
        for row in broken:
            if row.campaign == log.campaign and row.position in self.damaged:
                self.damaged[row.position] = row
            else:
                self.strays.append(row)
        for position, (previous, _) in links.items():
            if position - 1 in links and links[position - 1][1] != previous:
                # Both are intact, and one is from another history.
                self.damaged |= {row.position: row for row in log.rows(position - 2, position)}
        for position, (previous, checksum) in links.items():
            if position and position not in self.damaged:
                self._checksums |= {position - 1: previous, position: checksum}

    def take_from(self, backup: Log, *, is_same_history: bool) -> list[int]:
        """Mend rows from a backup's log, and return their positions.

        Backwards first, as a row proves the one before.
        """
        taken = []
        for position in chain(sorted(self.damaged, reverse=True), sorted(self.damaged)):
            for row in backup.rows(position - 1, position) if position in self.damaged else ():
                if row.is_intact and self._is_proven(row, is_same_history):
                    self._accept(row)
                    taken.append(position)
        return sorted(taken)

    def _is_proven(self, row: Row, is_same_history: bool) -> bool:
        if row.position in self._checksums:
            return row.checksum == self._checksums[row.position]
        # Nothing sound follows it. After a restore, another entry may have been played at the same place.
        held = self.damaged[row.position]
        resembles = held is not None and (held.checksum == row.checksum or held.at == row.at)
        return row.previous == self._checksums.get(row.position - 1) and (is_same_history or resembles)

    def mend_by_themselves(self) -> None:
        """Mend the rows whose facts are intact, as their checksums show.

        A damaged idempotency key is dropped, which costs only the answer to a late retry.
        """
        for held in [row for _, row in sorted(self.damaged.items()) if row and not row.is_intact]:
            if row := next((each for each in self._guesses(held) if each.is_intact), None):
                self._accept(row)

    def _guesses(self, held: Row) -> Iterator[Row]:
        yield held._replace(previous=self._checksums.get(held.position - 1, held.previous))
        yield held._replace(checksum=self._checksums.get(held.position, held.checksum))
        yield held._replace(key=None, receipt=None)

    def _accept(self, row: Row) -> None:
        del self.damaged[row.position]
        self.mended[row.position] = row
        self._checksums |= {row.position - 1: row.previous, row.position: row.checksum}

    def save(self, log: Log) -> None:
        """Write the mended rows.

        Strays are removed only once no entry is missing, as they may be the only sign of one.
        """
        salvage.remove(log, self._moved if self.damaged else [*self._moved, *self.strays])
        salvage.replace(log, list(self.mended.values()))
