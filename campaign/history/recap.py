"""A game session as Markdown. It is built from entries as they are seen, so it can hold no more than the log does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, tzinfo
from functools import cache, cached_property, partial
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from campaign.history.dates import Dates
from campaign.history.evening import Evening, Moment, Shift, has_numbers, shifts_shown
from campaign.history.fights import Fight
from campaign.history.luck import luck, remarkable
from campaign.history.markdown import escape
from campaign.history.passages import contained, quoted
from campaign.history.replay import state_at
from campaign.history.sessions import session_bounds
from campaign.prose import counted, sentence, tallied
from campaign.wire.history import GameSession, WorldDay, date_at
from events.catalog import FALLEN, GOALS, LOOT, STORY, latest_events
from events.character import CharacterCreated, CharacterReturned, CharacterRevealed
from events.gear import ItemAdded
from events.health import Healed, Rested, Wounded
from events.seat import Seat, at_the_table
from events.shop import ShopOpened
from events.store.log import Log
from events.turns import EncounterEnded, EncounterStarted
from projections.namesakes import split_name
from projections.parties import name_of
from projections.state import State
from projections.views.entry import SeenEntry, renditions_of

_NOTABLE_ROLLS = 12
_OF_A_FIGHT = EncounterStarted.type, EncounterEnded.type
_APPEARANCES = CharacterCreated.type, CharacterRevealed.type, CharacterReturned.type
_MOVES = "form_party", "join_party", "merge_party"
_SECRET = "**Secret:** "
_NOTHING = "Nothing of note has happened yet."

_Kind = tuple[str, str | None]
"""The key of a line of wounds: a hero's name and id, or the name that foes of one kind share."""


def recap(
    log: Log,
    seat: Seat,
    session: GameSession,
    with_secrets: bool,
    zone: tzinfo | None = None,
    *,
    links_pages: bool = False,
    write_ups: Iterable[tuple[str, str]] = (),
) -> str:
    """Write a game session's recap as Markdown.

    Without a time `zone` it takes the server's, which is the table's when it runs on a laptop there. The game master's
    version goes on to tell of those who split off during the evening. Where the log has nothing to tell, the titles and
    texts of the table's `write_ups` stand in.
    """

    today = state_at(log, log.head())

    def retold(of: GameSession) -> Retelling:
        days = Dates(log, of.first, of.last).of_session(of)
        return Retelling(
            log, seat, of, days, today, with_numbers=True, with_secrets=with_secrets, links_pages=links_pages
        )

    own = retold(session)
    when = in_words(day_played(session, zone)) + (", still in play" if session.open else "")
    blocks = [f"# Game session {session.number}" + (f": {escape(session.title)}" if session.title else ""), f"*{when}*"]
    if dates := dates_in_the_world(session, own.days):
        blocks.append(f"In the world: {escape(dates)}.")
    if with_secrets:
        blocks.append("**The game master's version, with secrets. Don't share it.**")
    written = (f"## {escape(title)}\n\n{contained(text, links_pages=links_pages)}" for title, text in write_ups)
    blocks += own.blocks() or list(written) or [_NOTHING]
    for other in _other_halves(log, seat, session) if with_secrets else ():
        name = name_of(today, other.party)
        blocks.append(f"# Meanwhile, in game session {other.number}: {escape(name)}")
        blocks += retold(other).blocks() or [_NOTHING]
    return "\n\n".join(blocks) + "\n"


def _other_halves(log: Log, gm: Seat, session: GameSession) -> list[GameSession]:
    """List the other game sessions of the same evening: those linked to this one by a party splitting off."""
    sessions, first_of = session_bounds(log, log.head(), gm), dict[int, int]()
    for each in sessions:
        first_of[each.number] = first_of.get(each.branch_of or 0, each.number)
    evening = first_of.get(session.number)
    return [each for each in sessions if first_of[each.number] == evening and each.number != session.number]


def write_up(log: Log, seat: Seat, session: GameSession) -> str:
    """Draft a page from a game session: the table's story of it, without a title or the dice."""
    days = Dates(log, session.first, session.last).of_session(session)
    return "\n\n".join(Retelling(log, seat, session, days, state_at(log, log.head()), links_pages=True).blocks())


def is_blank(log: Log, seat: Seat, session: GameSession) -> bool:
    """Whether a game session's recap would have nothing to tell."""
    return not Retelling(log, seat, session, [], state_at(log, session.last), with_numbers=True).blocks()


def day_played(session: GameSession, zone: tzinfo | None) -> date:
    return (
        date.fromisoformat(session.date)
        if session.date
        else datetime.fromisoformat(session.started_at).astimezone(zone)
    )


