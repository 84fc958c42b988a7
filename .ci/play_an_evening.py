"""The main job, with nothing but an installed wheel: serve the demo, open two seats, and play."""

import re
import subprocess
import tempfile
from urllib.request import ProxyHandler, build_opener

from campaign.client import Client


def play(gm_link: str, player_link: str) -> None:
    with Client(gm_link) as gm, Client(player_link) as player:
        updates = player.follow()
        next(updates)
        gm.do("create_character", id="guest", name="Guest", hp=12, party=True)
        wound = gm.do("wound", character="guest", amount=5)
        arrived = next(update for update in updates if update.position == wound.position)
        assert arrived.state["characters"]["guest"]["hp"]["current"] == 7
        assert 2 <= player.do("roll", expression="2d6").outcome["total"] <= 12
        assert gm.recap().startswith("# Game session")

        browser = build_opener(ProxyHandler({}))
        page = browser.open(gm_link).read().decode()
        files = re.findall(r'(?:src|href)="(/[^"]+)"', page)
        assert files, "The page loads no script or style."
        for path in files:
            assert browser.open(gm.link.address + path).read()


with (
    tempfile.TemporaryDirectory() as data,
    subprocess.Popen(
        ["campaign", "serve", "--demo", "--port", "0", "--data", data], stdout=subprocess.PIPE, text=True
    ) as server,
):
    try:
        assert server.stdout
        links = (match[0] for line in server.stdout if (match := re.search(r"http\S+/c/\S+", line)))
        play(next(links), next(links))
    finally:
        server.terminate()
    assert server.wait() == 0
print("The installed wheel played an evening.")
