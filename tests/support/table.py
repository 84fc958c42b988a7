"""A campaign on a real database, played without a server."""

import json
from random import Random

import msgspec
import pytest

from campaign.history.pages import read_page
from campaign.history.replay import Replay, state_at
from campaign.history.workers import Workers
from campaign.problems import Problem
from campaign.runtime.commits import Batch, commit
from campaign.runtime.founding import found, new_seat
from campaign.runtime.loaded import LoadedCampaign
from campaign.runtime.order import order_for
from campaign.wire.campaigns import NewCampaign, NewSeat
from campaign.wire.history import LogQuery
from events.store import seats
from events.store.log import Log
from projections.views.entry import answer_for, seen_by
from projections.views.patch import merge
from projections.views.sight import Sight
from projections.views.state import show


def as_json(value):
    return json.loads(msgspec.json.encode(value))


class Chair:
    """One seat: it sends commands, and keeps the state that its frames add up to."""

    def __init__(self, table, seat):
        self.table, self.seat, self.id = table, seat, seat.id
        self.heard = []
        self.patched = self.state()

    def send(self, command, key=None):
        result = self.table.play(order_for(self.seat, as_json(command), key, lambda result: None))
        if isinstance(result, Problem):
            self.heard.append(result.to_json())
            raise result
        entry = answer_for(result, self.seat)
        self.heard.append(as_json(entry))
        return entry

    def do(self, type, /, **fields):
        return self.send({"type": type, **fields})

    def is_refused(self, code, type, /, **fields):
        """Send a command that must be refused and change nothing, and return the problem."""
        before = self.table.position, self.table.state()
        with pytest.raises(Problem) as refusal:
            self.do(type, **fields)
        assert refusal.value.code == code, refusal.value.detail
        assert (self.table.position, self.table.state()) == before
        return refusal.value

    def state(self, at=None):
        state = self.table.book.state if at is None else self.table.read(state_at, at)
        return as_json(show(Sight(state, is_gm=self.seat.is_gm)))

    def character(self, id):
        return self.state()["characters"][id]

    def item(self, id):
        return self.state()["items"][id]

    def log(self, **query):
        return self.table.read(read_page, self.seat, LogQuery(**{"limit": 1000, **query})).entries

    def knows(self, word):
        """Whether a word is anywhere in what this seat was sent, or could ask for."""
        past = [self.state(at) for at in range(1, self.table.position + 1)]
        return word.lower() in json.dumps([self.heard, as_json(self.log()), past], ensure_ascii=False).lower()

    def hear(self, news, entry):
        """A frame is encoded once for many seats, and must still be what this one would read in its log."""
        frame = news.frame_for(self.seat)
        message = json.loads(frame or "{}")
        assert message.get("entry") == as_json(seen_by(entry, self.seat))
        if frame:
            self.heard.append(message)
            self.patched = message["state"] if message["type"] == "state" else merge(self.patched, message["patch"])


class InProcess(Workers):
    """Workers that run each job in the caller's thread, which spares a test the start of a process."""

    def run(self, job, *args, **kwargs):
        return job(*args, **kwargs)


class Table(Chair):
    """The game master's seat, and the campaign behind it. Every command is checked against every seat's patches."""

    def __init__(self, database, rules="era", seed=0, campaign=None):
        self.database, self.workers, self.rng = database, Workers(database.location), Random(seed)
        with database.writing() as connection:
            seat, _ = (
                new_seat(campaign, NewSeat("Game master", "gm"))
                if campaign
                else found(connection, NewCampaign("The Orc Road", rules))
            )
            seats.save(connection, seat)
        self.campaign = seat.campaign
        self.restart()
        super().__init__(self, seat)
        self.chairs = [self]
        self.display = self.invite("Display", "viewer")

    @property
    def position(self):
        return self.book.position

    def restart(self):
        with self.database.reading() as connection:
            self.book = LoadedCampaign(connection, self.campaign, self.workers, self.rng)
        self.book.watched()

    def invite(self, name, role="player", characters=(), real_dice=True):
        seat, _ = new_seat(self.campaign, NewSeat(name, role, tuple(characters), real_dice))
        with self.database.writing() as connection:
            seats.save(connection, seat)
            self.book.catch_up(connection)
        self.chairs.append(Chair(self, seat))
        return self.chairs[-1]

    def given(self, *commands):
        return [self.send(command) for command in commands]

    def play(self, order):
        [[result]] = commit(self.database, [Batch(self.book, [order])])
        if not isinstance(result, Problem):
            # What is sent must be what is read back.
            result = self.read(Log.entry, result.position)
        for news in self.book.take_broadcasts():
            for chair in self.chairs:
                chair.hear(news, result)
        # Whatever a refusal had wrongly changed, the game master would see.
        for chair in self.chairs[: 1 if isinstance(result, Problem) else None]:
            assert chair.patched == chair.state()
        return result

    def read(self, job, *args):
        with self.database.reading() as connection:
            return job(Log(connection, self.campaign), *args)

    def replayed(self):
        """The state from the log alone, with no snapshot."""
        return self.read(lambda log: Replay().advance(log, log.head()).state)
