"""Endpoints for the odds of dice and commands, for how a roll is read, and for each rule set's `questions`."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, get_args, get_type_hints

import msgspec

from campaign.dice.odds.plan import TooExpensive, allowing
from campaign.engine.command import parse_command
from campaign.engine.deciding import where_it_happens
from campaign.engine.odds import OddsQuery
from campaign.engine.rulesets import installed
from campaign.engine.scene import Scene
from campaign.problems import Problem, RateLimited, TooLarge, Unavailable
from campaign.server.endpoint import Call, answers, endpoint
from campaign.wire import odds as wire
from campaign.wire.query import C, Query

T = TypeVar("T")

_IN_A_THREAD_SECONDS = 0.25
_MOST_BYTES_OF_SEVERAL = 4 * 1024**2


@endpoint("GET", "/api/odds", "token")
async def odds_of_dice(call: Call, query: OddsQuery) -> wire.Distribution:
    """The exact distribution of a `roll`, or of dice as a rule set reads them. Write a plus sign as %2B."""
    return await _work_out(call, await call.host.storage.in_thread(query.question))


@endpoint("POST", C + "/odds", "seat", accepts="application/json")
async def odds_of_command(call: Call, query: wire.CommandOddsQuery) -> wire.Odds:
    """The odds of a roll, a check or an attack, given as its command. It goes by what this seat may know."""
    return await _odds(call, await call.json(), query.as_seat)


@endpoint("POST", C + "/odds/each", "seat")
async def odds_of_each(call: Call, query: wire.CommandOddsQuery, body: wire.Commands) -> wire.OddsOfEach:
    """The odds of several commands, such as one attack on each foe. One that is refused has its problem instead."""
    answers, size = [], 0
    for command in body.commands:
        try:
            odds = await _odds(call, command, query.as_seat)
        except (RateLimited, Unavailable):
            raise
        except Problem as problem:
            answers.append(wire.OddsOrProblem(problem=problem.to_json()))
            continue
        if (size := size + len(cast(msgspec.Raw, odds))) > _MOST_BYTES_OF_SEVERAL and answers:
            raise TooLarge("These odds are too long to send together. Ask for fewer at once.")
        answers.append(wire.OddsOrProblem(odds))
    return wire.OddsOfEach(answers)


async def _odds(call: Call, raw: object, as_seat: str | None) -> wire.Odds:
    """Return one command's odds. Each takes its own turn, so asking for many gets a seat no more than its share."""
    command = parse_command(raw)

    def set_up(scene: Scene) -> Callable[[], wire.Odds]:
        command.require_played(scene := where_it_happens(command, scene))
        return command.question(scene)

    async with call.turn():
        return await _ask(call if as_seat is None else await call.as_seat(as_seat), set_up)


@answers(wire.ReadingQuery)
async def read_roll(call: Call, query: wire.ReadingQuery) -> wire.Reading:
    roll = await call.campaign.read(lambda loaded: loaded.scene_for(call.seat).parse(query.roll))
    return wire.Reading(roll.reading, roll.label, roll.secret, roll.blind, sorted(roll.names))


def _serve(asked: str | type[Query[Any]], set_up: Callable[[Scene, Any], Callable[[], Any]]) -> None:
    """Make an endpoint of one of a rule set's `questions`, with the types and the description that it has."""

    async def answer(call: Call, query: Any) -> Any:
        return await _ask(call, lambda scene: set_up(scene, query))

    hints = get_type_hints(set_up)
    answer.__name__, answer.__doc__ = set_up.__name__, set_up.__doc__
    answer.__annotations__ |= {"query": hints["query"], "return": get_args(hints["return"])[-1]}
    if isinstance(asked, str):
        endpoint("GET", f"{C}/{asked}", "seat")(answer)
    else:
        answers(asked)(answer)


for rule_set in installed().values():
    for question in rule_set.questions.items():
        _serve(*question)


async def _ask(call: Call, set_up: Callable[[Scene], Callable[[], T]]) -> T:
    return await _work_out(call, await call.campaign.read(lambda loaded: set_up(loaded.scene_for(call.seat))))


async def _work_out(call: Call, question: Callable[[], T]) -> T:
    """Answer a question in a thread, or in the worker pool if it takes too long.

    Everyday odds are answered sooner than a worker process could start. The rest would hold up the tables.
    """
    storage = call.host.storage

    def answer() -> bytes:
        try:
            with allowing(_IN_A_THREAD_SECONDS):
                return _encoded(question)
        except TooExpensive:
            return storage.workers.run(_encoded, question)

    # A million totals are encoded where they were worked out, and pass through here as they are.
    return cast(T, msgspec.Raw(await storage.in_job_thread(answer)))


def _encoded(question: Callable[[], object]) -> bytes:
    return msgspec.json.encode(question())
