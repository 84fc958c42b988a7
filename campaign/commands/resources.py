"""The resources that a character or the party counts, and the party's clocks."""

from typing import Annotated, Literal, NamedTuple, TypedDict

from attrs import frozen

from campaign.engine.command import Command, Telling, command
from campaign.engine.extensions import Hooked
from campaign.engine.scene import Scene, require_room
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import amount_of, sentence, sentences
from campaign.wire.fields import Amount, Distinct, Name, Number, OwnSheet, Positive, gm_only
from campaign.wire.names import as_known, suggestion
from events.ids import id_for, is_secret, name_in
from events.sheet import (
    ResourceCapped,
    ResourceChanged,
    ResourceMarked,
    ResourceRemoved,
    ResourceSet,
    ResourceUncapped,
)
from events.wording import called
from projections.character import Party
from projections.resources import Holder, Provision, provisions, resources_of
from projections.state import Resource
from projections.views.audience import Audience


class Which(TypedDict):
    """The fields by which an event names a resource."""

    character: str | None
    resource: str
    in_secret: bool


class Held(NamedTuple):
    """A resource that a character or the party has, with its present value."""

    name: str
    """The resource's name as the sender knows it."""
    id: str
    now: Resource


def held_by(scene: Scene, holder: Holder) -> dict[str, Held]:
    """The resources of a character or the party that the sender knows of, by name."""
    resources = resources_of(scene.state, holder)
    return {name: Held(name, id, resources[id]) for name, id in scene.sight.by_name(resources).items()}


def begin(
    scene: Scene,
    holder: Holder,
    typed: str,
    *,
    most: int | None,
    current: int | None = None,
    track: bool | None = None,
    secret: bool = False,
) -> str:
    """Record a new resource, and return its id. Arguments left out default to the game's resource of that name."""
    provided = provisions(scene.state, holder)
    usual = provided.get(as_known(typed, provided), Provision(None))
    name = as_known(typed, [id for id in holder.resources if not is_secret(id)])
    most = usual.max if most is None else most
    start = 0 if (usual.track if track is None else track) else most or 0
    if usual.start is not None and most == usual.max:
        start = usual.start
    event = ResourceSet(
        **_which(holder, id_for(name, secret=secret)),
        current=_within(start if current is None else current, most),
        max=most,
        basis="kept" if most == usual.max else "own",
        begins=True,
    )
    scene.record(event)
    return event.id


def _which(holder: Holder, id: str) -> Which:
    return Which(character=holder.id or None, resource=name_in(id), in_secret=is_secret(id))


def _within(current: int, most: int | None) -> int:
    if most is not None and current > most:
        raise Invalid(f"`current` is above the maximum of {most}. Raise `max` too.", field="current")
    return current


@frozen(kw_only=True)
class AboutAResource(Command):
    """The base of commands on a resource of a `character`, or else of the party."""

    character: OwnSheet | None = None

    def holder(self, scene: Scene) -> Holder:
        return scene.own_sheet(self.character) if self.character else scene.state.get(Party)

    def existing(self, scene: Scene, typed: str) -> Held:
        held = held_by(scene, self.holder(scene))
        if (name := as_known(typed, held)) not in held:
            fix = f"{suggestion(name, held)} Or add" if held else "Add"
            raise NotFound(f"There is no resource called {name} there. {fix} it with `set_resource`.", field="resource")
        return held[name]

    def require_say_over(self, scene: Scene, held: Held) -> None:
        """Refuse a player who would change or remove a game master's clock. Anyone may still tick it."""
        is_the_games = provisions(scene.state, self.holder(scene)).get(held.id, Provision(None)).track
        if held.now.track and not (held.now.is_a_players_track or is_the_games):
            scene.require_gm(f"change or remove the clock {held.name}")

    def who(self, scene: Scene, to: Audience) -> str:
        return to.who(scene.character(self.character)) if self.character else "The party"

    def marking(self, scene: Scene, to: Audience, track: str, by: int) -> str:
        """The sentence for a track or a clock that moves `by` some steps."""
        if self.character:
            return f"{self.who(scene, to)} {'clears' if by < 0 else 'marks'} {amount_of(abs(by), track)}"
        return f"The clock “{track}” {'goes back' if by < 0 else 'advances'} by {abs(by)}"


