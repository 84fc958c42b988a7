/** Describing gear. */

import { ruleSets } from "../core/rulesets.js";
import { numeral } from "../core/words.js";
import { picked } from "../forms/draft.js";
import { inCoins } from "./money.js";

/** @param {Item} item */
export function itemFacts(item) {
  const traits = ruleSets.flatMap(({ itemTraits = {} }) => Object.entries(itemTraits));
  const told = traits.map(([name, tell]) => item[name] !== undefined && tell(item[name]));
  return [item.damage, ...told, ...amounts(item)].filter(Boolean).join(" · ");
}

/** @param {Json} counted */
const amounts = ({ value, weight }) => [
  value !== undefined && `worth ${inCoins(value) ?? numeral(value)}`,
  weight !== undefined && `weighs ${numeral(weight)}`,
];

/** What all that is carried is worth and weighs, as far as that is known. @param {Held[]} gear */
export function totals(gear) {
  /** @param {string} trait */
  const sum = (trait) => {
    const known = gear.filter(([, item]) => item.place === "carried" && item[trait] !== undefined);
    return known.length ? known.reduce((total, [, item]) => total + item[trait], 0) : undefined;
  };
  const told = amounts({ value: sum("value"), weight: sum("weight") }).filter(Boolean);
  return told.length > 0 && `In all: ${told.join(" · ")}`;
}

/** @type {Record<string, ItemKind>} */
const KINDS = { weapon: { fields: ["damage"] } };

/** All that is said of a kind of item, since a rule set may add to one that every game has. @param {string} kind */
export function kindOf(kind) {
  const parts = [KINDS, ...ruleSets.map(({ itemKinds }) => itemKinds)].map((kinds) => kinds?.[kind] ?? {});
  return {
    fields: parts.flatMap(({ fields = [] }) => fields),
    magic: parts.flatMap(({ magic = [] }) => magic),
    hasPanel: parts.some(({ hasPanel }) => hasPanel),
  };
}

/** An item without the magic that the table has yet to identify. @param {Item} item @returns {Item} */
export const asItSeems = (item) => (item.true_name ? { ...item, ...picked({}, kindOf(item.kind).magic) } : item);
