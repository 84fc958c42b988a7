"""Under any moves, merges and undos, a seat reads exactly the entries that the rules give it, and knows those pages."""

import os
from collections import Counter
from random import Random

import pytest

from campaign.problems import Problem
from campaign.runtime.queued_commands import queued_command
from projections.world import Page
from tests.properties import reachable
from tests.properties.whereabouts import Deed, Whereabouts
from tests.support.cast import hero, note

SEEDS = range(*map(int, os.environ.get("PARTY_SEEDS", "0:8").split(":")))
CAST, PARTIES, PAGES = "abcdef", ("main", "n", "s", "w"), ("inn", "tomb", "ford")


class Play:
    def __init__(self, table, rng):
        self.table, self.rng, self.done = table, rng, Counter()
        self.deeds, self.struck = {1: Deed()}, set()
        table.chairs = [table.display]
        for id in CAST[:3]:
            self.attempt(hero(id), Deed(makes=id))
        self.players = [table.invite(ids, characters=ids) for ids in ("a", "bc", "d", "fa")]

    @property
    def model(self):
        return Whereabouts({position: deed for position, deed in self.deeds.items() if position not in self.struck})

    def attempt(self, command, deed, party="main", seat=None):
        entry = self.table.play(
            queued_command(seat or self.table.stored.choosing(party), command, None, lambda _: None)
        )
        if isinstance(entry, Problem):
            assert entry.code != "unavailable", entry.__cause__
            return
        self.done[entry.kind] += 1
        if deed:
            self.deeds[entry.position] = deed
        else:
            self.struck ^= set(entry.events()[0].positions)
        if entry.kind == "form_party" and len(self.table.chairs) < 8:
            self.table.invite("Onlooker", self.rng.choice(("viewer", "player")), in_party=deed.to)

    def step(self):
        rng, model, head = self.rng, self.model, self.table.position
        here, there, new = rng.choice(model.parties), rng.choice(model.parties), rng.choice(PARTIES)
        movers = tuple(rng.sample(sorted(model.party_of), min(len(model.party_of), rng.choice((1, 1, 2)))))
        page, made, everyone = rng.choice(PAGES), rng.choice(CAST), rng.random() < 0.2
        revealing, player = Deed(here, is_everyones=everyone, reveals=page), rng.choice(self.players)
        theirs = model.party_for(player.stored.characters, "main")
        write = {"type": "write_page", "id": page, "title": page, "text": f"Version {head}."}
        is_new, is_open = page not in self.table.loaded.state[Page], rng.random() < 0.6
        writing = (
            Deed(here, reveals=page, is_secret=not is_open) if is_new else Deed(here, follows=model.reveals_of(page))
        )
        moves = [position for position, deed in self.deeds.items() if deed.to] or [head]
        choices = [
            *3 * [(note(), Deed(here), here)],
            (note(secret=True), Deed(here, is_secret=True), here),
            (note(), Deed(theirs), None, player.stored),
            (hero(made), Deed(here, makes=made), here),
            ({"type": "define_rest", "name": f"nap {head}", "hours": 1}, Deed(here, is_everyones=True), here),
            *2 * [(write | ({"hidden": not is_open} if is_new else {}), writing, here)],
            ({"type": "reveal_page", "page": page, "everyone": everyone}, revealing, here),
            *2 * [({"type": "share_page", "page": page}, Deed(theirs, reveals=page), None, player.stored)],
            ({"type": "hide_page", "page": page}, Deed(here, hides=page), here),
            *4 * [({"type": "join_party", "characters": movers, "to": there}, Deed(movers=movers, to=there), here)],
            *2
            * [
                (
                    {"type": "form_party", "id": new, "name": new, "characters": movers},
                    Deed(forms=True, movers=movers, to=new),
                    here,
                )
            ],
            (
                {"type": "merge_party", "party": here, "into": there},
                Deed(here, merges=True, movers=tuple(model.members(here)), to=there),
            ),
            ({"type": "undo", "position": rng.choice(moves), "cascade": True}, None, here),
            ({"type": "undo", "position": rng.randint(max(2, head - 8), head), "cascade": True}, None, here),
            *2 * [({"type": "redo", "position": rng.choice([None, *range(max(2, head - 4), head)])}, None, here)],
        ]
        self.attempt(*rng.choice(choices))

    def check(self):
        model, pages = self.model, self.table.loaded.state[Page]
        for chair in self.table.chairs:
            seat = chair.stored
            read, known = model.reading(seat.characters, seat.in_party)
            assert chair.seat.party == model.party_for(seat.characters, seat.in_party), seat
            assert {each.position for each in chair.log()} & model.deeds.keys() == read, seat
            assert {id for id, page in pages.items() if page.is_read_by(chair.seat)} == known, seat


@pytest.mark.parametrize("seed", SEEDS)
def test_a_seat_knows_exactly_what_it_was_there_for(table, seed):
    play = Play(table, Random(seed))
    for step in range(1, 121):
        play.step()
        if step % 10 == 0:
            play.check()
    reachable.check(table)
    assert play.done["form_party"] and play.done["undo"], play.done
