"""Two worlds that differ only in what another party did look the same to those who weren't there.

Wherever one does something that they are absent for, the other writes a note, so that both have the same gaps. All else
is done in both. A move, a merge or an undo is passed over if it would bring them something that differs.
"""

import os
import shutil
from collections import Counter
from copy import deepcopy
from random import Random

import pytest
from attrs import evolve

from campaign import clock
from campaign.archive.media import identify, storing
from campaign.engine.command import commands, parse_command
from campaign.engine.deciding import decide
from campaign.history import indexing
from campaign.problems import Invalid, Problem
from campaign.runtime.commits import Batch, commit
from campaign.runtime.founding import new_seat
from campaign.runtime.queued_commands import queued_command
from campaign.wire.campaigns import NewSeat
from campaign.worker_pool import Workers
from events.store import seats
from events.store.backends import open_database
from events.store.database import in_turns
from events.store.postings import SEGMENT
from projections.era.qort import Enchantment
from projections.standpoints import with_standpoint
from projections.views.entry import renditions_of
from projections.views.sight import Sight
from projections.views.state import show
from projections.world import Page
from tests.properties import ways_out
from tests.properties.improviser import Improviser, references
from tests.properties.stage import AUDIO, parted, staged
from tests.support.cast import hero, in_order, note, stranger
from tests.support.effort import is_full_run, scaled
from tests.support.pictures import PICTURE, painted
from tests.support.table import InProcess, Table, as_json

SEEDS = range(*map(int, os.environ.get("PARTY_SEEDS", f"0:{scaled(4)}").split(":")))
STEPS = 70
IDS = Random()
NOTHING = note("Nothing.")
FAR_PAINTING = painted("blue")
FAR_PICTURE = identify([FAR_PAINTING])

REGROUPING = ("form_party", "join_party", "merge_party", "undo", "redo", "bring_back")
BY_POSITION = ("undo", "redo", "retarget", "overrule_result", "reveal_roll", "react", "bring_back")
OF_THE_WORLD = {
    *("set_house_rules", "define_rest", "remove_rest", "define_armor", "define_spell", "use_suggested_numbers"),
    *("set_game", "update_game", "define_entries", "remove_entry", "rename_campaign"),
    *("define_creature", "import_creatures", "save_as_creature", "remove_creature"),
    *("prepare_encounter", "remove_encounter", "set_calendar", "schedule_event", "reveal_event"),
    *("add_track", "edit_track", "remove_track", "save_playlist", "remove_playlist"),
}
OF_A_PARTY = sorted(set(commands()) - OF_THE_WORLD - set(BY_POSITION))
FOR_OTHERS_TOO = ("everyone", "to", "cancelled")


def errands(someone, id, date):
    """Each leaves the party as it found it, so that those who weren't there can still join it."""
    funeral = {"type": "hold_funeral", "characters": [id], "rites": "Zzyx rites"}
    page = {"type": "write_page", "id": f"x{id[-1]}", "title": "Rain.", "text": "Zzyx. [[A letter]]", "hidden": False}
    return [
        [note("Zzyx, see [[A letter]].")],
        [{"type": "roll", "expression": "1d20 # zzyx", "character": someone}],
        [{"type": f"{verb}_condition", "character": someone, "condition": "zzyx"} for verb in ("add", "remove")],
        [{"type": "add_goal", "id": id, "title": "Zzyx"}, {"type": "remove_goal", "goal": id}],
        [hero(id), {"type": "declare_death", "character": id}, funeral, {"type": "retire", "characters": [id]}],
        [stranger(id), in_order(someone, id), {"type": "end_encounter"}, {"type": "retire", "characters": [id]}],
        [{"type": "add_loot", "id": id, "name": "Zzyx", "kind": "gear"}, {"type": "destroy_item", "item": id}],
        [{"type": "set_resource", "resource": "gems", "current": 7}, {"type": "remove_resource", "resource": "gems"}],
        [{"type": "set_portrait", "character": someone, "picture": it} for it in (FAR_PICTURE.id, None)],
        [{"type": "play_music", "track": "drums"}, {"type": "stop_music"}],
        [{"type": "show", "picture": FAR_PICTURE.id}],
        [page | {"character": someone}, {"type": "show", "page": page["id"]}],
        [{"type": "pass_time", "days": 3}, {"type": "set_calendar", **date}],
    ]


