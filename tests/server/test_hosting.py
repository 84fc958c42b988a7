"""The hosting page, held against the product and tried for real."""

import re
import shutil
import ssl
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from campaign.cli import cli
from events.catalog import import_features
from tests.server.watching import eventually
from tests.support.cast import note
from tests.support.server import OWNER_TOKEN, Server, Socket, free_port
from tests.support.sound import noise

PAGE = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")


def example(language, changes):
    [text] = re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def program(name, package):
    return shutil.which(name) or shutil.which(f"/usr/sbin/{name}") or pytest.skip(f"This needs {name}, from {package}.")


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
    nginx, port = program("nginx", "nginx-light"), free_port()
    certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out certificate.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([program("openssl", "openssl"), *certify.split(), *subject], cwd=tmp_path, check=True)
    trust, url = ssl.create_default_context(cafile=tmp_path / "certificate.pem"), f"https://127.0.0.1:{port}"
    with (
        Server(tmp_path, CAMPAIGN_PUBLIC_URL=url) as server,
        httpx2.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as https,
    ):
        changes = {":8417": f":{server.port}", "listen 443": f"listen 127.0.0.1:{port}", "/etc/ssl/campaign": tmp_path}
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log access.log; {folders}\n{example('nginx', changes)} }}"
        )

        def is_up():
            assert process.poll() is None
            with suppress(httpx2.ConnectError):
                return https.get("/readyz").is_success

        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
            try:
                eventually(is_up)
                yield https, trust
            finally:
                process.kill()


def test_pages_sockets_and_audio_pass_through_the_proxy(proxy, tmp_path):
    https, trust = proxy
    https.headers["Authorization"] = f"Bearer {OWNER_TOKEN}"
    made = https.post("/api/campaigns", json={"name": "The Orc Road"}).json()
    assert made["link"].startswith(f"{https.base_url}/c/")
    assert "<html" in https.get(made["link"]).text
    base = f"/api/campaigns/{made['id']}"

    with connect(f"wss://127.0.0.1:{https.base_url.port}{base}/live", ssl=trust, proxy=None) as connection:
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
