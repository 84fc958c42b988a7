/** What should be sounding at this moment. Only the present counts, so the past never sets off music. */

import { live } from "../core/live.js";
import { secondsSince } from "./clock.js";

/** @typedef {{audio: string, seconds: number}} Piece */
/** @typedef {Piece & {id: string, elapsed: number, repeats: boolean, slack: number}} Cue It may be `slack` seconds out. */
/** @typedef {(at: string) => number} Stopwatch The seconds since a time. */

/** A seek is audible, so a small drift is left alone. */
const MUSIC_SLACK = 0.4;
/** An effect is better a little late than cut short. */
const EFFECT_SLACK = 2;

/** @param {Stopwatch} since @returns {Cue | undefined} */
export function musicCue(state = live.state, since = secondsSince) {
  if (!state?.music) return undefined;
  /** @type {{started_at: string, queue: Piece[], loop: boolean}} */
  const { started_at, queue, loop } = state.music;
  const repeats = loop && queue.length === 1;
  let elapsed = since(started_at);
  if (loop) elapsed %= queue.reduce((sum, { seconds }) => sum + seconds, 0);
  for (const [place, piece] of queue.entries()) {
    if (elapsed < piece.seconds)
      return { ...piece, id: `${started_at} ${place}`, elapsed, repeats, slack: MUSIC_SLACK };
    elapsed -= piece.seconds;
  }
  return undefined;
}

/** It outlasts the effect by its slack. @param {Stopwatch} since @returns {Cue | undefined} */
export function effectCue(state = live.state, since = secondsSince) {
  if (!state?.effect) return undefined;
  const { started_at, audio, seconds } = state.effect;
  const cue = { audio, seconds, id: started_at, elapsed: since(started_at), repeats: false, slack: EFFECT_SLACK };
  return cue.elapsed < seconds + EFFECT_SLACK ? cue : undefined;
}

/** @param {Cue | undefined} cue */
export const secondsLeft = (cue) => (cue ? Math.max(0, cue.seconds - cue.elapsed) : 0);
