from campaign.server.endpoint import C, Call, endpoint
from projections.views.entry import SeenEntry, answer_for


@endpoint("POST", C + "/commands", "seat", accepts="application/json")
async def send_command(call: Call, key: str | None) -> SeenEntry:
    """Carry out a command. The answer comes once it is on disk, and a repeated `Idempotency-Key` never acts twice."""
    command = await call.json()
    call.host.pace.spend(call.seat)
    return answer_for(await call.campaign.do(call.seat, command, key), call.seat)
