"""The last resort for damaged entries that no backup has: each leaves a marker, and what rested on it is undone."""

from collections.abc import Sequence
from contextlib import suppress
from random import SystemRandom

from msgspec import Struct, json

from campaign import clock
from campaign.archive.rebuild import rebuild_within
from campaign.archive.repair.from_backups import Survey
from campaign.engine.command import Told
from campaign.engine.scene import Scene
from campaign.engine.telling import build_entry
from campaign.history.fitting import try_folding
from campaign.history.replay import Replay
from campaign.history.revision import Revision
from campaign.wire.tokens import new_id
from events import codec
from events.catalog import Event
from events.entry import Entry, Rendition, Renditions, id_lines, landmark_of
from events.parties import Entered
from events.seat import owner_seat
from events.store import bulk, campaigns, queries, salvage, snapshots
from events.store.campaigns import Listing
from events.store.log import END, Log, append, checked_fact
from events.store.rows import Row
from events.story import CampaignCreated
from events.timeline import Redone, Undone
from projections.evolve import by_party, party_of
from projections.timeline import Struck, revise
from projections.views.audience import Audience
from projections.views.entry import renditions_of, seen_by

_BY = "Repair"


class Dependent(Struct):
    """An intact entry that rested on a lost one, and so is undone."""

    position: int
    text: str


class Losses(Struct):
    """What discarding a campaign's damaged entries costs."""

    struck: list[int]
    """Damaged entries of which nothing is left."""
    retold: list[int]
    """Damaged entries whose events are known, and stay in force. Only their sentences are lost."""
    dependents: list[Dependent]


def strike(log: Log, listing: Listing, survey: Survey) -> Losses:
    """Replace damaged entries with markers, undo their dependents, and return what was lost.

    Call it within a transaction and with no server running, since every later entry gets another checksum.
    """
    first = min(survey.damaged)
    lost = {position: row for position, row in survey.damaged.items() if not (row and row.is_intact)}
    salvage.remove(log, [*filter(None, lost.values()), *survey.strays])
    events, struck = _recover(log, listing, lost)
    _chain_anew(log, first, {position: _marker(log, listing, position, events[position]) for position in lost})
    bulk.erase_struck(log.connection, log.campaign)
    log.strike(struck)
    snapshots.replace_from(log, first, [])
    revision = _refit(log, first, {position for position in lost if not events[position]})
    dependents = [
        Dependent(position, seen.text)
        for position in revision.dependents
        if (entry := log.entry(position)) and (seen := seen_by(entry, owner_seat(log.campaign)))
    ]
    if revision.positions:
        _undo(log, revision)
    rebuild_within(log)
    campaigns.change(log.connection, log.campaign, epoch=new_id(), playback=None)
    return Losses(sorted(at for at in lost if not events[at]), sorted(at for at in lost if events[at]), dependents)


def _recover(log: Log, listing: Listing, lost: dict[int, Row | None]) -> tuple[dict[int, Sequence[Event]], Struck]:
    """What can be known of each lost entry's events, and what is struck out after all of them."""
    events = {position: _events_in(row) for position, row in lost.items()}
    if 1 in lost:
        events[1] = events[1] or [CampaignCreated(name=listing.name, rules=listing.rules)]
    known = dict(queries.revisions(log, 0, END)) | events
    today, struck = queries.struck_out(log), Struck()
    redone_at = {
        each: at for at in sorted(known) for event in known[at] if isinstance(event, Redone) for each in event.positions
    }
    for position in sorted(known):
        if not known[position]:
            # The list of what is undone today tells whether it was an undo or a redo, and of what.
            undone = sorted(each for each, undo in today.items() if undo == position and 1 < each < position)
            redone = sorted(each for each in struck if each not in today and redone_at.get(each, 0) < position)
            kinds = ((Undone, undone), (Redone, redone))
            known[position] = events[position] = [kind(positions=tuple(each)) for kind, each in kinds if each]
        revise(struck, position, known[position])
    return events, struck


def _events_in(row: Row | None) -> Sequence[Event]:
    """Return a damaged row's events if they pass their own checksum, or else none."""
    with suppress(codec.DamagedLog):
        return checked_fact(row.position, row.types, row.payloads, row.events_checksum)[1] if row else ()
    return ()


def _marker(log: Log, listing: Listing, position: int, events: Sequence[Event]) -> Entry:
    """Return the entry that replaces a lost one.

    Only game masters see it, as nobody knows who could see the original.
    """
    text = "This entry was damaged. " + ("What it did stands, and its words are lost." if events else "It is lost.")
    kinds, party = {type(event) for event in events} - {Entered}, party_of(events)
    others = dict[str, Rendition | None].fromkeys(each for each, _ in by_party(events) if each != party)
    types, payloads = codec.encode(events)
    before = log.rows(position - 2, position - 1)
    return Entry(
        position=position,
        at=before[0].entry().at if before else listing.created_at,
        seat=owner_seat(log.campaign).id,
        kind="undo" if kinds == {Undone} else "redo" if kinds == {Redone} else "lost",
        types=types,
        payloads=payloads,
        renditions=json.encode(Renditions(by=_BY, gm=Rendition([text]), party=party, others=others)),
        about=id_lines(()),
        shown=None,
        landmark=landmark_of(events),
    )


def _chain_anew(log: Log, first: int, markers: dict[int, Entry]) -> None:
    previous = log.checksum_at(first - 1)
    append(log.connection, [Row.of(log.campaign, marker, previous) for marker in markers.values()])
    for page in salvage.pages(log, first - 1):
        for index, row in enumerate(page):
            page[index] = Row.of(log.campaign, row.entry(), previous)
            previous = page[index].checksum
        salvage.replace(log, page)


def _refit(log: Log, first: int, empty: set[int]) -> Revision:
    """Fold the log from `first` as an undo would, and return a revision of the lost entries and their dependents.

    Format 1 let some entries be unsound, and there is no telling any more which were, so most of its flaws are excused.
    """
    revision = Revision(first, Replay.nearest(log, first - 1).advance(log, first - 1))
    state = revision.replay.state
    for entry in log.entries(first - 1):
        if entry.undone_by is not None:
            continue
        with state.journaling():
            flaws = try_folding(state, entry, renditions := renditions_of(entry))
            if entry.position in empty:
                revision.chosen.append(entry.position)
            elif flaws is None or any(not renditions.is_format_1 or flaw[0] == "character" for flaw in flaws):
                state.roll_back()
                revision.dependents.append(entry.position)
                revision.note(entry)
    return revision


def _undo(log: Log, revision: Revision) -> None:
    head, state = log.head(), revision.replay.state
    scene = Scene(state, owner_seat(log.campaign), {}, SystemRandom(), clock.now(), revision=revision)

    def tell(to: Audience) -> Told:
        undone = [position for position in revision.positions if to.sees_entry(position)]
        return Told("A repair undoes what was damaged, and whatever rested on it.", {"undone": undone})

    with state.journaling():
        scene.record(Undone(positions=revision.positions))
        entry = build_entry(scene, tell, "undo", head + 1)
    append(log.connection, [Row.of(log.campaign, entry, log.checksum_at(head))])
    log.strike(dict.fromkeys(revision.positions, head + 1))
