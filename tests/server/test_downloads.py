"""A long log's download is sent while it is written, and is never taken for whole if it isn't."""

import httpx2
import pytest
from sqlalchemy import update

from campaign.worker_pool import NEAR
from events.store.schema import entries
from tests.archive.home import Home
from tests.history.test_index import play, run
from tests.support.cast import note
from tests.support.server import Server


def test_a_long_download_is_streamed_and_cut_off_at_damage_which_the_next_one_names(tmp_path):
    with Home(tmp_path / "data") as home:
        table = home.table()
        play(table, *[note()] * NEAR, {"type": "roll", "expression": "1d6"}, note("The last bell"))
        with Server(tmp_path) as server:

            def get(path):
                return server.request("GET", f"/api/campaigns/{table.campaign}/{path}")

            rolls, book = get("rolls.csv"), get("book")
            assert rolls.headers["transfer-encoding"] == book.headers["transfer-encoding"] == "chunked"
            assert '"1d6"' in rolls.text.splitlines()[1] and book.text.endswith("</html>")
            run(table, update(entries).where(entries.c.position == table.position - 1).values(details=b"ruin"))
            with pytest.raises(httpx2.RemoteProtocolError):
                get("rolls.csv")
            assert get("rolls.csv").json()["position"] == table.position - 1