class World:
    def __init__(self, stage, folder, seed):
        file, campaign = stage
        IDS.seed(seed)
        self.table = table = Table(
            open_database(shutil.copy(file, folder / "campaigns.sqlite")), campaign=campaign, seed=seed
        )
        characters, party = [(("mira",), "main"), (("nia",), "n"), (("nia", "bran"), "n")][seed % 3]
        table.chairs, self.tokens = [], {}
        for new in (NewSeat("Ana", "player", characters), NewSeat("Wall", "viewer", in_party=party)):
            seat, self.tokens[new.name] = new_seat(campaign, new)
            with table.database.writing() as connection:
                seats.save(connection, seat)
                table.loaded.catch_up(connection)
            table.sit(seat)
        self.ana = table.chairs[0]

    @property
    def state(self):
        return self.table.loaded.state

    def known_in(self, party):
        return references(as_json(show(Sight(self.state.of(party), is_gm=True))))

    def send(self, command, party, seed):
        self.table.rng.seed(seed)
        IDS.seed(seed)
        try:
            result = self.table.play(
                queued_command(self.table.stored.choosing(party), command, None, lambda result: None)
            )
        except Invalid as problem:
            return problem
        assert getattr(result, "code", None) != "unavailable", result.__cause__
        return result

    def send_as_ana(self, command, seed):
        self.table.rng.seed(seed)
        IDS.seed(seed)
        try:
            self.ana.heard.append(
                as_json(parse_command(command).question(self.table.loaded.scene_for(self.ana.seat))())
            )
        except Problem as problem:
            self.ana.heard.append(problem.to_json())
        try:
            return self.ana.send(command)
        except Problem as problem:
            assert problem.code != "unavailable", problem.__cause__

    def would_lead_to(self, command, party, seed):
        """The world after a game master's command, or None if it is refused. Nothing changes."""
        self.table.rng.seed(seed)
        IDS.seed(seed)

        def on_trial(log):
            scene = self.table.loaded.scene_for(self.table.stored.choosing(party), log)
            scene = evolve(scene, state=type(self.state).from_bytes(self.state.to_bytes()).of(party))
            revision = decide(parse_command(deepcopy(command)), scene, self.table.position + 1).revision
            return (revision.replay.state, revision.positions) if revision else (scene.state, ())

        try:
            return self.table.read(on_trial)
        except Problem:
            return None

    def fill_the_index(self):
        table = self.table
        padding = [queued_command(table.stored, NOTHING | {"secret": True}, None, print)] * (SEGMENT - table.position)
        table.loaded.views = None
        commit(table.database, [Batch(table.loaded, padding)])
        while indexing.fill_some(table.database, table.campaign):
            pass