def in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def dates_in_the_world(session: GameSession, days: list[WorldDay]) -> str:
    """Put a game session's first and last dates in the world in words.

    A past game session that was entered by hand doesn't take the world's date at the time of entering.
    """
    within = (day.date for day in days if session.first < day.first <= session.last)
    dates = [each for each in (None if session.date else date_at(days, session.first), *within) if each]
    return " to ".join(dict.fromkeys(dates[:1] + dates[-1:]))


class _Line(NamedTuple):
    """A piece of the story. Neighbours that aren't a `paragraph` are joined into one."""

    position: int
    markdown: str
    is_secret: bool = False
    paragraph: bool = False


class Retelling:
    """Tells a range of the log as a recap's sections.

    The players' version is read as a viewer, so that it holds not even the whispers of whoever pastes it.
    """

    def __init__(
        self,
        log: Log,
        seat: Seat,
        session: GameSession,
        days: list[WorldDay],
        today: State,
        *,
        with_numbers: bool = False,
        with_secrets: bool = False,
        links_pages: bool = False,
        world: State | None = None,
    ) -> None:
        """A caller that has the state before the session may pass it as `world`, which is then folded to its end."""
        self._log, self._session, self._links_pages, self._with_numbers = log, session, links_pages, with_numbers
        table = at_the_table(seat, session.party)
        self._reader = seat if with_secrets else table
        world = state_at(log, session.first - 1) if world is None else world
        self._evening = Evening(log, table, session, today, world, with_numbers=with_numbers)
        was_there = partial(table.standpoint.was_at, session.party)
        self.days = [day for day in days if day.first == session.first or was_there(day.first)]

    def blocks(self) -> list[str]:
        """Return the recap's blocks of Markdown. No markup in one reaches into the next."""
        story, under = list[_Line](), {GOALS: list[str](), LOOT: []}
        meanwhile, purchases = list[_Line](), list[SeenEntry]()
        for moment, fight, is_its_last in self._with_fights():
            seen = self._seen(moment) if moment.may_have_a_heading else None
            if seen and (heading := heading_of(seen)):
                if fight and fight.is_over and heading == LOOT:
                    fight.add_spoils(moment)
                if seen.kind == "buy":
                    purchases.append(seen)
                elif heading != STORY:
                    under.setdefault(heading, []).append(_line(seen))
                elif not self._is_folded_away(seen):
                    line = self._line_of_the_story(moment, seen)
                    under_way = fight and (moment.is_in_mid_fight or fight.is_over)
                    # What else happens in a fight follows its passage. Its narration leads up to it.
                    (meanwhile if under_way and not line.paragraph else story).append(line)
            if fight and is_its_last:
                story += (*self._passage(moment.position, fight), *meanwhile)
                meanwhile.clear()
        under[LOOT] += self._shopping(purchases)
        under[FALLEN] = under.pop(FALLEN, [])
        lists = {name: _list(lines) for name, lines in under.items()} | (self._numbers() if self._with_numbers else {})
        sections = {STORY: list(self._by_day(story))} | {heading: [body] for heading, body in lists.items() if body}
        return [block for heading, body in sections.items() if body for block in (f"## {heading}", *body)]

    def _shopping(self, purchases: list[SeenEntry]) -> Iterator[str]:
        """Yield a line for each buyer, with all that they bought."""
        baskets = defaultdict[tuple[str | None, bool], list[str]](list)
        for entry, item in _events(purchases, ItemAdded.type):
            baskets[item.get("owner"), entry.secret].append(item["name"])
        for (id, is_secret), names in baskets.items():
            buyer = self._evening.name(id, self._reader) if id else "The party"
            yield _SECRET * is_secret + escape(sentence(f"{buyer} buys {tallied(names)}"))

    def _seen(self, moment: Moment) -> SeenEntry | None:
        return self._evening.seen_by(moment, self._reader)

    def _with_fights(self) -> Iterator[tuple[Moment, Fight | None, bool]]:
        """Yield each moment, its fight if any, and whether it is that fight's last.

        Loot after a fight is part of it.
        """
        moments, fight = self._evening.moments, None
        for moment, following in zip_longest(moments, moments[1:]):
            if moment.round:
                fight = fight or Fight(self._evening)
                fight.add(moment)
            goes_on = following and fight and (self._is_aftermath(following) if fight.is_over else following.round)
            yield moment, fight, not goes_on
            fight = fight if goes_on else None

    def _is_aftermath(self, moment: Moment) -> bool:
        """Whether a moment after a fight still belongs to it, as all do until the table is told more of the story."""
        seen = self._evening.seen_by(moment, self._evening.table) if moment.may_have_a_heading else None
        return not (moment.round or (seen and heading_of(seen) == STORY))

    @cached_property
    def _foes(self) -> set[str]:
        fighters = (each for moment in self._evening.moments for each in moment.newcomers)
        return {each.id for each in fighters if not each.is_a_hero and (self._reader.is_gm or not each.is_hidden)}

    def _is_folded_away(self, entry: SeenEntry) -> bool:
        """Whether the story omits an entry: a rest, a shop, a retirement, or what a fight's passage tells already."""
        told = [event for event in entry.events if _headings().get(event["type"]) == STORY]
        if any(event["type"] in _OF_A_FIGHT for event in told):
            return entry.kind not in _MOVES
        arrivals = (event["type"] in _APPEARANCES and event["character"] in self._foes for event in told)
        return told[0]["type"] in (Rested.type, ShopOpened.type) or entry.kind == "retire" or all(arrivals)

    def _line_of_the_story(self, moment: Moment, seen: SeenEntry) -> _Line:
        if seen.kind == "note":
            return _Line(
                seen.position,
                self._note(seen, is_narrated=not renditions_of(self._evening.entry(seen.position)).by_player),
                paragraph=True,
            )
        return _Line(seen.position, seen.lead or seen.text, seen.secret)

    def _passage(self, position: int, fight: Fight) -> Iterator[_Line]:
        yield _Line(position, escape(fight.told()), paragraph=True)
        if self._reader.is_gm and (unseen := fight.unseen(self._reader)):
            yield _Line(position, unseen, is_secret=True)

    def _by_day(self, story: list[_Line]) -> Iterator[str]:
        by_day = [(day, list(told)) for day, told in groupby(story, lambda line: date_at(self.days, line.position))]
        for day, told in by_day:
            if day and len(by_day) > 1:
                yield f"### {escape(day)}"
            for (is_apart, is_secret), run in groupby(told, lambda line: (line.paragraph, line.is_secret)):
                texts = [line.markdown for line in run]
                yield from texts if is_apart else [_SECRET * is_secret + escape(" ".join(texts))]

    def _note(self, entry: SeenEntry, *, is_narrated: bool) -> str:
        """Format a note: the game master's as narration, and anyone else's as a quotation."""
        text = contained(entry.text, links_pages=self._links_pages)
        if is_narrated and not entry.secret:
            return text
        mark = f"{_SECRET.strip()}\n" if entry.secret else ""
        return quoted(f"{mark}{text}" + ("" if is_narrated else f"\n\n— {escape(entry.by)}"))

    def _numbers(self) -> dict[str, str]:
        log, session, table = self._log, self._session, self._evening.table
        numbered = filter(has_numbers, self._evening.moments)
        seen = [(moment, entry) for moment in numbered if (entry := self._seen(moment))]
        return {
            "Notable rolls": _list(map(_line, _notable_rolls([entry for _, entry in seen]))),
            "Wounds": _list(self._wounds(each for moment, entry in seen for each in shifts_shown(moment, entry))),
            "Luck": _list(map(escape, remarkable(luck(log, table, session.first - 1, session.last)))),
        }

    def _wounds(self, shifts: Iterable[tuple[Shift, dict[str, Any]]]) -> list[str]:
        """List the damage and healing of each hero, and of each kind of foe.

        Players aren't told of a foe's healing, since how much it had room for would betray its hit points.
        """
        damage, count, healing = Counter[_Kind](), Counter[_Kind](), Counter[_Kind]()
        wounded = defaultdict[_Kind, dict[str, str]](dict)
        for shift, event in shifts:
            name = self._evening.name(shift.character, self._reader)
            kind = (name, shift.character) if shift.is_a_heros else (split_name(name)[0], None)
            if shift.type == Wounded.type:
                damage[kind] += event["amount"]
                count[kind] += 1
                wounded[kind][shift.character] = name
            elif shift.type == Healed.type and (shift.is_a_heros or self._reader.is_gm):
                healing[kind] += shift.after - shift.before

        def line(kind: _Kind) -> str:
            name, *others = wounded[kind].values()
            who, was = (f"{kind[0]} ×{len(others) + 1}", "were") if others else (name, "was")
            healed = f", and {was} healed for {healing[kind]}" if healing[kind] else ""
            return f"{escape(who)} took {damage[kind]} damage from {counted(count[kind], 'wound')}{healed}."

        return [line(kind) for kind, _ in damage.most_common()]


def _list(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def heading_of(entry: SeenEntry) -> str | None:
    """Return the recap heading that an entry goes under, or None if recaps leave it out."""
    # The first event with a heading decides, so a character who arrives with gear is story and not loot.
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
