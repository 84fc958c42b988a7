/** The offer to take an action again, where an effect allows it several `times` a turn. It holds up no reaction. */

import { action, capital, controls, h, iconAction, nameOf, shown, storedBySeat } from "campaign";
import { openAction } from "./acting.js";
import { MOVES_ON } from "./reactions.js";

/** The action after which it was last waved away, by its time. */
const waved = storedBySeat("repeat", () => "");

/** Those of this turn that the taker of the turn chose, oldest first. @returns {{at: string, action?: string, times?: number}[]} */
function takenBy(/** @type {string} */ character) {
  const taken = [];
  for (const { at, undone, outcome, events } of shown.entries.toReversed()) {
    if (undone) continue;
    if (events.some(({ type }) => MOVES_ON.test(type))) break;
    const isTheirs = events.some((event) => event.type === "contested" && event.character === character);
    if (isTheirs && !events.some(({ type }) => type === "ask_closed")) taken.unshift({ at, ...outcome.repeats });
  }
  return taken;
}

/** @returns {View[]} */
export function repeatPrompts() {
  const character = shown.state.encounter?.turn;
  const { party, status } = shown.state.characters[character ?? ""] ?? {};
  if (!character || !controls(character) || status !== "alive" || (shown.isGm && party)) return [];
  const taken = takenBy(character);
  const { at = "", action: name = "", times = 1 } = taken.at(-1) ?? {};
  // Another action in between, such as one that grants more, begins a new count.
  const inARow = taken.length - 1 - taken.findLastIndex((each) => !each.times);
  const done = taken.filter((each) => each.times).length % times;
  const shelf = waved(shown.seat.id);
  if (!done || inARow >= times || shelf.get() === at) return [];
  return [
    h(
      "div.prompt",
      { key: "repeat", role: "group", "aria-label": "Again" },
      h(
        "div.row",
        h("p.said.grow", `${nameOf(character)} has taken ${done} of ${times}.`),
        action(`${capital(name)} again`, () => openAction(character, { name }), { look: "primary" }),
        iconAction("close", "No more", () => shelf.set(at)),
      ),
    ),
  ];
}
