"""Writing, revealing, hiding and removing the world's wiki pages."""

from typing import Annotated

from attrs import evolve
from msgspec import Meta

from campaign import limits
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.scene import Scene, find, require_room
from campaign.problems import Forbidden, Invalid, Refused
from campaign.prose import listed, sentences
from campaign.wire.fields import (
    Amount,
    CharacterId,
    GoalId,
    Name,
    NewId,
    PageId,
    PageText,
    Position,
    Positive,
    SeatId,
    Several,
)
from campaign.wire.tokens import new_id
from campaign.world.new_version import succeeding
from campaign.world.page_index import LinkResolver, PageIndex, Source, no_such_page
from campaign.world.player_edits import weave
from campaign.world.reader import cast_of, goals_of, is_subject_seen
from campaign.world.secrets import marks_escaped, with_revealed
from campaign.world.texts import Body, Note, digest_of, fetch_one, fetcher
from events.catalog import Event
from events.seat import viewer, witnesses_among
from events.wording import called
from events.world import (
    Heading,
    PageHidden,
    PageOpened,
    PagePassedOn,
    PageRemoved,
    PageRevealed,
    PageWritten,
    Readers,
    Writing,
)
from projections.records import Record
from projections.state import Character
from projections.story import Goal
from projections.views.audience import Audience
from projections.world import Page, may_be_told

TOPIC = "pages"

Folder = Annotated[
    str, Meta(max_length=1000, extra={"text": "line", "may_be_blank": True}, description="Such as `Places/The North`.")
]
Tags = Annotated[tuple[Name, ...], Meta(max_length=50)]


@command("write_page", sent_by="player", runs_alone=True, most_bytes=limits.PAGE_COMMAND_BYTES)
class WritePage(Command):
    """Write a page of the world. With an `id`, it replaces that one.

    A game master's new page starts hidden, and a player's is the table's. A rewrite keeps whatever it leaves out,
    and who sees the page. With `revision`, the entry of the write that you last saw, it is refused if there has
    been another. The page can belong to a `character`, a `goal` or a game `session`. `detach` ends that.
    """

    id: NewId | None = None
    title: Name
    text: PageText
    kind: Annotated[Name, Meta(description="Such as person, place, faction, quest, lore or write-up.")] | None = None
    hidden: bool | None = None
    tags: Tags | None = None
    folder: Folder | None = None
    character: CharacterId | None = None
    goal: GoalId | None = None
    session: Annotated[Positive | None, called("Game session")] = None
    detach: bool = False
    revision: Position | None = None

    def party_for(self, scene: Scene) -> str:
        """The sender's party. The character or goal that a page is about doesn't decide who is told of it."""
        return scene.party

    def decide(self, scene: Scene) -> Telling:
        page = scene.state.find(Page, self.id or "")
        if page and page.is_read_by(scene.actor):
            return self._rewrite(scene, page)
        if self.revision is not None:
            raise no_such_page()
        by = scene.actor
        # Only the pages that this seat sees are counted, or the refusal would tell how many are hidden.
        count = sum(each.is_read_by(by) for each in scene.state[Page].values())
        require_room(count + 1, "pages", limits.PAGES)
        id = f"{page.id[: limits.NAME_CHARACTERS // 2]}-{new_id()}" if page else self.id or new_id()
        is_hidden = by.is_gm if self.hidden is None else self.hidden
        readers = (() if by.is_gm else (by.id,)) if is_hidden else scene.table
        body = Body(Note(self.text if by.is_gm else marks_escaped(self.text)))
        heading = self._heading(scene, Heading(title="", kind="lore"), body)
        writing = Writing(page=id, heading=heading, digest=digest_of(body.note.content), told=readers)
        written = _record(scene, writing if by.is_gm else evolve(writing, vouched=()), body)
        if not is_hidden and scene.state.is_split:
            _note_the_teller(scene, written)
        return lambda to: _told(f"{by.name} writes a {'hidden ' * (readers == ())}page: {to.title(written)}", written)

    def _rewrite(self, scene: Scene, page: Page) -> Telling:
        by = scene.actor
        if not page.is_written_by(by):
            raise Forbidden(f"“{page.name}” is not this seat's to write. Ask the game master to open it to players.")
        _require_revision(scene, page, self.revision)
        if self.hidden is not None and not by.is_gm and self.hidden == _is_known_here(scene, page):
            _require_own(scene, page, "change who sees it")
            if self.hidden:
                scene.require_gm("hide a page that the table has seen")
        if self.hidden and by.is_gm and not _is_hidden(page):
            _hide(scene, page)
            page = scene.state[Page][page.id]
        old, text, trusted_links = fetch_one(scene.past.log, page.revision, page.writing), self.text, None
        guide = LinkResolver(PageIndex.of(scene.state), by, scene.past.workers, fetcher(scene.past.log))
        if not by.is_gm:
            text, trusted_links = weave(old.parts, text, guide, Source.of(page.shown_revision, page.writing))
        new = Body(Note(text))
        heading = self._heading(scene, page.writing.heading, new)
        writing = Writing(page=page.id, heading=heading, digest=digest_of(text.encode()), vouched=trusted_links)
        if by.is_gm:
            writing = succeeding(page, old, writing, new, guide)
        else:
            writing = evolve(writing, previous=page.revision, told=page.readers)
        is_revealed = self.hidden is False and not may_be_told(scene.state, page, None)
        is_revealed &= by.is_gm or not _is_known_here(scene, page)
        written = _record(scene, writing, new, is_told=not is_revealed)
        if is_revealed:
            scene.record(PageRevealed(page=page.id, to=scene.table))
            _note_the_teller(scene, page)

        def tell(to: Audience) -> Told:
            title = to.title(written)
            if is_revealed:
                return _told(f"A page is revealed: {title}", written)
            was = f", which was {to.formerly(written)}" if page.name != written.name else ""
            return _told(f"{by.name} rewrites a page: {title}{was}", written)

        return tell

    def _heading(self, scene: Scene, old: Heading, body: Body) -> Heading:
        if self.folder:
            scene.require_gm("put a page in a folder")
        is_known = old.character and is_subject_seen(
            scene.past.log, scene.actor, cast_of(scene.state, scene.actor), old.character
        )
        if self.character and not (is_known and self.character == old.character):
            with scene.visiting(_party_with(scene, Character, self.character)):
                scene.character(self.character)
        knows_the_goal = (goals := goals_of(scene.state, scene.actor)) is None or old.goal in goals
        if self.goal and not (knows_the_goal and self.goal == old.goal):
            find(scene.state.of(_party_with(scene, Goal, self.goal))[Goal], self.goal, "goal")
        if self.detach:
            character, goal = None if is_known else old.character, None if knows_the_goal else old.goal
            old = evolve(old, character=character, goal=goal, session=None)
        return Heading(
            title=self.title.strip(),
            kind=(self.kind or old.kind).strip(),
            tags=old.tags if self.tags is None else tuple(dict.fromkeys(tag.strip() for tag in self.tags)),
            folder=old.folder if self.folder is None or not scene.actor.is_gm else _folder(self.folder),
            aliases=body.aliases if scene.actor.is_gm else old.aliases,
            character=self.character or old.character,
            goal=self.goal or old.goal,
            session=self.session or old.session,
        )


