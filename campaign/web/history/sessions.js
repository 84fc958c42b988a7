import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";

const list = remote((/** @type {unknown[]} */ ..._changes) => get(`${C}/sessions`));

/** The game sessions, oldest first. @returns {GameSession[]} */
export function gameSessions() {
  /** @type {GameSession[]} */
  const sessions = list(live.state?.session).value?.sessions ?? [];
  return sessions.map((session) => (session.open ? { ...session, last: live.position } : session));
}

/** @param {{number: number, title?: string}} session */
export const sessionName = ({ number, title }) => `Session ${number}${title ? `: ${title}` : ""}`;
