/** What an effect does, in words. */

import { capital, listed } from "campaign";
import { isVague } from "./formula-words.js";
import { isHidden, formulaInWords as read, stepsOf, wordsFor } from "./labels.js";

/** @type {Record<string, string>} */
export const MOMENTS = {
  turn_start: "at the start of my turn",
  turn_end: "at the end of my turn",
  damaged: "when I take damage",
  down: "when I go down",
  damaged_while_down: "when I take damage while down",
  healed: "when I am healed",
  source_turn_start: "at the start of its giver's turn",
  source_turn_end: "at the end of its giver's turn",
  ended: "when it ends",
};

/** @type {Record<string, string>} */
export const SHARES = {
  none: "no damage",
  half: "half damage",
  full: "full damage",
  double: "doubled dice",
  twice: "twice the damage",
  most: "the most damage",
};

/** @param {string | number} formula */
function signed(formula) {
  const words = read(formula);
  return (isVague(words) ? "plus " : /^[−+]/.test(words) ? "" : "+") + words;
}

/** @param {string} name @param {string | number} formula */
function setTo(name, formula) {
  const steps = typeof formula === "number" && stepsOf(name);
  if (!steps || formula > steps.length) return `${wordsFor(name)} is ${read(formula)}`;
  return formula ? wordsFor(name) + (steps.length > 1 ? ` (${steps[formula - 1]})` : "") : `no ${wordsFor(name)}`;
}

/** @param {string | number} test */
function onlyIf(test) {
  const words = read(test);
  if (!isVague(words)) return `if ${words}`;
  return words.includes(" with ") ? words.replace(/^.*? with /, "depending on ") : "in some cases";
}

/** @param {Json | undefined} table @param {(name: string, value: any) => string} tell */
const each = (table, tell) => Object.entries(table ?? {}).map(([name, value]) => tell(name, value));

/** @param {Json | undefined} table @param {(name: string, formula: string | number) => string} tell */
const toValues = (table, tell) => each(table, (name, formula) => (isHidden(name) ? "" : tell(name, formula)));

/** @param {string} type */
const damageOf = (type) => (["all", "same"].includes(type) ? "damage" : `${type} damage`);

/** @param {string[]} tags */
const anyOf = (tags) =>
  listed(
    tags.map((tag) => wordsFor(tag.replace(/^@/, ""))),
    "or",
  );

/** @param {Json} change */
const toDamage = ({ damage_taken, resistance, weakness }) => [
  ...each(
    damage_taken,
    (type, by) => `takes ${{ 0: "no", 0.5: "half", 2: "double" }[+by] ?? `${by} ×`} ${damageOf(type)}`,
  ),
  ...each(resistance, (type, by) => `takes ${read(by)} less ${damageOf(type)}`),
  ...each(weakness, (type, by) => `takes ${read(by)} more ${damageOf(type)}`),
];

/** @param {Json} change @param {string} whose */
function toRolls(change, whose) {
  const { tags = [], unless = [], when, add, total, result } = change;
  const does = [
    add !== undefined && signed(add),
    change.advantage && "advantage",
    change.disadvantage && "disadvantage",
    change.no_advantage && "no advantage",
    change.negates && "no effect",
    change.times !== undefined && `${read(change.times)} times a turn`,
    change.heals_most && "the most healing",
    ...each(change.damage, (type, by) => `${signed(by)} ${damageOf(type)}`),
    change.heals !== undefined && `${signed(change.heals)} healing`,
    total !== undefined && `the total is ${read(total)}`,
    result && `the result is “${result}”`,
    ...each(change.turns, (from, to) => `“${from}” becomes “${to}”`),
    ...each(change.deals, (from, to) => `${SHARES[from]} becomes ${SHARES[to]}`),
    ...toDamage(change),
  ].filter(Boolean);
  const limits = [
    unless.length > 0 && `unless ${anyOf(unless)}`,
    when && onlyIf(when),
    change.from_source && "only with whoever gave it",
    change.imposed && "for their targets' saves",
    change.after?.length && `that damage only on ${anyOf(change.after)}`,
    change.once && "once",
  ].filter(Boolean);
  const rolls = `${tags.length ? anyOf(tags) : "all"} rolls${whose}`;
  return `${rolls}: ${listed(does) || "no change"}${limits.length ? ` (${limits.join("; ")})` : ""}`;
}

/** @param {Json} effect @returns {string[]} */
const changes = (effect) =>
  [
    ...toValues(effect.set, setTo),
    ...toValues(effect.add, (name, by) => (by === 0 ? "" : `${wordsFor(name)} ${signed(by)}`)),
    ...toValues(effect.at_least, (name, least) =>
      stepsOf(name) && least ? setTo(name, least) : `${wordsFor(name)} is at least ${read(least)}`,
    ),
    ...(effect.rolls ?? []).map((/** @type {Json} */ change) => toRolls(change, "")),
    ...(effect.against ?? []).map((/** @type {Json} */ change) => toRolls(change, " against them")),
    ...toDamage(effect),
    effect.wounds_source && "whoever gave it takes as much damage",
    effect.includes?.length && `also ${listed(effect.includes)}`,
    effect.immune?.length && `can't be ${listed(effect.immune, "or")}`,
    effect.ends?.length && `ends ${listed(effect.ends)}`,
    effect.forbids?.length && `can't take ${anyOf(effect.forbids)} actions`,
    effect.grants?.length && `can use ${listed(effect.grants)}`,
    ...each(effect.resources, (name, { max }) => `has ${name}${max === undefined ? "" : `, up to ${read(max)}`}`),
    ...each(effect.on, (moment, action) => {
      const when = MOMENTS[moment].replace("my", "their").replace("I", "they");
      return `${when}: ${action}`;
    }),
  ].filter(Boolean);

/**
 * Its own text, and then a sentence for each thing that it does.
 * @param {Json} effect @param {boolean} [isTheGames] A game's author has said it better, where there is a text.
 * @returns {string}
 */
export function inWords(effect, isTheGames = false) {
  const levels = /** @type {Json[]} */ (effect.levels ?? [])
    .map((level) => inWords(level, isTheGames))
    .map((does, at) => does && `From level ${at + 1}: ${does}`);
  const sentences = isTheGames && effect.text ? [] : changes(effect);
  if (effect.max_level) sentences.push(`up to level ${effect.max_level}`);
  const own = [effect.text?.replace(/[\p{L}\p{N}]$/u, "$&."), ...sentences.map((each) => `${capital(each)}.`)];
  return [own.filter(Boolean).join(" "), ...levels].filter(Boolean).join("\n");
}
