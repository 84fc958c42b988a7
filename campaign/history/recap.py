"""A game session as Markdown. It is built from entries as they are seen, so it can hold no more than the log does."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo
from functools import cache
from itertools import groupby
from typing import Any

from campaign.history.dates import Dates
from campaign.history.luck import luck, remarkable
from campaign.history.markdown import escape
from campaign.history.names import Names
from campaign.history.passages import contained, quoted
from campaign.history.replay import state_at
from campaign.history.sessions import session_bounds
from campaign.prose import counted
from campaign.wire.history import GameSession, WorldDay, date_at
from events.catalog import FALLEN, GOALS, LOOT, STORY, latest_events
from events.seat import Seat, at_the_table
from events.store.log import Log, Narrowing
from projections.parties import name_of
from projections.views.entry import SeenEntry, forms_of, is_of, seen_by

_NOTABLE_ROLLS = 12
_ORDER = re.compile(" Order(?: so far)?: ")
_SECRET = "**Secret:** "


def recap(
    log: Log,
    seat: Seat,
    session: GameSession,
    with_secrets: bool,
    zone: tzinfo | None = None,
    *,
    links_pages: bool = False,
) -> str:
    """Without a time `zone` it takes the server's, which is the table's when it runs on a laptop there.

    The game master's version goes on to tell of those who split off during the evening.
    """

    def evening(of: GameSession) -> Evening:
        days = Dates(log, of.first, of.last).of_session(of)
        return Evening(log, seat, of, days, with_secrets=with_secrets, links_pages=links_pages)

    own = evening(session)
    when = in_words(day_played(session, zone)) + (", still in play" if session.open else "")
    blocks = [f"# Game session {session.number}" + (f": {escape(session.title)}" if session.title else ""), f"*{when}*"]
    if dates := dates_in_the_world(session, own.days):
        blocks.append(f"In the world: {escape(dates)}.")
    if with_secrets:
        blocks.append("**The game master's version, with secrets. Don't share it.**")
    blocks.append(own.told(with_numbers=True) or "Nothing of note has happened yet.")
    for other in _other_halves(log, seat, session) if with_secrets else ():
        name = name_of(state_at(log, other.last), other.party)
        blocks.append(f"# Meanwhile, in game session {other.number}: {escape(name)}")
        blocks.append(evening(other).told(with_numbers=True) or "Nothing of note has happened yet.")
    return "\n\n".join(blocks) + "\n"


def _other_halves(log: Log, gm: Seat, session: GameSession) -> list[GameSession]:
    """Those that are of one evening with it, since one split off from another."""
    sessions, first_of = session_bounds(log, log.head(), gm), dict[int, int]()
    for each in sessions:
        first_of[each.number] = first_of.get(each.branch_of or 0, each.number)
    evening = first_of.get(session.number)
    return [each for each in sessions if first_of[each.number] == evening and each.number != session.number]


def write_up(log: Log, seat: Seat, session: GameSession, days: list[WorldDay] | None = None) -> str:
    """The table's story of it, without a title or the dice: a first draft for a page."""
    days = Dates(log, session.first, session.last).of_session(session) if days is None else days
    return Evening(log, seat, session, days, with_secrets=False, links_pages=True).told(with_numbers=False)


def day_played(session: GameSession, zone: tzinfo | None) -> date:
    return (
        date.fromisoformat(session.date)
        if session.date
        else datetime.fromisoformat(session.started_at).astimezone(zone)
    )


def in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def dates_in_the_world(session: GameSession, days: list[WorldDay]) -> str:
    """One that was played before the campaign moved here wasn't played on today's date in the world."""
    within = (day.date for day in days if session.first < day.first <= session.last)
    dates = [each for each in (None if session.date else date_at(days, session.first), *within) if each]
    return " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))


