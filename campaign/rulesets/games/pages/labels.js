/** A game's values in its own words and kinds, for those who never read its file. */

import { capital, signed, spoken } from "campaign";
import { game } from "./game.js";

/** @type {Record<string, string>} */
const WHOSE = { source: "the giver's ", target: "the target's ", actor: "the actor's " };

/** @type {Record<string, string>} */
const BOUNDS = { min: "most", max: "least" };

/** @param {string} name */
const isCalled = (name) => (/** @type {string} */ each) => each.toLowerCase() === name.toLowerCase();

/** Within a sentence. @param {string} name @returns {string} */
export function wordsFor(name) {
  const { labels = {} } = game();
  return labels[Object.keys(labels).find(isCalled(name)) ?? ""] ?? spoken(name);
}

/** @param {string} name */
export const labelOf = (name) => capital(wordsFor(name));

/** One that only the game's own formulas need. @param {string} name @returns {boolean} */
export const isHidden = (name) => Boolean(game().kinds?.hidden?.some(isCalled(name)));

/** What each tick means, for a value that counts them. @param {string} name @returns {string[] | undefined} */
export function stepsOf(name) {
  const ticks = game().kinds?.ticks?.find((/** @type {Json} */ { values }) => values.some(isCalled(name)));
  return ticks && (ticks.steps ?? ["yes"]);
}

/** @param {string} name @param {number} value @param {boolean} [isABonus] Whether it is one by how it is rolled. */
export function asShown(name, value, isABonus = false) {
  const step = stepsOf(name)?.[value - 1];
  if (stepsOf(name) && (step || !value)) return capital(step ?? "none");
  return isABonus || game().kinds?.bonus?.some(isCalled(name)) ? signed(value) : String(value);
}

/** @param {string | number} formula */
export const formulaInWords = (formula) =>
  String(formula)
    .replace(/\b(min|max)\((-?\d+), ?(@[\w.]+)\)/g, (_, end, limit, name) => `${name} (at ${BOUNDS[end]} ${limit})`)
    .replace(/@(?:\{([^{}]+)\}|([\w.]+))/g, (_, braced, bare) => {
      const [, side, name] = (braced ?? bare).match(/^(?:(source|target|actor)\.)?(.*)$/s);
      return (WHOSE[side] ?? "") + (name === "at_level" ? "its level" : wordsFor(name));
    })
    .replace(/\s*\*\s*/g, " × ")
    .replaceAll("-", "−");
