/** A game's values in its own words and kinds, for those who never read its file. */

import { capital, onceForEach, signed, spoken } from "campaign";
import { formulaInWords as inWords } from "./formula-words.js";
import { game } from "./game.js";

/** @type {Record<string, string>} */
const WHOSE = { source: "the giver's ", target: "the target's ", actor: "the actor's " };

/** Values that every game has. */
const COMMON = new Map(Object.entries({ hp: "hit points", max_hp: "maximum hit points" }));

/** @param {string} name */
const lower = (name) => name.toLowerCase();

/** By names in lower case. Of two that are spelled alike, the first counts. */
const glossaryOf = onceForEach(
  (/** @type {Json} */ { labels = {}, kinds: { hidden = [], bonus = [], ticks = [] } = {} }) => {
    /** @param {[string, any][]} pairs */
    const byName = (pairs) => new Map(pairs.map(([name, it]) => /** @type {const} */ ([lower(name), it])).reverse());
    const steps = ticks.flatMap((/** @type {Json} */ { values, steps = ["yes"] }) =>
      values.map((/** @type {string} */ name) => [name, steps]),
    );
    return {
      labels: byName(Object.entries(labels)),
      steps: byName(steps),
      hidden: new Set(hidden.map(lower)),
      bonuses: new Set(bonus.map(lower)),
    };
  },
);

/** Within a sentence. @param {string} name @returns {string} */
export const wordsFor = (name) => glossaryOf(game()).labels.get(lower(name)) ?? COMMON.get(lower(name)) ?? spoken(name);

/** @param {string} name */
export const labelOf = (name) => capital(wordsFor(name));

/** One that only the game's own formulas need. @param {string} name @returns {boolean} */
export const isHidden = (name) => glossaryOf(game()).hidden.has(lower(name));

/** What each tick means, for a value that counts them. @param {string} name @returns {string[] | undefined} */
export const stepsOf = (name) => glossaryOf(game()).steps.get(lower(name));

/** @param {string} name @param {number} value @param {boolean} [isABonus] Whether it is one by how it is rolled. */
export function asShown(name, value, isABonus = false) {
  const step = stepsOf(name)?.[value - 1];
  if (stepsOf(name) && (step || !value)) return capital(step ?? "none");
  return isABonus || glossaryOf(game()).bonuses.has(lower(name)) ? signed(value) : String(value);
}

/** @param {string} name As a formula has it, such as `target.AC`. */
function readAs(name) {
  const [, side, own] = name.match(/^(?:(source|target|actor)\.)?(.*)$/s) ?? [];
  return isHidden(own) ? undefined : (WHOSE[side] ?? "") + (own === "at_level" ? "its level" : wordsFor(own));
}

/** @param {string | number} formula */
export const formulaInWords = (formula) => inWords(formula, readAs);
