"""A campaign in full play while faults are done to its servers, and the reckoning afterwards."""

from collections import Counter
from contextlib import ExitStack
from random import Random

from anyio.from_thread import start_blocking_portal

from campaign.history.replay import Replay
from campaign.wire.tokens import Link
from events.seat import MAIN
from events.store.backends import open_database
from events.store.log import Log
from projections.views.sight import Sight
from projections.views.state import show
from tests.faults.crowd import Sitter
from tests.server.watching import eventually
from tests.support.cast import hero, lurker
from tests.support.table import as_json

IN_FLIGHT = 4
"""The commands that a socket keeps unanswered. Over HTTP it is one at a time."""


def location_of(server):
    return server.environment.get("CAMPAIGN_DATABASE_URL") or server.data / "campaigns.sqlite"


def whole_log(client):
    entries = []
    while page := client.log(after=entries[-1].position if entries else 0, limit=1000):
        entries += page
    return entries


def replayed_views(server, campaign, party=MAIN):
    """The game master's and the table's of one party, from the stored log alone: no server and no snapshot."""
    database = open_database(location_of(server))
    with database.reading() as connection:
        log = Log(connection, campaign)
        state = Replay().advance(log, log.head()).state.of(party)
    database.close()
    return {is_gm: as_json(show(Sight(state, is_gm=is_gm))) for is_gm in (True, False)}


class Evening:
    """Three game masters write over sockets and one over HTTP, while viewers watch."""

    def __init__(self, nodes, rng, *, viewers=2, pause=0.0):
        self.nodes, self._resources = nodes, ExitStack()
        self.gm = gm = nodes[0].new_campaign()
        gm.send(hero(hp=500))
        self._set_up_until = gm.send(lurker(hp=500)).position
        self.viewer = nodes[0].invite(gm, "Display", "viewer")

        def sitter(name, link, **options):
            return Sitter(name, link, nodes, Random(rng.random()), **options)

        def writer(name):
            return sitter(name, Link.parse(gm.invite(name, "gm").link), is_gm=True, in_flight=IN_FLIGHT, pause=pause)

        self.tables = [writer(f"socket{number}") for number in range(3)]
        self.tables += [sitter(f"viewer{number}", self.viewer.link, is_gm=False) for number in range(viewers)]
        self._over_http = writer("http")
        self._writers = [*self.tables[:3], self._over_http]

    def __enter__(self):
        portal = self._resources.enter_context(start_blocking_portal())
        self._resources.callback(portal.call, portal.stop, True)
        self._playing = [portal.start_task_soon(table.play_over_a_socket) for table in self.tables]
        if self._over_http:
            self._playing.append(portal.start_task_soon(self._over_http.play_over_http))
        self.wait_until(self.is_everyone_seated)
        return self

    def __exit__(self, *exception):
        self._resources.close()

    def wait_until(self, check):
        def holds():
            for task in self._playing:
                if task.done():
                    task.result()
            return check()

        eventually(holds, pause=0.005)

    def is_everyone_seated(self):
        return all(table.node for table in self.tables)

    def answered(self):
        return sum(len(writer.answers) for writer in self._writers)

    def counts(self):
        return sum((Counter(dict(writer.counts)) for writer in self._writers), Counter())

    def play_on(self, commands):
        """Wait until so many more commands are answered."""
        goal = self.answered() + commands
        self.wait_until(lambda: self.answered() >= goal)

    def reckon(self):
        """Stop sending, and hold all that anyone was told against the log."""
        for writer in self._writers:
            writer.in_flight = 0
        self.wait_until(lambda: not any(writer.unanswered for writer in self._writers))
        last = self._say_good_night().position
        self.wait_until(lambda: all(table.position == last for table in self.tables))
        log = whole_log(self.gm)
        assert [entry.position for entry in log] == list(range(1, last + 1))
        self._check_answers(log)
        self._check_tables(log)
        return {"commands answered": self.answered(), "retries found saved": self.counts()["found saved"]}

    def _say_good_night(self):
        """An entry that every socket hears."""
        return self.gm.do("note", text="Good night.")

    def begin_again(self):
        """Play on after a reckoning. The next one is of what is answered from here on."""
        self._set_up_until = self.gm.info().position
        for writer in self._writers:
            writer.answers, writer.in_flight = {}, IN_FLIGHT

    def _check_answers(self, log):
        answers = [answer for writer in self._writers for answer in writer.answers.values()]
        for answer in answers:
            stored = log[answer["position"] - 1]
            assert (stored.at, stored.by, stored.events) == (answer["at"], answer["by"], answer["events"]), "lost"
        # With every key answered, an entry that no answer names is a command that acted twice.
        assert sorted(answer["position"] for answer in answers) == list(range(self._set_up_until + 1, len(log)))

    def _check_tables(self, log):
        marks = [(entry.position, entry.kind, entry.at) for entry in log]
        # What was undone for a while may have been out of a viewer's log just when it caught up.
        once_undone = {position for entry in log for position in entry.outcome.get("undone", ())}
        owed_to_viewers = {entry.position for entry in whole_log(self.viewer)} - once_undone
        public = {mark for mark, entry in zip(marks, log, strict=True) if not entry.secret}
        views = replayed_views(self.nodes[0], self.gm.link.campaign)
        assert self.gm.state().state == views[True]
        for table in self.tables:
            assert table.state == views[table.is_gm], table.name
            if table.is_gm:
                assert table.heard == marks[table.joined_at :], table.name
            else:
                positions = [position for position, *_ in table.heard]
                assert positions == sorted(set(positions)), table.name
                assert {position for position in owed_to_viewers if position > table.joined_at} <= set(positions)
                assert set(table.heard) <= public, table.name
