"""All that some seats can read of a campaign, through the server's own routes."""

import asyncio
import io
from zipfile import ZipFile

import httpx2

from campaign.runtime import playback
from campaign.runtime.host import hosting
from campaign.server.app import create_app
from campaign.server.deletions import Deletions
from campaign.server.endpoint import endpoints
from campaign.settings import Settings
from campaign.wire.query import C
from events.store.backends import open_database

OF_THE_RULES = {"/game", "/compendium", "/compendium/{kind}/{name}", "/reading", "/best-arrow", "/damage-by-range"}
"""The routes that read nothing but the rules and the sheets in sight."""


def targets(*, head, parties, characters, pages, sessions, words, paths, pictures, audio):
    """What to ask each route."""
    moments, numbered = range(head, 0, -7), [f"?session={number}" for number in sessions]
    filters = [f"search={word}" for word in words] + [f"character={id}" for id in characters]
    filters += ["kind=note,roll,undo", "by_players=true", "here=true", f"before={head}&limit=3"]
    asked = {
        "/state": [f"?at={at}" for at in moments] + [f"?in_party={id}" for id in parties],
        "/log": ["?limit=1000", *(f"?{each}" for each in filters), *numbered],
        "/why": [f"?path={path}" for path in paths],
        "/showings": ["", *(f"?at={at}" for at in moments[1:4])],
        "/recap": ["", "?format=html", "?format=write-up", *numbered],
        "/news": [f"?after={at}" for at in (1, *moments[1:3])],
        "/dates": ["", *(f"?after={at}" for at in moments[1:4])],
        "/luck": ["", *numbered[:2]],
        "/memorial": ["", "?everyone=true"],
        "/pages": ["", f"?at={head - 15}", *(f"?search={word}" for word in words)],
        "/notes": [f"?search={word}" for word in words],
        "/notes/html": [f"?positions={','.join(map(str, range(max(1, head - 90), head + 1)))}"],
        "/character.json": [f"?character={id}" for id in characters],
        "/actions": [f"?character={id}" for id in characters[:2]],
        "/value": [f"?character={id}&name=STR" for id in characters[:2]],
    }
    ids = {"{page}": pages, "/pictures/{id}": pictures, "/audio/{id}": audio}
    for route in endpoints():
        path = route.described_path.removeprefix(C)
        if route.method == "GET" and route.who == "seat" and path not in OF_THE_RULES:
            if "{" in path:
                [those] = (each for ending, each in ids.items() if path.endswith(ending))
                yield from (f"{path.partition('{')[0]}{id}" for id in those)
            else:
                yield from (path + query for query in asked.get(path, [""]))


def read(table, tokens, wanted):
    """The answer to each seat at each target."""

    async def ask():
        settings = Settings(data=table.database.location.parent, rate_limit=0)
        async with hosting(settings, open_database(table.database.location)) as host:
            transport = httpx2.ASGITransport(create_app(host, Deletions(host), "http://table"))
            async with httpx2.AsyncClient(transport=transport, base_url="http://table") as http:
                return {
                    (name, target): _content(
                        await http.get(
                            C.format(campaign=table.campaign) + target, headers={"Authorization": f"Bearer {token}"}
                        )
                    )
                    for name, token in tokens.items()
                    for target in wanted
                }

    return asyncio.run(ask())


def _content(response):
    assert response.status_code in (200, 403, 404), (response.url, response.text)
    if response.headers["content-type"] != "application/zip":
        return response.text
    with ZipFile(io.BytesIO(response.content)) as archive:
        return repr({name: archive.read(name) for name in archive.namelist()})


def played_back(table, seat):
    """The frames that a seat would get of each game session."""
    plans = [table.read(playback.plan, session, 1) for session in table.sessions()]
    steps = ((plan, step) for plan in plans for step in plan.steps_for(seat))
    return [
        playback.numbered(table.read(playback.frame_of, plan, step), step, plan.steps_for(seat)) for plan, step in steps
    ]
