/** Some commands mean "the one I am looking at". They say which, so that they are refused if play has moved on. */

/** @type {Record<string, (state: State, position: number) => Json>} */
const MOMENTS = {
  next_turn: ({ encounter }) => ({ ending: encounter?.turn, round: encounter?.round, ...whichTurn(encounter) }),
  delay_turn: ({ encounter }) => ({ delaying: encounter?.turn, round: encounter?.round }),
  end_encounter: ({ encounter }) => ({ round: encounter?.round }),
  end_session: ({ session }) => ({ number: session?.number }),
  retarget: (_, seen) => ({ seen }),
  overrule_result: (_, seen) => ({ seen }),
};

/** Of someone who has several in a round. @param {State["encounter"]} encounter */
function whichTurn(encounter) {
  const { order = [], place = 0, turn } = encounter ?? {};
  const theirs = order.flatMap((id, at) => (id === turn ? [at] : []));
  return theirs.length > 1 && { nth: theirs.indexOf(place) + 1 };
}

/** The page fills these in, so no form asks for them. */
const MOMENT_FIELDS = ["ending", "delaying", "round", "number", "seen", "like"];
const ASKED_FOR = ["start_session.number", "define_action.like"];

/** @param {string} name @param {string} [command] Without one, it is a field of some part of a command. */
export const isMomentField = (name, command) =>
  command !== undefined && MOMENT_FIELDS.includes(name) && !ASKED_FOR.includes(`${command}.${name}`);

/** @param {string} type @param {{state: State, position: number}} shown @returns {Json} */
export const momentOf = (type, { state, position }) => MOMENTS[type]?.(state, position) ?? {};

/** @param {Entry} entry */
export const isAction = ({ position, kind }) => position > 1 && !["undo", "redo", "fork"].includes(kind);

/** What a bare undo means. @param {Entry[]} entries Oldest first. */
export const latestAction = (entries) => entries.findLast((entry) => isAction(entry) && !entry.undone);

/** @param {Entry} entry @param {Seat} seat */
export const mayReveal = ({ kind, secret, undone, by, outcome, events }, { role, name }) => {
  const isContest = events.some(({ type }) => type === "contested");
  const isTheirs = role === "gm" || (by === name && (isContest || "total" in outcome));
  return (kind === "roll" || isContest) && secret === true && !undone && isTheirs;
};
