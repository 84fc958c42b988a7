/** What waits for a tap from this seat, such as a roll that was asked for. It follows them into every view and dialog. */

import { ruleSets } from "../core/rulesets.js";
import { lens, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";

export function prompts() {
  if (shown.seat.role === "viewer" || lens.at) return undefined;
  const all = ruleSets.flatMap((each) => each.prompts?.() ?? []);
  return all.length > 0 && h("section.prompts", { "aria-label": "Waiting for you", "aria-live": "polite" }, all);
}
