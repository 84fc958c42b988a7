/** A player's turn, a roll that they owe, or a whisper: in the tab's title, and if they ask, with a buzz. */

import { campaignId } from "../core/api.js";
import { isCurrent, live, watch } from "../core/live.js";
import { worker } from "../core/release.js";
import { stored, storedByLink } from "../core/storage.js";

const WHISPERS = ["note", "roll", "show", "reveal_page"];
const BUZZ = [200, 100, 200];

export const buzzing = stored(`buzz:${campaignId}`, false);
export const notifying = stored(`notify:${campaignId}`, false);

/** How far the log had come when the player last had this page before them. */
const noticed = storedByLink("visit:noticed", { epoch: "", position: 0 });

let name = "";
/** Unknown until the page has first caught up. @type {Set<string> | undefined} */
let before;

/** What waits for this seat, each with a key that lasts as long as it does. @returns {[key: string, words: string][]} */
function waiting() {
  const { you, state, recent } = live;
  if (you?.role !== "player" || !state || live.asOf || live.link === "closed") return [];
  const { turn = "", round, awaited = {} } = /** @type {Json} */ (state.encounter ?? {});
  const owed = you.characters.flatMap((id) => [
    ...(Object.hasOwn(awaited, id) ? [`initiative ${id}`] : []),
    ...(state.characters[id]?.asks ?? []).map((/** @type {Json} */ ask) => `ask ${id} ${ask.id}`),
  ]);
  const { epoch, position: since } = noticed.get();
  const whispers = recent.filter(
    ({ position, kind, to, by, undone }) =>
      epoch === live.epoch &&
      position > since &&
      WHISPERS.includes(kind) &&
      to?.includes(you.id) &&
      by !== you.name &&
      !undone,
  );
  /** @param {string[]} keys @param {string} words @returns {[string, string][]} */
  const saying = (keys, words) => keys.map((key) => [key, words]);
  return [
    ...saying(you.characters.includes(turn) ? [`turn ${round} ${turn}`] : [], "Your turn"),
    ...saying(owed, "Your roll"),
    ...saying(
      whispers.map(({ position }) => `whisper ${position}`),
      "A whisper",
    ),
  ];
}

/** @param {[string, string][]} things */
const inWords = (things) => [...new Set(things.map(([, words]) => words))].join(" · ");

/** @param {string} [usual] What it is called while nothing waits. */
export function retitle(usual = name) {
  name = usual;
  const words = inWords(waiting());
  const title = words ? `● ${words} · ${name}` : name;
  if (name && document.title !== title) document.title = title;
}

function notice() {
  if (live.you?.role !== "player" || !isCurrent()) return;
  const { epoch, position } = noticed.get();
  if (epoch !== live.epoch || position !== live.position) noticed.set({ epoch: live.epoch, position: live.position });
  retitle();
}

/** A tab in the background isn't drawn, so this follows the socket. */
export function startAlerting() {
  watch(() => {
    if (isCurrent() && noticed.get().epoch !== live.epoch) notice();
    retitle();
    if (!isCurrent()) return;
    const now = waiting();
    const fresh = now.filter(([key]) => before && !before.has(key));
    before = new Set(now.map(([key]) => key));
    if (fresh.length) alertTo(inWords(fresh));
  });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, notice);
  document.addEventListener("visibilitychange", () => document.hidden && notice());
}

export const buzz = () => navigator.vibrate?.(BUZZ);

/**
 * Show a notification. It may be on a locked screen, so it holds only these words and the campaign's name.
 * @param {string} words
 */
function alertTo(words) {
  if (buzzing.get()) buzz();
  if (!notifying.get() || globalThis.Notification?.permission !== "granted" || document.hasFocus()) return;
  const options = { body: live.state?.name, tag: location.pathname, renotify: true };
  // A phone shows one only through a service worker.
  worker()
    .then((registration) => registration.showNotification(words, options))
    .catch(() => new Notification(words, options));
}
