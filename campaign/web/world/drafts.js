/** Pages that are being written. Each is kept by itself in this browser, and no tab writes over another's typing. */

import { campaignId } from "../core/api.js";
import { live } from "../core/live.js";
import { redraw } from "../core/redraw.js";
import { shown } from "../core/shown.js";
import { storedBySeat, storedRecords } from "../core/storage.js";

/**
 * `fields` are those of `write_page`, and `base` has them as they were read. Each keeping gives a new `stamp`.
 * @typedef {{id: string, stamp?: string, isTouched?: boolean, fields: Json, base?: Json}} Draft
 */

/** This tab's own copies, which also stand in where storage is blocked. @type {Map<string, Draft>} */
const opened = new Map();
/** @type {Map<string, ReturnType<typeof storedRecords<Draft>>>} */
const stores = new Map();
const earlierReleases = storedBySeat("drafts", () => /** @type {Record<string, Json>} */ ({}));

export const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(2)), (bits) => bits.toString(36)).join("");

function store() {
  const seat = live.you?.id ?? "";
  let records = stores.get(seat);
  if (!records) {
    records = storedRecords(`draft:${campaignId}:${seat}`, (/** @type {Draft | undefined} */ gone) => {
      if (gone?.isTouched && opened.get(gone.id)?.stamp === gone.stamp) opened.delete(gone.id);
      redraw();
    });
    stores.set(seat, records);
    const old = earlierReleases(seat);
    for (const { isTouched, ...fields } of Object.values(old.get())) records.put({ id: fields.id, isTouched, fields });
    if (Object.keys(old.get()).length) old.set({});
  }
  return records;
}

/** @param {string} id */
const stored = (id) =>
  store()
    .all()
    .find((draft) => draft.id === id);

/** The drafts that have been typed in. What a game master is typing is no part of another seat's view. */
export function unsavedDrafts() {
  if (shown.seat !== live.you) return [];
  const every = [...opened.values(), ...store().all()].filter(({ isTouched }) => isTouched);
  return [...new Map(every.map((draft) => [draft.id, draft])).values()];
}

/** This tab's copy. With `afresh`, it takes up whatever another tab has typed since. @param {string} id */
export function openDraft(id, { afresh = false } = {}) {
  if (shown.seat !== live.you) return undefined;
  const draft = afresh || !opened.has(id) ? (stored(id) ?? opened.get(id)) : opened.get(id);
  if (draft) opened.set(id, draft);
  return draft;
}

/** @param {Draft} draft Whether another tab has typed in it since this one last did. */
function hasParted(draft) {
  const other = stored(draft.id);
  return other?.isTouched && other.stamp !== draft.stamp;
}

/**
 * Store a draft. If another tab has typed in it meanwhile, it becomes a draft of its own, with another `id`.
 * @param {Draft} draft
 */
export function keep(draft) {
  if (hasParted(draft)) {
    opened.delete(draft.id);
    draft.id = newId();
    if (!draft.fields.revision) draft.fields.id = draft.id;
  }
  draft.stamp = newId();
  opened.set(draft.id, draft);
  store().put(draft);
}

/** @param {Draft} draft */
export function forget(draft) {
  opened.delete(draft.id);
  if (!hasParted(draft)) store().remove(draft.id);
}
