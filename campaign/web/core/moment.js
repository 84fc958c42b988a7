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
export const MOMENT_FIELDS = ["ending", "delaying", "round", "number", "seen", "like"];

/** @param {string} type @param {{state: State, position: number}} shown @returns {Json} */
export const momentOf = (type, { state, position }) => MOMENTS[type]?.(state, position) ?? {};

/** @param {Entry} entry */
export const isAction = ({ position, kind }) => position > 1 && kind !== "undo" && kind !== "redo";

/** What a bare undo means. @param {Entry[]} entries Oldest first. */
export const latestAction = (entries) => entries.findLast((entry) => isAction(entry) && !entry.undone);

/**
 * Whether what an entry struck out can be brought back: it is an undo in force, or a correction that was itself undone.
 * @param {Entry} entry @param {Entry[]} entries The latest, oldest first.
 */
export function mayRedo({ position, kind, undone, outcome }, entries) {
  const first = outcome.undone?.[0];
  const isBack = entries.some((later) => later.position > position && later.outcome.redone?.includes(first));
  return first !== undefined && (kind === "undo" || undone) && !isBack;
}

/** What a bare redo means. @param {Entry[]} entries Oldest first. */
export const latestUndo = (entries) => entries.findLast((entry) => entry.kind === "undo" && mayRedo(entry, entries));

/** What to redo to bring an undone entry back. @param {Entry} entry @param {Entry[]} entries Oldest first. */
export function wayBack({ position }, entries) {
  const striker = entries.findLast(({ outcome }) => outcome.undone?.includes(position));
  return striker && mayRedo(striker, entries) ? striker : undefined;
}

/** @param {Entry} entry @param {Seat} seat */
export const mayReveal = ({ kind, secret, undone, by, outcome }, { role, name }) =>
  kind === "roll" && secret === true && !undone && (role === "gm" || (by === name && "total" in outcome));