class TwoWorlds:
    def __init__(self, plain, busy, rng, done):
        self.worlds, self.plain, self.busy, self.rng, self.done = (plain, busy), plain, busy, rng, done
        self.differing = set()
        """The party and the position of each entry in which they differ."""

    def present(self, state):
        return {
            party
            for chair in self.plain.table.chairs
            for party in with_standpoint(state, chair.stored).standpoint.present
        }

    def far_parties(self):
        near = self.present(self.plain.state)
        return [party for party in self.plain.state.parties if party in self.busy.state.parties and party not in near]

    def only_in_one(self, command, party):
        if isinstance(entry := self.busy.send(command, party, self.rng.random()), Problem):
            return False
        self.plain.send(NOTHING, party, 0)
        self.differing |= {
            (each, entry.position) for each in (party, renditions_of(entry).party, *renditions_of(entry).others)
        }
        self.done["far"] += 1
        return True

    def errand(self):
        party, id = self.rng.choice(self.far_parties()), f"x{self.plain.table.position}"
        someone = self.rng.choice(sorted(self.busy.state.of(party).characters) or ["nobody"])
        date, start = as_json(show(Sight(self.busy.state.of(party), is_gm=True))).get("date"), self.plain.table.position
        today = {part: date[part] for part in ("year", "month", "day", "hour")} if date else {}
        if not all(self.only_in_one(command, party) for command in self.rng.choice(errands(someone, id, today))):
            self.in_both({"type": "undo", "after": start, "cascade": True}, party)

    def anything_far_away(self):
        rng, party, start = self.rng, self.far_parties()[-1], self.plain.table.position
        known = self.busy.known_in(party) | {"party": self.far_parties(), "page": ["xa", "xb", "x1"]}
        # Its source feels what becomes of an arrow, at any distance.
        state = self.busy.state.of(party)
        afar = {id for id, each in state[Enchantment].items() if each.source not in state.characters}
        known["item"] = [id for id in known["item"] if id not in afar]
        for type in rng.sample(OF_A_PARTY, 8):
            command = Improviser(rng, known, fresh="x").command(type)
            self.only_in_one(
                {k: v for k, v in command.items() if k not in FOR_OTHERS_TOO or type == "join_party"}, party
            )
        if self.plain.table.position > start and rng.random() < 0.7:
            self.in_both({"type": "undo", "after": start, "cascade": True}, party)

    def in_both(self, command, party):
        seed = self.rng.random()
        if not (one := self.plain.would_lead_to(command, party, seed)):
            return False
        if not (other := self.busy.would_lead_to(command, party, seed)):
            return False
        if command["type"] in REGROUPING and self.would_bring_a_difference(one, other):
            return False
        before = self.present(self.plain.state)
        for world in self.worlds:
            assert not isinstance(world.send(command, party, seed), Problem)
        self.done[command["type"] if command["type"] in REGROUPING else "both"] += 1
        newly = self.present(self.plain.state) - before
        self.done["came to where they differ"] += any(each in newly for each, _ in self.differing)
        return True

    def would_bring_a_difference(self, one, other):
        (state, struck), (other_state, also_struck) = one, other
        present, own = self.present(state), {position for _, position in self.differing}
        standpoints = [
            with_standpoint(each, chair.stored).standpoint for each in (state, other_state) for chair in self.watchers
        ]
        # A table is told of an undo for all that it saw, whoever has joined it since. And what is redone in a party is
        # there in the past states of those who came to it later.
        stays = [stay for each in standpoints for stay in each.stays]
        at_the_table = {at for party, at in self.differing if any(it.party == party and at <= it.until for it in stays)}

        def view(world, party):
            return as_json(show(Sight(world.of(party), is_gm=True))) | {"parties": None}

        return (
            {*struck} - own != {*also_struck} - own
            or not at_the_table.isdisjoint((*struck, *also_struck))
            or standpoints[:2] != standpoints[2:]
            or any(each.was_at(*entry) for each in standpoints for entry in self.differing)
            or any(view(state, party) != view(other_state, party) for party in present)
        )

    @property
    def watchers(self):
        return self.plain.table.chairs

    def positions(self):
        return range(self.plain.table.position - 12, self.plain.table.position + 1)

    def regroup(self):
        rng, parties = self.rng, self.plain.state.parties
        everyone = sorted(self.plain.state.everyone())
        for _ in range(4):
            movers = rng.sample(everyone, rng.choice((0, 1, 1, 2)))
            movers = list(dict.fromkeys(movers + rng.choice(([], [self.ana_plays()])))) or [self.ana_plays()]
            id, flag = f"p{self.plain.table.position}", rng.random() < 0.7
            moves = self.plain.table.log(kind="form_party,join_party,merge_party")
            command = rng.choice(
                [
                    *5 * [{"type": "join_party", "characters": movers, "to": rng.choice(parties)}],
                    {"type": "form_party", "id": id, "name": id, "characters": movers, "with_session": flag},
                    {"type": "merge_party", "party": rng.choice(parties), "into": rng.choice(parties), "wrap_up": flag},
                    {"type": "undo", "position": rng.choice(moves[-4:]).position, "cascade": True},
                    {"type": "undo", "position": rng.choice(self.positions()), "cascade": True},
                    {"type": "undo", **rng.choice(({}, {"after": rng.choice(self.positions())})), "cascade": True},
                    {"type": "redo"},
                ]
            )
            if self.in_both(command, rng.choice(parties)):
                return

    def ana_plays(self):
        return self.rng.choice(self.plain.ana.stored.characters)

    def begin_or_end_an_evening(self):
        party = self.rng.choice(self.plain.state.parties)
        # A number of its own, since those of game sessions may have gaps.
        start = {"type": "start_session", "number": 10 * self.plain.table.position}
        if party in self.busy.state.parties and not self.in_both(start, party):
            self.in_both({"type": "end_session"}, party)

    def near_by(self):
        rng, party = self.rng, self.plain.ana.seat.party
        shared = [position for position in self.positions() if position not in dict(map(reversed, self.differing))]
        known = self.plain.known_in(party) | {"position": shared or [1], "seat": [self.plain.ana.id]}
        for type in rng.sample(sorted(set(commands()) - {*REGROUPING, "start_session"}), 3):
            self.in_both(Improviser(rng, known, audio=AUDIO.id).command(type), party)

    def by_the_player(self):
        """She also guesses at ids and positions that she shouldn't know."""
        rng = self.rng
        known = self.plain.known_in(self.plain.ana.seat.party) | {"position": self.positions()}
        for kind, ids in self.busy.known_in(rng.choice(self.busy.state.parties)).items():
            known[kind] = [*known[kind], *ids[-2:]]
        known["character"] += 3 * list(self.plain.ana.stored.characters)
        known["page"] = [*known["page"], "xa", "x1"]
        types = sorted(type for type, kind in commands().items() if kind.sent_by == "player")
        for type in rng.sample([*types, "undo", "undo", "react", "share_page", "write_page"], 5):
            command, seed = Improviser(rng, known).command(type), rng.random()
            entries = [world.send_as_ana(command, seed) for world in self.worlds]
            self.done["player"] += all(entries)

    def step(self):
        far = [self.errand, self.errand, self.errand, self.anything_far_away] if self.far_parties() else []
        near = [self.near_by, self.by_the_player, self.begin_or_end_an_evening]
        self.rng.choice([*far, *near, self.regroup, self.regroup])()
        for one, other in zip(*(world.table.chairs for world in self.worlds), strict=True):
            for heard, also_heard in zip(one.heard, other.heard, strict=True):
                assert heard == also_heard
            one.heard, other.heard = [], []

    def compare(self, head, routes=""):
        characters = [
            "sol",
            "nia",
            "wolf",
            *sorted(set(self.busy.state.everyone()) - {*self.plain.state.everyone()})[:1],
        ]
        paths = [f"characters.{id}.{part}" for id in ("sol", "nia", "mira") for part in ("conditions", "portrait")]
        targets = ways_out.targets(
            head=head,
            parties=["main", "n", "s"],
            characters=characters,
            pages=["letter", "a", *sorted(id for id in self.busy.state[Page] if id.startswith("x"))[:2]],
            sessions=[*sorted({each.number for each in self.busy.table.sessions()})[-4:], 99999],
            words=["zzyx", "nothing", "a"],
            paths=[*paths, "party.resources", "date.day", "music", "session", "encounter"],
            pictures=[PICTURE.id, FAR_PICTURE.id],
            audio=[AUDIO.id],
        )
        wanted = [target for target in targets if target.startswith(routes)]
        one, other = (ways_out.read(world.table, world.tokens, wanted) for world in self.worlds)
        for target in one:
            assert one[target] == other[target], target
        return one