def _party_with(scene: Scene, kind: type[Record], id: str) -> str:
    """The party in which to look up a page's subject: whichever holds it for a game master, or else the sender's."""
    return holder.party if scene.actor.is_gm and (holder := scene.state.holding(kind, id)) else scene.party


def _folder(typed: str) -> str:
    names = [name.strip() for name in typed.replace("\\", "/").split("/") if name.strip()]
    if any(name.startswith(".") for name in names):
        raise Invalid("`folder`: a folder's name can't begin with a dot. Rename it.", field="folder")
    return "/".join(names)


@command("reveal_passage", runs_alone=True)
class RevealPassage(Command):
    """Let a page's readers see one of its secret passages, counted from 0, in the `revision` that you are reading."""

    page: PageId
    passage: Amount
    revision: Position

    def decide(self, scene: Scene) -> Telling:
        page = _page(scene, self.page)
        _require_revision(scene, page, self.revision)
        old = fetch_one(scene.past.log, page.revision, page.writing)
        chosen = old.parts.passages[self.passage :][:1]
        if not chosen or not chosen[0].may_be_revealed:
            raise Refused(f"“{page.name}” has no such secret passage. Use a `data-passage` from its `html`.")
        new = Body(Note(with_revealed(old.parts, chosen[0])))
        writing = evolve(page.writing, digest=digest_of(new.note.content), bundle=None, origin=None)
        written = _record(scene, succeeding(page, old, writing, new), new)
        return lambda to: _told(f"More is known of {to.title(written)}", written)


@command("reveal_page", sent_by="player")
class RevealPage(Command):
    """Let the table read a page, or only the seats named in `to`, or `everyone` in every party.

    Its secret passages stay secret.
    """

    page: PageId
    to: Annotated[Several[SeatId] | None, called("Only to")] = None
    everyone: Annotated[bool, called("To every party")] = False

    def decide(self, scene: Scene) -> Telling:
        page = _page(scene, self.page)
        _require_own(scene, page, "reveal it")
        if not self.to:
            _reveal(scene, page, to_everyone=self.everyone)
            whom = " to everyone" if self.everyone and scene.state.is_split else ""
            return lambda to: _told(f"A page is revealed{whom}: {to.title(page)}", page)
        if self.everyone:
            raise Invalid("Give `to` or `everyone`, and not both.", field="everyone")
        if page.readers is None:
            raise Refused(f"The table can already read “{page.name}”. To show it to fewer, hide it first.")
        scene.whisper(self.to)
        if not scene.listeners:
            raise Refused("Game masters read every page. Name a player's seat in `to`.")
        scene.record(PageRevealed(page=page.id, to=tuple(scene.listeners)))
        whom = listed(scene.seats[id].name for id in scene.listeners)
        return lambda to: _told(f"A page is revealed to {whom}: {to.title(page)}", page)


