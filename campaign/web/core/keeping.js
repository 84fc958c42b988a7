/** Keeping the device's copy up to date, and reading from it while the server is away. */

import { C, call, Problem } from "./api.js";
import { dropCopy, isKeptFor, keepReading, keepTable, keptReading, wish } from "./copy.js";
import { firstView } from "./first-view.js";
import { answersFor, askForMissing } from "./kept-answers.js";
import { shown } from "./lens.js";
import { follow, isCurrent, live, watch } from "./live.js";
import { redraw } from "./screen.js";
import { timeZone } from "./words.js";

const PAGES = 40;
const SAVE_MS = 500;
const RETRY_MS = 10_000;
/** Any play changes the recap of a game session that is open, and writing it is work for the server. */
const RECAP_MS = 120_000;
const CHANGES_READING = /^(page_|vault|party_|characters_|stay_|session_|undone|redone)/;

let saving = 0;
let later = 0;
let isDue = false;
let isAsking = false;
let isCompleting = false;
let characters = "";

const isKeeping = () => Boolean(live.you && isKeptFor(live.you) && live.link !== "closed");

export function keepACopy() {
  follow((entry) => {
    if (!entry || entry.events.some(({ type }) => CHANGES_READING.test(type))) isDue = true;
    else later ||= setTimeout(fallDue, RECAP_MS);
  });
  watch(() => {
    if (live.link === "closed") return dropCopy();
    // The page may be closed next, and a browser needn't let it finish saving then.
    if (saving && live.link === "reconnecting") save();
    if (!isCurrent() || !isKeeping()) return;
    keepSoon();
    // A seat reads what its characters were there for.
    isDue ||= characters !== String(live.you?.characters);
    characters = String(live.you?.characters);
    if (isDue && !isAsking) refresh();
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return;
    if (isCurrent()) live.heardAt = Date.now();
    if (saving || isCurrent()) save();
  });
  addEventListener("pagehide", () => saving && save());
}

/** @param {boolean} isWanted */
export function setKeeping(isWanted) {
  wish.set(isWanted);
  if (!isWanted) return dropCopy();
  want(readHere);
  save();
  fallDue();
}

export function keepSoon() {
  saving ||= setTimeout(save, SAVE_MS);
}

function save() {
  clearTimeout(saving);
  saving = 0;
  const { heardAt, epoch, position, state, recent, you, seats, archived } = live;
  if (!state || !you || live.asOf || !isKeeping()) return;
  keepTable({ at: heardAt, epoch, position, state, recent, you, seats, archived, answers: answersFor(state) });
  if (isCurrent() && !isCompleting) complete(state);
}

/** @param {State} state */
async function complete(state) {
  isCompleting = true;
  const hasMore = await askForMissing(state).finally(() => (isCompleting = false));
  if (hasMore || state !== live.state) keepSoon();
}

function fallDue() {
  isDue = true;
  if (isCurrent() && isKeeping() && !isAsking) refresh();
}

/** The server reads them all afresh, so whatever has been hidden or undone is left out. */
async function refresh() {
  clearTimeout(later);
  [later, isDue, isAsking] = [0, false, true];
  await firstView;
  const { wanted, digest } = keptReading();
  /** @type {Json | undefined} */
  const copy = await call("POST", `${C}/copy`, { pages: wanted, digest, zone: timeZone() }).catch((problem) => {
    // What the server won't vouch for is not kept.
    if (problem instanceof Problem && problem.code !== "unavailable") return {};
    clearTimeout(later);
    later = setTimeout(fallDue, RETRY_MS);
  });
  isAsking = false;
  if (copy && isKeeping()) {
    const now = keptReading();
    const { digest, recap, pages = [] } = copy.unchanged ? now : copy;
    const isLeft = (/** @type {string} */ id) => pages.some((/** @type {Json} */ page) => page.id === id);
    const still = now.wanted.filter((id) => isLeft(id) || !wanted.includes(id));
    keepReading({ at: Date.now(), digest, recap, pages, wanted: still });
    redraw();
  }
  if (isDue) fallDue();
}

/** The ids of the pages read since this one loaded, the latest first, for a copy that is asked for later. @type {string[]} */
let readHere = [];

/** A page that is open joins the copy, unless it is read in the past or through another's eyes. @param {string} id */
export function keepPage(id) {
  if (id === readHere[0] || !shown.isPresent) return;
  readHere = latestFirst([id], readHere);
  if (isKeeping() && want([id])) fallDue();
}

/** @param {string[]} latest @param {string[]} earlier */
const latestFirst = (latest, earlier) => [...new Set([...latest, ...earlier])].slice(0, PAGES);

/** Put pages first among those that the copy is to have, and say whether any is new to it. @param {string[]} ids */
function want(ids) {
  const before = keptReading();
  keepReading({ ...before, wanted: latestFirst(ids, before.wanted) });
  return ids.some((id) => !before.wanted.includes(id));
}

/** What there is to read without the server. */
export const standIn = () => (!isCurrent() && shown.isPresent && isKeeping() ? keptReading() : undefined);

/**
 * An answer, or while the server gives none, the copy's with the time that it is `asOf`.
 * @template T @param {Answer<T>} answer @param {(pages: Json[]) => T | undefined} find
 * @returns {Answer<T> & {asOf?: number}}
 */
export function orKept(answer, find) {
  const copy = answer.value === undefined && standIn();
  const value = copy && copy.pages.length > 0 && find(copy.pages);
  return copy && value ? { value, isStale: false, asOf: copy.at } : answer;
}
