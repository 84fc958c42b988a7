/** Damage to a log, and backups or chats that fail. Any may be found at any time, so an open page keeps asking. */

import { C, campaignId, get } from "../core/api.js";
import { redraw } from "../core/redraw.js";

export const REPAIR = "On the server, run “campaign repair”, which mends it from a backup and keeps all play since.";

const LOOK_MILLISECONDS = campaignId ? 30_000 : 3000;

/** @type {{campaigns: {id: string, name: string, damage?: string, chat_problem?: string}[], backup_failure?: string}} */
let found = { campaigns: [] };
let isLooking = false;

/** On the owner's page every campaign that is damaged, and on a game master's, that one if it is. */
export const damaged = () => findings().campaigns.filter(({ damage }) => damage);
/** @param {string} id */
export const chatProblem = (id) => findings().campaigns.find((each) => each.id === id)?.chat_problem;
export const backupFailure = () => findings().backup_failure;

function findings() {
  if (!isLooking) look();
  isLooking = true;
  return found;
}

async function look() {
  const asking = campaignId ? get(C).then((one) => ({ campaigns: [one] })) : get("/api/campaigns");
  // The rest of the page says when the server is away.
  /** @type {typeof found} */
  const { campaigns, backup_failure } = await asking.catch(() => found);
  const hurt = campaigns
    .filter((each) => each.damage || each.chat_problem)
    .map(({ id, name, damage, chat_problem }) => ({ id, name, damage, chat_problem }));
  const now = { campaigns: hurt, backup_failure };
  if (JSON.stringify(now) !== JSON.stringify(found)) {
    found = now;
    redraw();
  }
  setTimeout(look, LOOK_MILLISECONDS);
}
