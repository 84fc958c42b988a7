/** A character's numbers as bars and named values, and their state as tags. */

import { icon } from "../components/icons.js";
import { secretTag, tag } from "../components/layout.js";
import { ruleSets } from "../core/rulesets.js";
import { h } from "../core/vdom.js";
import { capital } from "../core/words.js";
import { gameWounds } from "../forms/wound-wording.js";
import { conditionTags } from "./condition-tags.js";
import { MOST_BOXES } from "./gauges.js";

/** @type {Trace} */
const untraced = (_path, _title, value) => value;

/** @type {Record<string, string>} */
const HEALTH_LOOKS = { unhurt: "good", hurt: "warm", bloodied: "bad", down: "bad" };

/** A bar. @param {string} look @param {string} label @param {Child} figure @param {[share: number, look?: string][]} fills */
export function meter(look, label, figure, fills) {
  const bars = fills.map(([share, part]) => h("i", { class: [part], vars: { share: share || 0 } }));
  return h("div.meter", { class: [look] }, h("span", label), h("span.figure", figure), h("div.track", bars));
}

/** @param {Character} character @param {Trace} [trace] */
export function vitals({ hp, stamina, temp_hp, health }, trace = untraced) {
  /** @param {string} name @param {string} label @param {Pool} pool @param {Child} [extra] */
  const pooled = (name, label, { current, max }, extra) =>
    meter(`${name} ${health}`, label, trace(`${name}.current`, label, [h("b", current), extra, ` / ${max}`]), [
      [current / max],
    ]);
  const spare = temp_hp > 0 && h("b.temporary", ` +${temp_hp}`);
  const wounds = gameWounds();
  return [
    hp && (wounds ? woundsMeter(wounds.name, hp, spare, trace) : pooled("hp", "Hit points", hp, spare)),
    stamina && stamina.max > 0 && pooled("stamina", "Stamina", stamina),
  ];
}

/** @param {Pool} hp @returns {Pool} */
export const marked = ({ current, max }) => ({ current: max - current, max });

/**
 * A track of wounds, which fills a box at a time.
 * @param {string} name @param {Pool} hp @param {Child} spare @param {Trace} trace
 */
function woundsMeter(name, hp, spare, trace) {
  const { current, max } = marked(hp);
  const figure = trace("hp.current", "Unmarked boxes", [h("b", current), ` / ${max}`, spare]);
  if (max > MOST_BOXES) return meter("wounds", capital(name), figure, [[current / max]]);
  const boxes = Array.from(
    { length: max },
    (_, at) => /** @type {[number, string]} */ ([1 / max, at < current ? "" : "clear"]),
  );
  return meter("wounds boxed", capital(name), figure, boxes);
}

/** @param {Character} character @param {Trace} [trace] */
export const ruleSetMeters = (character, trace = untraced) => ruleSets.map((each) => each.meters?.(character, trace));

/** The named values on a sheet, for the screen and for paper. @param {Character} character */
export const sheetFacts = (character) => [
  ...Object.entries(ruleSets.some((each) => each.drawsAttributes?.(character)) ? {} : (character.attributes ?? {})).map(
    ([name, value]) => ({ path: `attributes.${name}`, label: name, value }),
  ),
  ...ruleSets.flatMap((each) => each.facts?.(character) ?? []),
];

/** @param {Character} character */
export function healthTag({ status, health }) {
  return tag(capital(status === "at_rest" ? "at rest" : health), HEALTH_LOOKS[health]);
}

/** @param {Character} character @returns {Figure[]} */
export const figuresOf = (character) => ruleSets.flatMap((each) => each.figures?.(character) ?? []);

/** @param {Figure} figure */
export const figureTag = ({ label, short, value }) =>
  h("span.card-figure", { title: label }, short, " ", h("b", value));

/** @param {Character} character @param {boolean} [isBrief] */
export function stateTags(character, isBrief = false, /** @type {Child} */ revealing = undefined) {
  const { hidden, true_name, hp, status } = character;
  return [
    hidden && secretTag("Hidden"),
    revealing,
    true_name &&
      h("span.tag.secret.true-name", { title: true_name }, icon("secret"), h("span", `Really: ${true_name}`)),
    (!hp || status !== "alive") && healthTag(character),
    conditionTags(character, isBrief),
  ];
}
