/** Adding and editing gear. Each kind has its own few fields. */

import { nameOf } from "../core/characters.js";
import { withLooks } from "../core/item-stacks.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { solid } from "../forms/catalog.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { picked } from "../forms/draft.js";
import { addedFields } from "../forms/fields.js";
import { schemas } from "../forms/schemas.js";
import { kindOf } from "./item-facts.js";

const PARTICULARS = ["value", "weight", "description"];
const SECRETS = ["hidden", "true_name", "gm_notes"];

/** A rule set that doesn't say which kinds its traits suit has them offered for all. @param {string} type @param {string} kind */
function traitsOf(type, kind) {
  const { fields, magic } = kindOf(kind);
  const schema = schemas[type];
  const sorters = ruleSets.filter(({ itemKinds }) => itemKinds).map(({ name }) => name);
  const unsorted = addedFields(schema).filter((name) => !sorters.includes(solid(schema.properties[name])["x-ruleset"]));
  return [...new Set([...fields, ...(shown.isGm ? magic : []), ...unsorted])];
}

/** @param {string} [owner] */
export function openNewItem(owner) {
  openNew("add_item", owner ? `Gear for ${nameOf(owner)}` : "Add gear", owner ? { owner } : {}, owner ? [] : ["owner"]);
}

export const openNewLoot = () => openNew("add_loot", "Add to the stash", {}, []);

/** @param {string} type @param {string} title @param {Json} given @param {string[]} asked */
function openNew(type, title, given, asked) {
  /** @param {Json} draft */
  const only = ({ kind }) => [
    ...asked,
    "name",
    "kind",
    "count",
    ...(type === "add_item" ? ["worn"] : []),
    ...traitsOf(type, kind),
    ...PARTICULARS,
  ];
  /** What was typed for another kind stays behind. @param {Json} filled */
  const finish = (filled) => ({ ...given, ...picked(filled, [...only(filled), ...SECRETS]) });
  const help = ruleSets.flatMap(({ itemHelp }) => itemHelp ?? []).join(" ");
  openCommand(type, { kind: "gear" }, { title, verb: "Add", help, only, more: SECRETS, finish });
}

/** @param {Held} held @param {number} count How many like it are changed. */
export function openItemEdit([id, item], count) {
  const [traits, secrets] = shown.isGm ? [traitsOf("edit_item", item.kind), ["true_name", "gm_notes"]] : [[], []];
  const values = picked(item, ["name", ...traits, ...PARTICULARS, ...secrets]);
  const subject = withLooks({ type: "edit_item", item: id, count }, { [id]: item });
  openEdit("edit_item", subject, values, { title: `Edit ${item.name}${count > 1 ? ` × ${count}` : ""}` });
}
