/** The copy that this device keeps of what one link may see, for when the server is off. The token is never in it. */

import { campaignId } from "./api.js";
import { ifAllowed, kept, keptByLink, linkMark, overwrite } from "./kept.js";
import { release } from "./release.js";

/** @typedef {{at: number, epoch: string, position: number, state: State, recent: Entry[], you: Seat, seats: Seat[], archived: boolean, answers: Json}} Table */
/** @typedef {{at?: number, digest?: string, recap?: string, pages: Json[], wanted: string[]}} Reading `wanted` has the ids of pages, the last read first. */

/** In characters. Browsers allow about 2.5 million, which actions that wait and unsaved pages need too. */
const TABLE_AT_MOST = 600_000;
const ALL_AT_MOST = 1_200_000;

const OWN = `${campaignId}:${linkMark}`;
const namesOf = (/** @type {string} */ link) => [`copy:${link}:table`, `copy:${link}:reading`];
const [TABLE, READING] = namesOf(OWN);

/** The seat of each link that has one, the latest used first. */
const copies = kept("copy:links", /** @type {[link: string, seat: string][]} */ ([]));

/** What its holder has said, if anything. */
export const wish = keptByLink("keeps-copy", /** @type {boolean | undefined} */ (undefined));

/** A game master's holds every secret, so they have to ask. @param {Seat} seat */
export const isKeptFor = ({ role }) => role !== "viewer" && (wish.get() ?? role === "player");

/** Another release's may have another shape. @returns {Table | undefined} */
export function keptTable() {
  const table = ifAllowed(() => JSON.parse(localStorage.getItem(TABLE) ?? "null"));
  return table?.release === release.id ? table : undefined;
}

/** By address, each with a state that it is true of. @type {Map<string, {state: State, value: Json}>} */
export const answers = new Map();

const reading = kept(READING, /** @type {Reading} */ ({ pages: [], wanted: [] }));
export const keptReading = reading.get;

export const keepReading = reading.set;

/** @param {Table} table */
export function keepTable(table) {
  const text = JSON.stringify({ ...table, release: release.id });
  let room = ALL_AT_MOST - Math.min(text.length, TABLE_AT_MOST) - sizeOfItem(READING);
  /** A seat has one link, so any other of its own has been revoked, as has that of a seat that is gone. */
  const isRevoked = (/** @type {string} */ link, /** @type {string} */ seat) =>
    link.startsWith(`${campaignId}:`) &&
    (seat === table.you.id || (seat !== "owner" && !table.seats.some(({ id }) => id === seat)));
  for (const [link, seat] of copies.get().filter(([link]) => link !== OWN)) {
    if (isRevoked(link, seat) || sizeOf(link) > room) dropCopy(link);
    else room -= sizeOf(link);
  }
  copies.set([[OWN, table.you.id], ...copies.get().filter(([link]) => link !== OWN)]);
  ifAllowed(() =>
    text.length <= TABLE_AT_MOST ? overwrite(localStorage, TABLE, text) : localStorage.removeItem(TABLE),
  );
}

const sizeOfItem = (/** @type {string} */ name) => ifAllowed(() => localStorage.getItem(name)?.length) ?? 0;
const sizeOf = (/** @type {string} */ link) => namesOf(link).reduce((sum, name) => sum + sizeOfItem(name), 0);

export function dropCopy(link = OWN) {
  for (const name of namesOf(link)) ifAllowed(() => localStorage.removeItem(name));
  const others = copies.get().filter(([each]) => each !== link);
  if (others.length < copies.get().length) copies.set(others);
}
