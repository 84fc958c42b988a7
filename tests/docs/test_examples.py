import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import Queue

import pytest

from tests.support.cast import lurker
from tests.support.server import clean_environment

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def running(example, seat, **settings):
    environment = clean_environment(CAMPAIGN_LINK=str(seat.link), NO_PROXY="127.0.0.1", **settings)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, EXAMPLES / example], env=environment, **pipes) as process:
        try:
            yield process.stdout.readline()
        finally:
            process.kill()


@pytest.fixture
def chat():
    """A webhook on loopback that turns its first message away, as a busy one would."""
    messages, statuses = Queue(), iter([429])

    class Webhook(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if (status := next(statuses, 204)) == 204:
                messages.put(message)
            self.send_response(status)
            self.send_header("Retry-After", "0")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Webhook) as webhook:
        threading.Thread(target=webhook.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{webhook.server_port}/hook", messages
        webhook.shutdown()


def test_the_dice_bot_rolls_for_public_notes(server, gm):
    updates = gm.follow()
    next(updates)
    with running("dice_bot.py", server.invite(gm, "Bot")) as greeting:
        assert greeting == "Listening at The Orc Road.\n"
        gm.do("note", text="!roll 1d4 in secret", to=["Bot"])
        gm.do("note", text="!roll 1d1+6 for luck")
        gm.do("note", text="!roll 2d")
        answers = (update.entry for update in updates if update.entry.by == "Bot")
        assert next(answers).text == "Bot rolls 1d1+6 (for luck): [1] + 6 = 7."
        assert next(answers).text.startswith("That can't be rolled.")


def test_the_relay_posts_no_secret_and_rings_nobody(server, gm, chat):
    url, messages = chat
    with running("chat_relay.py", server.invite(gm, "Relay", "viewer"), CHAT_WEBHOOK=url):
        gm.send(lurker())
        gm.do("note", text="Psst.", to=["Relay"])
        gm.do("note", text="@everyone <@123> *run*")
        message = messages.get(timeout=30)
    assert message == {"content": "@\u200beveryone \\<@\u200b123\\> \\*run\\*", "allowed_mentions": {"parse": []}}


def test_the_relay_refuses_a_seat_that_hears_secrets(gm, chat):
    with running("chat_relay.py", gm, CHAT_WEBHOOK=chat[0]) as greeting:
        assert "viewer's link" in greeting
