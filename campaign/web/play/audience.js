/** Who a roll or a note is for: everyone, the game masters alone, or one seat in a whisper. */

import { select } from "../components/controls.js";
import { live } from "../core/live.js";
import { shown } from "../core/shown.js";

/** @typedef {{audience: string}} Addressed `all`, `secret`, `blind` or a seat's id. */

/** @param {Addressed} draft @param {string} label @param {Choice[]} [more] */
export function audienceChoice(draft, label, more = []) {
  const players = live.seats.filter((seat) => seat.role === "player" && seat.id !== shown.seat.id);
  /** @type {Choice[]} */
  const choices = [
    ["all", "For everyone"],
    ["secret", shown.isGm ? "Secret" : "Only the game master"],
    ...more,
    ...players.map((seat) => /** @type {Choice} */ ([seat.id, `Whisper to ${seat.name}`])),
  ];
  // A whisper to a seat that has gone must not turn public.
  if (!choices.some(([value]) => value === draft.audience)) draft.audience = "secret";
  return select(draft, "audience", choices, { "aria-label": label, class: [draft.audience !== "all" && "secret"] });
}

/** The command's fields. @param {Addressed} draft */
export function addressed({ audience }) {
  if (audience === "all") return {};
  return audience === "secret" || audience === "blind" ? { [audience]: true } : { secret: true, to: [audience] };
}
