/** Fetching the game sessions, and naming them. */

import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { isSplit, nearby, partyOf } from "../core/party.js";
import { remote } from "../core/remote.js";
import { topic } from "../core/topic.js";
import { foreignName } from "../parties/overview.js";

// Another party's are not in the state.
const { edition } = topic(/^session_/);
const asking = () =>
  remote((/** @type {Json} */ query, /** @type {unknown[]} */ ..._changes) => get(`${C}/sessions`, query));
const [askHere, askEverywhere] = [asking(), asking()];

/** The game sessions that lead up to the party at hand, or else all, oldest first. @returns {GameSession[]} */
export function gameSessions(ofEveryParty = false) {
  const [ask, query] = ofEveryParty && isSplit() ? [askEverywhere, {}] : [askHere, nearby()];
  /** @type {GameSession[]} */
  const sessions = ask(query, live.state?.session, edition()).value?.sessions ?? [];
  return sessions.map((session) => (session.open ? { ...session, last: live.position } : session));
}

/** @param {{number: number, title?: string}} session */
export const sessionName = ({ number, title }) => `Session ${number}${title ? `: ${title}` : ""}`;

/**
 * A game session as a choice, with its party, since two halves of one evening have the same title.
 * @param {GameSession} session @returns {Choice}
 */
export function sessionChoice(session) {
  const party = foreignName(partyOf(session));
  return [session.number, sessionName(session) + (party ? ` (${party})` : "")];
}
