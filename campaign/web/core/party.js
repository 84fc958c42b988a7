/** The party at hand. Each tab chooses its own, and keeps the choice through a reload. */

import { storedByTab } from "./storage.js";
import { viewpoint } from "./viewpoint.js";

export const MAIN = "main";

/** The party that this tab has chosen. Without one, it shows the party that its seat is with. */
export const chosenParty = storedByTab("party", /** @type {string | undefined} */ (undefined));

/** When this tab left each party, and how far the log had come. */
export const leftParties = storedByTab("left", /** @type {Record<string, {position: number, at: number}>} */ ({}));

/** Whether the campaign has ever had several parties. One that hasn't shows nothing of them. */
export const isSplit = () => viewpoint.party !== undefined;

/** @param {State | undefined} state @returns {string} */
export const partyIn = (state) => state?.party.id ?? MAIN;

/** @param {{party?: string}} record An entry, a game session or a seat. */
export const partyOf = ({ party = MAIN }) => party;

/** Whether an entry happened in a party, or is a move to or from it. @param {string} party @param {Entry} entry */
export const isOf = (party, entry) => partyOf(entry) === party || Boolean(entry.other_parties?.includes(party));

/** Query parameters that leave out what other parties did meanwhile, for a game master. */
export const nearby = () => (isSplit() ? { here: true } : {});

/** @type {WeakMap<Entry[], {party: string, entries: Entry[]}>} */
const narrowed = new WeakMap();

/**
 * The entries of a log that may pop up at a party's table, or be its latest.
 * @param {Entry[]} log @param {string} party @param {boolean} isGm
 */
export function entriesOf(log, party, isGm) {
  if (!isSplit()) return log;
  const known = narrowed.get(log);
  if (known?.party === party) return known.entries;
  const entries = log.filter((entry) => isAtTable(entry, party, isGm));
  narrowed.set(log, { party, entries });
  return entries;
}

/**
 * Whether an entry belongs at a party's table. A player isn't told where a whisper or world news came from, so those
 * do.
 * @param {Entry} entry @param {string} party @param {boolean} isGm
 */
export const isAtTable = (entry, party, isGm) =>
  isOf(party, entry) || Boolean(!isGm && !entry.party && (entry.everyone || entry.secret));
