from typing import Any

from campaign.schemas import command_schemas
from campaign.server.endpoint import Call, endpoint


@endpoint("GET", "/api/openapi.json", "anyone")
async def describe_api(call: Call) -> dict[str, Any]:
    """This document."""
    from campaign.server.openapi import openapi

    return await call.host.storage.in_thread(openapi)


@endpoint("GET", "/api/commands", "anyone")
async def describe_commands(call: Call) -> dict[str, dict[str, Any]]:
    """The JSON Schema of each command, by its type. Forms and the command line are built from these."""
    return command_schemas()
