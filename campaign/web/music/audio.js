/** Two audio elements, for the music and for effects, that are kept where the server's clock says they should be. */

import { C, call } from "../core/api.js";
import { firstView } from "../core/first-view.js";
import { follow, live } from "../core/live.js";
import { redraw } from "../core/redraw.js";
import { storedBySeat } from "../core/storage.js";
import { setClock } from "./clock.js";
import { effectCue, musicCue, secondsLeft } from "./cue.js";

/** @import { Cue } from "./cue.js" */

const CHECK_MS = 1000;
const RETRY_MS = 5000;

const preferences = storedBySeat("listening", () => ({ volume: 0.7, isMuted: false }));
export const listening = () => preferences(live.you?.id ?? "");

export const sound = { isReady: false, isBlocked: false, hasFailed: false };

/** @param {string} name @param {() => Cue | undefined} currentCue */
function speaker(name, currentCue) {
  const element = document.body.appendChild(Object.assign(new Audio(), { id: name }));
  let failedAt = -Infinity;
  let timer = 0;
  /** @type {string | undefined} */
  let cued;
  let wasOver = true;

  function keepInStep() {
    const cue = currentCue();
    const isNew = cue?.id !== cued;
    cued = cue?.id;
    const left = secondsLeft(cue);
    if (isNew || wasOver !== !left) redraw();
    wasOver = !left;
    clearTimeout(timer);
    if (cue) timer = setTimeout(keepInStep, Math.min(CHECK_MS, left * 1000 || CHECK_MS));
    const { volume, isMuted } = listening().get();
    if (!cue || isMuted || !sound.isReady || !live.you || live.link === "closed") {
      // It starts afresh when it is next heard, which also ends any download.
      if (element.src) empty();
      return;
    }
    Object.assign(element, { volume, loop: cue.repeats });
    const mayRetry = element.error && performance.now() - failedAt > RETRY_MS;
    if (isNew || !element.src || mayRetry) element.src = `${C}/audio/${cue.audio}`;
    if (element.error || element.ended) return;
    // An element that is still fetching is left to finish, or a slow network would never get to play.
    if (!element.seeking && element.readyState >= element.HAVE_FUTURE_DATA) catchUp(cue);
    if (element.paused) element.play().catch(noteRefusal);
  }

  function empty() {
    element.removeAttribute("src");
    element.load();
  }

  /** @param {Cue | undefined} cue */
  function catchUp(cue) {
    if (!cue) return;
    const drift = Math.abs(element.currentTime - cue.elapsed);
    if (Math.min(drift, cue.repeats ? cue.seconds - drift : drift) > cue.slack) element.currentTime = cue.elapsed;
  }

  element.onloadedmetadata = () => catchUp(currentCue());
  element.onplaying = () => report({ isBlocked: false, hasFailed: false });
  element.onerror = () => {
    failedAt = performance.now();
    report({ hasFailed: true });
  };
  return { element, keepInStep };
}

/** @param {Partial<typeof sound>} news */
function report(news) {
  Object.assign(sound, news);
  redraw();
}

/** @param {Error} error Any other failure is also an `error` event. */
function noteRefusal({ name }) {
  if (name === "NotAllowedError" && !sound.isBlocked) report({ isBlocked: true });
}

/** @type {ReturnType<typeof speaker>[]} */
let speakers = [];

export function keepInStep() {
  for (const each of speakers) each.keepInStep();
}

/** `<audio>` can't send the token, so it gets a cookie. Both this and the clock are renewed with each connection. */
function tuneIn() {
  Promise.all([call("POST", `${C}/audio-cookie`), setClock()]).then(
    () => {
      sound.isReady = true;
      keepInStep();
    },
    () => setTimeout(() => live.link === "live" && tuneIn(), RETRY_MS),
  );
}

/** Browsers allow sound only after a tap or a key, and Safari only for the elements that were touched during one. */
function unlock() {
  for (const { element } of speakers) if (!element.src) element.load();
  keepInStep();
}

export function startListening() {
  speakers = [speaker("music", musicCue), speaker("effect", effectCue)];
  follow((entry) => (entry ? keepInStep() : firstView.then(tuneIn)));
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, unlock);
}
