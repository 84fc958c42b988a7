/** What the pages offer under each set of rules. It only keeps a table uncluttered: every command works in any. */

import { shown } from "../core/lens.js";

/** @param {string} words Found anywhere in a text. @param {string} names Of commands and fields. */
const mentions = (words, names) => new RegExp(`${words.replaceAll(" ", "|")}|^(${names.replaceAll(" ", "|")})$`, "i");

const ERA_ALONE = mentions(
  "q'?ort enchant dispel recall arrow \\bbow\\b grains fatigue",
  "spell define_spell check dog_throw shoot strike maneuver magic_user draw acts_as_draw \\w+_bonus impact finds_gaps " +
    "thresholds swing_dice average_strength open_sky_feet \\w+_fist charge_impact roll_with_cost",
);
const LEVELS_ALONE = mentions("level ladder burst gun ammunition", "fire reload rate loaded movement volleys");
const EITHER = mentions("soak armor", "overrule_result ties_succeed");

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
    .replace(/^(Era|Levels): (.)/, (_, _game, first) => first.toUpperCase())
    .replace(/\s+/g, " ")
    .split(/(?<=\.) /)
    .filter(isOffered)
    .join(" ");
