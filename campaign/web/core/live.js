/** The campaign as it is now, kept current from the socket. */

import { C, campaignId, getOwn, Problem } from "./api.js";
import { merge, withoutPrototypes } from "./merge-patch.js";
import { answers, storedTable, wantsCopy } from "./offline-store.js";
import { Outbox } from "./outbox.js";
import { chosenParty, isOf, isSplit, leftParties, nearby, partyIn } from "./party.js";
import { redraw, redrawSoon } from "./redraw.js";
import { forgetAnswers, refreshAnswers } from "./remote.js";
import { keepConnected } from "./socket.js";
import { storedRecords } from "./storage.js";
import { viewpoint } from "./viewpoint.js";

/** @import { Envelope } from "./outbox.js" */

const RECENT = 60;
const RETRY_MS = 2000;
const MOVES_SEATS = /^(party_|characters_|stay_|undone|redone)/;

export const live = {
  /** @type {"connecting" | "live" | "reconnecting" | "closed"} */
  link: "connecting",
  closedBecause: "",
  /** When the device's copy was made, for as long as any of this is from that. */
  asOf: /** @type {number | undefined} */ (undefined),
  /** The last time at which this was known to be current. */
  heardAt: 0,
  epoch: "",
  position: 0,
  state: /** @type {State | undefined} */ (undefined),
  /** Whether another party has been asked for, and its state is still to come. */
  isSwitchingParty: false,
  /** The latest entries, oldest first. A game master's leave out what other parties did meanwhile. */
  recent: /** @type {Entry[]} */ ([]),
  you: /** @type {Seat | undefined} */ (undefined),
  seats: /** @type {Seat[]} */ ([]),
  archived: false,
  playback: /** @type {Playback | undefined} */ (undefined),
  outbox: /** @type {Outbox | undefined} */ (undefined),
};

/** @type {((entry?: Entry, patch?: Json) => void)[]} */
const followers = [];

/** @param {(entry?: Entry, patch?: Json) => void} follower Called with each new entry, and without one for a new state. */
export const follow = (follower) => followers.push(follower);

/** @type {(() => void)[]} */
const watchers = [];

/** @param {() => void} watcher Called after any change here, even in a tab that isn't drawn. */
export const watch = (watcher) => watchers.push(watcher);

function tellWatchers() {
  for (const watcher of watchers) watcher();
}

export const isCurrent = () => live.link === "live" && !live.asOf && live.you !== undefined;

/** The parts of `live` that still come from the device's copy. @type {Set<string>} */
const copied = new Set();

/** @param {string} part */
function renewed(part) {
  if (copied.delete(part) && !copied.size) live.asOf = undefined;
}

/** Fill `live` from the device's copy, so that there is something to show and tap before the server answers. */
function openCopy() {
  const copy = storedTable();
  const party = chosenParty.get();
  if (!copy || !wantsCopy(copy.you) || (party && party !== partyIn(copy.state))) return;
  const { at, epoch, position, recent, you, seats, archived } = copy;
  const state = withoutPrototypes(copy.state);
  Object.assign(live, { asOf: at, state, epoch, position, recent, you, seats, archived });
  for (const [address, value] of Object.entries(copy.answers)) answers.set(address, { state, value });
  for (const part of ["seats", "recent"]) copied.add(part);
  followTheParty();
  live.outbox = outboxOf(you.id);
}

/** @type {ReturnType<typeof keepConnected>} */
let transmit;
/** @type {(problem: Problem) => void} */
let report;

/** @param {(problem: Problem) => void} reporter */
export function connect(reporter) {
  report = reporter;
  openCopy();
  transmit = keepConnected({ hear, lost, isOwedAnswer: () => Boolean(live.outbox?.isOwedAnswer) });
  if (!live.you && !chosenParty.get()) takeSeatsAhead();
  // What waits is kept, but can't be sent until the link is opened again, so a browser that is able to asks first.
  addEventListener("beforeunload", (event) => {
    if (live.link === "reconnecting" && live.outbox?.waiting.length) event.preventDefault();
  });
}

/** Look at another party. The page shows the one that it leaves, and taps count there, until the state comes. @param {string} party */
export function switchParty(party) {
  if (party === partyIn(live.state) && !live.isSwitchingParty) return;
  leftParties.set({ ...leftParties.get(), [partyIn(live.state)]: { position: live.position, at: Date.now() } });
  reconnectTo(party);
}

/** @param {string | undefined} party */
function reconnectTo(party) {
  chosenParty.set(party);
  live.isSwitchingParty = true;
  live.outbox?.close();
  transmit.renew();
}

/** @param {boolean} isFinal */
function lost(isFinal) {
  live.link = isFinal ? "closed" : "reconnecting";
  live.isSwitchingParty = false;
  // A game master's screen may be the one on the wall, and must not fall back to their own view unasked.
  if (live.you?.role !== "gm") live.playback = undefined;
  live.outbox?.close();
  tellWatchers();
  redraw();
}

