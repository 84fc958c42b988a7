"""Every throw of dice as CSV: from the lines that the index has ready, and else from the log.

The index says how each entry stood when its lines were written. One that an undo has changed since is read again.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct, msgpack

from campaign.csv_files import BYTE_ORDER_MARK, as_csv, yes_or_no
from campaign.history.index import ROLLS, facet
from campaign.history.names import Names, names_in
from events.entry import Entry
from events.roll import DiceRolled, RollRevealed
from events.seat import Seat, owner_seat, table_of
from events.store import postings, queries
from events.store.log import Log
from events.store.postings import SEGMENT, Postings, segment_of
from projections.views.entry import SeenEntry, renditions_of, seen_by
from projections.views.marked import Json

_HEADINGS = "Position", "Time", "By", "Action", "Character", "Roll", "Label", "Faces", "Total", "By hand", "Undone"
_THROWS = DiceRolled.type, RollRevealed.type


class _Lines(Struct, array_like=True, omit_defaults=True, gc=False):
    """One entry's CSV lines for each audience. An audience that has None must read the entry itself."""

    position: int
    gm: bytes | None = None
    table: bytes | bool | None = None
    """The lines for whoever was with the entry's `party`. True stands for the same as the game master's."""
    party: str = ""
    is_secret: bool = False
    is_undone: bool = False
    renamed: bytes | None = None

    def of(self, seat: Seat) -> bytes | None:
        if seat.is_gm:
            return self.gm
        if self.table is None:
            return None
        if not seat.standpoint.was_at(self.party, self.position):
            return b""
        return self.gm if isinstance(self.table, bool) else self.table


_segments = msgpack.Decoder(list[_Lines])


def write_rolls(log: Log, seat: Seat, head: int, file: Path) -> None:
    """Write a seat's CSV of throws to a file. This is a job for the worker pool."""
    with file.open("wb", buffering=0) as target:
        target.writelines(rolls_csv(log, seat, head))


def rolls_csv(log: Log, seat: Seat, head: int) -> Iterator[bytes]:
    """Yield the CSV in chunks: every throw in the seat's log, those of checks and attacks too, but no typed number."""
    yield BYTE_ORDER_MARK + as_csv([_HEADINGS])
    names, listed = Names(log, seat.is_gm), set[int]()
    for segment in range(segment_of(head) + 1):
        ready = _ready(log, segment, head)
        lines = {each.position: each.of(seat) for each in ready}
        # A revealed roll names the position of the secret one, which this seat may have had already.
        listed.update(each.position for each in ready if each.is_secret and lines[each.position])
        for entry in log.entries_at([position for position, found in lines.items() if found is None]):
            if seen := seen_by(entry, seat):
                throws = [each for each in _throws_in(seen) if each.get("position") not in listed]
                listed.update(it.get("position", seen.position) for it in throws if seen.secret or "position" in it)
                who = {it["character"]: names.at(entry, seen, it["character"]) for it in throws if "character" in it}
                lines[entry.position] = _as_lines(seen, throws, who)
        yield b"".join(filter(None, lines.values()))


def _ready(log: Log, segment: int, head: int) -> list[_Lines]:
    """Return a `_Lines` for each entry with dice in a segment, left empty where the index has nothing current."""
    after, until = segment * SEGMENT, min(head, (segment + 1) * SEGMENT)
    if not (row := postings.read(log, facet(ROLLS, "both"), segment, segment).get(segment)):
        return list(map(_Lines, queries.positions_holding(log, [DiceRolled, RollRevealed], after, until)))
    struck, renamed = queries.struck_out(log, after, until), log.renamed(after + 1, until)
    return [
        each if each.is_undone == (at in struck) and each.renamed == renamed.get(at) else _Lines(at)
        for each in _segments.decode(row.unpacked()[1])
        if (at := each.position) <= until
    ]


def lines_for_the_index(entries: Sequence[Entry], segment: int) -> Postings:
    """Build the index row that holds a segment's CSV lines."""
    lines = [_lines_of(entry) for entry in entries if any(kind in entry.types for kind in _THROWS)]
    return Postings.packing(facet(ROLLS, "both"), segment, b"", msgpack.encode(lines))


def _lines_of(entry: Entry) -> _Lines:
    """Work out an entry's lines for each audience, as far as the entry alone decides them."""
    renditions, who = renditions_of(entry), names_in(entry)

    def written(seen: SeenEntry | None) -> bytes | None:
        throws = _throws_in(seen) if seen else []
        if any("position" in each or ("character" in each and each["character"] not in who) for each in throws):
            return None
        return _as_lines(seen, throws, who) if seen else b""

    gm = written(seen := seen_by(entry, owner_seat("")))
    table = (
        None
        if renditions.whispers or renditions.others or renditions.world
        else written(seen_by(entry, table_of(renditions.party)))
    )
    is_the_same, is_secret, is_undone = bool(table) and table == gm, bool(seen and seen.secret), bool(entry.undone_by)
    return _Lines(entry.position, gm, is_the_same or table, renditions.party, is_secret, is_undone, entry.renamed)


def _throws_in(seen: SeenEntry) -> list[Json]:
    return [event for event in seen.events if event["type"] in _THROWS and event["faces"]]


def _as_lines(seen: SeenEntry, throws: list[Json], who: dict[str, str]) -> bytes:
    return as_csv(
        (
            *(seen.position, seen.at, seen.by, seen.kind, who.get(roll.get("character", ""), "")),
            *(roll["expression"], roll["label"], " ".join(map(str, roll["faces"])), roll["total"]),
            *map(yes_or_no, (roll["by_hand"], seen.undone)),
        )
        for roll in throws
    )
