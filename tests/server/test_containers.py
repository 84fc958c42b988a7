"""The Dockerfile and the compose files. Docker is not needed: what they would run is run here, on loopback."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
import yaml
from websockets.sync.client import connect

from tests.server.watching import eventually, metric
from tests.support.cast import note
from tests.support.names import NameServer
from tests.support.programs import caddy, changed, nginx
from tests.support.server import OWNER_TOKEN, Server, Socket, reserved_port
from tests.support.sound import noise

ROOT = Path(__file__).parents[2]


def instructions(name):
    return re.findall(f"^{name} (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)


def services(file, **variables):
    """With `${NAME:-default}` and `${NAME:?complaint}` filled in."""

    def value(found):
        name, sign, default = found.groups()
        return variables.get(name, default) if sign == "-" else variables[name]

    return yaml.safe_load(re.sub(r"\$\{(\w+):([-?])(.*?)\}", value, (ROOT / "deploy" / file).read_text()))["services"]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """What the build is given."""
    folder, allowed = tmp_path_factory.mktemp("image"), (ROOT / ".dockerignore").read_text().split()
    for *sources, target in (each.split() for each in instructions("COPY") if not each.startswith("--from")):
        for source in sources:
            assert f"!{source}" in allowed
            (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, folder / target)
    return folder


def container(image, folder, service, changes):
    """The image's command, with the image's and the service's variables, and a folder for the service's volume."""
    [command], [volume], [mounted] = instructions("CMD"), instructions("VOLUME"), service["volumes"]
    variables = dict(each.split("=") for each in instructions("ENV") if not each.startswith("PATH"))
    assert variables.pop("CAMPAIGN_DATA") == volume == mounted.partition(":")[2]
    assert (ROOT / "deploy" / service["build"]).resolve() == ROOT
    program, verb, *arguments = json.loads(changed(command, {"0.0.0.0": "127.0.0.1"}))
    assert (program, verb) == ("campaign", "serve")
    variables |= json.loads(changed(json.dumps(service["environment"]), changes))
    return Server(folder, *arguments, **variables, PYTHONPATH=str(image), PYTHONSAFEPATH="1")


def is_healthy(node):
    [check] = instructions("HEALTHCHECK CMD")
    _, *arguments = json.loads(changed(check, {":8417": f":{node.port}"}))
    return subprocess.run([sys.executable, *arguments], capture_output=True).returncode == 0


def test_the_build_is_given_all_that_the_wheel_is_made_of(image):
    project = tomllib.loads((image / "pyproject.toml").read_text())
    needed = [project["project"]["readme"], *project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
    assert [name for name in needed if not (image / name).exists()] == []


def test_one_node_serves_links_that_its_host_can_open_and_keeps_its_data(image, tmp_path):
    service = services("one-node.yaml", CAMPAIGN_OWNER_TOKEN=OWNER_TOKEN)["node"]
    with container(image, tmp_path, service, {}) as node:
        assert is_healthy(node)
        made = node.request("POST", "/api/campaigns", json={"name": "The Orc Road"}).json()
        assert made["link"].startswith(f"http://localhost:{service['ports'][0].split(':')[1]}/c/")
        assert node.stop() == 0
        assert not is_healthy(node)
        node.start()
        assert node.request("GET", f"/api/campaigns/{made['id']}/state", made["token"]).is_success


def test_one_host_name_gives_links_pages_sockets_and_uploads_over_caddys_own_certificate(image, tmp_path):
    with ExitStack() as running:
        enter = running.enter_context
        plain, secure = enter(reserved_port()), enter(reserved_port())
        stack = services("public.yaml", CAMPAIGN_OWNER_TOKEN=OWNER_TOKEN, CAMPAIGN_HOST=f"localhost:{secure}")
        assert "ports" not in stack["node"]
        node = enter(container(image, tmp_path / "node", stack["node"], {}))
        text = (ROOT / "deploy" / stack["proxy"]["volumes"][0].partition(":")[0]).read_text()
        configuration = changed(text, {"node:8417": f"127.0.0.1:{node.port}"})
        trust = enter(caddy(tmp_path, configuration, stack["proxy"]["environment"], http_port=plain, https_port=secure))
        https = enter(httpx2.Client(base_url=f"https://localhost:{secure}", verify=trust, trust_env=False, timeout=60))
        https.headers["Authorization"] = f"Bearer {OWNER_TOKEN}"

        made = https.post("/api/campaigns", json={"name": "The Orc Road"}).json()
        assert made["link"].startswith(f"https://localhost:{secure}/c/")
        assert "<html" in https.get(made["link"]).text
        assert https.get(f"http://localhost:{plain}/").headers["location"].startswith("https://localhost")
        base, sound = f"/api/campaigns/{made['id']}", noise(seconds=100)
        table = Socket(enter(connect(f"wss://localhost:{secure}{base}/live", ssl=trust, proxy=None, close_timeout=0)))
        table.send(type="hello", token=made["token"])
        assert table.command("1", note())["type"] == "done"
        assert https.post(f"{base}/audio", content=sound).json()["size"] == len(sound)


def test_two_nodes_each_get_whole_campaigns_take_over_from_each_other_and_are_found_at_new_addresses(
    image, postgres_cluster, postgres, tmp_path
):
    stack = services("two-nodes.yaml", CAMPAIGN_OWNER_TOKEN=OWNER_TOKEN, POSTGRES_PASSWORD=postgres_cluster.password)
    database = {"@database/campaign": "@" + postgres.partition("@")[2]}
    with ExitStack() as running:
        enter = running.enter_context
        nodes = {name: enter(container(image, tmp_path / name, stack[name], database)) for name in ("node1", "node2")}
        port, file = enter(reserved_port()), stack["proxy"]["volumes"][0].partition(":")[0]
        changes = {f"{name}:8417": f"{name}:{node.port}" for name, node in nodes.items()}
        names = enter(NameServer(node1="127.0.0.1", node2="127.0.0.1"))
        lookouts = {"8401": enter(reserved_port()), "8402": enter(reserved_port())}
        changes |= {form.format(old): form.format(new) for old, new in lookouts.items() for form in (".1:{}", " {} ")}
        changes["127.0.0.11"] = names.address
        changes["listen 80"] = f"listen 127.0.0.1:{port}"
        owner = {"Authorization": f"Bearer {OWNER_TOKEN}"}
        http = enter(httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=owner, trust_env=False, timeout=60))
        enter(nginx(tmp_path, changed((ROOT / "deploy" / file).read_text(), changes), http))

        def play(path):
            address, cookies = f"ws://127.0.0.1:{port}{path}/live", {"Cookie": "a=" + "b" * 20_000}
            table = Socket(enter(connect(address, proxy=None, close_timeout=0, additional_headers=cookies)))
            table.send(type="hello", token=OWNER_TOKEN)
            table.wait_for("state")
            table.reach(http.post(f"{path}/commands", json=note()).json()["position"])
            return table.positions()

        made = [http.post("/api/campaigns", json={"name": "The Orc Road"}).json()["id"] for _ in range(30)]
        paths = [f"/api/campaigns/{id}" for id in made]
        assert [play(path) + play(path) for path in paths] == [[2, 3]] * 30
        loaded = [metric(node, "campaign_loaded") for node in nodes.values()]
        assert sum(loaded) == 30
        assert all(loaded)

        moving, sound = nodes["node1"], noise(seconds=20)
        moving.kill()
        assert {http.post(f"{path}/audio", content=sound).json()["size"] for path in paths[:8]} == {len(sound)}
        del names.addresses["node1"]
        assert [play(path) for path in paths] == [[4]] * 30
        nodes["node2"].kill()
        assert http.get("/readyz").status_code == 502

        moving.arguments += ("--host", "127.0.0.2")
        moving.http.base_url = f"http://127.0.0.2:{moving.port}"
        moving.start()
        names.addresses["node1"] = "127.0.0.2"
        eventually(lambda: http.get("/readyz").is_success)
        assert [play(path) for path in paths] == [[5]] * 30
