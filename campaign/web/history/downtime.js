/** What the players changed since the last game session ended, for the game master to look over. */

import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { nearby, partyIn, partyOf } from "../core/party.js";
import { remote } from "../core/remote.js";
import { h } from "../core/vdom.js";
import { entryList } from "./entries.js";
import { openEntryMenu } from "./entry-menu.js";
import { gameSessions } from "./sessions.js";

const AT_MOST = 1000;

const between = remote((/** @type {Json} */ span) => get(`${C}/log`, { ...span, by_players: true, limit: AT_MOST }));

export function downtimeChanges() {
  const sessions = gameSessions();
  const over = sessions.filter(({ open }) => !open);
  const ended = over.findLast((session) => partyOf(session) === partyIn(live.state)) ?? over.at(-1);
  if (!ended) return undefined;
  const before = sessions.find(({ first }) => first > ended.last)?.first ?? live.position + 1;
  /** @type {{entries?: Entry[], cut_short?: boolean}} */
  const { entries = [], cut_short } = between({ after: ended.last, before, ...nearby() }).value ?? {};
  const count = cut_short || entries.length === AT_MOST ? `the first ${entries.length}` : entries.length;
  const summary = `What players changed since session ${ended.number} (${count})`;
  return entries.length > 0 && h("details.panel.downtime", h("summary", summary), entryList(entries, openEntryMenu));
}
