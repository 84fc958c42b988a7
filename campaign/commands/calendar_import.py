"""The command that sets a calendar imported from a file, and schedules its events."""

from collections import Counter

from attrs import frozen

from campaign import limits
from campaign.calendars.draft import Occasion
from campaign.commands.calendar import put_in_force
from campaign.engine.command import Command, Telling
from campaign.engine.scene import Scene, require_room
from campaign.prose import counted, sentences
from events.calendar import EventScheduled
from projections.calendar import Calendar, ComingEvent, Day


@frozen
class ImportCalendar(Command):
    """Set an imported calendar and schedule its events. The server builds this from a file, and no seat sends it."""

    type, sent_by, runs_alone = "import_calendar", "gm", True

    calendar: Calendar
    today: Day
    hour: int
    events: tuple[Occasion, ...]

    def decide(self, scene: Scene) -> Telling:
        tell_date = put_in_force(scene, self.calendar, self.today, self.hour)
        held, added = Counter(map(_identity, scene.state[ComingEvent].values())), 0
        for each in self.events:
            held[_identity(each)] -= 1
            if held[_identity(each)] < 0:
                (year, month, day), id, added = each.day, scene.fresh_id(None, ComingEvent), added + 1
                scene.record(
                    EventScheduled(
                        event=id,
                        title=each.title,
                        year=year,
                        month=month,
                        day=day,
                        yearly=each.yearly,
                        secret=each.secret,
                    )
                )
        require_room(len(scene.state[ComingEvent]), "coming events", limits.RECORDS_OF_A_KIND)
        kept = len(self.events) - added
        counts = self.events and f"Added {counted(added, 'coming event')}" + (
            f", and {kept:,} already there" * bool(kept)
        )
        return lambda to: sentences(tell_date(to), counts and to.is_gm and counts)


def _identity(event: Occasion | ComingEvent) -> tuple[str, tuple[int, ...]]:
    """A key by which a second import skips an event. A yearly event's leaves out the year, which moves on."""
    return event.title, event.day[1:] if event.yearly else event.day
