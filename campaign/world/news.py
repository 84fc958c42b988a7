"""What has become of the world and the log since a seat last looked."""

from itertools import islice

from campaign.history.replay import state_at
from campaign.history.sessions import game_sessions
from campaign.history.whispers import whispers_to
from campaign.wire.visits import News, Whisper
from campaign.world.notes import rendered_notes
from campaign.world.reader import Reader
from projections.world import Page

_LISTED = 50


def news(reader: Reader, after: int, head: int) -> News:
    """Gather a seat's news, apart from the story.

    Pages are compared with their state at `after`, as the log now has it.
    """
    log, seat = reader.log, reader.seat
    before = state_at(log, after)[Page]
    known = {page.id for page in reader.pages if page.id in before and before[page.id].is_read_by(seat)}
    revealed = [page for page in reader.pages if page.id not in known and page.author != seat.id]
    changed = [page for page in reader.pages if page.id in known and page.revision_for(seat) > after]
    own = {each.position for each in log.entries_at([it.revision_for(seat) for it in changed]) if each.seat == seat.id}
    changed = [page for page in changed if page.revision_for(seat) not in own]
    whispers = list(islice(whispers_to(log, seat, after), _LISTED))[::-1]
    html = rendered_notes(reader, (each.position for each in whispers))
    return News(
        whispers=[Whisper(each.position, each.at, each.by, each.text, html.get(each.position)) for each in whispers],
        revealed=list(map(reader.title, revealed[:_LISTED])),
        changed=list(map(reader.title, changed[:_LISTED])),
        more_pages=len(revealed[_LISTED:]) + len(changed[_LISTED:]),
        recaps=[each for each in game_sessions(log, head, seat) if not each.open and each.last > after],
    )
