/** The named values on a sheet, for the screen and for paper. */

import { titled } from "../core/words.js";
import { isOffered } from "../forms/offers.js";

/** @param {Character} character @returns {{path: string, label: string, value: string | number}[]} */
export function sheetFacts({ attributes = {}, levels = {}, armor = "none", fatigue }) {
  const facts = [
    ...Object.entries(attributes).map(([name, value]) => ({ path: `attributes.${name}`, label: name, value })),
    ...Object.entries(levels).map(([name, level]) => ({
      path: `levels.${name}`,
      label: name,
      value: `Level ${level}`,
    })),
  ];
  if (isOffered("armor") && armor !== "none") facts.push({ path: "armor", label: "Armor", value: titled(armor) });
  if (isOffered("fatigue") && fatigue) facts.push({ path: "fatigue", label: "Fatigue", value: fatigue });
  return facts;
}