@command("set_resource", sent_by="player")
class SetResource(AboutAResource):
    """Count something, such as gold or spell slots, for a `character` or else for the party.

    It starts full if it has a `max`, which wins over the game's. Left out, `current` and `max` stay as they were.
    `clear` takes the maximum away. A `track`, or clock, starts empty and says when it is full. The table knows
    nothing of a `secret` one.
    """

    resource: Name
    current: Number | None = None
    max: Annotated[Amount | None, called("Maximum")] = None
    clear: Annotated[Distinct[Literal["max"]], called("Leave empty")] = ()
    track: bool | None = None
    secret: Annotated[bool | None, gm_only("keep a resource secret")] = None

    def decide(self, scene: Scene) -> Telling:
        if self.secret and self.character:
            raise Invalid("Only the party's resources can be `secret`. Leave `character` out.", field="secret")
        known = held_by(scene, self.holder(scene))
        is_cleared = bool(self.clear) and self.max is None
        held = self.existing(scene, self.resource) if is_cleared else known.get(as_known(self.resource, known))
        if self.current is not None and self.current < (least := held.now.min if held else 0):
            raise Invalid(f"`current` must be {least} or more.", field="current")
        id = self._change(scene, held, is_cleared) if held else self._begin(scene)
        require_room(len(held_by(scene, self.holder(scene))), "resources in one place")
        name, now = name_in(id), resources_of(scene.state, self.holder(scene)).get(id, Resource(0, 0))
        if now.track and not self.character:
            told = self._clock_told(scene, name, now)
            return lambda to: told
        if any(isinstance(event, ResourceSet) for event in scene.events):
            news = f"has {name}: {now.current}{'' if now.max is None else f' of {now.max}'}"
        elif any(isinstance(event, ResourceMarked) for event in scene.events):
            how = "" if self.secret is None else " in secret" if self.secret else " in the open"
            news = f"counts {name}{' on a track' if now.track else ''}{f' of {now.max}' if now.max else ''}{how}"
        else:
            news = f"can hold any amount of {name}" if now.max is None else f"can hold {now.max} {name} at most"
        return lambda to: f"{self.who(scene, to)} {news}."

    def _clock_told(self, scene: Scene, name: str, now: Resource) -> str:
        size = "" if now.max is None else f" of {now.max}"
        if any(isinstance(event, ResourceSet) for event in scene.events):
            return f"The clock “{name}” stands at {now.current}{size}."
        how = "" if self.secret is None else " in secret" if self.secret else " in the open"
        return f"The clock “{name}” now runs{'' if now.max is None else f' to {now.max}'}{how}."

    def _begin(self, scene: Scene) -> str:
        holder, secret = self.holder(scene), bool(self.secret)
        id = begin(scene, holder, self.resource, most=self.max, current=self.current, track=self.track, secret=secret)
        if self.track is not None or self.secret is not None:
            self._mark(scene, id)
        return id

    def _change(self, scene: Scene, held: Held, is_cleared: bool) -> str:
        holder, id = self.holder(scene), held.id
        # Forms and rosters resend the maximum unchanged, which must not override the game's own.
        is_capped = self.max not in (None, held.now.max)
        is_marked = self.track not in (None, bool(held.now.track)) or self.secret not in (None, is_secret(id))
        if is_cleared or is_capped or is_marked:
            self.require_say_over(scene, held)
        if is_cleared:
            usual = provisions(scene.state, holder).get(id, Provision(None))
            to_the_games = held.now.basis == "own" and usual.max is not None
            scene.record(ResourceUncapped(**_which(holder, id), to_the_games=to_the_games))
        if is_marked:
            id = self._mark(scene, self._id_once_marked(scene, held), formerly=id)
        most = resources_of(scene.state, self.holder(scene)).get(id, held.now).max if self.max is None else self.max
        basis: Literal["own"] | None = "own" if is_capped else None
        if self.current is not None or not (is_cleared or is_marked or most is not None):
            current = _within(held.now.current if self.current is None else self.current, most)
            scene.record(ResourceSet(**_which(holder, id), current=current, max=most, basis=basis))
        elif most is not None and (is_capped or not (is_cleared or is_marked)):
            scene.record(ResourceCapped(**_which(holder, id), max=most, basis=basis))
        return id

    def _id_once_marked(self, scene: Scene, held: Held) -> str:
        """The resource's id once it is made secret or revealed.

        A clock that is revealed beside an open namesake keeps the number that the game master knew it by.
        """
        if self.secret in (None, is_secret(held.id)):
            return held.id
        if (id := id_for(held.name, secret=bool(self.secret))) in self.holder(scene).resources:
            raise Refused(f"A secret clock is called {held.name} too. Remove or reveal that one first.")
        return id

    def _mark(self, scene: Scene, id: str, formerly: str | None = None) -> str:
        mark = ResourceMarked(
            **_which(self.holder(scene), id),
            track=self.track,
            secret=self.secret,
            formerly=None if formerly == id else formerly,
            by_player=not scene.actor.is_gm,
        )
        scene.record(mark)
        return id


