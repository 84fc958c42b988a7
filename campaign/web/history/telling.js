/** An entry's sentence as the pages tell it: what happened, apart from how the dice got there. */

import { ruleSets } from "../core/rulesets.js";

const OPENERS = ["Rolled", "Order:", "Order so far:"];
const WITH_INITIATIVE = ["start_encounter", "spring_encounter"];
const NO_HARM = / for 0(?=[.,]| \()/g;

/** How the dice came out, in a number or a word. @param {Entry} entry @returns {number | string | undefined} */
export function verdict({ outcome }) {
  const { total, hit, success, damage } = outcome;
  if (hit !== undefined) return !hit ? "Miss" : damage === 0 ? "No harm" : "Hit";
  if (success !== undefined) return success ? "Pass" : "Fail";
  return ruleSets.map((each) => each.verdict?.(outcome)).find(Boolean) ?? total;
}

/** The sentence is stored whole, so the working is known by how it begins. @param {Entry} entry */
export function told(entry) {
  const { text, kind, outcome } = entry;
  /** @type {string[]} */
  const working = [];
  if (!WITH_INITIATIVE.includes(kind) && !outcome.hits && typeof verdict(entry) !== "string")
    return { lead: text, working };
  const openers = [...OPENERS, ...ruleSets.flatMap(({ workingWords = [] }) => workingWords)];
  const sentences = new RegExp(`(?<=[.!?…]) ((?:${openers.join("|")}) .*?\\.)(?= \\p{Lu}| \\p{Lo}|$)`, "gu");
  const clauses = ruleSets.flatMap(({ workingClauses = [] }) => workingClauses.map(({ source }) => source));
  const anyWorking = new RegExp([sentences.source, ...clauses].join("|"), "gu");
  const lead = text.replace(anyWorking, (_, ...groups) => {
    working.push(groups.slice(0, -2).filter(Boolean).join(": "));
    return "";
  });
  return { lead: outcome.hits || outcome.damage === 0 ? lead.replace(NO_HARM, " without harm") : lead, working };
}
