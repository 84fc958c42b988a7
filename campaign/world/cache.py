"""A node's cache of a campaign's pages between reads.

Nothing here can go stale: bodies and gists are kept by digest, and a page index only while its pages are today's.
"""

import threading
from collections.abc import Collection, Mapping

from campaign.world.page_index import PageIndex
from campaign.world.search_index import Gists
from campaign.world.texts import LOST, Body, fetch
from events.store.log import Log
from projections.pictures import Attachment
from projections.state import State
from projections.world import Page

_SPARE_BODIES = 200


class PageCache:
    def __init__(self) -> None:
        self._page_index = PageIndex({}, {})
        self._bodies: dict[str, Body] = {}
        self._fetching = threading.Lock()
        self.gists = Gists()

    def page_index(self, state: State) -> PageIndex:
        """Return a page index of a copy of the state's pages.

        Call it while nothing changes them, and read it at leisure.
        """
        pages, attachments = state[Page], state[Attachment]
        if (pages, attachments) != (self._page_index.pages, self._page_index.attachments):
            self._page_index = PageIndex(dict(pages), dict(attachments))
        return self._page_index

    def body(self, log: Log, page: Page) -> Body:
        return self.bodies(log, [page])[page.writing.digest]

    def bodies(self, log: Log, pages: Collection[Page]) -> Mapping[str, Body]:
        """Return bodies by digest, including those of all these pages."""
        with self._fetching:
            if len(self._bodies) > len(self._page_index.pages) + _SPARE_BODIES:
                wanted = {page.writing.digest for page in (*self._page_index.pages.values(), *pages)}
                self._bodies = {digest: body for digest, body in self._bodies.items() if digest in wanted}
            held = self._bodies
            missing = [page for page in pages if held.get(page.writing.digest, LOST) is LOST]
            held.update(fetch(log, [(page.revision, page.writing) for page in missing]))
            return held
