/** The badge beside an entry. */

import { ruleSets } from "../core/rulesets.js";

/** How the dice came out, in a number or a word. @param {Entry} entry @returns {number | string | undefined} */
export function verdict({ outcome }) {
  const { total, hit, success, damage } = outcome;
  if (hit !== undefined) return !hit ? "Miss" : damage === 0 ? "No harm" : "Hit";
  if (success !== undefined) return success ? "Pass" : "Fail";
  return ruleSets.map((each) => each.verdict?.(outcome)).find(Boolean) ?? total;
}
