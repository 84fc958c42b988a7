/** What a game master is told of the parties that aren't at hand, since the state holds only one. */

import { C, get } from "../core/api.js";
import { follow, live } from "../core/live.js";
import { isOf, isSplit, partyIn } from "../core/party.js";
import { redraw } from "../core/redraw.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";

const PAUSE_MS = 1000;

/** Counts go up at most once a second, so that busy tables don't use up this seat's share of requests. */
function throttled() {
  const news = { count: 0, note };
  let timer = 0;
  function note() {
    if (timer) return;
    timer = setTimeout(() => {
      timer = 0;
      news.count += 1;
      redraw();
    }, PAUSE_MS);
  }
  return news;
}

const [anywhere, elsewhere] = [throttled(), throttled()];

follow((entry) => {
  if (!entry || !isSplit() || live.you?.role !== "gm") return;
  anywhere.note();
  if (entry.everyone || entry.other_parties || !isOf(partyIn(live.state), entry)) elsewhere.note();
});

/** @returns {(timeline: boolean, ...changes: unknown[]) => Answer<Overview>} */
const asking = () => remote((timeline, ..._changes) => get(`${C}/parties`, { timeline }));
const [askInBrief, askInFull] = [asking(), asking()];

const inBrief = () =>
  shown.isGm && isSplit() ? askInBrief(false, elsewhere.count, live.state?.parties).value : undefined;

export const wholeWorld = () => askInFull(true, anywhere.count, live.state?.parties);

/** The parties that the page's own seat can look at. @returns {[id: string, name: string][]} */
export function parties() {
  const { you, state } = live;
  if (you?.role !== "gm") return Object.entries(you?.parties ?? {});
  return Object.entries(state?.parties ?? {}).map(([id, { name }]) => [id, name]);
}

export const otherParties = () => parties().filter(([id]) => id !== partyIn(live.state));

/** Whether there are other parties. A player only knows that the campaign has split. */
export const hasOtherParties = () => (shown.isGm ? parties().length > 1 : isSplit());

/** @returns {PartySummary[]} */
export const otherSummaries = () =>
  inBrief()?.parties.filter(({ id }) => otherParties().some(([other]) => other === id)) ?? [];

/**
 * A party's name. A game master also knows those of parties that have been merged.
 * @param {string} id @returns {string | undefined}
 */
export function partyName(id) {
  if (shown.seat !== live.you) return undefined;
  return parties().find(([each]) => each === id)?.[1] ?? inBrief()?.names[id];
}

/** The name of a party, unless it is the one on show. @param {string} id */
export const foreignName = (id) => (id === partyIn(shown.state) ? undefined : partyName(id));
