"""The hosting page, held against the product and tried for real."""

import re
import ssl
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from campaign.cli.group import cli
from events.catalog import import_features
from tests.support.cast import note
from tests.support.programs import changed, nginx, program
from tests.support.server import OWNER_TOKEN, Server, Socket, free_port
from tests.support.sound import noise

PAGE = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")


def example(language, changes):
    [text] = re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return changed(text, changes)


def test_every_setting_is_documented_and_no_other():
    import_features("campaign.cli.verbs")
    every = [option for verb in cli.commands.values() for option in verb.params if option.envvar]
    settings = {(option.opts[0], option.envvar or "") for option in (*cli.commands["serve"].params, *every)}
    assert set(re.findall(r"^\| `(--[\w-]+)` \| `?(\w*)", PAGE, re.MULTILINE)) == settings


def test_every_metric_is_documented_and_no_other(server):
    families = text_string_to_metric_families(server.request("GET", "/metrics").text)
    served = {family.name + "_total" * (family.type == "counter") for family in families}
    assert set(re.findall(r"^\| `(campaign_\w+)`", PAGE, re.MULTILINE)) == {n for n in served if "process_" not in n}


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "campaign.service"
    unit.write_text(example("ini", {"/opt/campaign-server/bin": Path(sys.executable).parent}))
    done = subprocess.run([program("systemd-analyze", "systemd"), "verify", unit], capture_output=True, text=True)
    assert (done.returncode, [line for line in done.stderr.splitlines() if unit.name in line]) == (0, [])


@pytest.fixture
def proxy(tmp_path):
    """An HTTPS client of nginx, and what it trusts. Only the ports and the certificate differ from the page's."""
    port = free_port()
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([program("openssl", "openssl"), *certify.split(), *subject], cwd=tmp_path, check=True)
    trust, url = ssl.create_default_context(cafile=tmp_path / "certificate.pem"), f"https://127.0.0.1:{port}"
    with (
        Server(tmp_path, CAMPAIGN_PUBLIC_URL=url) as server,
        httpx2.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as https,
    ):
        changes = {":8417": f":{server.port}", "listen 443": f"listen 127.0.0.1:{port}", "/etc/ssl/campaign": tmp_path}
        with nginx(tmp_path, example("nginx", changes), https):
            yield https, trust


def test_the_page_routes_as_the_compose_file_does():
    [route] = re.findall(r"map \$request_uri .*?\n}", PAGE, re.DOTALL)
    assert route in (Path(__file__).parents[2] / "deploy" / "nginx.conf").read_text()


def test_pages_sockets_and_audio_pass_through_the_proxy(proxy, tmp_path):
    https, trust = proxy
    https.headers["Authorization"] = f"Bearer {OWNER_TOKEN}"
    made = https.post("/api/campaigns", json={"name": "The Orc Road"}).json()
    assert made["link"].startswith(f"{https.base_url}/c/")
    assert "<html" in https.get(made["link"]).text
    base = f"/api/campaigns/{made['id']}"

    address, cookies = f"wss://127.0.0.1:{https.base_url.port}{base}/live", {"Cookie": "a=" + "b" * 20_000}
    with connect(address, ssl=trust, proxy=None, additional_headers=cookies) as connection:
        table = Socket(connection)
        table.send(type="hello", token=made["token"])
        assert table.command("1", note())["type"] == "done"
        table.reach(https.post(f"{base}/commands", json=note()).json()["position"])

    # This is more than nginx takes by default.
    sound = noise(seconds=100)
    id = https.post(f"{base}/audio", content=sound).json()["id"]
    cookie = https.post(f"{base}/audio-cookie", headers={"Origin": str(https.base_url)}).headers["set-cookie"]
    assert "Secure" in cookie
    del https.headers["Authorization"]
    assert https.get(f"{base}/audio/{id}", headers={"Range": "bytes=5-"}).content == sound[5:]
    assert made["token"] not in (tmp_path / "access.log").read_text()
