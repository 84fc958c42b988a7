import os
import stat

import pytest

from tests.support.server import Server
from tests.support.sound import noise


@pytest.fixture
def careless_umask():
    before = os.umask(0)
    yield
    os.umask(before)


@pytest.mark.parametrize("was_there", [False, True], ids=["a new folder", "a folder that is open to all"])
def test_all_that_is_written_to_the_data_folder_is_private(careless_umask, tmp_path, was_there):
    if was_there:
        (tmp_path / "data").mkdir()
    with Server(tmp_path) as server:
        gm = server.new_campaign()
        assert server.ask(gm, "POST", "/audio", content=noise()).is_success
        server.run("backup")
        assert server.request("DELETE", f"/api/campaigns/{gm.link.campaign}").is_success
        written = [*server.data.rglob("*"), *([] if was_there else [server.data])]
        assert {".sqlite", ".sqlite-wal", ".json", ".zip"} <= {path.suffix for path in written}
        assert [path.name for path in written if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
