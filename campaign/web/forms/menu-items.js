/** The commands whose schemas ask for a place in a menu. */

import { act } from "../components/command-buttons.js";
import { withLooks } from "../core/item-stacks.js";
import { declared } from "../core/rulesets.js";
import { offeredCommands, solid } from "./catalog.js";
import { openCommand } from "./command-form.js";
import { offeredFields } from "./fields.js";
import { schemas } from "./schemas.js";

/** False if a command's rule set knows that it could only be refused just now. @param {string} type */
export const isPossible = (type) => declared(({ offers }) => offers, type)?.isPossible?.() ?? true;

/** @param {string} place @returns {(Offer & {type: string, label: string})[]} */
export const offeredIn = (place) =>
  offeredCommands()
    .filter(({ type, places }) => places.includes(place) && isPossible(type))
    .map(({ type, label }) => ({ type, label, ...declared(({ offers }) => offers, type) }));

/**
 * The items of a menu. A command that needs nothing but its subject is sent at once, and any other opens its form.
 * @param {string} place @param {string} [id] The character or item whose menu it is. @param {Json} [record] Its record.
 * @returns {import("../components/dialogs.js").MenuItem[]}
 */
export const menuItems = (place, id = "", record = {}) =>
  offeredIn(place)
    .filter(({ when }) => !when || when(record))
    .map(({ type, label, icon = "star", look, run }) => {
      const usual = () => {
        const schema = schemas[type];
        const subject = withLooks({ type, ...subjectOf(schema, place, id) }, { [id]: record });
        const only = offeredFields(schema).filter((name) => !(name in subject));
        if (!only.length) return act(subject);
        return openCommand(type, subject, id ? { only, title: `${label}: ${record.name}` } : {});
      };
      return { label, icon, look, run: run ? () => run(id, record) : usual };
    });

/** The first field that refers to such a thing, or to a list of them. @param {Schema} schema @param {string} kind @param {string} id */
function subjectOf({ properties }, kind, id) {
  for (const [name, whole] of Object.entries(properties)) {
    const field = solid(whole);
    if ((field.items ?? field)["x-ref"] === kind) return { [name]: field.items ? [id] : id };
  }
  return {};
}
