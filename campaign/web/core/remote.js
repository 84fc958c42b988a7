/** Answers from the server, for views that ask each time they are drawn. */

import { redraw, redrawSoon } from "./redraw.js";

const FIRST_RETRY_MS = 2000;
const KEYS_AT_ONCE = 100;

let generation = 0;
let attempt = 0;

/** Drop all fetched answers, because the history or the seat that looks at it has changed. */
export function forgetAnswers() {
  generation += 1;
}

/** Mark all answers as stale, as after an undo or a lost connection. */
export function refreshAnswers() {
  attempt += 1;
}

/** @param {any} problem */
const isPassing = (problem) => problem?.code === "unavailable" || problem?.code === "rate_limited";

/** @param {{isDue?: boolean}} answer */
function refreshWhenAble(answer) {
  answer.isDue = true;
  redraw();
}

/**
 * Asks again when the arguments or the past change, one request at a time, and keeps the last answer in view meanwhile.
 * If the server couldn't answer, it tries again, less and less often.
 * @template {unknown[]} A @template T
 * @param {(...question: A) => Promise<T>} ask
 * @returns {(...question: A) => Answer<T>}
 */
export function remote(ask) {
  /** @type {{value?: T, problem?: Error, key?: string, generation?: number, isDue?: boolean}} */
  let latest = {};
  let isAsking = false;
  let failures = 0;
  return (...question) => {
    const asked = { key: JSON.stringify([generation, attempt, question]), generation };
    if ((asked.key !== latest.key || latest.isDue) && !isAsking) {
      isAsking = true;
      ask(...question)
        .then(
          (value) => ({ value }),
          (problem) => ({ problem }),
        )
        .then((result) => {
          latest = { ...asked, ...result };
          failures = isPassing(latest.problem) ? failures + 1 : 0;
          if (failures) setTimeout(refreshWhenAble, FIRST_RETRY_MS * 2 ** (failures - 1), latest);
          isAsking = false;
          redrawSoon();
        });
    }
    const { value, problem } = latest.generation === generation ? latest : {};
    return { value, problem, isStale: asked.key !== latest.key };
  };
}

/**
 * The same for many small answers, each by its key. Those that one drawing wants are asked for together.
 * @template T
 * @param {(keys: number[]) => Promise<Record<number, T>>} ask
 * @returns {(key: number, ...alsoOn: unknown[]) => T | undefined}
 */
export function remoteEach(ask) {
  /** @type {Map<number, (...alsoOn: unknown[]) => Answer<T>>} */
  const answers = new Map();
  /** @type {{keys: number[], answer: Promise<Record<number, T>>} | undefined} */
  let batch;
  /** @param {number} key */
  const together = (key) => {
    if (!batch || batch.keys.length === KEYS_AT_ONCE) {
      /** @type {number[]} */
      const keys = [];
      const answer = Promise.resolve().then(() => {
        batch = undefined;
        return ask(keys);
      });
      batch = { keys, answer };
    }
    batch.keys.push(key);
    return batch.answer.then((all) => all[key]);
  };
  return (key, ...alsoOn) => {
    const answer = answers.get(key) ?? remote((/** @type {unknown[]} */ ..._alsoOn) => together(key));
    answers.set(key, answer);
    return answer(...alsoOn).value;
  };
}
