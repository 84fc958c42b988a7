"""Previewing what an undo or a redo would do, without changing anything."""

from collections import Counter
from collections.abc import Iterator, Sequence

from campaign.history.past import Past
from campaign.history.regrouping import changes_in_the_world
from campaign.history.replay import state_at
from campaign.history.revision import Revision
from campaign.history.summary import records_affected
from campaign.prose import counted
from campaign.wire.history import StandingDeath, UndoPreview
from events.health import CharacterDied
from events.seat import Seat
from events.store.log import Log
from projections.evolve import evolve, may_change_state
from projections.state import Character, State
from projections.views.entry import SeenEntry, answer_for, renditions_of

_LISTED_AT_MOST = 100


def preview(past: Past, revision: Revision, gm: Seat) -> UndoPreview:
    """Describe a revision. Its values are those after an undo with `cascade`, the only kind allowed with dependents."""
    today, then, positions = past.state_at(past.head), revision.replay.state, revision.positions
    kinds, authors = past.workers.over(len(positions), past.log, _tally, positions)
    return UndoPreview(
        position=past.head,
        text=_headline(revision),
        count=len(revision.chosen or revision.answered),
        entries=_listed(past, revision.chosen or revision.answered, gm),
        dependent_count=len(revision.dependents),
        dependents=_listed(past, revision.dependents, gm),
        changes=changes_in_the_world(today, then),
        deaths=[] if revision.reversed_undo else _standing_deaths(past, revision),
        kinds=dict(kinds.most_common()),
        authors=authors,
        records=records_affected(today, then),
    )


def _headline(revision: Revision) -> str:
    verb = "bring back" if revision.reversed_undo else "undo"
    sentences = [f"This would {verb} {counted(len(revision.chosen or revision.answered), 'entry', 'entries')}."]
    if revision.swapped and not revision.reversed_undo:
        sentences.append("What was answered would stand as it did before the reaction.")
    if revision.dependents:
        later = counted(len(revision.dependents), "later entry rests", "later entries rest")
        sentences.append(f"{later} on that, and would have to go too.")
    return " ".join(sentences)


def _listed(past: Past, positions: Sequence[int], gm: Seat) -> list[SeenEntry]:
    return [answer_for(entry, gm) for entry in past.log.entries_at(positions[:_LISTED_AT_MOST])]


def _tally(log: Log, positions: Sequence[int]) -> tuple[Counter[str], list[str]]:
    """How many of these entries are of each kind, and the names of the seats that made them."""
    kinds, authors = Counter[str](), dict[str, None]()
    for entry in log.entries_at(positions):
        kinds[entry.kind] += 1
        authors[renditions_of(entry).by] = None
    return kinds, list(authors)


def _standing_deaths(past: Past, revision: Revision) -> list[StandingDeath]:
    """List the deaths that stay in force though the blow that led to them is undone, as a death is never derived."""
    characters, undone = revision.replay.state.everyone(), set(revision.positions)
    dead = {id: since for id, since in revision.concerns.items() if id in characters and characters[id].fate}
    deaths = [
        (entry.position, event.character)
        for entry in reversed(past.log.landmarks("fallen") if dead else [])
        if entry.undone_by is None and entry.position not in undone
        for event in entry.events()
        if isinstance(event, CharacterDied) and dead.pop(event.character, past.head) < entry.position
    ][::-1]
    if not deaths:
        return []
    averted = past.workers.over(deaths[-1][0] - revision.start, past.log, _without_a_fall, deaths, undone)
    advice = "{} would still be dead. To take that back too, undo entry {}."
    return [StandingDeath(id, position, advice.format(characters[id].name, position)) for position, id in averted]


def _without_a_fall(log: Log, deaths: list[tuple[int, str]], undone: set[int]) -> list[tuple[int, str]]:
    """The deaths of those who were down when they died, and who without the undone entries would have been standing."""
    moments = [position - 1 for position, _ in deaths]
    return [
        (position, id)
        for (position, id), revised in zip(deaths, _revised_states(log, undone, moments), strict=True)
        if _is_standing(revised, id) and not _is_standing(state_at(log, position - 1), id)
    ]


def _revised_states(log: Log, undone: set[int], moments: list[int]) -> Iterator[State]:
    """Yield the state at each position without the undone entries. It is one object, folded on in place."""
    reached = min(undone) - 1
    state = state_at(log, reached)
    for moment in moments:
        for position, events in log.facts(reached, moment, may_change_state):
            if position not in undone:
                evolve(state, events)
        reached = moment
        yield state


def _is_standing(state: State, character: str) -> bool:
    party = state.holding(Character, character)
    return party is not None and party.characters[character].status == "alive"
