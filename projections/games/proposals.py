"""The characters that wait for the game master to accept them."""

from msgspec import json

from events.games.proposals import CharacterProposed, Draft, ProposalClosed
from events.marks import Internal, Public
from projections.fold import fit, fold
from projections.records import Record, record, shown
from projections.state import State
from projections.views.marked import Json
from projections.views.sight import Sight


@record("proposals", words={"seat": None, "draft": None})
class Proposal(Record, kw_only=True):
    name: Public[str]
    seat: Public[str]
    fields: Internal[Draft]


@shown(Proposal)
def draft(sight: Sight, proposal: Proposal) -> Public[Json]:
    fields: Json = json.decode(json.encode(proposal.fields))
    return fields


@fit(CharacterProposed)
def is_new(state: State, event: CharacterProposed) -> bool:
    return not state.holding(Proposal, event.proposal)


@fold(CharacterProposed)
def propose(state: State, event: CharacterProposed) -> None:
    state.put(Proposal(id=event.proposal, name=event.draft.name, seat=event.seat, fields=event.draft))


@fit(ProposalClosed)
def is_waiting(state: State, event: ProposalClosed) -> bool:
    return event.proposal in state[Proposal]


@fold(ProposalClosed)
def close(state: State, event: ProposalClosed) -> None:
    state.drop(state[Proposal][event.proposal])
