/** An action that is made of others, such as several attacks. One dialog takes them in turn. */

import { button, C, call, capital, h, remote, STAY_OPEN, send } from "campaign";

/** @import { NamedAction } from "./game.js" */

const MOST_OF_ONE = 20;

/** The most that each formula comes to. @param {string} character @param {Json} takes @returns {Promise<string[]>} */
async function stepsOf(character, takes) {
  /** @param {[string, string | number]} part */
  const repeated = async ([name, expression]) => {
    const times =
      typeof expression === "number"
        ? expression
        : (await call("POST", `${C}/odds`, { type: "roll", character, expression })).distribution.max;
    return Array.from({ length: Math.min(times, MOST_OF_ONE) }, () => name);
  };
  return (await Promise.all(Object.entries(takes).map(repeated))).flat();
}

/** @param {string} character */
export function walking(character) {
  const ask = remote((/** @type {Json} */ takes) => stepsOf(character, takes));
  /** What was told of each step that has been taken. @type {{whole?: string, told: Map<number, string>, at?: number, isPaid?: boolean}} */
  let walk = { told: new Map() };
  /** @param {NamedAction} whole */
  return ({ name, action }) => {
    if (walk.whole !== name) walk = { whole: name, told: new Map() };
    const answer = ask(action.takes);
    const steps = answer.isStale ? [] : (answer.value ?? []);
    const { told } = walk;
    const at = walk.at ?? steps.findIndex((_, index) => !told.has(index));
    /** @param {string} step @param {number} index */
    const chip = (step, index) =>
      button(`${index + 1}. ${capital(step)}`, () => (walk.at = index), {
        look: "toggle small",
        icon: told.has(index) ? "check" : undefined,
        "aria-pressed": index === at,
        disabled: told.has(index),
      });
    return {
      answer,
      step: steps[at],
      taken: told.size,
      hasBegun: told.size > 0,
      view: [
        h("div.chips", { role: "group", "aria-label": `The parts of ${name}` }, steps.map(chip)),
        told.size > 0 && h("p.told", { role: "status" }, [...told.values()].at(-1)),
      ],
      /** @param {() => Promise<Entry>} roll */
      async take(roll) {
        if (!walk.isPaid && (action.cost || action.marks)) await send({ type: "act", character, action: name });
        walk.isPaid = true;
        const { lead, text } = await roll();
        told.set(at, lead ?? text);
        walk.at = undefined;
        return told.size < steps.length ? STAY_OPEN : undefined;
      },
    };
  };
}
