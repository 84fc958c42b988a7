/**
 * Fields by which a command names the turn, round or session that its sender saw, so that it is refused if play has
 * moved on.
 */

/** @type {Record<string, (state: State, position: number) => Json>} */
const PRECONDITIONS = {
  next_turn: ({ encounter }) => ({ ending: encounter?.turn, round: encounter?.round, ...whichTurn(encounter) }),
  delay_turn: ({ encounter }) => ({ delaying: encounter?.turn, round: encounter?.round }),
  end_encounter: ({ encounter }) => ({ round: encounter?.round }),
  end_session: ({ session }) => ({ number: session?.number }),
  retarget: (_, seen) => ({ seen }),
  overrule_result: (_, seen) => ({ seen }),
};

/** Which of their turns it is, for someone who has several in a round. @param {State["encounter"]} encounter */
function whichTurn(encounter) {
  const { order = [], place = 0, turn } = encounter ?? {};
  const theirs = order.flatMap((id, at) => (id === turn ? [at] : []));
  return theirs.length > 1 && { nth: theirs.indexOf(place) + 1 };
}

/** The page fills these in, so no form asks for them. */
const PRECONDITION_FIELDS = ["ending", "delaying", "round", "number", "seen", "like"];
const ASKED_FOR = ["start_session.number", "define_action.like"];

/** @param {string} name @param {string} [command] Without one, it is a field of some part of a command. */
export const isPrecondition = (name, command) =>
  command !== undefined && PRECONDITION_FIELDS.includes(name) && !ASKED_FOR.includes(`${command}.${name}`);

/** @param {string} type @param {{state: State, position: number}} shown @returns {Json} */
export const preconditionsOf = (type, { state, position }) => PRECONDITIONS[type]?.(state, position) ?? {};
