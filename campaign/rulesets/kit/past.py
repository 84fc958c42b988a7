"""The kit's interface for a `runs_alone` command that reads the log, or settles an earlier action again."""

from campaign.commands.correction import request_of, ruling_of
from campaign.history.past import Past
from campaign.history.revision import Revision
from campaign.history.tries import earlier_tries, later_tries, replaces
from campaign.wire.fields import Position
from events.codec import DamagedLog
from events.entry import Entry
from events.seat import at_the_table
from events.store import queries
from events.store.log import EntryFilter, Log
from events.timeline import CarriedOver, ReliedOn, Resettled
from projections.evolve import by_party, fold_if_it_fits
from projections.views.entry import seen_by

__all__ = [  # noqa: RUF022
    # Reading
    "Log", "EntryFilter", "Entry", "Position", "seen_by", "at_the_table", "DamagedLog", "by_party",
    # An action's tries
    "request_of", "ruling_of", "earlier_tries", "later_tries", "replaces",
    # Taking the place of one
    "Revision", "Resettled", "ReliedOn", "CarriedOver", "fold_if_it_fits",
    # Finding entries by their events
    "Past", "queries",
]  # fmt: skip
