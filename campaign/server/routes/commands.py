from contextlib import suppress
from typing import Any

from campaign import limits
from campaign.problems import Invalid
from campaign.schemas import command_schemas
from campaign.server.endpoint import C, Call, endpoint
from projections.views.entry import SeenEntry, answer_for


@endpoint("POST", C + "/commands", "seat", accepts="application/json")
async def send_command(call: Call) -> SeenEntry:
    """Carry out a command. The answer comes once it is on disk, and a repeated `Idempotency-Key` never acts twice."""
    key = idempotency_key(call)
    command = await call.json()
    call.host.pace.spend(call.seat)
    return answer_for(await call.campaign.do(call.seat, command, key), call.seat)


def idempotency_key(call: Call) -> str | None:
    key = call.request.headers.get("idempotency-key")
    if key:
        # Headers are read as Latin-1. This makes a key in UTF-8 the same here as over the socket.
        with suppress(UnicodeError):
            key = key.encode("latin-1").decode()
    if key is not None and not 0 < len(key) <= limits.NAME_CHARACTERS:
        raise Invalid(f"`Idempotency-Key` must have 1 to {limits.NAME_CHARACTERS} characters.")
    return key


@endpoint("GET", "/api/commands", "anyone")
async def describe_commands(call: Call) -> dict[str, dict[str, Any]]:
    """The JSON Schema of each command, by its type. Forms and the command line are built from these."""
    return command_schemas()
