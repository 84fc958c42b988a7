from campaign.server.endpoint import Call, endpoint


@endpoint("GET", "/healthz", "anyone")
async def check_health(call: Call) -> dict[str, str]:
    """Answers once the server can serve."""
    return {"status": "ok"}
