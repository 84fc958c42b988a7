/** The tries of one action. A reaction settles it again, so the try before reads as replaced, and not as a mistake. */

import { isAction } from "../core/entry-kinds.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";

/** @param {Entry} entry */
export const resettles = ({ kind }) => ruleSets.some(({ resettling }) => resettling?.includes(kind));

/** @type {WeakMap<Entry[], Set<number>>} */
const known = new WeakMap();

/** @param {Entry} entry @param {Entry[]} [among] Oldest first. They may be older than the page's part of the log. */
export const isReplaced = ({ position, undone }, among = []) =>
  undone && [shown.log, among].some((entries) => replacedIn(entries).has(position));

/**
 * Find the replaced tries, by going back from each that stands or that a correction took up.
 * @param {Entry[]} entries
 */
function replacedIn(entries) {
  const replaced = known.get(entries) ?? new Set();
  if (known.has(entries)) return replaced;
  const corrected = entries.flatMap((entry) => (isAction(entry) && !resettles(entry) && entry.outcome.undone) || []);
  const named = entries.flatMap(({ outcome }) => outcome.undone ?? []);
  /** @param {Entry} entry */
  const isUnexplained = ({ undone, position }) => undone && !named.includes(position);
  for (const [index, entry] of [...entries.entries()].reverse()) {
    const { position, undone, outcome } = entry;
    if (!resettles(entry)) continue;
    if (undone && !replaced.has(position) && !corrected.includes(position)) continue;
    // Players are told only the dice of a reaction that was itself replaced, and not what it answered.
    for (const each of outcome.undone ?? [entries.slice(0, index).findLast(isUnexplained)?.position])
      replaced.add(each);
  }
  known.set(entries, replaced);
  return replaced;
}

/** The entries without replaced tries, which would read as second rolls at a glance. */
export const latestTries = () => shown.entries.filter((entry) => !isReplaced(entry));
