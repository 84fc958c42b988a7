import re

import pytest

from tests.support.server import Server


@pytest.mark.core
def test_the_demo_prints_its_links_and_is_played_once(tmp_path):
    with Server(tmp_path, "--demo") as server:
        server.stop()
        server.start()
        gm, phone, _, keeper, sela = map(server.client, re.findall(r"http\S+/c/\S+", server.output.read_text())[:5])
        assert {"shoot", "recall", "hold_funeral"} <= {entry.kind for entry in phone.log()}
        assert len(gm.state().state["characters"]) == len(phone.state().state["characters"]) + 1
        assert len(gm.pages()) == len(phone.pages()) + 1 > 5
        assert len(server.owner().campaigns()) == 2
        assert sela.state().state["encounter"]["turn"] == "sela"
        party = [each for each in sela.state().state["characters"].values() if each["party"]]
        assert [(each["attributes"]["level"], each.get("choices")) for each in party] == [(5, None)] * 4
        keeper.do("end_encounter")
        [plan] = keeper.prepared_encounters()
        assert len(keeper.do("spring_encounter", encounter=plan["id"]).outcome["ids"]) == 4
