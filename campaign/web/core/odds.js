/** Commands' odds. Those that are wanted together, as for each foe in a fight, go in one request. */

import { C, call, Problem } from "./api.js";

const AT_ONCE = 50;

/** @type {{commands: Command[], answer: Promise<Json>} | undefined} */
let batch;

/** @param {Command} command @returns {Promise<Json>} */
export async function oddsOf(command) {
  if (!batch || batch.commands.length === AT_ONCE) {
    /** @type {Command[]} */
    const commands = [];
    const answer = Promise.resolve().then(() => {
      batch = undefined;
      return call("POST", `${C}/odds/each`, { commands });
    });
    batch = { commands, answer };
  }
  const place = batch.commands.push(command) - 1;
  const { odds, problem } = (await batch.answer).answers[place];
  if (problem) throw new Problem(problem, command.type);
  return odds;
}