class Evening:
    """The players' version is a viewer's, so that it holds not even the whispers of whoever pastes it."""

    def __init__(
        self,
        log: Log,
        seat: Seat,
        session: GameSession,
        days: list[WorldDay],
        *,
        with_secrets: bool,
        links_pages: bool,
    ) -> None:
        self._log, self._session, self._links_pages = log, session, links_pages
        self._table = at_the_table(seat, session.party)
        self._reader = seat if with_secrets else self._table
        self.days = [
            day for day in days if day.first == session.first or self._table.standpoint.was_at(session.party, day.first)
        ]
        entries = log.entries(session.first - 1, session.last, narrowing=Narrowing(in_force=True))
        in_force = [entry for entry in entries if is_of(session.party, entry)]
        self._entries = [seen for entry in in_force if (seen := seen_by(entry, self._reader))]
        self._narrated = {
            entry.position for entry in in_force if entry.kind == "note" and not forms_of(entry).by_player
        }

    def told(self, *, with_numbers: bool) -> str:
        under: dict[str, list[SeenEntry]] = {STORY: [], GOALS: [], LOOT: []}
        for entry in self._entries:
            if heading := _heading(entry):
                under.setdefault(heading, []).append(entry)
        under[FALLEN] = under.pop(FALLEN, [])
        sections = {STORY: "\n\n".join(self._story(under.pop(STORY)))}
        sections |= {heading: _list(map(_line, entries)) for heading, entries in under.items()}
        sections |= self._numbers() if with_numbers else {}
        return "\n\n".join(f"## {heading}\n\n{body}" for heading, body in sections.items() if body)

    def _story(self, entries: list[SeenEntry]) -> Iterator[str]:
        """A note is a paragraph, and what happens between two notes runs on as one."""
        by_day = [(day, list(told)) for day, told in groupby(entries, lambda entry: date_at(self.days, entry.position))]
        for day, told in by_day:
            if day and len(by_day) > 1:
                yield f"### {escape(day)}"
            for (is_note, is_secret), run in groupby(told, lambda entry: (entry.kind == "note", entry.secret)):
                if is_note:
                    yield from map(self._note, run)
                else:
                    yield _SECRET * is_secret + escape(" ".join(map(_without_the_order, run)))

    def _note(self, entry: SeenEntry) -> str:
        """The game master narrates, and anyone else is quoted."""
        text = contained(entry.text, links_pages=self._links_pages)
        if entry.position in self._narrated and not entry.secret:
            return text
        mark = f"{_SECRET.strip()}\n" if entry.secret else ""
        return quoted(f"{mark}{text}" + ("" if entry.position in self._narrated else f"\n\n— {escape(entry.by)}"))

    def _numbers(self) -> dict[str, str]:
        log, session = self._log, self._session
        return {
            "Notable rolls": _list(map(_line, _notable_rolls(self._entries))),
            "Wounds": _list(_wounds(self._entries, Names(log, self._reader.is_gm))),
            "Luck": _list(map(escape, remarkable(luck(log, self._table, session.first - 1, session.last)))),
        }


def _without_the_order(entry: SeenEntry) -> str:
    """Initiative is no part of the story."""
    return (entry.kind in ("start_encounter", "spring_encounter") and _ORDER.split(entry.text)[0]) or entry.text


def _list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _heading(entry: SeenEntry) -> str | None:
    # What an entry is about comes first. A character who arrives with gear has only arrived.
    return next(filter(None, (_headings().get(event["type"]) for event in entry.events)), None)


@cache
def _headings() -> dict[str, str | None]:
    return {kind.type: kind.recap for kind in latest_events()}


def _line(entry: SeenEntry) -> str:
    return _SECRET * entry.secret + escape(entry.text)


def _events(entries: Iterable[SeenEntry], type: str) -> Iterator[tuple[SeenEntry, dict[str, Any]]]:
    return ((entry, event) for entry in entries for event in entry.events if event["type"] == type)


def _notable_rolls(entries: list[SeenEntry]) -> list[SeenEntry]:
    """The best and the worst roll of the evening, its hardest blow, and then those that somebody cared to label."""
    rolls = list(_events((entry for entry in entries if entry.kind == "roll"), "dice_rolled"))
    blows = list(_events((entry for entry, _ in _events(entries, "dice_rolled")), "wounded"))
    acts = _events((entry for entry in entries if entry.kind == "act"), "dice_rolled")
    tries = [*rolls, *(throw for throw in acts if throw[1]["label"] == "roll")]
    notable = [choose(tries, key=lambda roll: roll[1]["total"]) for choose in (max, min) if tries]
    notable += [max(blows, key=lambda blow: blow[1]["amount"])] if blows else []
    notable += [roll for roll in rolls if roll[1]["label"]]
    chosen = list({entry.position: entry for entry, _ in notable}.values())[:_NOTABLE_ROLLS]
    return sorted(chosen, key=lambda entry: entry.position)


def _wounds(entries: list[SeenEntry], names: Names) -> list[str]:
    damage, count, healing = Counter[str](), Counter[str](), Counter[str]()
    named: dict[str, str] = {}
    for entry, event in _events(entries, "wounded"):
        id = event["character"]
        named[id] = names.at(entry, id)
        damage[id] += event["amount"]
        count[id] += 1
    for _, event in _events(entries, "healed"):
        healing[event["character"]] += event["amount"]
    return [
        f"{escape(named[id])} took {total} damage from {counted(count[id], 'wound')}"
        + (f", and was healed for {healing[id]}." if healing[id] else ".")
        for id, total in damage.most_common()
    ]
