/** Commands' odds. Those that are wanted together, as for each foe in a fight, go in one request. */

import { C, call, Problem } from "./api.js";

const AT_ONCE = 50;

/** @type {{command: Command, resolve(odds: Json): void, reject(problem: unknown): void}[]} */
const wanted = [];

/** @param {Command} command @returns {Promise<Json>} */
export function oddsOf(command) {
  if (!wanted.length) queueMicrotask(askForOdds);
  return new Promise((resolve, reject) => wanted.push({ command, resolve, reject }));
}

/** Send the batch of wanted odds now, so that they come while the dialog is being drawn. */
export function askForOdds() {
  while (wanted.length) ask(wanted.splice(0, AT_ONCE));
}

/** @param {typeof wanted} batch */
async function ask(batch) {
  try {
    const { answers } = await call("POST", `${C}/odds/each`, { commands: batch.map(({ command }) => command) });
    for (const [place, { command, resolve, reject }] of batch.entries()) {
      const { odds, problem } = answers[place];
      if (problem) reject(new Problem(problem, command.type));
      else resolve(odds);
    }
  } catch (problem) {
    for (const { reject } of batch) reject(problem);
  }
}
