/** In a game with wounds, hit points are only how they are stored, so the server's words for them are changed. */

import { shown } from "../core/shown.js";

/** @returns {{boxes: number, name: string} | undefined} */
export const gameWounds = () => shown.state.game?.wounds && { name: "wounds", ...shown.state.game.wounds };

/** Reword a label or a help text for a game with wounds. Never use it on what a user wrote. @param {string} text */
export function reworded(text) {
  const name = gameWounds()?.name;
  if (!name) return text;
  /** @type {Record<string, string>} */
  const phrases = {
    "temporary ": "spare boxes",
    "current ": "unmarked boxes",
    "restore ": "clear boxes",
    "no ": "no unmarked boxes",
    "all ": `all ${name}`,
    "": `boxes for ${name}`,
  };
  return text.replace(/\b(temporary |current |restore |no |all |)hit points/gi, (found, before) => {
    const phrase = phrases[before.toLowerCase()];
    return /^[A-Z]/.test(found) ? phrase[0].toUpperCase() + phrase.slice(1) : phrase;
  });
}
