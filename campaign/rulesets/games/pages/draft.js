/** The game file that is being typed. It is kept in this browser until it is saved or discarded. */

import { C, live, storedRecords } from "campaign";

/** @typedef {{id?: string, source?: string, start?: string, game?: string}} Draft `start` is what was typed over, and `game` the file in play then. */

/** This tab's own copy. @type {Draft} */
export const draft = {};

/** @type {ReturnType<typeof storedRecords<Draft & {id: string}>> | undefined} */
let records;
const store = () => (records ??= storedRecords(`game-draft:${C}:${live.you?.id}`, () => {}));

export const isTyped = () => Boolean(draft.source) && draft.source !== draft.start;

/** Each keeping has a new id, so two tabs that go on from one draft never write over each other. @param {Draft} change */
export function keep(change) {
  const before = draft.id;
  const id = `${Date.now()}-${Math.random()}`;
  Object.assign(draft, change, { id });
  if (isTyped()) store().put({ ...draft, id });
  if (before) store().remove(before);
}

/** Go on from the latest that was kept, unless this tab has typing of its own. */
export function resume() {
  if (isTyped()) return;
  const [latest] = store()
    .all()
    .sort((one, other) => other.id.localeCompare(one.id));
  Object.assign(draft, latest);
}
