"""Three parties, each on a node of its own, while nodes die and characters come and go."""

from collections import Counter
from contextlib import ExitStack
from random import Random

from campaign.wire.tokens import Link
from tests.faults.crowd import Sitter
from tests.faults.evening import IN_FLIGHT, Evening, replayed_views
from tests.faults.trial import fault
from tests.support.cast import hero

PARTIES = ("main", "north", "south")
_MOVES = ("form_party", "join_party", "merge_party")


def _rover(party):
    return f"rover-{party}"


class GameMaster(Sitter):
    """It plays with the hero who never leaves its party, and sends any party's rover anywhere."""

    def _choose(self, key):
        rng, own = self.rng, {"character": f"keeper-{self.name}", "amount": self.rng.randint(1, 9)}
        rover, outings = _rover(rng.choice(PARTIES)), [id for id in self._parties() if id not in PARTIES]
        choices = [
            (5, {"type": "note", "text": key, "secret": rng.random() < 0.3}),
            (4, {"type": rng.choice(["wound", "heal"]), **own}),
            (4, {"type": "wound", "character": rover, "amount": 1}),
            (1, {"type": "add_item", "id": key, "owner": rover, "name": key, "kind": "gear"}),
            (2, {"type": "join_party", "characters": [rover], "to": rng.choice(PARTIES)}),
            (not outings, {"type": "form_party", "id": key, "name": key, "characters": [rover]}),
            (2 * bool(outings), {"type": "merge_party", "party": outings and rng.choice(outings), "into": self.name}),
            *self._taking_back(1, "undo", _MOVES, cascade=True),
            *self._taking_back(0.5, "undo", ("note", "wound"), cascade=True),
            *self._taking_back(1, "redo", ("undo",)),
        ]
        weights, commands = zip(*choices, strict=True)
        return rng.choices(commands, weights)[0]

    def _parties(self):
        return self.state["parties"] if self.state else ()

    def _taking_back(self, weight, type, kinds, **fields):
        """Its own latest of some kinds, so that what set the evening up stays."""
        positions = [answer["position"] for answer in self.answers.values() if answer["kind"] in kinds]
        return [(weight, {"type": type, "position": max(positions), **fields})] if positions else []


def _revised_by(entry):
    return entry.outcome.get("undone", ()) or entry.outcome.get("redone", ())


def histories(log):
    """Each set of moves that was ever in force, with the last position at which it was."""
    moves, struck, previous = [entry for entry in log if entry.kind in _MOVES], set(), 0
    positions = {entry.position for entry in moves}
    for entry in log:
        if revised := positions.intersection(_revised_by(entry)):
            yield [move for move in moves if move.position not in struck], previous
            struck ^= revised
        previous = entry.position
    yield [move for move in moves if move.position not in struck], previous


def witnessed(log, character):
    """The positions that a character was there for: by any history that the log has had since, and by all of them."""
    ever, missed = set(), set()
    for moves, until in histories(log):
        at, in_force = "main", {move.position for move in moves}
        for entry in log[:until]:
            there = {at}
            for event in entry.events if entry.position in in_force else ():
                if event["type"] == "characters_left" and character in event["characters"]:
                    at = event["to"]
                elif event["type"] == "party_merged" and at in entry.other_parties:
                    at = event["into"]
            was_there = entry.everyone or not {at, *there}.isdisjoint([entry.party, *entry.other_parties])
            (ever if was_there else missed).add(entry.position)
    return ever, ever - missed


class SplitEvening(Evening):
    """Each node has its party's game master and viewer, and the player of the rover who began there."""

    def __init__(self, nodes, rng):
        self.nodes, self._resources = nodes, ExitStack()
        self.gm = gm = nodes[0].new_campaign()
        self.tables, self._writers, self._characters = [], [], {}
        for party, node in zip(PARTIES, nodes, strict=True):
            keeper, rover = f"keeper-{party}", _rover(party)
            for id in (keeper, rover):
                gm.send(hero(id, hp=5000))
            if party != "main":
                gm.do("form_party", id=party, name=party, characters=[keeper, rover])

            def seat(kind, name, role, *characters, party=party, node=node, **options):
                link = Link.parse(gm.invite(name, role, characters, in_party=party).link)
                self.tables.append(kind(name, link, [node], Random(rng.random()), is_gm=role == "gm", **options))
                return self.tables[-1]

            self._writers.append(seat(GameMaster, party, "gm", in_flight=IN_FLIGHT, pause=0.01))
            self._characters[self._writers[-1]] = keeper
            self._characters[seat(Sitter, f"viewer of {party}", "viewer")] = keeper
            self._characters[seat(Sitter, f"player of {party}", "player", rover)] = rover
        self._set_up_until, self._over_http = gm.info().position, None

    def _say_good_night(self):
        return self.gm.do("rename_campaign", name=f"Night {self.answered()}")

    def begin_again(self):
        super().begin_again()
        # A socket sends only when it has heard something.
        self._set_up_until = self.gm.do("note", text="Good morning.").position

    def _check_tables(self, log):
        marks = [(entry.position, entry.kind, entry.at) for entry in log]
        once_undone = {position for entry in log for position in entry.outcome.get("undone", ())}
        public = {entry.position for entry in log if not entry.secret}
        # Who is told of an undo or a move goes by more than where they are.
        plain = {entry.position for entry in log if entry.kind not in ("undo", "redo", *_MOVES)} & public - once_undone
        homes = {id: party.id for party in self.gm.parties().parties for id in party.members}
        views = {party: replayed_views(self.nodes[0], self.gm.link.campaign, party) for party in {*homes.values()}}
        for table, character in self._characters.items():
            assert table.state == views[homes[character]][table.is_gm], table.name
            if table.is_gm:
                assert table.heard == marks[table.joined_at :], table.name
                continue
            heard, (ever, always) = [position for position, *_ in table.heard], witnessed(log, character)
            assert heard == sorted(set(heard)) and set(table.heard) <= set(marks), table.name
            # Whoever saw an action hears of its undo, as a whisper if their party of then has since merged or parted.
            seen = ever & public
            taken_back = {entry.position for entry in log if not seen.isdisjoint(_revised_by(entry))}
            assert set(heard) - seen - taken_back == set(), f"{table.name} overheard"
            assert {position for position in always & plain if position > table.joined_at} - set(heard) == set()


@fault("postgres")
def parties_play_on_their_own_nodes(trial):
    nodes, times, kinds = [trial.node() for _ in PARTIES], trial.size(1, 21), Counter()
    with SplitEvening(nodes, trial.rng) as evening:
        while times > kinds["deaths"] or not all(kinds[kind] for kind in (*_MOVES, "undo")):
            dying = nodes[-1 - kinds["deaths"] % len(nodes)]
            evening.play_on(trial.rng.randint(5, 60))
            dying.kill()
            evening.play_on(20)
            dying.start()
            evening.wait_until(evening.is_everyone_seated)
            evening.play_on(40)
            kinds.update(evening.reckon(), deaths=1)
            kinds.update(answer["kind"] for writer in evening.tables for answer in writer.answers.values())
            evening.begin_again()
        evening.reckon()
    figures = {name: kinds[name] for name in ("deaths", "commands answered", "retries found saved")}
    return figures | {"moves": sum(kinds[kind] for kind in _MOVES), "undos": kinds["undo"], "redos": kinds["redo"]}
