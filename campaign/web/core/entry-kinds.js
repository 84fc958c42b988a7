/** Telling entries of the log apart, for the menus that undo or reveal them. */

/** Whether an entry is play that can be undone. @param {Entry} entry */
export const isAction = ({ position, kind }) => position > 1 && !["undo", "redo", "fork"].includes(kind);

/** The entry that an undo without a position takes back. @param {Entry[]} entries Oldest first. */
export const latestAction = (entries) => entries.findLast((entry) => isAction(entry) && !entry.undone);

/** Whether an entry is a secret roll that this seat can show the table. @param {Entry} entry @param {Seat} seat */
export const mayReveal = ({ kind, secret, undone, by, outcome, events }, { role, name }) => {
  const isContest = events.some(({ type }) => type === "contested");
  const isTheirs = role === "gm" || (by === name && (isContest || "total" in outcome));
  return (kind === "roll" || isContest) && secret === true && !undone && isTheirs;
};
