/** How much there is of something, drawn: pips for a few, boxes for a track, and a dial for a clock. */

import { h } from "../core/vdom.js";
import { signed, titled } from "../core/words.js";

export const MOST_BOXES = 12;
const MOST_PIPS = 6;
const MOST_STEPS = 24;
const DIAL = 11;

/** @typedef {{current: number, max?: number, min?: number, track?: boolean, secret?: boolean, by_player?: boolean}} Resource */

/** A resource's name as a label. Coins keep their small letters. @param {string} name */
export const resourceLabel = (name) => (/^[^x]p$/.test(name) ? name : titled(name));

/** @param {Resource} pool */
export const poolText = ({ current, max }) =>
  (current < 0 ? signed(current) : current) + (max === undefined ? "" : ` / ${max}`);

/** @param {Resource} pool */
const spelledOut = (pool) => poolText(pool).replace("/", "of");

/** @param {Resource} pool */
export function pips(pool) {
  const { track, current, max = 0, min = 0 } = pool;
  if (!max || min < 0 || max > (track ? MOST_BOXES : MOST_PIPS)) return undefined;
  const each = Array.from({ length: max }, (_, index) => h("i", { class: [index < current && "ticked"] }));
  return h(track ? "span.boxes" : "span.pips", { role: "img", "aria-label": spelledOut(pool) }, each);
}

/** A figure stands in a box of its own, so that it can't run into a name that ends in a number. @param {Resource} pool */
export const gauge = (pool) => pips(pool) ?? h("b.tally", spelledOut(pool));

/**
 * A gauge for a resource that can go below 0. It fills outwards from there, a step for each point.
 * @param {Resource} pool
 */
export function scale({ min = 0, current, max }) {
  if (min >= 0) return undefined;
  if (max === undefined || max - min > MOST_STEPS) return h("small.hint", `down to ${signed(min)}`);
  const steps = Array.from({ length: max - min + 1 }, (_, index) => min + index).map((at) =>
    h("i", { class: [!at && "zero", at < 0 && at >= current && "below", at > 0 && at <= current && "above"] }),
  );
  return h("span.scale", { role: "img", "aria-label": `From ${signed(min)} to ${max}` }, steps);
}

/** @param {number} share Of the way round, from the top. */
const onTheRim = (share) =>
  [Math.sin(2 * Math.PI * share), -Math.cos(2 * Math.PI * share)].map((it) => (DIAL * it).toFixed(2)).join(" ");

/** A wedge is drawn in halves, since an arc can't end where it began. @param {number} from @param {number} to */
const wedge = (from, to) =>
  `M0 0L${onTheRim(from)}${[(from + to) / 2, to].map((end) => `A${DIAL} ${DIAL} 0 0 1 ${onTheRim(end)}`).join("")}z`;

/** A clock's dial. Segments that are too many to tell apart are left undrawn. @param {Resource} pool */
export function dial(pool) {
  const { current, max = 0 } = pool;
  const spokes = Array.from(
    { length: max > 1 && max <= MOST_STEPS ? max : 0 },
    (_, at) => `M0 0L${onTheRim(at / max)}`,
  );
  return h(
    "svg.dial",
    { viewBox: "-12 -12 24 24", role: "img", "aria-label": spelledOut(pool), class: [current >= max && "full"] },
    current > 0 && h("path.filled", { d: wedge(0, Math.min(1, current / max)) }),
    h("circle", { r: DIAL }),
    h("path", { d: spokes.join("") }),
  );
}

/** Whether a party's resource is a clock: a track with a maximum. @param {Resource} pool */
export const isAClock = ({ track, max }) => Boolean(track && max);
