/** Who is still to come. The server works that out, since only it knows who has had a turn and who is hidden. */

/** @param {State["encounter"]} encounter @returns {string[]} */
export function upcoming(encounter) {
  const { turn, next, waiting = [] } = encounter ?? {};
  // At the end of a round nobody is waiting, and the next one opens the round after.
  return waiting.length || !next || next === turn ? waiting : [next];
}

/** Those to come, with each run of those who shared a roll together. @param {State["encounter"]} encounter */
export function upcomingLines(encounter) {
  /** @type {string[][]} */
  const folded = encounter?.folded ?? [];
  /** @type {string[][]} */
  const all = [];
  for (const id of upcoming(encounter)) {
    const line = all.at(-1) ?? [];
    if (!line.includes(id) && folded.some((run) => run.includes(id) && run.includes(line[0]))) line.push(id);
    else all.push([id]);
  }
  return all;
}

/**
 * The order, with each run of those who shared a roll as one line. `nth` says which of a character's turns it is.
 * @param {NonNullable<State["encounter"]>} encounter @returns {{ids: string[], nth: number, isNow: boolean}[]}
 */
export function lines({ order, place = -1, folded = [] }) {
  /** @type {Map<string, string[]>} */
  const runs = new Map(folded.map((/** @type {string[]} */ run) => [run[0], run]));
  const counts = new Map();
  const all = [];
  for (let at = 0; at < order.length; ) {
    const nth = (counts.get(order[at]) ?? 0) + 1;
    const run = runs.get(order[at]);
    const ids = run?.every((id, step) => order[at + step] === id) ? run : [order[at]];
    for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
    all.push({ ids, nth, isNow: at <= place && place < at + ids.length });
    at += ids.length;
  }
  return all;
}
