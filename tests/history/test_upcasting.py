"""Give an event a new version, and an old log reads as the new one through every way out."""

import json
import shutil
from pathlib import Path

from tests.support.cast import hero, wounded
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
OLD = """

@event("healed")
class HealedInHalves(Event):
    who: Subject[str]
    halves: Public[int]

    def upcast(self):
        return Healed(character=self.who, amount=self.halves // 2)
"""


def release(folder, *edits):
    """A copy of the source in which `healed` has a version 2, as the environment that runs it."""
    for package in ("campaign", "events", "projections"):
        shutil.copytree(ROOT / package, folder / package)
    for name, old, new in (("events/health.py", '@event("healed",', '@event("healed", 2,'), *edits):
        source = (folder / name).read_text("utf-8")
        assert old in source
        (folder / name).write_text(source.replace(old, new) + OLD * (name == "events/health.py"), "utf-8")
    return {"PYTHONPATH": str(folder), "PYTHONSAFEPATH": "1"}


def test_an_old_log_is_upcast_on_every_way_out(tmp_path):
    writes_the_old = (
        "campaign/commands/health.py",
        "scene.record(Healed(character=patient.id, amount=amount))",
        "from events.health import HealedInHalves\n    scene.record(HealedInHalves(who=patient.id, halves=2 * amount))",
    )
    with Server(tmp_path, **release(tmp_path / "old", writes_the_old)) as server:
        gm = server.new_campaign()
        ana = server.invite(gm, "Ana")
        for command in ({"type": "start_session"}, hero(), hero("bran"), wounded(amount=9), wounded("bran", 9)):
            gm.send(command)
        healed = gm.do("heal", character="mira", amount=4)
        assert healed.position == 7
        server.stop()
        server.environment |= release(tmp_path / "new")
        server.start()

        new = [{"type": "healed", "character": "mira", "amount": 4}]
        gm.export(tmp_path / "export.zip")
        copies = [
            server.client(made.link)
            for made in (gm.fork("If"), server.owner().import_campaign(tmp_path / "export.zip"))
        ]
        for seat in (gm, ana, *copies):
            assert seat.log(kind="heal")[0].events == new
            assert seat.state().state["characters"]["mira"]["hp"]["current"] == 7
            assert "Mira took 9 damage from 1 wound, and was healed for 4." in seat.recap()
            assert seat.why("characters.mira.hp.current").changes[-1].entry.events == new
        missed = server.sit(ana, since=6, epoch=server.sit(ana).epoch)
        assert missed.heard[0]["entry"]["events"] == new and "halves" not in json.dumps(missed.heard)
        assert gm.preview_undo().entries[0].events == new
        assert gm.do("retarget", target="bran").text == "Wrong target. Bran is healed for 4."
