/** Charts. Marks stretch with the page and labels are ordinary text, so both are sharp and legible on a phone. */

import { h } from "../core/vdom.js";
import { percent } from "../core/words.js";
import { section } from "./layout.js";

const BARS_AT_MOST = 120;
const GAPS_UP_TO = 40;
const LABELS_AT_MOST = 10;
const UNSEEN_TAIL = 0.0005;

/** A chart's frame. @param {string} title @param {Child} tools @param {Child} content */
export const picture = (title, tools, content) => h("div.panel", section(title, tools, content));

/** The total that was tapped on each chart. @type {WeakMap<Distribution, number>} */
const askedOf = new WeakMap();

/** @param {Distribution} odds @param {{marked?: number, look?: string}} [options] */
export function distributionChart(odds, { marked, look } = {}) {
  const { distribution, mean } = odds;
  const chances = Object.entries(distribution).map(([total, chance]) => [Number(total), chance]);
  chances.sort(([a], [b]) => a - b);
  const min = odds.open_below ? pastTheTail(chances) : odds.min;
  const max = odds.open_above ? pastTheTail([...chances].reverse()) : odds.max;
  const width = Math.ceil((max - min + 1) / BARS_AT_MOST);
  const binOf = (/** @type {number} */ total) => Math.floor((total - min) / width);
  const bins = new Array(binOf(max) + 1).fill(0);
  for (const [total, chance] of chances) if (total >= min && total <= max) bins[binOf(total)] += chance;
  const tallest = Math.max(...bins);
  const labelEvery = Math.ceil(bins.length / LABELS_AT_MOST);
  const asked = askedOf.get(odds) ?? marked ?? Math.round(mean);
  const bars = bins.map((chance, index) => {
    const from = min + index * width;
    return h(
      "div.bar",
      {
        vars: { share: chance / tallest },
        class: [binOf(asked) === index && "marked"],
        onpointerenter: () => askedOf.set(odds, from),
      },
      h("i"),
      h("span", index % labelEvery === 0 && from),
    );
  });
  const isCertain = asked === odds.min && !odds.open_below;
  const orMore = isCertain ? 1 : chances.reduce((sum, [total, chance]) => (total >= asked ? sum + chance : sum), 0);
  const answer = `${asked} or more: ${percent(orMore)} · exactly ${asked}: ${percent(distribution[asked] ?? 0)}`;
  const summary = `${span(odds)}, ${mean.toFixed(1)} on average${width > 1 ? `. Each bar is ${width} totals` : ""}`;
  /** @param {Entered} event */
  const oninput = ({ target }) => askedOf.set(odds, Number(target.value));
  return h(
    "figure.odds-chart",
    { class: [look] },
    h("div.bars", { role: "img", "aria-label": summary, class: [bins.length > GAPS_UP_TO && "dense"] }, bars),
    h("input", { type: "range", min, max, value: asked, oninput, "aria-label": "Total", "aria-valuetext": answer }),
    h("figcaption", h("strong", answer), h("p.hint", summary)),
  );
}

/** Where to cut off an end that goes on for ever. @param {number[][]} chances Totals and their chances, from that end. */
function pastTheTail(chances) {
  let passed = 0;
  for (const [total, chance] of chances) {
    passed += chance;
    if (passed >= UNSEEN_TAIL) return total;
  }
  return chances[0][0];
}

/** @param {Distribution} odds */
function span({ min, max, open_above, open_below }) {
  if (open_below) return open_above ? "No lowest or highest total" : `From ${max} downward`;
  return open_above ? `From ${min} upward` : `From ${min} to ${max}`;
}

/**
 * @param {string} label
 * @param {{name: string, points: [number, number][]}[]} series
 * @param {{ticks: [number, string][], isStepped?: boolean}} axis The first and last ticks are the ends of the x axis.
 */
export function lineChart(label, series, { ticks, isStepped = false }) {
  const [left, right] = [ticks[0][0], ticks[ticks.length - 1][0]];
  const top = roundUp(Math.max(1, ...series.flatMap(({ points }) => points.map(([, y]) => y))));
  const across = (/** @type {number} */ x) => (100 * (x - left)) / (right - left || 1);
  /** @param {[number, number]} point @param {number} index */
  const stroke = ([x, y], index) => {
    const [u, v] = [across(x), 100 - (100 * y) / top];
    return index === 0 ? `M${u} ${v}h0` : isStepped ? `H${u}V${v}` : `L${u} ${v}`;
  };
  return h(
    "figure",
    h(
      "div.plot",
      { role: "img", "aria-label": label },
      [0, 0.5, 1].map((share) => h("span.gridline", { vars: { at: share } }, top * share)),
      ticks.map(([x, text]) => h("span.tick-label", { vars: { at: across(x) / 100 } }, text)),
      h(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": true },
        series.map(({ points }, index) =>
          h("path", { class: [`series-${index % 6}`], d: points.map(stroke).join("") }),
        ),
      ),
    ),
    h(
      "figcaption.legend",
      series.map(({ name }, index) => h("span", lineSample(index), name)),
    ),
  );
}

/** @param {number} index */
const lineSample = (index) =>
  h("svg", { viewBox: "0 0 24 8", "aria-hidden": true }, h("path", { class: [`series-${index % 6}`], d: "M1 4h22" }));

/** The next even number that is round for its size. @param {number} number */
function roundUp(number) {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(number / 3)));
  return Math.ceil(number / unit) * unit;
}
