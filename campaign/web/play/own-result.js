/** A player's latest roll, in full and with its dice, until play has moved on. */

import { iconButton } from "../components/controls.js";
import { lens, shown } from "../core/shown.js";
import { storedBySeat } from "../core/storage.js";
import { h } from "../core/vdom.js";
import { capital } from "../core/words.js";
import { latestTries } from "../history/tries.js";
import { verdict } from "../history/verdict.js";

const STAYS_FOR_ENTRIES = 3;
const STAYS_FOR_MS = 10 * 60_000;
const HANDFUL = /\[(-?\d[^[\]]*)\]/;

/** The last result that each seat dismissed. */
const dismissed = storedBySeat("result-dismissed", () => 0);

/** @param {Entry} entry */
const hasDice = ({ events }) => events.some(({ type }) => type === "dice_rolled");

export function ownResult() {
  if (shown.seat.role !== "player" || lens.at) return undefined;
  const entry = latestTries()
    .slice(-STAYS_FOR_ENTRIES)
    .findLast((each) => each.by === shown.seat.name && hasDice(each));
  const seen = dismissed(shown.seat.id);
  if (!entry || entry.undone || entry.position === seen.get() || Date.now() - Date.parse(entry.at) > STAYS_FOR_MS)
    return undefined;
  const { position, lead = entry.text, working = [] } = entry;
  const isLatest = entry === shown.entries.at(-1);
  return h(
    "section.own-result",
    { key: position, "aria-label": "Your roll", class: [entry.secret && "secret", isLatest && "latest"] },
    h(
      "div.lead",
      verdict(entry) !== undefined && h("span.total", verdict(entry)),
      iconButton("close", "Put your roll away", () => seen.set(position), { look: "quiet square small" }),
      h("p", withDice(lead)),
    ),
    working.map(({ label, text }) => h("p.steps", withDice(capital(label ? `${label}: ${text}` : text)))),
  );
}

/** A working writes each handful in square brackets. @param {string} text */
const withDice = (text) => text.split(HANDFUL).map((part, index) => (index % 2 ? part.split(", ").map(face) : part));

/** @param {string} die Such as "6!" or "2 dropped". */
function face(die) {
  const [number, ...words] = die.split(" ");
  const isOut = words.includes("dropped");
  return h(
    "span.face",
    { class: [isOut && "dropped"] },
    number,
    words.length > 0 && h(isOut ? "span.unseen" : "small", ` ${words.join(" ")}`),
  );
}
