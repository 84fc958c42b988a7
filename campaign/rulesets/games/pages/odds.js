/** Odds, in words. A player's lack any chance that rests on a foe's numbers. */

import { h, percent } from "campaign";
import { dealsDamage } from "./game.js";

/** A save's dice are the target's, whose failure is the action's success. @param {Json} action */
const aim = (action) => (action.rolled_by === "target" ? "fail the save" : dealsDamage(action) ? "hit" : "succeed");

/** @param {Json | undefined} odds @param {Json} action */
export function inBrief(odds, action) {
  const { chance, roll, on_hit, distribution, drop, refusal } = odds ?? {};
  const parts = [
    chance !== undefined && action.roll && `${percent(chance)} to ${aim(action)}`,
    roll && `rolls about ${Number(roll.mean.toFixed(1))}`,
    on_hit && `${on_hit.mean.toFixed(1)} damage`,
    !action.roll && !on_hit && action.heals !== undefined && distribution && `heals ${distribution.mean.toFixed(1)}`,
    drop > 0 && `${percent(drop)} to drop`,
  ];
  return refusal ?? (parts.filter(Boolean).join(" · ") || "\u00a0");
}

/** @param {Json | undefined} odds */
export function inDetail(odds) {
  const { results, roll, distribution = roll, refusal } = odds ?? {};
  /** @param {string} number @param {string} meaning */
  const odd = (number, meaning) => h("p.odd", h("strong", number), h("span.hint", meaning));
  if (odds && !results && !distribution && !refusal) return undefined;
  return h(
    "div.odds",
    refusal && h("p.hint", refusal),
    results
      ? Object.entries(results).map(([name, chance]) => odd(percent(chance), name))
      : distribution && odd(distribution.mean.toFixed(1), "on average"),
  );
}

/** @param {Json[]} all */
export const assumptions = (all) =>
  [...new Set(all.map((each) => each.assumes))].map((text) => text && h("p.hint", text));
