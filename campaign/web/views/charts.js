/** Charts of the odds and of the story. */

import { lineChart, picture } from "../components/charts.js";
import { button, select } from "../components/controls.js";
import { answered, empty } from "../components/layout.js";
import { everyone, named, ownCharacters } from "../core/characters.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { choice, h } from "../core/vdom.js";
import { gameWounds } from "../forms/wound-wording.js";
import { gameSessions } from "../history/sessions.js";
import { valueHistory } from "../history/value-history.js";
import { rollOdds } from "../play/roll-odds.js";
import { luckPicture } from "./luck.js";

// Each change is a step along, and a chart is a few hundred pixels wide.
const CHANGES_AT_FIRST = 100;
const CHANGES_AT_MOST = 1000;
// About forty game sessions. A value that seldom changes would otherwise be sought through the whole log.
const ENTRIES_AT_MOST = 20_000;
const TICKS_AT_MOST = 3;

const characterAmong = choice();
let changesShown = CHANGES_AT_FIRST;
const anyRoll = rollOdds("2d10");

export function chartsView() {
  return h(
    "div.charts",
    overTime(),
    picture("The odds of a roll", undefined, anyRoll()),
    ruleSets.map((each) => each.charts?.()),
    luckPicture(),
  );
}

const histories = remote(
  /** @param {string[]} paths @param {number} position @param {number} limit */
  async ([first, ...others], position, limit) => {
    const leading = await valueHistory(first, position + 1, limit, horizon(position));
    // Where one line is cut short they all start, so the others aren't sought further back.
    const after = (leading.more && leading.changes[0]?.position) || horizon(position);
    return [leading, ...(await Promise.all(others.map((path) => valueHistory(path, position + 1, limit, after))))];
  },
);

/** @param {number} position */
const horizon = (position) => Math.max(0, position - ENTRIES_AT_MOST);

function overTime() {
  const sheets = everyone().filter((id) => shown.state.characters[id].hp);
  const whose = characterAmong(
    sheets,
    ownCharacters().find((id) => sheets.includes(id)),
  );
  const character = shown.state.characters[whose.value];
  if (!character) return picture("Over time", undefined, empty("There are no characters yet."));
  /** @type {Record<string, string>} */
  const values = Object.assign(
    { "hp.current": gameWounds() ? "Unmarked boxes" : "Hit points" },
    ...ruleSets.map((each) => each.charted?.(character)),
  );
  const paths = Object.keys(values).map((path) => `characters.${whose.value}.${path}`);
  const chart = answered(histories(paths, shown.position, changesShown), (found) => {
    const series = Object.entries(values).map(([path, name], index) => ({
      name,
      points: steps(
        found[index],
        path.split(".").reduce((part, key) => part[key], /** @type {any} */ (character)),
      ),
    }));
    const start = Math.max(1, ...series.map(({ points }) => points[0]?.[0] ?? 1));
    const lines = series.map(({ name, points }) => ({ name, points: from(start, points) }));
    const sessions = gameSessions().filter(({ first }) => first >= start && first <= shown.position);
    const stepOf = evenSteps([
      start,
      ...lines.flatMap(({ points }) => points.map(([x]) => x)),
      ...sessions.map(({ first }) => first),
    ]);
    const lookFurther = () => (changesShown = Math.min(CHANGES_AT_MOST, changesShown * 4));
    return [
      lineChart(
        `${character.name} over time`,
        lines.map(({ name, points }) => ({ name, points: points.map(([x, y]) => [stepOf(x), y]) })),
        { ticks: sessionTicks(sessions, stepOf), isStepped: true },
      ),
      found.some(({ more }) => more) &&
        changesShown < CHANGES_AT_MOST &&
        h("div.buttons", button("Look further back", lookFurther, { look: "small quiet" })),
    ];
  });
  return picture("Over time", select(whose, "value", named(sheets), { "aria-label": "Character" }), chart);
}

/** @param {{changes: ValueChange[], more: boolean} | undefined} history @param {number} now @returns {[number, number][]} */
function steps(history, now) {
  const { changes = [], more = false } = history ?? {};
  const points = changes.map(({ position, after }) => /** @type {[number, number]} */ ([position, after ?? 0]));
  const first = changes.length ? changes[0].before : now;
  if (!more && first !== null) points.unshift([horizon(shown.position), first]);
  return [...points, [shown.position + 1, now]];
}

/** @param {number} start @param {[number, number][]} points @returns {[number, number][]} */
const from = (start, points) =>
  points
    .slice(
      Math.max(
        0,
        points.findLastIndex(([x]) => x <= start),
      ),
    )
    .map(([x, y]) => [Math.max(x, start), y]);

/** Each change is one step along, so that no gap counts what is hidden. @param {number[]} positions */
function evenSteps(positions) {
  const inOrder = [...new Set(positions)].sort((a, b) => a - b);
  return (/** @type {number} */ position) => inOrder.indexOf(position);
}

/** Game sessions, far enough apart to be read. @param {GameSession[]} sessions @param {(position: number) => number} stepOf @returns {[number, string][]} */
function sessionTicks(sessions, stepOf) {
  const end = stepOf(shown.position + 1);
  const gap = end / TICKS_AT_MOST;
  /** @type {[number, string][]} */
  const ticks = [];
  for (const { number, first } of sessions) {
    const step = stepOf(first);
    const isClear = step >= (ticks.length ? ticks[ticks.length - 1][0] + gap : 0) && step < end - gap / 2;
    if (isClear) ticks.push([step, `Session ${number}`]);
  }
  return [[0, ""], ...ticks, [end, shown.position < live.position ? "Then" : "Now"]];
}
