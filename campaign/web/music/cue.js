/** What should be sounding at this moment. Only the present counts, so the past never sets off music. */

import { live } from "../core/live.js";
import { secondsSince } from "./clock.js";

/** @typedef {{audio: string, seconds: number}} Piece */
/** @typedef {Piece & {id: string, elapsed: number, repeats: boolean, slack: number}} Cue It may be `slack` seconds out. */

/** A seek is audible, so a small drift is left alone. */
const MUSIC_SLACK = 0.4;
/** An effect is better a little late than cut short. */
const EFFECT_SLACK = 2;

/** @returns {Cue | undefined} */
export function musicCue() {
  if (!live.state?.music) return undefined;
  /** @type {{started_at: string, queue: Piece[], loop: boolean}} */
  const { started_at, queue, loop } = live.state.music;
  const repeats = loop && queue.length === 1;
  let elapsed = secondsSince(started_at);
  if (loop) elapsed %= queue.reduce((sum, { seconds }) => sum + seconds, 0);
  for (const [place, piece] of queue.entries()) {
    if (elapsed < piece.seconds)
      return { ...piece, id: `${started_at} ${place}`, elapsed, repeats, slack: MUSIC_SLACK };
    elapsed -= piece.seconds;
  }
  return undefined;
}

/** @returns {Cue | undefined} */
export function effectCue() {
  if (!live.state?.effect) return undefined;
  const { started_at, audio, seconds } = live.state.effect;
  const cue = {
    audio,
    seconds: seconds + EFFECT_SLACK,
    id: started_at,
    elapsed: secondsSince(started_at),
    repeats: false,
    slack: EFFECT_SLACK,
  };
  return cue.elapsed < cue.seconds ? cue : undefined;
}
