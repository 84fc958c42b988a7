"""The rule set's own HTTP endpoint."""

from campaign.rulesets.kit import C, Query
from campaign.rulesets.kit.routes import Call, answers

from .. import Nerves


class StrainedQuery(Query[list[str]]):
    """The ids of the characters who have at `least` this much stress."""

    url = C + "/strained"
    who = "gm"
    least: int = 1


@answers(StrainedQuery)
async def list_strained(call: Call, query: StrainedQuery) -> list[str]:
    return await call.campaign.read(
        lambda loaded: [
            id for id, nerves in loaded.state_for(call.seat)[Nerves].items() if nerves.stress >= query.least
        ]
    )
