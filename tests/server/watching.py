"""Waiting for a server to get somewhere, and looking at it from outside."""

import json
import time
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed

needs_proc = pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="This reads Linux's /proc.")


def eventually(check, seconds=90, pause=0.02):
    """The first true answer. The deadline is only there to end a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (answer := check()):
        assert time.monotonic() < deadline, f"{check.__qualname__}, line {check.__code__.co_firstlineno}, stayed false."
        time.sleep(pause)
    return answer


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.request("GET", "/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return next((sample.value for sample in samples if (sample.name, sample.labels) == (name, labels)), 0)


def megabytes(server, kind="VmRSS"):
    """What Linux says of the process: VmRSS is its memory now, and VmHWM the most that it has had."""
    lines = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(kind)) / 1024


def logged(server):
    return [json.loads(line) for line in server.output.read_text().splitlines() if line.startswith("{")]


def hear_out(table):
    """Read a socket to its end, and return the code with which the server closed it."""
    try:
        while True:
            table.next()
    except ConnectionClosed as closed:
        return closed.rcvd and closed.rcvd.code


def is_turned_away(table, code):
    """Whether the server's last word on a socket is this refusal, with the matching advice on coming back."""
    closing = hear_out(table)
    return (table.heard[-1]["problem"]["code"], closing) == (code, 1013 if code == "unavailable" else 1008)
