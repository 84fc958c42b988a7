"""The next message that a chat is owed. It is read from the log as its party's table sees it, before each try."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from campaign.chat.discord import LONGEST_MESSAGE, lines_that_fit, size
from campaign.history.markdown import escape
from campaign.history.recap import is_blank, recap
from campaign.history.sessions import game_sessions
from campaign.wire.history import GameSession
from campaign.worker_pool import Workers
from events.roll import DiceRolled, RollRevealed
from events.seat import table_of
from events.store.log import EntryFilter, Log
from events.store.webhooks import Chat, Checkpoint, Webhook, is_of_undone_party
from projections.timeline import may_revise
from projections.views.entry import seen_by

_ROLLS = {DiceRolled.type, RollRevealed.type}


class _Text(NamedTuple):
    position: int
    is_recap: bool
    markdown: str


class Message(NamedTuple):
    """A message to post, with the rolls or the recap that it `finishes`."""

    content: str
    finishes: list[_Text]
    lines: list[str]
    """The value of `Checkpoint.lines` once this is sent: digests of the posted lines of a text that isn't finished."""
    users: tuple[str, ...] = ()
    """The users whom the message notifies."""

    def note_in(self, posted: Checkpoint) -> None:
        """Record this message as posted."""
        posted.lines = self.lines
        for text in self.finishes:
            if text.is_recap:
                posted.recaps.append(text.position)
            else:
                posted.rolls_until = max(posted.rolls_until, text.position)


def next_message(log: Log, workers: Workers, party: str, webhook: Webhook, settled: int = 0) -> Message | None:
    """Return the next message that is due, if any. Nothing was due at position `settled`, so reading starts there."""
    if is_of_undone_party(log.connection, Chat(log.campaign, party), webhook):
        return None
    lines: list[str] = []
    finishes: list[_Text] = []
    room = LONGEST_MESSAGE + 1
    for text in _texts(log, workers, party, webhook, settled):
        # By content and not by count, since an undo can take a line out of a recap that is half posted.
        gone, digests = Counter(webhook.posted.lines), list[str]()
        for line in lines_that_fit(text.markdown):
            digest = sha256(f"{text.position} {line}".encode()).hexdigest()[:12]
            if gone[digest]:
                gone[digest] -= 1
            elif lines or line.strip():
                if (room := room - size(line) - 1) < 0:
                    return Message("\n".join(lines), finishes, [*digests, *gone.elements()])
                lines.append(line)
            digests.append(digest)
        finishes.append(text)
        if text.is_recap:
            break
    return Message("\n".join(lines), finishes, []) if finishes else None


def _texts(log: Log, workers: Workers, party: str, webhook: Webhook, settled: int) -> Iterator[_Text]:
    """Yield the texts that are due next: rolls, which share messages, or else one recap, which has its own."""
    posted, head = webhook.posted, log.head()
    may_have_ended = not settled or any(entry.landmark or may_revise(entry) for entry in log.entries(settled))
    ended = (each for each in (game_sessions(log, head, table_of(party)) if may_have_ended else ()) if not each.open)
    session = next((each for each in ended if each.last > posted.since and each.last not in posted.recaps), None)
    rolls = _rolls(log, party, max(posted.rolls_until, settled), session.last if session else head)
    if webhook.rolls and (first := next(rolls, None)):
        yield from chain([first], rolls)
    elif session:
        yield _Text(session.last, True, workers.over(session.last - session.first, log, _recap, session))


def _recap(log: Log, session: GameSession) -> str:
    """Return a game session's recap for the table.

    One with a `date` was played before the campaign moved here. If it was only entered, its recap is empty.
    """
    table = table_of(session.party)
    if session.date and is_blank(log, table, session):
        return ""
    return recap(log, table, session, with_secrets=False).strip()


def _rolls(log: Log, party: str, after: int, until: int) -> Iterator[_Text]:
    for entry in log.entries(after, until, entry_filter=EntryFilter(in_force=True, shown_to_table=True), page=100):
        seen = seen_by(entry, table_of(party)) if any(type in entry.types for type in _ROLLS) else None
        if seen and any(event["type"] in _ROLLS for event in seen.events):
            yield _Text(entry.position, False, escape(seen.text))
