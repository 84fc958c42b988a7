/** An action as a row with its bonus, damage and cost, which the server works out. */

import { action, C, capital, gearOf, get, h, keptAnswer, lens, remote, shown, versionOf } from "campaign";
import { openAction } from "./acting.js";
import { dealsDamage } from "./game.js";

/** @typedef {{roll?: string, save?: string, difficulty?: number, damage?: Record<string, string>, times?: number, heals?: string, cost?: string[]}} Summary */

/** @type {Map<string, (...versions: unknown[]) => Answer<Json>>} */
const asking = new Map();

/** @param {string} character */
const addressOf = (character) => `${C}/actions?${new URLSearchParams({ character })}`;

/** @param {string} character @param {State} state */
const recordsOf = (character, state) => [
  state.characters[character],
  state.game,
  ...gearOf(character, state).map(([, item]) => item),
];

/** @param {string} character @param {State} state */
export const keptSummaries = (character, state) => ({
  [addressOf(character)]: [...recordsOf(character, state), Boolean(state.encounter)],
});

/** The server answers only for the present. @param {string} character @returns {Record<string, Summary>} */
export function summariesOf(character) {
  if (lens.at) return {};
  const ask = asking.get(character) ?? remote((..._versions) => get(addressOf(character)));
  asking.set(character, ask);
  const { value } = ask(recordsOf(character, shown.state).map(versionOf), Boolean(shown.state.encounter));
  return (value ?? keptAnswer(addressOf(character)))?.actions ?? {};
}

/** Known before the figures come, so that nothing moves when they do. @param {Json} deed */
export const hasFigures = (deed) => Boolean(deed.roll || dealsDamage(deed) || deed.heals || deed.cost || deed.takes);

/** @param {string} amount */
const typeset = (amount) => amount.replaceAll("-", "−");

/** A lone d20 goes without saying. @param {Summary} summary */
function testOf({ roll, difficulty }) {
  const bonus = roll && typeset(roll.replace(/^1d20(?=[+-])/, ""));
  return [bonus, difficulty !== undefined && `DC ${difficulty}`].filter(Boolean).join(", ");
}

/** @param {Summary} summary */
function effectOf({ save, damage = {}, times = 1, heals }) {
  const harm = Object.entries(damage).map(([type, amount]) => `${typeset(amount)} ${type}`);
  const each = times > 1 ? `${times} × ` : "";
  return [save && capital(save), harm.length > 0 && each + harm.join(" + "), heals && `heals ${typeset(heals)}`];
}

/** @param {Json} deed */
const partsOf = ({ takes = {} }) =>
  Object.entries(takes)
    .map(([name, times]) => (times === 1 || typeof times === "string" ? name : `${name} ×${times}`))
    .join(", ");

/**
 * @param {string} id @param {import("./game.js").NamedAction} deed @param {Summary} [summary]
 * @param {{label?: string, notes?: string[], isOffered?: boolean}} [options] `notes` take the place of its cost.
 */
export function actionRow(id, { name, action: whole }, summary = {}, { label = name, notes, isOffered = true } = {}) {
  const test = testOf(summary);
  const costs = summary.cost?.length ? [`costs ${summary.cost.join(", ")}`] : [];
  const does = [...effectOf(summary), partsOf(whole)].filter(Boolean).join(" · ");
  const small = (notes ?? costs).join(" · ");
  const face = [
    h(
      "span.what",
      h("strong", capital(label)),
      (does || small) && h("small", does && h("b", does), does && small && " · ", small),
    ),
    test && h("span.test", test),
  ];
  if (!isOffered) return h("div.deed", { key: name }, face);
  return action(face, () => openAction(id, { name }), {
    key: name,
    look: "deed",
    "aria-label": capital(name),
    "aria-description": [test, does, small].filter(Boolean).join(", "),
  });
}
