"""A real `campaign serve` process on loopback, and raw sockets to it."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx2
import psutil
from websockets.sync.client import connect

from campaign.client import Client, Owner
from projections.views.patch import merge

OWNER_TOKEN = "the-owner-of-a-test-server"
CAMPAIGN = [sys.executable, "-m", "campaign"]


def clean_environment(**settings):
    return {name: value for name, value in os.environ.items() if not name.startswith("CAMPAIGN_")} | settings


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def reserved_port():
    """The system gives it to nobody else, and connections to it are refused until a server listens there."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def end_backups(data):
    """A large automatic backup outlives the server or command that began it, and would go on working in the folder."""
    errors = str(data.resolve() / "backup-errors.txt")

    def is_its_backup(process):
        with suppress(psutil.Error):
            return "backup" in process.cmdline() and any(file.path == errors for file in process.open_files())

    for process in filter(is_its_backup, psutil.process_iter()):
        with suppress(psutil.NoSuchProcess):
            process.kill()
        while is_its_backup(process):
            time.sleep(0.02)


class Server:
    def __init__(self, folder, *arguments, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.data, self.output, self.arguments = folder / "data", folder / "output.txt", arguments
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        defaults = {"CAMPAIGN_DATA": str(self.data), "CAMPAIGN_OWNER_TOKEN": OWNER_TOKEN, "CAMPAIGN_RATE_LIMIT": "0"}
        self.environment = clean_environment(**defaults | settings)
        self.owner_link = f"{self.url}/#{OWNER_TOKEN}"
        self.resources = ExitStack()
        # By default both ends drop an idle connection after 5 seconds, and a request sent just then is reset.
        limits = httpx2.Limits(keepalive_expiry=1)
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=60, limits=limits)
        self.resources.enter_context(self.http)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()
        self.resources.close()

    def start(self, **popen):
        with self.output.open("a") as output:
            command = [*CAMPAIGN, "serve", "--port", str(self.port), *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=output, stderr=output, **popen)
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx2.TransportError):
                if self.http.get("/healthz").is_success:
                    return
            time.sleep(0.05)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.output.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def restart(self):
        self.kill()
        self.start()

    def run(self, *words):
        """What a verb prints as JSON, on the server's own machine."""
        done = subprocess.run([*CAMPAIGN, *words, "--json"], env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def request(self, method, path, token=OWNER_TOKEN, headers=None, **details):
        bearer = {"Authorization": f"Bearer {token}"} if token else {}
        return self.http.request(method, path, headers=bearer | (headers or {}), **details)

    def ask(self, seat, method, path, **details):
        """A raw request by a seat, to a path inside its campaign."""
        return self.request(method, f"/api/campaigns/{seat.link.campaign}{path}", seat.link.token, **details)

    def owner(self):
        return self.resources.enter_context(Owner(self.owner_link))

    def client(self, link, **options):
        return self.resources.enter_context(Client(str(link), **options))

    def new_campaign(self, name="The Orc Road", rules="era"):
        """The game master's client."""
        return self.client(self.request("POST", "/api/campaigns", json={"name": name, "rules": rules}).json()["link"])

    def invite(self, gm, name, role="player", characters=()):
        return self.client(gm.invite(name, role, characters).link)

    def open_socket(self, campaign, query="", **options):
        url = f"ws://127.0.0.1:{self.port}/api/campaigns/{campaign}/live{query}"
        options = {"proxy": None, "max_size": None, "max_queue": None, "close_timeout": 1} | options
        # Many stay open to the end of the run. Pings draw from `random`, which Hypothesis would blame on a strategy.
        options.setdefault("ping_interval", None)
        return Socket(self.resources.enter_context(connect(url, **options)))

    def knock(self, seat, **hello):
        """A socket that has said hello."""
        table = self.open_socket(seat.link.campaign)
        table.send(**{"type": "hello", "token": seat.link.token} | hello)
        return table

    def sit(self, seat, **hello):
        """A socket that has said hello and has its state."""
        table = self.knock(seat, **hello)
        table.wait_for("state")
        return table


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.state = self.epoch = None
        self.heard, self._unread = [], []

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def command(self, id, command):
        """Send one, and return the frame that answers it."""
        self.send(type="command", id=id, command=command)
        return self.wait_for("done", "refused")

    def next(self, timeout=30):
        if not self._unread:
            frame = json.loads(self.connection.recv(timeout))
            self._unread = frame if isinstance(frame, list) else [frame]
        self.heard.append(message := self._unread.pop(0))
        if message["type"] == "state":
            self.state, self.epoch = message["state"], message["epoch"]
        elif "patch" in message:
            self.state = merge(self.state, message["patch"])
        return message

    def wait_for(self, *types):
        while (message := self.next())["type"] not in types:
            pass
        return message

    def reach(self, position):
        while position not in self.positions():
            self.next()

    def positions(self):
        return [message["entry"]["position"] for message in self.heard if message["type"] == "entry"]
