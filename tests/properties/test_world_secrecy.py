"""Two worlds that differ only in their secrets look the same to a player, by every way out."""

import json
import shutil
from collections import Counter
from random import Random

from campaign import clock
from campaign.problems import Problem
from events.store.backends import open_database
from projections.world import Page
from tests.support.cast import lurker
from tests.support.effort import scaled
from tests.support.pictures import painted
from tests.support.table import Table, as_json
from tests.support.world import all_of_the_world, import_notes, page

NOTHING = {"type": "note", "text": "Nothing.", "secret": True}
OPEN = {"ford": "Reed Ford", "inn": "The Inn", "baron": "Baron"}
WORDS = ("A toll bridge.", "See [[Reed Ford]].", "[[The Inn#Cellar|Ale]] here.", "![[Baron]]", "[[Crypt]]", "## Cellar")
WORDS += ("[Down](Crypt.md) there.", "![[Crypt]]", "[[Leech|Him]] again.", "- one\n- two", "![[face.png]]")
WORDS += ("==Wet== #river", "Deep.[^1]\n\n[^1]: Or so.", "> [!tip]- Ale\n> Cheap. ^ale", "![[The Inn#^ale]]")
WORDS += ("[[Baron#Weakness]]", "![[Baron#Weakness]]", "![[Reed Ford#Cellar#Weakness]]", "![[The Inn#^stake]]")
PASSAGES = (" %%A vampire, see [[Reed Ford]].%%", "\n\n> [!secret]\n> ## Weakness\n> [[Baron]]", " <!-- vampire -->")
PASSAGES += (" %%![[fangs.png]]%%", " %%#undead%%", "\n\n> [!gm]- Vampire\n> ## Weakness\n\n^stake")
PASSAGES += ("\n\n```ad-secret\n## Weakness\n\nA vampire. ^stake\n```", " <!-- QueryToSerialize: LIST FROM #undead -->")
PASSAGES += (" %%Pale.[^2]%%\n\n[^2]: A vampire, see [[Baron]]. #undead", " [^vampire]\n\n%%[^vampire]: Yes.%%")
TYPED = (
    "[[Vampire]]",
    "![[fangs.png]]",
    "`",
    "%%",
    "So?[^2]",
    "[^vampire]: No.",
    "> [!gm] Hi",
    "```ad-secret",
    "^stake",
)
SEARCHES = ("vampire", "crypt", "leech", "bridge", "reed", "undead", "villains", "II")


class World:
    def __init__(self, migrated_file, folder, is_scheming):
        self.table = Table(open_database(shutil.copy(migrated_file, folder / "world.sqlite")))
        self.ana, self.ben, self.is_scheming = self.table.invite("Ana"), self.table.invite("Ben"), is_scheming
        self.seen = []
        self.table.send(lurker("wraith") if is_scheming else NOTHING)
        secret_art = {"Villains/fangs.png": painted("blue")} if is_scheming else {}
        import_notes(self.table, {"Gallery.md": "![[fangs.png]]", "Art/face.png": painted()} | secret_art)

    def attempt(self, chair, command):
        try:
            return chair.send(command)
        except Problem as problem:
            assert problem.code != "unavailable", problem.__cause__
            return None

    def with_secrets(self, paragraphs, rng):
        if not self.is_scheming:
            return "\n\n".join(paragraphs)
        front = rng.choice(("", "---\ntags: [undead]\naliases: [Vampire]\n---\n"))
        return front + "\n\n".join(each + rng.choice(("", *PASSAGES)) for each in paragraphs)

    def in_the_open(self, rng, secret_rng):
        id, paragraphs, kind = rng.choice(sorted(OPEN)), rng.sample(WORDS, 3), rng.randrange(10)
        write = {"type": "write_page", "id": id, "title": OPEN[id] + rng.choice(("", "", "", " II"))}
        if kind < 3:
            labels = {"folder": "Villains", "character": "wraith"} if self.is_scheming else {}
            text = self.with_secrets(paragraphs, secret_rng)
            return self.attempt(self.table, write | labels | {"text": text} | rng.choice(({}, {"hidden": False})))
        if kind < 6:
            is_readable = any(each["id"] == id for each in all_of_the_world(self.ana)["pages"])
            read = page(self.ana, id) if is_readable else None
            added = rng.choice(rng.choice((WORDS, TYPED)))
            text = f"{read.text if read else ''}\n\n{added}".strip()
            return self.attempt(self.ana, write | {"text": text, "revision": read.revision if read else None})
        if kind == 6:
            return self.attempt(
                self.table, {"type": "note", "text": self.with_secrets(paragraphs, secret_rng).split("---\n")[-1]}
            )
        type = rng.choice(("reveal_page", "reveal_page", "open_page", "open_page", "hide_page", "remove_page"))
        if rng.random() < 0.3:
            return self.attempt(self.ana, {"type": type, "page": rng.choice((id, "crypt"))})
        return self.attempt(self.table, {"type": type, "page": id})

    def behind_the_screen(self, rng):
        """It always leaves two entries."""
        table, start = self.table, self.table.position
        crypt = {"type": "write_page", "id": "crypt", "title": rng.choice(("Crypt", "Leech", "Reed Ford"))}
        readable = [each for each in table.loaded.state[Page].values() if each.id in OPEN and each.readers is None]
        match rng.randrange(5) if self.is_scheming else None:
            case 0:
                table.send(crypt | {"text": "The vampire of [[Reed Ford]].", "tags": ["undead"], "kind": "lair"})
            case 1:
                self.attempt(table, {"type": "reveal_page", "page": "crypt", "to": ["Ben"]})
            case 2:
                import_notes(table, {"Villains/Baron.md": "A vampire at [[The Inn]].", "Vampire.md": "[[Baron]]"})
            case 3 if readable:
                each = rng.choice(readable)
                text = f"%%A vampire.%%\n\n{page(table, each.id).text}"
                if "---" not in text:
                    table.do("write_page", id=each.id, title=each.name, text=text)
            case 4:
                table.send(crypt | {"text": "A vampire."})
                table.do("undo")
        while table.position < start + 2:
            table.send(NOTHING)

    def look(self):
        self.seen.append(all_of_the_world(self.ana, SEARCHES))

    def as_ana_knows_it(self):
        known = json.dumps([*self.seen, *self.ana.heard, *as_json(self.ana.log())])
        known = known.replace(self.table.campaign, "")
        return json.loads(known.replace(self.ana.id, "").replace(self.table.loaded.listing.epoch, ""))


def test_a_worlds_secrets_make_no_difference_to_a_player(migrated_file, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(clock, "now", lambda: "2030-01-01T20:00:00.000Z")
    monkeypatch.setattr("campaign.commands.wiki.new_id", lambda: "fresh")
    done = Counter()
    for seed in range(scaled(8)):
        worlds = [World(migrated_file, tmp_path_factory.mktemp("world"), is_scheming) for is_scheming in (False, True)]
        for step in range(30):
            for world in worlds:
                world.behind_the_screen(Random(f"secret {seed} {step}"))
                if entry := world.in_the_open(Random(f"{seed} {step}"), Random(f"passages {seed} {step}")):
                    done[entry.kind, entry.by] += 1
                world.look()
        for one, other in zip(*(world.as_ana_knows_it() for world in worlds), strict=True):
            assert one == other
    assert min(done["write_page", "Ana"], done["write_page", "Game master"]) > scaled(30), done
