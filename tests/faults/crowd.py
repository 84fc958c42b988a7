"""Clients that play on through anything, and remember all that they were told."""

import asyncio
import json
from collections import Counter
from contextlib import suppress
from itertools import count

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from projections.views.patch import merge


class Sitter:
    """One seat's client. It picks any node each time it connects, and sends a command until it has an answer."""

    def __init__(self, name, link, nodes, rng, *, is_gm, in_flight=0, pause=0.0):
        self.name, self.link, self.nodes, self.rng = name, link, nodes, rng
        self.is_gm, self.in_flight, self.pause = is_gm, in_flight, pause
        self.state = self.epoch = self.position = self.joined_at = self.node = None
        self.heard, self.answers, self.unanswered = [], {}, {}
        self.counts = Counter()
        self.seconds_between_tries = 0.1
        self._numbers, self._items = count(), []

    def _next_command(self):
        key = f"{self.name}-{next(self._numbers)}"
        self.unanswered[key] = self._choose(key)
        return key

    def _choose(self, key):
        rng = self.rng
        choices = [
            {"type": "note", "text": key, "secret": rng.random() < 0.5},
            {"type": "roll", "expression": "3d100"},
            {"type": "wound", "character": rng.choice(["mira", "gorzag"]), "amount": rng.randint(1, 9)},
            {"type": "heal", "character": rng.choice(["mira", "gorzag"]), "amount": rng.randint(1, 9)},
            {"type": "add_item", "id": key, "owner": "mira", "name": key, "kind": "gear"},
            {"type": "destroy_item", "item": self._items[0] if self._items else "nothing"},
            {"type": "strike", "character": "mira", "target": "gorzag"},
            {"type": "undo"},
            {"type": "redo"},
        ]
        [command] = rng.choices(choices, [6, 6, 6, 6, 3, 4, 2, 1, 0.5])
        if command["type"] == "add_item":
            self._items.append(key)
        elif command["type"] == "destroy_item":
            self._items = self._items[1:]
        return command

    def _settle(self, key, entry=None, problem=None):
        """Return whether the command is still to be sent again."""
        if problem and problem["code"] == "unavailable":
            self.counts["unavailable"] += 1
            return True
        assert entry or problem["code"] in ("refused", "not_found", "has_dependents"), problem
        command = self.unanswered.pop(key)
        if entry:
            assert entry["kind"] == command["type"]
            self.answers[key] = entry
        return False

    async def play_over_http(self):
        path, token = f"/api/campaigns/{self.link.campaign}/commands", self.link.token
        async with httpx2.AsyncClient(trust_env=False, timeout=None, verify=False) as http:
            while True:
                if not (self.in_flight or self.unanswered):
                    await asyncio.sleep(0.05)
                    continue
                key = next(iter(self.unanswered), None) or self._next_command()
                headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key}
                url, must_retry = self.rng.choice(self.nodes).url + path, True
                with suppress(httpx2.TransportError):
                    reply = await http.post(url, json=self.unanswered[key], headers=headers)
                    must_retry = self._settle(key, **{"entry" if reply.is_success else "problem": reply.json()})
                await asyncio.sleep(0.1 if must_retry else self.pause)

    async def play_over_a_socket(self):
        while True:
            node = self.rng.choice(self.nodes)
            url = f"ws://127.0.0.1:{node.port}/api/campaigns/{self.link.campaign}/live"
            with suppress(OSError, WebSocketException):
                async with connect(url, proxy=None, max_size=None, open_timeout=60, ping_interval=None) as socket:
                    await self._converse(socket, node)
            self.node = None
            await asyncio.sleep(self.seconds_between_tries)

    async def _converse(self, socket, node):
        hello = {"type": "hello", "token": self.link.token, "since": self.position, "epoch": self.epoch}
        await socket.send(json.dumps(hello))
        sent, retried, seated_at = set(), set(self.unanswered), None
        async for frame in socket:
            messages = json.loads(frame)
            for message in messages if isinstance(messages, list) else [messages]:
                if key := message.get("id"):
                    sent.remove(key)
                    if self._settle(key, message.get("entry"), message.get("problem")):
                        await asyncio.sleep(0.05)
                    elif key in retried and key in self.answers and self.answers[key]["position"] <= seated_at:
                        self.counts["found saved"] += 1
                else:
                    self._hear(message)
                    if message["type"] == "state" and seated_at is None:
                        seated_at, self.node = message["position"], node
            while seated_at and len(self.unanswered) < self.in_flight:
                self._next_command()
            for key in [key for key in self.unanswered if seated_at and key not in sent]:
                await asyncio.sleep(self.pause)
                sent.add(key)
                # There may be answers still to read.
                with suppress(ConnectionClosed):
                    await socket.send(json.dumps({"type": "command", "id": key, "command": self.unanswered[key]}))

    def _hear(self, message):
        if message["type"] == "state":
            if message["epoch"] != self.epoch:
                self.heard, self.joined_at = [], message["position"]
            self.state, self.epoch, self.position = message["state"], message["epoch"], message["position"]
        elif message["type"] == "entry":
            entry = message["entry"]
            self.position = entry["position"]
            self.heard.append((entry["position"], entry["kind"], entry["at"]))
            self.state = merge(self.state, message.get("patch", {}))
        else:
            assert message["problem"]["code"] == "unavailable", message
