/** The copy that this device keeps of what one link may see, for when the server is off. The token is never in it. */

import { campaignId } from "./api.js";
import { release } from "./release.js";
import { linkHash, overwrite, stored, storedByLink, tryStorage } from "./storage.js";

/** @typedef {{at: number, epoch: string, position: number, state: State, recent: Entry[], you: Seat, seats: Seat[], archived: boolean, answers: Json}} Table */
/** @typedef {{at?: number, digest?: string, recap?: string, pages: Json[], wanted: string[]}} Reading `wanted` has the ids of pages, the last read first. */

/** Size limits, in characters. Browsers allow about 2.5 million, which actions that wait and unsaved pages need too. */
const TABLE_AT_MOST = 600_000;
const ALL_AT_MOST = 1_200_000;

const OWN = `${campaignId}:${linkHash}`;
const namesOf = (/** @type {string} */ link) => [`copy:${link}:table`, `copy:${link}:reading`];
const [TABLE, READING] = namesOf(OWN);

/** Each link that has a copy, with its seat, the latest used first. */
const copies = stored("copy:links", /** @type {[link: string, seat: string][]} */ ([]));

/** Whether the link's holder has asked for a copy or declined one, if either. */
export const copyPreference = storedByLink("keeps-copy", /** @type {boolean | undefined} */ (undefined));

/** Whether a seat gets a copy. A game master's holds every secret, so they have to ask. @param {Seat} seat */
export const wantsCopy = ({ role }) => role !== "viewer" && (copyPreference.get() ?? role === "player");

/**
 * The stored copy of the table, unless another release wrote it, which may have another shape.
 * @returns {Table | undefined}
 */
export function storedTable() {
  const table = tryStorage(() => JSON.parse(localStorage.getItem(TABLE) ?? "null"));
  return table?.release === release.id ? table : undefined;
}

/**
 * The copy's answers by address, each with a state that it is true of.
 * @type {Map<string, {state: State, value: Json}>}
 */
export const answers = new Map();

const reading = stored(READING, /** @type {Reading} */ ({ pages: [], wanted: [] }));
export const storedReading = reading.get;

export const storeReading = reading.set;

/** @param {Table} table */
export function storeTable(table) {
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
  tryStorage(() =>
    text.length <= TABLE_AT_MOST ? overwrite(localStorage, TABLE, text) : localStorage.removeItem(TABLE),
  );
}

const sizeOfItem = (/** @type {string} */ name) => tryStorage(() => localStorage.getItem(name)?.length) ?? 0;
const sizeOf = (/** @type {string} */ link) => namesOf(link).reduce((sum, name) => sum + sizeOfItem(name), 0);

export function dropCopy(link = OWN) {
  for (const name of namesOf(link)) tryStorage(() => localStorage.removeItem(name));
  const others = copies.get().filter(([each]) => each !== link);
  if (others.length < copies.get().length) copies.set(others);
}