@command("spend", sent_by="player")
class Spend(AboutAResource):
    """Use up some of a resource of a `character`, or else of the party."""

    resource: Name
    amount: Positive = 1

    def decide(self, scene: Scene) -> Telling:
        name, id, had = self.existing(scene, self.resource)
        if (left := had.current - had.min) < self.amount:
            raise Refused(f"Only {left} {name} is left, and this takes {self.amount}. Spend less.")
        scene.record(ResourceChanged(**_which(self.holder(scene), id), by=-self.amount))
        if had.track:
            return lambda to: sentence(self.marking(scene, to, name, -self.amount))
        return lambda to: f"{self.who(scene, to)} spends {self.amount} {name}."


@command("gain", sent_by="player")
class Gain(AboutAResource):
    """Add to a resource of a `character`, or else of the party, up to its maximum."""

    resource: Name
    amount: Positive = 1

    class Hooks(Hooked):
        __slots__ = ()

        def when_full(self, scene: Scene, track: str) -> str | None:
            """Words for what it means that a track of this name is full, if the rules have any."""
            return None

    def decide(self, scene: Scene) -> Telling:
        name, id, had = self.existing(scene, self.resource)
        gained = room_in(had, self.amount)
        scene.record(ResourceChanged(**_which(self.holder(scene), id), by=gained))
        no_more = ", with no room for more" if gained < self.amount else ""
        meanings = (each.when_full(scene, name) for each in self.extensions(Gain.Hooks, scene.rules))
        full = filled(name, had, gained, next(filter(None, meanings), None))
        if had.track:
            return lambda to: sentences(self.marking(scene, to, name, gained) + no_more, full)
        return lambda to: sentences(f"{self.who(scene, to)} gains {gained} {name}{no_more}", full)


def room_in(resource: Resource | None, amount: int) -> int:
    """How much of `amount` fits under a resource's maximum."""
    return amount if resource is None or resource.max is None else min(amount, resource.max - resource.current)


def filled(name: str, had: Resource | None, gained: int, meaning: object) -> str | None:
    """The sentence for a track that this gain has filled, or None if it filled none."""
    if not (had and had.track and gained > 0 and had.current + gained == had.max):
        return None
    bare = name[len("the ") :] if name.casefold().startswith("the ") else name
    return f"The {bare} track is full" + (f": {meaning}" if meaning else "")


@command("remove_resource", sent_by="player")
class RemoveResource(AboutAResource):
    """Stop counting a resource of a `character`, or else of the party. A game master's clock is theirs to remove."""

    resource: Name

    def decide(self, scene: Scene) -> Telling:
        held = self.existing(scene, self.resource)
        self.require_say_over(scene, held)
        scene.record(ResourceRemoved(**_which(self.holder(scene), held.id)))
        if held.now.track and not self.character:
            return lambda to: f"The clock “{held.name}” is taken away."
        return lambda to: f"{self.who(scene, to)} no longer counts {held.name}."
