/** What an undo, a redo or a correction acted on. Only game masters can read what is struck out. */

import { C, get } from "../core/api.js";
import { remoteEach } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { resettles } from "./tries.js";

const AT_MOST = 3;

/** Fetches entries that are older than the page's part of the log. @type {(position: number) => Entry | undefined} */
const older = remoteEach(async (positions) => {
  const pages = await Promise.all(positions.map((position) => get(`${C}/log`, { after: position - 1, limit: 1 })));
  return Object.fromEntries(positions.map((position, index) => [position, pages[index].entries[0]]));
});

/**
 * The positions that an entry undid or redid. A reaction has none, since it tells the whole action again.
 * @param {Entry} entry @returns {number[]}
 */
export const revisedBy = (entry) =>
  (shown.isGm && !resettles(entry) && (entry.outcome.undone ?? entry.outcome.redone)) || [];

/** The try that stands again, now that a reaction to it is undone. @param {Entry} entry */
export function restoredBy({ kind, events }) {
  const position = shown.isGm && kind === "undo" && events.find(({ type }) => type === "redone")?.positions[0];
  return position ? entryAt(position) : undefined;
}

/** The first few entries that an entry revised. One that is still being fetched is undefined. @param {Entry} entry */
export const firstRevisedBy = (entry) => revisedBy(entry).slice(0, AT_MOST).map(entryAt);

/** @param {number} position */
export const entryAt = (position) => shown.log.find((entry) => entry.position === position) ?? older(position);
