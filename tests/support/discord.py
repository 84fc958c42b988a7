"""A webhook on loopback that answers as Discord's documentation says, or with the failures that a test lines up."""

import json
import math
import re
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.server.watching import eventually

TOKEN = "Secret-webhook_Token"
BAD_GATEWAY = 502, {}, "<html>Bad gateway</html>"
UNKNOWN_WEBHOOK = 404, {}, {"message": "Unknown Webhook", "code": 10015}
INVALID_FORM = 400, {}, {"message": "Invalid Form Body", "code": 50035}
NO_SUCH_PATH = 404, {}, {"message": "404: Not Found", "code": 0}
BLOCKED = 403, {}, "<html>Cloudflare: access denied</html>"

_DEFAULT_VERSION = 6


def rate_limited(seconds, header=None):
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
    return 429, {"Retry-After": header or math.ceil(seconds), "X-RateLimit-Scope": "user"}, body


def _in_version(version, status, headers, body):
    """Before version 8, waits were in milliseconds."""
    if version < 8 and isinstance(body, dict) and "retry_after" in body:
        wait = round(1000 * body["retry_after"])
        return status, headers | {"Retry-After": wait}, body | {"retry_after": wait}
    return status, headers, body


class Discord(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Webhook)
        self.url = f"http://127.0.0.1:{self.server_port}/api/webhooks/1/{TOKEN}"
        self.messages, self.tries, self.queries, self.versions = [], [], [], []
        self.rung = []
        self.has_versions = True
        self.next_answers = deque()
        """None lets a message through."""
        self.usual_answer = None
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.may_answer.set()
        self.shutdown()
        self.server_close()

    def heard(self, words):
        """All that was posted, once these words have been."""
        eventually(lambda: any(words in message for message in self.messages))
        return "\n".join(self.messages)

    def answer(self, message):
        self.tries.append(time.monotonic())
        self.may_answer.wait()
        if failure := self.next_answers.popleft() if self.next_answers else self.usual_answer:
            return failure
        content = message["content"]
        if not content.strip() or len(content.encode("utf-16-le")) > 4000:
            return INVALID_FORM
        allowed = message.get("allowed_mentions", {"parse": ["users"]})
        if "users" in allowed.get("parse", []) and allowed.get("users"):
            return INVALID_FORM
        self.rung += [user for user in re.findall(r"<@!?(\d+)>", content) if user in allowed.get("users", [])]
        self.messages.append("Everyone is rung." if allowed.get("parse") or allowed.get("roles") else content)
        return 200, {"X-RateLimit-Remaining": 4, "X-RateLimit-Reset-After": 2}, {"id": "1", "content": content}


class _Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        status, headers, body = self._answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def _answer(self, message):
        url = urlsplit(self.path)
        route = re.fullmatch(rf"/api(?:/v(\d+))?/webhooks/1/{TOKEN}", url.path)
        if not re.match(r"DiscordBot \(\w+:\S+, [\d.]+\)", self.headers.get("User-Agent", "")):
            return BLOCKED
        if not route or (route[1] and not self.server.has_versions):
            return NO_SUCH_PATH
        self.server.queries.append(parse_qs(url.query))
        self.server.versions.append(version := int(route[1] or _DEFAULT_VERSION))
        return _in_version(version, *self.server.answer(message))

    def log_message(self, *details):
        pass
