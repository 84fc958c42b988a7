"""A campaign's game, as a TOML file."""

from campaign.rulesets.games.editions import Update
from campaign.rulesets.games.files import file_of, shipped, shipped_file
from campaign.rulesets.games.game import SetGame
from campaign.rulesets.kit import C, Invalid, NotFound, limits
from campaign.rulesets.kit.files import decode_text, validate
from campaign.rulesets.kit.routes import Call, Response, SeenEntry, answers, endpoint
from campaign.wire.games import GameCheck, GameFileQuery, GameQuery, GameUpdate, GameUpdateQuery
from projections.games.sheet import GameInPlay


@endpoint("POST", C + "/game", "gm", accepts="application/toml")
async def set_game(call: Call, query: GameQuery, key: str | None) -> SeenEntry | GameCheck:
    """Play by a game file. A mistake is refused with its `line` or its key. A `preview` only checks the file."""
    content = await call.content(limits.GAME_BYTES, "A game file")
    call.host.pace.spend(call.seat)
    if not content.strip():
        raise Invalid('This file is empty. A game needs at least a line such as name = "My game".')
    async with call.turn():
        source = await call.host.storage.in_thread(decode_text, content)
        if query.preview:
            game, found = await call.host.storage.in_thread(validate({"source": source}, SetGame).checked)
            return GameCheck(game.name, len(game.values) + len(game.derived), len(game.actions), *found)
    return await call.do({"type": SetGame.type, "source": source}, key)


@answers(GameFileQuery)
async def download_game(call: Call) -> Response:
    held = await call.campaign.read(lambda loaded: loaded.state.find(GameInPlay))
    if held is None:
        raise NotFound("This campaign has no game file. A game master can give it one.")
    return _download(await call.host.storage.in_thread(file_of, held))


@answers(GameUpdateQuery)
async def preview_game_update(call: Call) -> GameUpdate:
    call.host.pace.spend(call.seat)
    return await call.campaign.read(lambda loaded: Update(loaded.state).preview())


@endpoint("GET", "/api/games/{name}", "token", gives="application/toml")
async def download_shipped_game(call: Call, name: str) -> Response:
    """The file of a game that comes with the server, to start from."""
    if name not in shipped():
        raise NotFound("No game of that name comes with the server. /api/games lists them.")
    return _download(shipped_file(name))


def _download(source: str) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="game.toml"'}
    return Response(source, media_type="application/toml; charset=utf-8", headers=headers)
