/** What the pages offer under each set of rules. It only keeps a table uncluttered: every command works in any. */

import { shown } from "../core/lens.js";

const ERA_ALONE =
  /q'?ort|enchant|spell|dispel|recall|arrow|bow\b|grains|draw|magic_user|fatigue|dog_throw|^(check|shoot|strike|maneuver|(str|aim|range)_bonus|impact|finds_gaps|thresholds)$/i;
const LEVELS_ALONE = /level|ladder|burst|gun|ammunition|^(fire|reload|rate|loaded)$/i;
const EITHER = /soak|armor|^(retarget|overrule_result)$/i;

/** @param {string} name A command, a field, a choice or a sentence of help. */
export function isOffered(name) {
  const { rules } = shown.state;
  if (rules !== "era" && ERA_ALONE.test(name)) return false;
  if (rules !== "levels" && LEVELS_ALONE.test(name)) return false;
  return rules !== "other" || !EITHER.test(name);
}

/** Help without its sentences about other games. @param {string} text */
export const offeredHelp = (text) =>
  text
    .replace(/\s+/g, " ")
    .split(/(?<=\.) /)
    .filter(isOffered)
    .join(" ");
