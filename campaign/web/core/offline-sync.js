/** Keeping the device's copy up to date, and reading from it while the server is away. */

import { C, call, Problem } from "./api.js";
import { firstView } from "./first-view.js";
import { follow, isCurrent, live, watch } from "./live.js";
import { answersFor, askForMissing } from "./offline-answers.js";
import { copyPreference, dropCopy, storedReading, storeReading, storeTable, wantsCopy } from "./offline-store.js";
import { redraw } from "./redraw.js";
import { shown } from "./shown.js";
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

const isCopyWanted = () => Boolean(live.you && wantsCopy(live.you) && live.link !== "closed");

export function startOfflineSync() {
  follow((entry) => {
    if (!entry || entry.events.some(({ type }) => CHANGES_READING.test(type))) isDue = true;
    else later ||= setTimeout(refreshWhenAble, RECAP_MS);
  });
  watch(() => {
    if (live.link === "closed") return dropCopy();
    // The page may be closed next, and a browser needn't let it finish saving then.
    if (saving && live.link === "reconnecting") save();
    if (!isCurrent() || !isCopyWanted()) return;
    saveCopySoon();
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
export function setWantsCopy(isWanted) {
  copyPreference.set(isWanted);
  if (!isWanted) return dropCopy();
  want(readHere);
  save();
  refreshWhenAble();
}

export function saveCopySoon() {
  saving ||= setTimeout(save, SAVE_MS);
}

function save() {
  clearTimeout(saving);
  saving = 0;
  const { heardAt, epoch, position, state, recent, you, seats, archived } = live;
  if (!state || !you || live.asOf || !isCopyWanted()) return;
  storeTable({ at: heardAt, epoch, position, state, recent, you, seats, archived, answers: answersFor(state) });
  if (isCurrent() && !isCompleting) complete(state);
}

/** @param {State} state */
async function complete(state) {
  isCompleting = true;
  const hasMore = await askForMissing(state).finally(() => (isCompleting = false));
  if (hasMore || state !== live.state) saveCopySoon();
}

function refreshWhenAble() {
  isDue = true;
  if (isCurrent() && isCopyWanted() && !isAsking) refresh();
}

/** Fetch the copy's pages and recap again, so that whatever has been hidden or undone is left out. */
async function refresh() {
  clearTimeout(later);
  [later, isDue, isAsking] = [0, false, true];
  await firstView;
  const { wanted, digest } = storedReading();
  /** @type {Json | undefined} */
  const copy = await call("POST", `${C}/copy`, { pages: wanted, digest, zone: timeZone() }).catch((problem) => {
    // If the server refuses, the old pages are dropped too.
    if (problem instanceof Problem && problem.code !== "unavailable") return {};
    clearTimeout(later);
    later = setTimeout(refreshWhenAble, RETRY_MS);
  });
  isAsking = false;
  if (copy && isCopyWanted()) {
    const now = storedReading();
    const { digest, recap, pages = [] } = copy.unchanged ? now : copy;
    const isLeft = (/** @type {string} */ id) => pages.some((/** @type {Json} */ page) => page.id === id);
    const still = now.wanted.filter((id) => isLeft(id) || !wanted.includes(id));
    storeReading({ at: Date.now(), digest, recap, pages, wanted: still });
    redraw();
  }
  if (isDue) refreshWhenAble();
}

/** The ids of the pages read since this one loaded, the latest first, for a copy that is asked for later. @type {string[]} */
let readHere = [];

/** Add an open page to the copy, unless it is read in the past or as another seat. @param {string} id */
export function addPageToCopy(id) {
  if (id === readHere[0] || !shown.isPresent) return;
  readHere = latestFirst([id], readHere);
  if (isCopyWanted() && want([id])) refreshWhenAble();
}

/** @param {string[]} latest @param {string[]} earlier */
const latestFirst = (latest, earlier) => [...new Set([...latest, ...earlier])].slice(0, PAGES);

/** Put pages first among those that the copy is to have, and say whether any is new to it. @param {string[]} ids */
function want(ids) {
  const before = storedReading();
  storeReading({ ...before, wanted: latestFirst(ids, before.wanted) });
  return ids.some((id) => !before.wanted.includes(id));
}

/** The copy's pages and recap, while the server is away. */
export const offlineReading = () => (!isCurrent() && shown.isPresent && isCopyWanted() ? storedReading() : undefined);

/**
 * An answer, or while the server gives none, the copy's with the time that it is `asOf`.
 * @template T @param {Answer<T>} answer @param {(pages: Json[]) => T | undefined} find
 * @returns {Answer<T> & {asOf?: number}}
 */
export function orFromCopy(answer, find) {
  const copy = answer.value === undefined && offlineReading();
  const value = copy && copy.pages.length > 0 && find(copy.pages);
  return copy && value ? { value, isStale: false, asOf: copy.at } : answer;
}
