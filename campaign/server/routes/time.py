from msgspec import Struct

from campaign.clock import now
from campaign.server.endpoint import Call, endpoint


class ServerTime(Struct):
    now: str


@endpoint("GET", "/api/time", "anyone")
async def tell_time(call: Call) -> ServerTime:
    """The server's clock. Music starts by it, so a table whose own clock is wrong can still keep in step."""
    return ServerTime(now())