@command("share_page", label="Tell the party of a page", sent_by="player")
class SharePage(Command):
    """Tell your present party of a page that you can read, or post it for `everyone` in every party."""

    page: PageId
    everyone: Annotated[bool, called("To every party")] = False

    def decide(self, scene: Scene) -> Telling:
        page = _page(scene, self.page)
        _reveal(scene, page, to_everyone=self.everyone)
        does = "posts a page for everyone" if self.everyone else "tells the party of a page"
        return lambda to: _told(f"{scene.actor.name} {does}: {to.title(page)}", page)


def _reveal(scene: Scene, page: Page, *, to_everyone: bool) -> None:
    if page.readers is None or (not to_everyone and may_be_told(scene.state, page, None)):
        raise Refused(f"The table can already read “{page.name}”.")
    scene.record(PageRevealed(page=page.id, to=None if to_everyone else scene.table))
    _note_the_teller(scene, page, is_in_person=not to_everyone)


def _note_the_teller(scene: Scene, page: Page, *, is_in_person: bool = True) -> None:
    """Record which player passed a page on, so that undoing their knowledge or presence undoes this entry too."""
    if not (by := scene.actor).is_gm:
        scene.record(
            PagePassedOn(
                page=page.id, seat=by.id, characters=by.characters, in_party=by.in_party, is_in_person=is_in_person
            )
        )


@command("hide_page")
class HidePage(Command):
    """Take a page, and all its versions, out of the sight of every player but its author."""

    page: PageId

    def decide(self, scene: Scene) -> Telling:
        page = _page(scene, self.page)
        if _is_hidden(page):
            raise Refused(f"“{page.name}” is already hidden.")
        _hide(scene, page)
        return lambda to: _told(f"A page is hidden: {to.title(page)}", page)


@command("open_page", label="Let players write a page", sent_by="player")
class OpenPage(Command):
    """Let the players who can read a page write it too, or with `open` false, stop that."""

    page: PageId
    open: bool = True

    def decide(self, scene: Scene) -> Telling:
        page = _page(scene, self.page)
        _require_own(scene, page, "say who writes it")
        if page.open == self.open:
            raise Refused(f"“{page.name}” is already {'open' if self.open else 'closed'} to players' writing.")
        _tell_readers(scene, PageOpened(page=page.id, open=self.open), page.readers)
        return lambda to: _told(f"Players may {'now' if self.open else 'no longer'} write {to.title(page)}", page)


@command("remove_page", sent_by="player")
class RemovePage(Command):
    """Take a page out of the world. An undo brings it back."""

    page: PageId

    def decide(self, scene: Scene) -> Telling:
        page = _page(scene, self.page)
        _require_own(scene, page, "remove it")
        _tell_readers(scene, PageRemoved(page=page.id), page.readers)
        return lambda to: Told(sentences(f"A page is removed: {to.title(page)}"), {})


def _page(scene: Scene, id: str) -> Page:
    return LinkResolver(PageIndex.of(scene.state), scene.actor).page(id)


def _is_known_here(scene: Scene, page: Page) -> bool:
    """Whether the sender can read a page because a table was shown it, and not only as a named reader."""
    return page.is_read_by(viewer(scene.actor.standpoint))


def _is_hidden(page: Page) -> bool:
    return page.readers in ((), (page.author,))


def _hide(scene: Scene, page: Page) -> None:
    """Hide a page. A player who wrote it can still read it, as if they had kept it from the others."""
    scene.record(PageHidden(page=page.id))
    if page.author:
        scene.record(kept := PageRevealed(page=page.id, to=(page.author,)))
        scene.conceal(kept)


def _require_own(scene: Scene, page: Page, to_do: str) -> None:
    if not scene.actor.is_gm and page.author != scene.actor.id:
        raise Forbidden(f"“{page.name}” is not this seat's page, so it can't {to_do}. Ask the game master.")


def _require_revision(scene: Scene, page: Page, seen: int | None) -> None:
    if seen not in (None, now := page.revision_for(scene.actor)):
        raise Refused(
            f"“{page.name}” has changed since you read it. Read it again, and add your changes to that.", revision=now
        )


def _record(scene: Scene, writing: Writing, body: Body, *, is_told: bool = True) -> Page:
    author = None if scene.actor.is_gm else scene.actor.id
    event = PageWritten(
        page=writing.page, position=scene.past.head + 1, author=author, writing=writing, text=body.note.text
    )
    _tell_readers(scene, event, writing.told if is_told else None)
    if writing.is_quiet or not is_told:
        scene.conceal(event)
    return scene.state[Page][writing.page]


def _tell_readers(scene: Scene, event: Event, readers: Readers) -> None:
    scene.record(event)
    if readers:
        scene.whisper((seat for seat in readers if seat in scene.seats), witnesses_among(readers))
        # An author who reads the page as a witness is told as one. Listed by seat too, they would seem to be no reader.
        scene.listeners = [each for each in scene.listeners or () if each in readers]


def _told(text: str, page: Page) -> Told:
    return Told(sentences(text), {"id": page.id})
