"""A player's rewrite of a page, with all that they couldn't see of it put back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from campaign.world.diff import Run, unchanged
from campaign.world.footnotes import defined_in, labels_in, relabeled
from campaign.world.links import candidates_in
from campaign.world.page_index import LinkResolver, Source
from campaign.world.secrets import Parted, marks_escaped, split_secrets


class Woven(NamedTuple):
    text: str
    trusted_links: tuple[str, ...]


def weave(old: Parted, typed: str, guide: LinkResolver, source: Source) -> Woven:
    """Put a page's secrets and hidden links back into a player's edit.

    Whatever was typed, the table's version of the result holds nothing else.
    """
    seen = guide.spell(old.table, source)
    table, trusted_links = _with_links_back(old.table, seen, split_secrets(marks_escaped(typed)).text, guide, source)
    # A footnote that they typed would be secret if it had the label of a secret one, so the secret one gives way.
    theirs, taken = labels_in(table) & defined_in(f"{old.text}\n{table}"), labels_in(f"{old.text}\n{table}")
    text = _with_secrets_back(old, relabeled((old.text[start:end] for start, end in old.cuts), theirs, taken), table)
    if split_secrets(text).table != table:
        # What was typed around the passages would change their meaning, so they go first, where nothing can.
        kept = [old.words(passage) for passage in old.passages if passage.form != "front matter"]
        first = relabeled([old.front_matter, *map(_marked, kept)], theirs, taken)
        text = "\n\n".join(filter(None, [*first, table]))
    return Woven(text, trusted_links)


def _marked(words: str) -> str:
    return f"%% {words.replace('%%', '% %')} %%"


def _with_links_back(table: str, seen: str, typed: str, guide: LinkResolver, source: Source) -> Woven:
    """Restore each link that the player saw only in part, unless they changed its words."""
    runs, pieces, at, shift = unchanged(seen, typed), [], 0, 0
    in_view: set[str] = set()
    restored: set[str] = set()
    for link, shown in guide.respellings(table, source):
        if shown is None:
            in_view |= {link.target} if source.trusts(link) else set()
            continue
        start, shift = link.start + shift, shift + len(shown) - (link.end - link.start)
        run: Run | None = runs[bisect_right(runs, start, key=_old) - 1]
        run = run if run and start + len(shown) <= run.old + run.size else None
        if run or not shown:
            place = max(at, run.new + start - run.old if run else _moved(runs, start))
            pieces += [typed[at:place], table[link.start : link.end]]
            restored |= {each.target for each in (link, *candidates_in(link.words or "")) if source.trusts(each)}
            at = place + len(shown)
    plain = Woven(typed, tuple(sorted(in_view)))
    whole = Woven("".join([*pieces, typed[at:]]), tuple(sorted(in_view | restored)))
    # Brackets or ticks typed around a restored link could turn it into plain text, and so show where it leads.
    as_read = {
        guide.spell(each.text, source._replace(trusted_links=frozenset(each.trusted_links))) for each in (plain, whole)
    }
    return whole if len(as_read) == 1 else plain


def _with_secrets_back(old: Parted, cuts: Iterable[str], table: str) -> str:
    runs, pieces, at, removed = unchanged(old.table, table), [], 0, 0
    for (start, end), cut in zip(old.cuts, cuts, strict=True):
        place = max(at, _moved(runs, start - removed) if start else 0)
        removed += end - start
        ends_in_a_block = "\n\n" in cut and old.text[end : end + 1] in ("", "\n")
        if start and (ends_in_a_block or cut.lstrip(" \t").startswith("\n")):
            place = line_end if (line_end := table.find("\n", place)) >= 0 else len(table)
        pieces += [table[at:place], cut]
        at = place
    return "".join([*pieces, table[at:]])


def _moved(runs: list[Run], offset: int) -> int:
    """Map an offset in the old text to the new: just after the last thing before it that is left."""
    if (index := bisect_left(runs, offset, key=_old)) == 0:
        return 0
    before = runs[index - 1]
    return before.new + min(offset - before.old, before.size)


def _old(run: Run) -> int:
    return run.old
