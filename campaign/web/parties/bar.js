/** The bar that switches between parties, and tells a game master which of them is waiting. */

import { live, switchParty } from "../core/live.js";
import { leftParties, partyIn } from "../core/party.js";
import { redraw } from "../core/redraw.js";
import { h } from "../core/vdom.js";
import { viewpoint } from "../core/viewpoint.js";
import { counted } from "../core/words.js";
import { secondsSince } from "../music/clock.js";
import { otherSummaries, parties } from "./overview.js";

const TICK_MS = 5000;

let tick = 0;

export function partyBar() {
  const all = parties();
  if (all.length < 2 || viewpoint.seat) return undefined;
  const waits = new Map(otherSummaries().map((party) => [party.id, waitOf(party)]));
  clearTimeout(tick);
  if ([...waits.values()].some(Boolean)) tick = setTimeout(redraw, TICK_MS);
  /** @param {[string, string]} party */
  const cut = ([id, name]) =>
    h(
      "button.button.small.toggle",
      {
        key: id,
        type: "button",
        "aria-pressed": id === partyIn(live.state),
        disabled: live.link !== "live",
        onclick: () => switchParty(id),
      },
      h("strong", name),
      waits.get(id) && [" ", h("small.wait", waits.get(id))],
    );
  return h("section.party-bar", { "aria-label": "Parties" }, all.map(cut));
}

/** Why it is waiting, and for how long it has had no game master. @param {PartySummary} party */
function waitOf({ id, members, turn, last = [] }) {
  const left = leftParties.get()[id];
  const attended = last.findLast(({ by }) => !live.seats.some((seat) => seat.role === "player" && seat.name === by));
  const hasActed = (last.at(-1)?.position ?? 0) > Math.max(attended?.position ?? 0, left?.position ?? 0);
  const why = turn && Object.values(members).includes(turn) ? `${turn}'s turn` : hasActed && "Players have acted";
  if (!why) return undefined;
  const since = attended ?? (left ? undefined : last[0]);
  const seconds = Math.min(since ? secondsSince(since.at) : Infinity, left ? (Date.now() - left.at) / 1000 : Infinity);
  return seconds >= 60 && seconds < Infinity ? `${why} · ${lengthOf(Math.floor(seconds / 60))}` : why;
}

/** @param {number} minutes */
function lengthOf(minutes) {
  if (minutes < 60) return `${minutes} min`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h` : counted(Math.floor(minutes / 24 / 60), "day");
}
