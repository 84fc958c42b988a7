/** What should be sounding at this moment. Only the present counts, so the past never sets off music. */

import { live } from "../core/live.js";
import { secondsSince } from "./clock.js";

/** @typedef {{audio: string, seconds: number}} Piece */
/** @typedef {Piece & {elapsed: number, repeats: boolean}} Cue */

/** @param {string} startedAt @param {Piece[]} queue @param {boolean} loop @returns {Cue | undefined} */
function cueIn(startedAt, queue, loop) {
  let elapsed = secondsSince(startedAt);
  if (loop) elapsed %= queue.reduce((sum, { seconds }) => sum + seconds, 0);
  for (const piece of queue) {
    if (elapsed < piece.seconds) return { ...piece, elapsed, repeats: loop && queue.length === 1 };
    elapsed -= piece.seconds;
  }
  return undefined;
}

export function musicCue() {
  const music = live.state?.music;
  return music && cueIn(music.started_at, music.queue, music.loop);
}

export function effectCue() {
  const effect = live.state?.effect;
  return effect && cueIn(effect.started_at, [effect], false);
}
