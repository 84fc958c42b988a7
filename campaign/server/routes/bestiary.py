"""The game master's creatures and prepared encounters."""

import re
from functools import partial
from typing import Any

import msgspec

from campaign import limits
from campaign.commands.bestiary import ImportCreatures, sheet_of
from campaign.history.bestiary import plan_of, templates
from campaign.history.terms import Search
from campaign.problems import Invalid, NotFound
from campaign.rosters.past_characters import name_key
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.endpoint import Call, answers, endpoint
from campaign.server.uploads import read_upload
from campaign.wire import bestiary as wire
from campaign.wire.query import C
from events.bestiary import Template
from events.entry import searchable
from events.store.log import Log
from projections.bestiary import Creature, PreparedEncounter
from projections.views.entry import SeenEntry
from projections.views.state import Json


@answers(wire.BestiaryQuery)
async def list_creatures(call: Call, query: wire.BestiaryQuery) -> wire.Creatures:
    found = await _matching(call, query.search)
    return wire.Creatures(
        [wire.ListedCreature(each.id, each.name, each.about) for each in found[: query.limit]], len(found)
    )


async def _matching(call: Call, search: str) -> list[Creature]:
    sought = Search.of(search)
    every = await call.campaign.read(lambda loaded: list(loaded.state[Creature].values()))

    def narrowed() -> list[Creature]:
        found = (each for each in every if sought.matches(searchable(f"{each.name} {each.about}")))
        return sorted(found if sought.words else every, key=lambda each: name_key(each.name))

    return await call.host.storage.in_thread(narrowed)


@answers(wire.BestiaryExportQuery)
async def export_creatures(call: Call, query: wire.BestiaryExportQuery) -> list[dict[str, Any]]:
    return await _whole(call, await _matching(call, query.search))


@answers(wire.CreatureQuery)
async def read_creature(call: Call, creature: str) -> dict[str, Any]:
    if not (found := await call.campaign.read(lambda loaded: loaded.state.find(Creature, creature))):
        raise NotFound("There is no such creature. Choose one from the bestiary.")
    return (await _whole(call, [found]))[0]


async def _whole(call: Call, creatures: list[Creature]) -> list[Json]:
    return await call.host.storage.read_log(
        call.seat.campaign, lambda log: list(map(_as_defined, templates(log, creatures)))
    )


def _as_defined(template: Template) -> Json:
    own = {"id": template.id, "name": template.name, "hp": template.hp or template.hp_roll, "about": template.about}
    own |= {"hp_roll": template.hp and template.hp_roll}
    return {field: value for field, value in own.items() if value} | sheet_of(template)


@endpoint("POST", C + "/bestiary", "gm", accepts="application/octet-stream")
async def import_creatures(call: Call, query: wire.BestiaryFileQuery, key: str | None) -> SeenEntry:
    """Import a spreadsheet, a JSON list of creatures, or another tool's monsters, as one entry."""
    from campaign.rosters.monsters.files import called
    from campaign.server.bestiary_files import read_creatures, rules_of

    content = await call.content(limits.ROSTER_BYTES, "A bestiary")
    call.host.pace.spend(call.seat)
    rules = await call.campaign.read(rules_of)
    (creatures, report, lacking), unused = await read_upload(
        call, partial(read_creatures, rules, None), content, query.encoding
    )
    if lacking:
        # Few files build on the bestiary, so it is read only for those.
        known = await _whole(call, [each for each in await _matching(call, "") if name_key(each.name) in lacking])
        read = partial(read_creatures, rules, {name_key(each["name"]): each for each in known})
        (creatures, report, _), unused = await read_upload(call, read, content, query.encoding)
    command = {"type": ImportCreatures.type, "creatures": creatures}
    try:
        entry = await call.do(command, key, is_large=True)
    except Invalid as problem:
        # The refusal counts from 0 in a command that the sender never saw.
        if not (at := re.search(r"`creatures\[(\d+)\]\.", problem.detail)):
            raise
        which = called("Creature", int(at[1]) + 1, creatures[int(at[1])])
        raise Invalid(f"{which}: {problem.detail.replace(at[0], '`')}", **problem.extra) from None
    entry.outcome |= {"unused_columns": unused} | ({"report": [each._asdict() for each in report]} if report else {})
    return entry


@answers(wire.EncountersQuery)
async def list_prepared_encounters(call: Call) -> wire.PreparedEncounters:

    def present(loaded: LoadedCampaign) -> list[tuple[PreparedEncounter, Json]]:
        known = loaded.state[Creature]
        return [
            (each, {id: known[id].name for id in each.creatures}) for each in loaded.state[PreparedEncounter].values()
        ]

    def whole(log: Log, prepared: list[tuple[PreparedEncounter, Json]]) -> list[Json]:
        return [
            {"id": each.id, "creatures": names} | msgspec.to_builtins(plan_of(log, each)) for each, names in prepared
        ]

    return wire.PreparedEncounters(
        await call.host.storage.read_log(call.seat.campaign, whole, await call.campaign.read(present))
    )
