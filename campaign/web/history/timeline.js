/** The bar that scrubs the whole page into the past. */

import { button, iconButton, select } from "../components/controls.js";
import { complain } from "../components/toasts.js";
import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { goTo, openTab } from "../core/navigation.js";
import { nearby, partyOf } from "../core/party.js";
import { redraw } from "../core/redraw.js";
import { remote } from "../core/remote.js";
import { lens, lookAt, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { day } from "../core/words.js";
import { openFork } from "../owner/fork-and-export.js";
import { numbered } from "./entries.js";
import { gameSessions, sessionChoice } from "./sessions.js";

const STEP_MS = 1600;
const MARKS_AT_MOST = 60;
const STOPS_AT_MOST = 500;

const bar = { isOpen: false, session: /** @type {number | undefined} */ (undefined), player: 0 };

const here = () => lens.at ?? live.position;

/** Another party's game session stays on offer while it is the one that is looked at. */
const spans = () => gameSessions(Boolean(lens.party));

/**
 * Show a table as it stood at a position.
 * @param {number} position @param {number} [session] The span of the bar. @param {string} [party] Whose table.
 */
export function travelTo(position, session, party = lens.party) {
  Object.assign(bar, { isOpen: true, session });
  lookAt(position, party);
  if (openTab() === "history") goTo(undefined);
}

export function backToNow() {
  pause();
  Object.assign(bar, { isOpen: false, session: undefined });
  lookAt(undefined);
}

/**
 * Step through the past, by entries that this seat can see, so that no step seems to do nothing.
 * @param {1 | -1} direction
 */
async function step(direction) {
  const from = here();
  const within = lens.party ? { session: bar.session } : nearby();
  const { entries } = await get(`${C}/log`, { [direction > 0 ? "after" : "before"]: from, limit: 1, ...within });
  const to = entries[0]?.position ?? (direction > 0 ? live.position : 1);
  const span = spans().find(({ number }) => number === bar.session);
  const isPastSpan = span && (to > span.last || to < span.first);
  if (to >= (span?.last ?? live.position)) pause();
  if (from === here()) travelTo(to, isPastSpan ? undefined : bar.session);
  redraw();
}

/** @param {1 | -1} direction */
const tryStep = (direction) =>
  step(direction).catch((problem) => {
    pause();
    complain(problem);
  });

function pause() {
  clearInterval(bar.player);
  bar.player = 0;
}

/** @param {number} first @param {number} last */
function play(first, last) {
  if (here() >= last) travelTo(first, bar.session);
  bar.player = setInterval(tryStep, STEP_MS, 1);
}

export function timeline() {
  if (live.playback || !(bar.isOpen || lens.at || openTab() === "history")) return undefined;
  const sessions = spans();
  const { first, last } = sessions.find(({ number }) => number === bar.session) ?? { first: 1, last: live.position };
  const entry = shown.log.at(-1);
  const moment = [shown.state.session && `Session ${shown.state.session.number}`, entry && day(entry.at)];
  return h(
    "section.timeline",
    { "aria-label": "Timeline", class: [lens.at && "past"] },
    h(
      "p.moment",
      h("strong", lens.at ? "You are looking at the past" : "The present"),
      h("span", moment.filter(Boolean).join(" · "), numbered(here())),
    ),
    h(
      "div.transport",
      iconButton("back", "One entry back", () => tryStep(-1), { "data-repeats": true }),
      bar.player ? iconButton("pause", "Pause", pause) : iconButton("play", "Play from here", () => play(first, last)),
      iconButton("next", "One entry on", () => tryStep(1), { "data-repeats": true }),
      scrubber(shown.isGm ? everyEntry(first, last) : seenEntries(first, last, sessions), bar.session ? [] : sessions),
    ),
    h(
      "div.buttons",
      spanChoice(sessions),
      live.you?.role === "gm" && iconButton("fork", "Fork from here", () => openFork(C, shown.state.name, here())),
      button("Back to now", backToNow, { look: "primary small", disabled: !bar.isOpen && !lens.at }),
    ),
  );
}

/** @typedef {{min: number, max: number, stopAt(position: number): number, positionOf(stop: number): number}} Scale */

/** @param {number} min @param {number} max @returns {Scale} */
const everyEntry = (min, max) => ({ min, max, stopAt: (position) => position, positionOf: (stop) => stop });

const latestSeen = remote((/** @type {Json} */ query) => get(`${C}/log`, query));

/**
 * Evenly spaced stops, so that no gap counts what is hidden: the latest entries seen, and before those each game session.
 * @param {number} first @param {number} last @param {GameSession[]} sessions @returns {Scale}
 */
function seenEntries(first, last, sessions) {
  const query = { before: last + 1, limit: STOPS_AT_MOST };
  /** @type {Entry[]} */
  const entries = latestSeen(query).value?.entries ?? [];
  const known = new Set([first, ...sessions.map((each) => each.first), ...entries.map((each) => each.position)]);
  const stops = [...known].filter((position) => position >= first && position <= last).sort((a, b) => a - b);
  return {
    min: 1,
    max: stops.length,
    stopAt: (position) => stops.findLastIndex((stop) => stop <= position) + 1,
    positionOf: (stop) => (stop === stops.length ? last : stops[stop - 1]),
  };
}

/** @param {Scale} scale @param {GameSession[]} sessions */
function scrubber({ min, max, stopAt, positionOf }, sessions) {
  const marked = sessions.filter((_, index) => index % Math.ceil(sessions.length / MARKS_AT_MOST) === 0);
  const oninput = (/** @type {Entered} */ { target }) => travelTo(positionOf(Number(target.value)), bar.session);
  return h(
    "div.scrubber",
    marked.map((session) => h("i", { vars: { at: (stopAt(session.first) - min) / (max - min || 1) } })),
    h("input", { type: "range", "aria-label": "Position in the log", min, max, value: stopAt(here()), oninput }),
  );
}

/** @param {GameSession[]} sessions */
function spanChoice(sessions) {
  const span = {
    get session() {
      return bar.session;
    },
    set session(number) {
      const chosen = sessions.find((session) => session.number === number);
      travelTo(chosen?.first ?? here(), number, chosen && partyOf(chosen));
    },
  };
  const choices = sessions.map(sessionChoice);
  return select(span, "session", choices.reverse(), { blank: "Whole campaign", "aria-label": "Span of the timeline" });
}
