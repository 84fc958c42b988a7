import { isRecord } from "../core/merge-patch.js";

/** A map that is being edited. It is kept as rows, because names change while they are typed. */
export class Rows {
  /** @param {Json} [map] @param {(value: any) => any} [prepare] */
  constructor(map = {}, prepare = (value) => value) {
    /** @type {{name?: string, value?: any}[]} */
    this.rows = Object.entries(map).map(([name, value]) => ({ name, value: prepare(value) }));
  }
}

/** A draft as the server takes it, without all that was left blank. @param {any} draft @returns {any} */
export function filledIn(draft) {
  // A control of a rule set's may keep its value in a shape of its own.
  if (typeof draft?.toSend === "function") return draft.toSend();
  if (draft instanceof Rows) {
    const named = draft.rows.filter(({ name, value }) => name || filledIn(value) !== undefined);
    // A half-filled row is sent as it is, so that the server names it and nothing is dropped unseen.
    const entries = named.map(({ name, value }) => [name ?? "", filledIn(value) ?? null]);
    return entries.length ? Object.fromEntries(entries) : undefined;
  }
  if (Array.isArray(draft)) {
    const values = draft.map(filledIn).filter((value) => value !== undefined);
    return values.length ? values : undefined;
  }
  if (!isRecord(draft)) return draft;
  const entries = Object.entries(draft)
    .map(([name, value]) => [name, filledIn(value)])
    .filter(([, value]) => value !== undefined);
  return entries.length ? Object.fromEntries(entries) : undefined;
}

/** @param {Json} record @param {string[]} names @returns {Json} */
export const picked = (record, names) => Object.fromEntries(names.map((name) => [name, record[name]]));
