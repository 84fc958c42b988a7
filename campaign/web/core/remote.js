/** Answers from the server, for views that ask each time they are drawn. */

import { redraw } from "./screen.js";

let generation = 0;
let attempt = 0;

/** Nothing fetched so far may be shown again: the history, or the seat that looks at it, is another one. */
export function forgetAnswers() {
  generation += 1;
}

export function refreshAnswers() {
  attempt += 1;
}

/**
 * Asks again when the arguments change, one request at a time, and keeps the last answer in view meanwhile.
 * @template {unknown[]} A @template T
 * @param {(...question: A) => Promise<T>} ask
 * @returns {(...question: A) => Answer<T>}
 */
export function remote(ask) {
  /** @type {{value?: T, problem?: Error, key?: string, generation?: number}} */
  let latest = {};
  let isAsking = false;
  return (...question) => {
    const asked = { key: JSON.stringify([generation, attempt, question]), generation };
    if (asked.key !== latest.key && !isAsking) {
      isAsking = true;
      ask(...question)
        .then(
          (value) => ({ value }),
          (problem) => ({ problem }),
        )
        .then((result) => {
          latest = { ...asked, ...result };
          isAsking = false;
          redraw();
        });
    }
    const { value, problem } = latest.generation === generation ? latest : {};
    return { value, problem, isStale: asked.key !== latest.key };
  };
}