/** @param {Json} frame */
function hear(frame) {
  live.heardAt = Date.now();
  if (frame.type === "state") takeState(frame);
  else if (frame.type === "entry") takeEntry(frame.entry, frame.patch);
  else if (frame.type === "notice") takeNotice(frame.changed);
  else if (frame.type === "playback") live.playback = frame.entry && merge({}, frame);
  else if (frame.type === "refused" && !frame.id) takeRefusal(frame.problem);
  else if (frame.type === "done" || frame.type === "refused") live.outbox?.settle(frame);
  tellWatchers();
  redrawSoon();
}

/**
 * Handle a refused hello. If the chosen party is gone or no longer this seat's, fall back to the seat's own.
 * @param {Json} problem
 */
function takeRefusal({ field, detail }) {
  if (field === "in_party" && chosenParty.get()) reconnectTo(undefined);
  else live.closedBecause = detail;
}

/** @param {string} changed */
function takeNotice(changed) {
  (changed === "campaign" ? loadCampaign : loadSeats)();
  // Answers name seats, and hold what a seat's characters let it see.
  if (changed === "seats") refreshAnswers();
}

/** @param {Json} frame */
function takeState({ state, position, epoch }) {
  // A playback that is still under way follows a new socket's state at once.
  const isAnother = epoch !== live.epoch || partyIn(state) !== partyIn(live.state);
  if (live.link !== "live" || live.isSwitchingParty || isAnother) live.playback = undefined;
  if (isAnother) {
    live.recent = [];
    forgetAnswers();
  }
  Object.assign(live, { state: withoutPrototypes(state), position, epoch, link: "live", isSwitchingParty: false });
  followTheParty();
  live.outbox?.open(epoch, transmit);
  refreshAnswers();
  for (const load of [loadSeats, loadCampaign, loadRecent]) load();
  for (const follower of followers) follower();
}

/** Take the party from the state, so that this tab's choice follows a merge. */
function followTheParty() {
  viewpoint.party = live.state?.party.id;
  if (chosenParty.get() && chosenParty.get() !== viewpoint.party) chosenParty.set(viewpoint.party);
}

/** @param {Entry} entry @param {Json} [patch] */
function takeEntry(entry, patch = {}) {
  const wasSplit = isSplit();
  live.state = merge(live.state, patch);
  followTheParty();
  live.position = entry.position;
  // Only a game master's state lists the parties, and only their socket carries them all.
  const isAfar = live.state?.parties && !entry.everyone && !isOf(partyIn(live.state), entry);
  if (!isAfar) live.recent = [...live.recent.slice(1 - RECENT), entry];
  if (entry.events.some(({ type }) => ["undone", "redone", "party_merged"].includes(type))) {
    refreshAnswers();
    loadRecent();
  }
  // A seat's list of characters leaves out those that aren't in the state.
  const isRecast = Object.values(patch.characters ?? {}).some((change) => !change || change.name);
  const hasMoved = (wasSplit || isSplit()) && entry.events.some(({ type }) => MOVES_SEATS.test(type));
  if ((isRecast || hasMoved) && live.you?.role !== "viewer") loadSeats();
  for (const follower of followers) follower(entry, patch);
}

/**
 * Make a loader. Only its newest request counts, and one that fails is repeated while the socket is up.
 * @template T @param {() => Promise<T>} ask @param {(answer: T) => void} take
 */
function loader(ask, take) {
  let newest = 0;
  return async function load() {
    const turn = ++newest;
    try {
      const answer = await ask();
      if (turn === newest) take(answer);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      setTimeout(() => turn === newest && live.link === "live" && load(), RETRY_MS);
    }
    tellWatchers();
    redrawSoon();
  };
}

/** @param {string} seat */
function outboxOf(seat) {
  const store = storedRecords(`outbox:${campaignId}:${seat}`, (/** @type {Envelope | undefined} */ removed) => {
    // One that another tab removed unsent was cancelled there.
    if (removed && !removed.wasSent) live.outbox?.cancel(removed.id);
    live.outbox?.keepUp();
    redraw();
  });
  return new Outbox(store, live.epoch, report);
}

/** @param {Json} answer */
function takeSeats({ you, seats }) {
  Object.assign(live, { you, seats });
  renewed("seats");
  live.outbox ??= outboxOf(you.id);
  if (live.link === "live" && !live.isSwitchingParty) live.outbox.open(live.epoch, transmit);
}

const loadSeats = loader(() => getOwn(`${C}/seats`), takeSeats);

/** The first view needs the seats too. They are asked for again with the state, in case they have changed in between. */
async function takeSeatsAhead() {
  const stateIsHere = new Promise((resolve) => follow(() => resolve(undefined)));
  const [answer] = await Promise.all([globalThis.opening?.seats, stateIsHere]);
  if (!answer || live.you) return;
  takeSeats(answer);
  tellWatchers();
  redrawSoon();
}

const loadCampaign = loader(
  () => getOwn(C),
  ({ archived }) => Object.assign(live, { archived }),
);

const loadRecent = loader(
  async () => {
    const until = live.position;
    return { until, ...(await getOwn(`${C}/log`, { before: until + 1, limit: RECENT, ...nearby() })) };
  },
  ({ until, entries }) => {
    live.recent = [...entries, ...live.recent.filter((entry) => entry.position > until)].slice(-RECENT);
    renewed("recent");
  },
);
