"""Matching a roster's rows to characters, who may have been renamed or retired since it was written."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain

from campaign.problems import Invalid, Problem
from campaign.rosters.past_characters import Cast, Member, name_key, stem_key
from projections.views.state import Json

Groups = Mapping[str, list[Member]]


def match(rows: list[Json], cast: Cast) -> dict[int, Member | Problem]:
    """Map each row's index to the member it stands for, or to why that is unclear. A row left out is someone new."""
    by_id = _by_id(rows, cast)
    waiting = defaultdict[str, list[int]](list)
    for index, row in enumerate(rows):
        if index not in by_id:
            waiting[name_key(row["name"])].append(index)
    found: dict[int, Member | Problem] = dict(by_id)
    groups = {key: [rows[index] for index in indexes] for key, indexes in waiting.items()}
    for key, meant in _by_name(groups, cast, set(by_id.values())).items():
        indexes = waiting[key]
        found |= (
            dict.fromkeys(indexes, meant) if isinstance(meant, Problem) else dict(zip(indexes, meant, strict=False))
        )
    return found


def is_renamed(row: Json, member: Member, cast: Cast) -> bool:
    """Whether the row gives the member a new name. A name that play has since changed or numbered is only stale."""
    key = name_key(row["name"])
    if key == member.key or cast.with_id(row.get("id", "")) is not member:
        return False
    if stem_key(key) == stem_key(member.name):
        return key != stem_key(key) and key not in member.keys and (row["id"], key) not in cast.by_row
    is_former = key in member.keys or cast.by_row.get((row["id"], key)) is member
    return member.is_named_by_roster or not is_former


def _by_id(rows: list[Json], cast: Cast) -> dict[int, Member]:
    """Match rows by their ids.

    People copy a row to make someone new, so of several rows with one id, only the one whose name fits best keeps it.
    """
    claims = defaultdict[Member, list[int]](list)
    for index, row in enumerate(rows):
        if member := cast.with_id(row.get("id", "")):
            claims[member].append(index)
    keys = [name_key(row["name"]) for row in rows]
    others = {each.key: each for each in cast.members.values() if each.character and each not in claims}
    found, taken = dict[int, Member](), set(claims)
    for member, indexes in claims.items():
        left = []
        for index in indexes:
            key = keys[index]
            # A copy that has been imported before, or that was given the name of someone who has no row.
            other = cast.by_row.get((rows[index]["id"], key)) or (key not in member.keys and others.get(key))
            if other and other not in taken and key != member.key:
                found[index] = other
                taken.add(other)
            else:
                left.append((_mismatch(key, member, is_as_before=other is member), index))
        if left:
            found[min(left)[1]] = member
    return found


def _mismatch(key: str, member: Member, *, is_as_before: bool) -> tuple[bool, ...]:
    """Return a sort key for how badly a row's name fits the member. The lowest fits best."""
    return key != member.key, not is_as_before, key not in member.keys, stem_key(key) != stem_key(member.name)


def _by_name(groups: Mapping[str, list[Json]], cast: Cast, taken: set[Member]) -> dict[str, list[Member] | Problem]:
    """Match rows by name. Return the members that each name's rows mean, in the rows' order, or a problem."""
    present = [each for each in cast.members.values() if each.character and each not in taken]
    named = _grouped(present, name_key)
    numbered = _grouped((each for each in present if each.key not in groups), stem_key)
    meant: dict[str, list[Member] | Problem] = {}
    again = []
    for key, rows in groups.items():
        try:
            _refuse_duplicates_in_the_party(rows)
            if key in cast.listed and not _have_own_ids(rows):
                again.append(key)
            else:
                meant[key] = found = _met_first(rows, named[key], numbered[key])
                taken.update(found)
        except Invalid as problem:
            meant[key] = problem
    options = {key: _met_again(len(groups[key]), cast.listed[key], named[key], numbered[key]) for key in again}
    free = {key: [each for each in members if each not in taken] for key, members in options.items()}
    return meant | _shared_out(free, {key: len(groups[key]) for key in again})


def _met_first(rows: list[Json], namesakes: list[Member], numbered: list[Member]) -> list[Member]:
    """Match the rows of a name that no earlier roster has had."""
    alive = [each for each in namesakes if each.character and not each.character.fate] or namesakes
    if len(rows) == 1:
        if len(alive) > 1:
            raise Invalid(
                f"`name`: the campaign has {len(alive)} characters called {alive[0].name}. Rename all but one."
            )
        return alive
    if _have_own_ids(rows):
        return []
    for kin in (namesakes, _in_order(namesakes + numbered)):
        if len(kin) == len(rows):
            return kin
    if namesakes:
        raise _duplicates(rows)
    return []


def _met_again(
    rows: int, listings: list[list[Member]], namesakes: list[Member], numbered: list[Member]
) -> list[Member]:
    """Return the candidates for the rows of a name that an earlier roster had, the likeliest first."""
    same = next((each for each in reversed(listings) if len(each) == rows), [])
    ever = [each for listing in reversed(listings) for each in listing]
    if rows == 1:
        # Someone who has taken over the name of a retired character gets their row too.
        likeliest = chain(_present(same), namesakes, same, _present(ever), ever)
    else:
        likeliest = chain(same, _present(ever), ever, namesakes, numbered)
    return list(dict.fromkeys(likeliest))


def _shared_out(options: Groups, wanted: Mapping[str, int]) -> dict[str, list[Member]]:
    """Assign members to names by a maximum matching, since a row left without a character would add a duplicate."""
    holder: dict[Member, str] = {}
    short = Counter(wanted)
    for key, members in options.items():
        for member in members:
            if short[key] and member not in holder:
                holder[member] = key
                short[key] -= 1
    stuck: set[str] = set()
    for key in short.elements():
        _find_one_more(key, options, holder, stuck)
    shares: dict[str, list[Member]] = {key: [] for key in options}
    for member in _in_order(holder):
        shares[holder[member]].append(member)
    return shares


def _find_one_more(start: str, options: Groups, holder: dict[Member, str], stuck: set[str]) -> None:
    """Find one more member for the name `start`, by the shortest augmenting path.

    It takes a member from a name that can have another instead, and so on down the chain.
    """
    gives: dict[str, tuple[Member, str] | None] = {start: None}
    queue = [] if start in stuck else [start]
    for key in queue:
        for member in options[key]:
            if (other := holder.get(member)) is None:
                step: tuple[Member, str] | None = member, key
                while step:
                    holder[step[0]], step = step[1], gives[step[1]]
                return
            if other not in gives and other not in stuck:
                gives[other] = member, key
                queue.append(other)
    stuck.update(queue)


def _have_own_ids(rows: list[Json]) -> bool:
    return len(rows) > 1 and len({row.get("id") for row in rows} - {None}) == len(rows)


def _refuse_duplicates_in_the_party(rows: list[Json]) -> None:
    if len(rows) > 1 and not _have_own_ids(rows) and any(row.get("party") for row in rows):
        raise _duplicates(rows)


def _duplicates(rows: list[Json]) -> Invalid:
    places = ", ".join(str(row["row"]) for row in rows[:10])
    return Invalid(f"`name`: {rows[0]['name']} is in rows {places}. Give each a name of their own.")


def _present(members: Iterable[Member]) -> Iterable[Member]:
    return (each for each in members if each.character)


def _in_order(members: Collection[Member]) -> list[Member]:
    return sorted(members, key=lambda each: each.order)


def _grouped(members: Iterable[Member], by: Callable[[str], str]) -> Groups:
    groups = defaultdict[str, list[Member]](list)
    for member in members:
        groups[by(member.name)].append(member)
    return groups
