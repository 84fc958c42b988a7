/**
 * Whose screen this is. Under View as and in a playback it is not that of the seat whose link opened the page,
 * and then nothing that the page has fetched, been told or had typed into it as that seat may show.
 */

/** The server's name for a viewer to whom nothing was ever whispered. @type {Seat} */
export const THE_TABLE = { id: "table", name: "The table", role: "viewer", characters: [], real_dice: false };

export const viewpoint = {
  /** The id of the seat that every read is answered for, unless that is the page's own. */
  seat: /** @type {string | undefined} */ (undefined),
  /** The party that every request names, once the campaign has split. It is the socket's, so the two always agree. */
  party: /** @type {string | undefined} */ (undefined),
  /** Whether the seat that is looked through is with some other party, and can't look at that one. */
  isElsewhere: false,
};

/** @type {{values: Json, initial: Json, bySeat: Map<string | undefined, Json>}[]} */
const drafts = [];

/**
 * Make a draft of what is typed into a view, with separate values for each seat that is looked through.
 * @template {Json} T @param {T} values
 */
export function perSeat(values) {
  drafts.push({ values, initial: structuredClone(values), bySeat: new Map() });
  return values;
}

/** @param {string | undefined} seat */
export function lookThrough(seat) {
  for (const { values, initial, bySeat } of drafts) {
    bySeat.set(viewpoint.seat, { ...values });
    for (const name of Object.keys(values)) delete values[name];
    Object.assign(values, bySeat.get(seat) ?? structuredClone(initial));
  }
  viewpoint.seat = seat;
}
