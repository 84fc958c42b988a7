"""The campaign, its game sessions and its notes."""

import datetime
from typing import Annotated

from campaign import clock
from campaign.engine.command import Command, Telling, command
from campaign.engine.scene import Scene
from campaign.problems import Refused
from campaign.prose import sentence
from campaign.wire.fields import Distinct, Name, Positive, SeatId, Text
from campaign.world.notes import for_the_table, has_markup, titles_in
from campaign.world.texts import LOST, fetcher
from events.seat import Standpoint, viewer
from events.story import (
    CampaignRenamed,
    Noted,
    NoteLinked,
    SessionDated,
    SessionEnded,
    SessionStarted,
)
from events.wording import called
from projections.standpoints import newest_at_the_table, with_standpoint
from projections.story import SessionNumbers, open_session
from projections.world import Page


@command("rename_campaign")
class RenameCampaign(Command):
    """Give the campaign another name."""

    name: Name

    def decide(self, scene: Scene) -> Telling:
        scene.record(CampaignRenamed(name=self.name))
        return lambda to: sentence(f"The campaign is now called {self.name}")


@command("start_session", label="Start a session")
class StartSession(Command):
    """Begin an evening of play. One that was played before the campaign moved here takes its `number` and `date`."""

    title: Name | None = None
    number: Positive | None = None
    date: datetime.date | None = None

    def decide(self, scene: Scene) -> Telling:
        if session := open_session(scene.state):
            raise Refused(f"Game session {session.number} is still open. End it first.")
        used = scene.state.get(SessionNumbers)
        following = used.highest + 1
        number = self.number or following
        if not used.is_free(number):
            raise Refused(f"There has already been a game session {number}. The next is {following}.")
        if number < following and not self.date:
            raise Refused(f"The next game session is {following}. To enter an earlier one, give its `date`.")
        scene.record(SessionStarted(number=number, title=self.title))
        if self.date:
            scene.record(SessionDated(date=self.date.isoformat()))
        return lambda to: sentence(f"Game session {number} begins" + (f": {self.title}" if self.title else ""))


@command("end_session", label="End the session")
class EndSession(Command):
    """End the evening of play. With a `number`, it is refused if another game session is open."""

    number: Positive | None = None

    def decide(self, scene: Scene) -> Telling:
        if (session := open_session(scene.state)) is None:
            raise Refused("No game session is open. Start one first.")
        if self.number not in (None, session.number):
            raise Refused(f"Game session {session.number} is the one that is open. See whether it should end.")
        scene.record(SessionEnded(number=session.number))
        return lambda to: f"Game session {session.number} ends."


@command("note", sent_by="player")
class Note(Command):
    """Write in the log.

    A `secret` note reaches its author and the game masters. Naming seats in `to` makes it a whisper to them.
    It is Markdown, and a game master's may hold secret passages and links as a page does.
    """

    text: Text
    secret: bool = False
    to: Annotated[Distinct[SeatId] | None, called("Whisper to")] = None

    @property
    def reads_the_past(self) -> bool:
        """Whether the note may link to a heading within a page.

        A link keeps its heading only if the table can read that, and pages' texts are in the log.
        """
        return "#" in self.text and "]" in self.text

    def decide(self, scene: Scene) -> Telling:
        if self.secret or self.to:
            scene.whisper(self.to or ())
        if scene.listeners == [] or not has_markup(self.text):
            scene.record(Noted(text=self.text))
            return lambda to: self.text
        clock.require_no_deadline()
        heard = self._record_as_heard(scene)
        return lambda to: self.text if to.is_gm else heard

    def _record_as_heard(self, scene: Scene) -> str:
        seats, pages, reader = scene.listeners, scene.state[Page], newest_at_the_table(scene.state)
        if seats:
            # Several listeners may be in different parties, so only what every party knows is linked.
            reader = (
                with_standpoint(scene.state, scene.seats[seats[0]]) if len(seats) == 1 else viewer(Standpoint(stays=()))
            )
        body_of = fetcher(scene.past.log) if self.reads_the_past else lambda _: LOST
        text = for_the_table(self.text, pages, reader, body_of) if scene.actor.is_gm else self.text
        scene.record(note := Noted(text=text))
        if not note.text.strip():
            scene.conceal(note)
        if titles := titles_in(note.text, pages, reader, body_of):
            scene.record(NoteLinked(pages=titles))
        return note.text