@pytest.fixture(scope="module")
def stage(migrated_file, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "now", lambda: "2030-01-01T20:00:00.000Z")
        patch.setattr(Workers, "run", InProcess.run)
        for module in ("engine.scene", "commands.wiki", "commands.parties", "runtime.founding"):
            patch.setattr(f"campaign.{module}.new_id", lambda: IDS.randbytes(6).hex())
        IDS.seed("stage")
        table = parted(staged(migrated_file, tmp_path_factory.mktemp("stage")))
        in_turns(table.database, storing(table.campaign, FAR_PICTURE, [FAR_PAINTING]))
        table.do("reveal_page", page="letter", everyone=True)
        table.do("form_party", id="w", name="West")
        table.database.close()
        yield table.database.location, table.campaign


def compared(stage, tmp_path_factory, seed, done):
    pair = TwoWorlds(*(World(stage, tmp_path_factory.mktemp("world"), seed) for _ in range(2)), Random(seed), done)
    for _ in range(STEPS):
        pair.step()
    head = pair.plain.table.position
    answers = pair.compare(head)
    for chair in pair.watchers:
        one, other = (ways_out.played_back(world.table, chair.seat) for world in pair.worlds)
        assert one == other
    if seed % 6 == 0:
        for world in pair.worlds:
            world.fill_the_index()
        assert pair.compare(head, ("/log", "/why", "/notes", "/appearances")).items() <= answers.items()
    for world in pair.worlds:
        world.table.database.close()


def test_what_another_party_did_makes_no_difference(stage, tmp_path_factory):
    done = Counter()
    for seed in SEEDS:
        compared(stage, tmp_path_factory, seed, done)
    assert min(done["far"], done["both"]) > 10 * len(SEEDS) and min(done["player"], done["undo"]) > len(SEEDS), done
    if is_full_run():
        reached = ("form_party", "join_party", "merge_party", "came to where they differ")
        assert all(done[each] for each in reached), done
