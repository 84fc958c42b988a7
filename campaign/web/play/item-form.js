/** Adding and editing gear. Each kind has its own few fields. */

import { isEra, nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { openCommand, openEdit } from "../forms/command.js";
import { picked } from "../forms/draft.js";

/** @type {Record<string, {plain: string[], magic: string[]}>} */
const TRAITS = {
  gear: { plain: [], magic: [] },
  bow: { plain: ["draw", "thresholds"], magic: ["str_bonus", "aim_bonus", "range_bonus", "acts_as_draw"] },
  arrow: { plain: ["grains"], magic: ["acts_as_grains"] },
  weapon: { plain: ["damage", "impact", "finds_gaps", "thresholds"], magic: [] },
  gun: { plain: ["rate", "damage", "ammunition"], magic: [] },
};
const SECRETS = ["hidden", "true_name", "gm_notes"];

/** An item without the magic that the table has yet to identify. @param {Item} item @returns {Item} */
export const asItSeems = (item) => (item.true_name ? { ...item, ...picked({}, TRAITS[item.kind].magic) } : item);

/** @param {string} kind */
const traitsOf = (kind = "gear") => [...TRAITS[kind].plain, ...(shown.isGm ? TRAITS[kind].magic : [])];

/** @param {string} [owner] */
export function openNewItem(owner) {
  /** @param {Json} draft */
  const only = ({ kind }) => [...(owner ? [] : ["owner"]), "name", "kind", "count", ...traitsOf(kind)];
  /** What was typed for another kind stays behind. @param {Json} filled */
  const finish = (filled) => ({ owner, ...picked(filled, [...only(filled), ...SECRETS]) });
  const title = owner ? `Gear for ${nameOf(owner)}` : "Add gear";
  const help = isEra() ? "A bow needs its draw, an arrow its grains, and a weapon its damage." : "";
  openCommand("add_item", { kind: "gear" }, { title, verb: "Add", help, only, more: SECRETS, finish });
}

/** @param {string} id */
export function openItemEdit(id) {
  const item = shown.state.items[id];
  const names = shown.isGm ? ["name", ...traitsOf(item.kind), "true_name", "gm_notes"] : ["name"];
  openEdit("edit_item", { item: id }, picked(item, names), { title: `Edit ${item.name}` });
}
