"""The reference is generated, and the server is held to it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema_rs import Draft202012Validator

from campaign.engine.command import commands
from campaign.server.endpoint import endpoints
from events.catalog import Event, catalog
from tests.support.cast import arrow, hero, stranger
from tests.support.server import OWNER_TOKEN

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
CHECKS += ",negative_data_rejection,ignored_auth"
# These would take the campaign or the token away from the requests that follow, or name any host.
DISRUPTIVE = ("set_webhook", "delete_campaign", "archive_campaign", "reissue_owner_link")
CONFIG = """
generation.max-examples = 15
parameters."path.campaign" = "{campaign}"
checks.negative_data_rejection.expected-statuses = [401, 403, 404, 405, 409, 413, 422]

[[operations]]
include-operation-id = "send_command"
generation.max-examples = 300
"""


@pytest.fixture(scope="module")
def document(server):
    return server.request("GET", "/api/openapi.json", token=None).json()


def validator(document, name):
    return Draft202012Validator({"$ref": f"#/components/schemas/{name}", "components": document["components"]})


@pytest.mark.core
def test_every_endpoint_command_and_event_is_described(document):
    schemas = document["components"]["schemas"]
    assert document["openapi"] == "3.1.0"
    assert all(document["paths"][each.described_path][each.method.lower()]["summary"] for each in endpoints())
    assert all(schemas[f"Command.{name}"]["description"] for name in commands())
    assert set(schemas["Event"]["discriminator"]["mapping"]) == {
        kind.part_of or kind.type for kind in catalog().values() if kind.part_of != Event.type
    }


def test_a_commands_schema_is_as_strict_as_the_server(document):
    command = validator(document, "Command")
    assert command.is_valid({"type": "note", "text": "Rain.", "secret": True})
    assert not command.is_valid({"type": "note", "text": "Rain.", "secrt": True})
    assert not command.is_valid({"type": "wound", "character": "mira", "amount": -1})


def test_the_frames_of_a_real_socket_fit_their_schema(document, server, gm):
    socket = server.sit(gm)
    socket.send(type="command", id="1", command=hero(gear=[{"name": "Arrow", "kind": "arrow", "grains": 300}]))
    socket.send(type="command", id="2", command={"type": "next_turn"})
    socket.wait_for("refused")
    assert {frame["type"] for frame in socket.heard} == {"state", "entry", "done", "refused"}
    for frame in socket.heard:
        validator(document, "ServerFrame").validate(frame)


def test_schemathesis_finds_no_fault(own_server, tmp_path):
    gm = own_server.new_campaign()
    for command in (hero(), stranger(), arrow(), {"type": "start_session"}):
        gm.send(command)
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(campaign=gm.link.campaign))
    arguments = ["--header", f"Authorization: Bearer {OWNER_TOKEN}", "--checks", CHECKS, "--phases", "examples,fuzzing"]
    arguments += ["--seed", "1", "--generation-database", "none", "--no-shrink"]
    arguments += ["--suppress-health-check", "all", *(f"--exclude-operation-id={name}" for name in DISRUPTIVE)]
    run = subprocess.run(
        [Path(sys.executable).with_name("schemathesis"), "run", f"{own_server.url}/api/openapi.json", *arguments],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert '"level":"error"' not in own_server.output.read_text()
