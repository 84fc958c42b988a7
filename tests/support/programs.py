"""The system's programs, which some tests need."""

import shutil
import ssl
import subprocess
from contextlib import contextmanager, suppress

import httpx2
import pytest

from tests.server.watching import eventually


def program(name, package):
    return shutil.which(name) or shutil.which(f"/usr/sbin/{name}") or pytest.skip(f"This needs {name}, from {package}.")


@contextmanager
def nginx(folder, configuration, client):
    """Run it with this in its `http` block, from when the client finds a node ready behind it."""
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}\n"
        f"http {{ access_log access.log; {folders}\n{configuration} }}"
    )

    def is_up():
        assert process.poll() is None
        with suppress(httpx2.ConnectError):
            return client.get("/readyz").is_success

    command = [program("nginx", "nginx-light"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as process:
        try:
            eventually(is_up)
            yield
        finally:
            process.kill()


@contextmanager
def caddy(folder, configuration, variables, *, http_port, https_port):
    """Run it on loopback alone, and yield what trusts its own authority. It asks no other for a certificate."""
    options = "admin off", "local_certs", "skip_install_trust", "default_bind 127.0.0.1", "ocsp_stapling off"
    ports = f"http_port {http_port}", f"https_port {https_port}"
    (folder / "Caddyfile").write_text("\n".join(["{", *options, *ports, "}", configuration]))
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with subprocess.Popen([program("caddy", "caddy"), "run"], cwd=folder, env=home | variables) as process:
        try:
            eventually(lambda: any(folder.glob("caddy/certificates/*/*/*.json")))
            yield ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
        finally:
            process.kill()


def changed(text, changes):
    """A file that users are given, with only what must differ in a test."""
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text
