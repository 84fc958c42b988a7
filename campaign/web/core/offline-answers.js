/** What a sheet needs of the server besides the state, for the device's copy. Rule sets name it in `keeps`. */

import { getOwn, Problem } from "./api.js";
import { live } from "./live.js";
import { answers } from "./offline-store.js";
import { ruleSets } from "./rulesets.js";
import { shown } from "./shown.js";

/**
 * For each address that a rule set `keeps`, the parts of the state that its answer depends on.
 * @param {State} state @returns {Record<string, unknown[]>}
 */
function questions(state) {
  const ids = live.you?.role === "gm" ? state.party.members : (live.you?.characters ?? []);
  const here = ids.filter((id) => state.characters[id]);
  return Object.assign({}, ...here.flatMap((id) => ruleSets.map((each) => each.keeps?.(id, state))));
}

/** @param {unknown[]} [these] @param {unknown[]} [those] */
const areAlike = (these, those) =>
  these &&
  these.length === those?.length &&
  these.every((part, index) => part === those[index] || JSON.stringify(part) === JSON.stringify(those[index]));

/** A stored answer, unless the state that it depends on has changed since. @param {string} address */
function stillTrue(address) {
  const [answer, { state }] = [answers.get(address), live];
  if (!answer || !state) return undefined;
  if (answer.state !== state && !areAlike(questions(answer.state)[address], questions(state)[address]))
    return undefined;
  answer.state = state;
  return answer.value;
}

/** The device's stored answer for an address, which a view shows until the server answers. @param {string} address */
export const keptAnswer = (address) => (shown.isPresent ? stillTrue(address) : undefined);

/** @param {State} state */
export const answersFor = (state) =>
  Object.fromEntries(Object.keys(questions(state)).map((address) => [address, stillTrue(address)]));

/**
 * Fetch the answers that the copy lacks, one at a time so that a tap never waits behind them.
 * @param {State} state @returns Whether any came.
 */
export async function askForMissing(state) {
  let hasAny = false;
  for (const address of Object.keys(questions(state)).filter((address) => !stillTrue(address))) {
    try {
      answers.set(address, { state, value: await getOwn(address) });
      hasAny = true;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }
  return hasAny;
}
