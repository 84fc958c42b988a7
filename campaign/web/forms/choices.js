/** What a field may hold, by name and never by id. */

import { everyone, named, nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { live } from "../core/live.js";
import { titled } from "../core/words.js";
import { isOffered } from "./offers.js";

/** @type {Record<string, string>} */
const LABELS = { gm_notes: "Game master's notes", party: "In the party", to: "Whisper to", dice: "Real dice" };

/** @param {string} name */
export const labelFor = (name) => LABELS[name] ?? titled(name);

/** @type {Record<string, () => Choice[]>} */
const REFERENCES = {
  character: () => named(everyone()),
  item: () => Object.entries(shown.state.items).map(([id, item]) => [id, `${item.name} (${nameOf(item.owner)})`]),
  seat: () => live.seats.map((seat) => [seat.id, seat.name]),
};

/** @param {string} _name @param {Schema} schema @returns {Choice[] | undefined} */
export function choicesFor(_name, schema) {
  if (schema.type === "boolean")
    return [
      [true, "Yes"],
      [false, "No"],
    ];
  if (schema.enum)
    return schema.enum
      .map(String)
      .filter(isOffered)
      .map((/** @type {string} */ value) => [value, titled(value)]);
  return REFERENCES[schema["x-ref"]]?.();
}
