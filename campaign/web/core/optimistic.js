/**
 * While the server is away, a tap must still follow on from the one before: the next turn is another's, and a condition
 * that was tapped on is tapped off. So the page shows what it expects of those commands. It is only a guess, and each
 * command still names what it means, so that the server refuses one that guessed wrong.
 */

import { merge } from "./merge-patch.js";
import { preconditionsOf } from "./preconditions.js";
import { takesTurns } from "./turn-taking.js";

/** @typedef {NonNullable<State["encounter"]>} Encounter */

/**
 * The patch that is expected of each command.
 * @type {Record<string, (state: State, command: Json) => Json | undefined>}
 */
const EXPECTED = {
  add_condition: (state, { character, condition, rounds, until, secret }) =>
    withCondition(state, character, condition.toLowerCase(), { rounds, until, secret }),
  remove_condition: (state, { character, condition }) => withCondition(state, character, condition, null),
  next_turn: ({ encounter, characters }, { whole_line }) =>
    encounter && { encounter: passed(whole_line ? atEndOfLine(encounter, characters) : encounter, characters) },
  delay_turn: ({ encounter, characters }, { after }) =>
    encounter && { encounter: passed(delayed(encounter, after), characters) },
};

/** @param {State} state @param {Command[]} commands Those that wait, oldest first. @returns {State} */
export function predicted(state, commands) {
  return commands.reduce((before, command) => {
    // One that is about another turn has been saved already, or will be refused.
    const preconditions = Object.entries(preconditionsOf(command.type, { state: before, position: 0 }));
    const patch =
      preconditions.every(([name, now]) => command[name] === now) && EXPECTED[command.type]?.(before, command);
    return patch ? merge(before, patch) : before;
  }, state);
}

/** @param {State} state @param {string} character @param {string} name @param {Json | null} condition */
const withCondition = ({ characters }, character, name, condition) =>
  characters[character] && { characters: { [character]: { conditions: { [name]: condition } } } };

/** @param {Encounter} encounter @param {State["characters"]} characters @returns {Encounter} */
function passed(encounter, characters) {
  const { order, round, waiting: toCome } = encounter;
  const able = order.filter((id) => takesTurns(characters[id]));
  const [turn, ...waiting] = toCome.length ? toCome : able;
  if (!turn) return encounter;
  const [place, next] = [placeOf(turn, order, waiting), waiting[0] ?? able[0]];
  return { ...encounter, turn, waiting, place, next, round: toCome.length ? round : round + 1 };
}

/**
 * The index in the order of a character's current turn: their last place before those still to come.
 * @param {string} id @param {string[]} order @param {string[]} later
 */
const placeOf = (id, order, later) =>
  order.flatMap((each, at) => (each === id ? [at] : [])).at(-1 - later.filter((each) => each === id).length) ?? 0;

/** @param {Encounter} encounter @param {State["characters"]} characters @returns {Encounter} */
function atEndOfLine(encounter, characters) {
  const { turn = "", waiting, folded = [] } = encounter;
  const goesOn = folded.some((/** @type {string[]} */ run) => run.includes(turn) && run.includes(waiting[0]));
  return goesOn ? atEndOfLine(passed(encounter, characters), characters) : encounter;
}

/** @param {Encounter} encounter @param {string} [after] @returns {Encounter} */
function delayed(encounter, after = "") {
  const { turn = "", place = 0, waiting } = encounter;
  const order = encounter.order.toSpliced(place, 1);
  const behind = waiting.indexOf(after) + 1;
  return {
    ...encounter,
    order: order.toSpliced(behind ? placeOf(after, order, waiting.slice(behind)) + 1 : order.length, 0, turn),
    waiting: waiting.toSpliced(behind || waiting.length, 0, turn),
  };
}
