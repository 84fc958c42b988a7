"""A campaign on a real database, played without a server."""

import json
from random import Random

import msgspec
import pytest

from campaign.history.paging import read_page
from campaign.history.past import Past
from campaign.history.recap import recap
from campaign.history.replay import Replay
from campaign.history.sessions import game_session, game_sessions
from campaign.problems import Problem
from campaign.runtime.broadcasts import watcher_of
from campaign.runtime.commits import Batch, commit
from campaign.runtime.founding import found, new_seat
from campaign.runtime.loaded import LoadedCampaign
from campaign.runtime.queued_commands import queued_command
from campaign.wire.campaigns import NewCampaign, NewSeat
from campaign.wire.history import LogQuery
from campaign.worker_pool import Workers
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
        self.table, self.stored, self.id = table, seat, seat.id
        self.heard = []
        self.patched = self.state()

    @property
    def seat(self):
        """With its standpoint as it now is."""
        return self.table.loaded.current(self.stored) or self.stored

    def at(self, party):
        """Another socket of this seat's, which looks at a party of its choice."""
        return self.table.sit(self.stored.choosing(party))

    def send(self, command, key=None):
        result = self.table.play(queued_command(self.seat, as_json(command), key, lambda result: None))
        if isinstance(result, Problem):
            self.heard.append(result.to_json())
            raise result
        entry = answer_for(result, self.seat)
        self.heard.append(as_json(entry))
        return entry

    def do(self, type, /, **fields):
        return self.send({"type": type, **fields})

    def given(self, *commands):
        return [self.send(command) for command in commands]

    def is_refused(self, code, type, /, **fields):
        """Send a command that must be refused and change nothing, and return the problem."""
        before = self.table.position, self.table.state()
        with pytest.raises(Problem) as refusal:
            self.do(type, **fields)
        assert refusal.value.code == code, refusal.value.detail
        assert (self.table.position, self.table.state()) == before
        return refusal.value

    def state(self, at=None):
        if at is None:
            return as_json(show(self.table.loaded.sight_of(self.seat)))
        return as_json(show(Sight(self.look_back(Past.state_for, self.seat, at), is_gm=self.seat.is_gm)))

    def look_back(self, job, *args):
        table = self.table
        return table.read(lambda log: job(Past(log, table.position, table.workers, self.seat.party), *args))

    def sessions(self):
        return self.table.read(game_sessions, self.table.position, self.seat)

    def recap(self, number=None, secrets=False):
        session = self.table.read(game_session, self.table.position, self.seat, number)
        return self.table.read(recap, self.seat, session, secrets)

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
        messages = list(map(json.loads, news.frames_for(watcher_of(self.stored))))
        assert next((each["entry"] for each in messages if "entry" in each), None) == as_json(
            entry and seen_by(entry, self.seat)
        )
        for message in messages:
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
        self.chairs, self.stored = [self], seat
        self.restart()
        super().__init__(self, seat)
        self.display = self.invite("Display", "viewer")

    @property
    def position(self):
        return self.loaded.position

    def restart(self):
        with self.database.reading() as connection:
            self.loaded = LoadedCampaign(connection, self.campaign, self.workers, self.rng)
        for chair in self.chairs:
            self.loaded.watched_by(self.loaded.current(chair.stored) or chair.stored)

    def invite(self, name, role="player", characters=(), real_dice=True, in_party=None):
        seat, _ = new_seat(self.campaign, NewSeat(name, role, tuple(characters), real_dice, in_party))
        with self.database.writing() as connection:
            seats.save(connection, seat)
            self.loaded.catch_up(connection)
        self.hand_out(None)
        return self.sit(seat)

    def sit(self, seat):
        self.loaded.watched_by(seat)
        self.chairs.append(Chair(self, seat))
        return self.chairs[-1]

    def hand_out(self, entry):
        for news in self.loaded.take_broadcasts():
            for chair in self.chairs:
                chair.hear(news, entry)

    def play(self, queued):
        [[result]] = commit(self.database, [Batch(self.loaded, [queued])])
        if not isinstance(result, Problem):
            # What is sent must be what is read back.
            result = self.read(Log.entry, result.position)
        self.hand_out(result)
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
