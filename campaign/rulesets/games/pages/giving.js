/** The short way to an action that gives a condition: a few plain questions, in place of its results. */

import { button, field, h, likeness, numberInput, select, titled } from "campaign";
import { chooserField, NEEDED } from "./choosers.js";
import { openEffect } from "./features.js";
import { game, inFull } from "./game.js";
import { labelOf } from "./labels.js";
import { conditionNames, knownConditions, valueNames } from "./vocabulary.js";

/**
 * @typedef {object} Giving
 * @property {string} [when] One of `WHEN`.
 * @property {string} [roll] The target's save.
 * @property {string} [test] How it is compared.
 * @property {string | number} [against]
 * @property {string} [saved] The share of damage for one who saves.
 * @property {string} [condition]
 * @property {number} [level]
 * @property {string} [lasts] One of `LASTS`.
 * @property {number} [amount]
 */

const AN_ATTACK = [{ name: "hit", total: ">=@target.AC", deals: "full" }, { name: "miss" }];

/** What makes a roll with damage an attack: the game's plain one, for its criticals, or else a hit and a miss. @param {string} [text] @returns {Json} */
export function anAttack(text = "") {
  const readsArmor = (/** @type {Json} */ { total, deals }) => deals && /@target\.AC\b/i.test(total);
  const [like] =
    Object.entries(game().actions ?? {}).find(
      ([, each]) => each.template && !each.damage && !each.cost && each.results?.some(readsArmor),
    ) ?? [];
  if (!like) return { results: AN_ATTACK };
  const { tags } =
    game().untagged?.find((/** @type {Json} */ { says }) => says && text.toLowerCase().includes(says)) ?? {};
  return { like, ...(tags && { tags }) };
}

const UNITS = ["rounds", "minutes", "hours"];

/** @type {Choice[]} */
const WHEN = [
  ["save", "After a failed save"],
  ["hit", "On a hit"],
  ["always", "Always"],
];

/** @type {Choice[]} */
const LASTS = [
  ...UNITS.map((unit) => /** @type {Choice} */ ([unit, `For ${unit}`])),
  ["turn_start", "Until their turn starts"],
  ["turn_end", "Until their turn ends"],
  ["source_turn_start", "Until my next turn starts"],
  ["source_turn_end", "Until my next turn ends"],
];

/** The rolls that the game makes of a value by adding it to dice, saves first. Each keeps the tags that effects go by. */
function saves() {
  const isASave = (/** @type {Json} */ { action }) => Number(/sav/i.test(action));
  return Object.values(game().groups ?? {})
    .filter(({ action }) => action)
    .sort((a, b) => isASave(b) - isASave(a))
    .flatMap(({ values, action }) => {
      const { roll = "", tags = [] } = inFull(game().actions[action]);
      const [, dice] = roll.match(/^([^@]+)\+\s*@value$/i) ?? [];
      return (dice ? values : []).map((/** @type {string} */ name) => ({ name, tags, roll: `${dice}+${read(name)}` }));
    });
}

/** So that effects which change saves count for it, whatever other tags it has. @param {string} [roll] @returns {string[]} */
function tagsOfASave(roll) {
  const usual = game().untagged?.find((/** @type {Json} */ { rolled_by, reads, says }) => rolled_by && !reads && !says);
  return (usual ?? saves().find((each) => each.roll === roll))?.tags ?? [];
}

/** @param {string} name */
const read = (name) => (/^\w+$/.test(name) ? `@${name}` : `@{${name}}`);

/** The action with the roll and the results that the answers stand for. @param {Json} action @param {Giving} giving @returns {Json} */
export function withGiving(action, { when, roll, test = ">=", against, saved, condition, level, lasts, amount }) {
  if (!when) return action;
  const duration = lasts && (UNITS.includes(lasts) ? { [lasts]: amount } : { until: lasts });
  const gives = { condition, ...duration, ...(level && { level }) };
  const like = inFull({ like: action.like });
  const harms = Boolean(action.damage ?? like.damage);
  const inFullEffect = { ...(harms && { deals: "full" }), ...gives };
  if (when === "always") return { ...action, results: [{ name: condition, ...inFullEffect }] };
  if (when === "hit") {
    /** @type {Json[]} */
    const usual = like.results?.some(lands) ? like.results : AN_ATTACK;
    const results = usual.map(({ deals, ...each }) =>
      deals ? { ...each, ...(harms && { deals }), ...(lands({ deals }) && gives) } : each,
    );
    return { ...action, results };
  }
  const tags = [...new Set([...(action.tags ?? []), ...tagsOfASave(roll)])];
  return {
    ...action,
    ...(tags.length > 0 && { tags }),
    roll,
    rolled_by: "target",
    values: { ...action.values, dc: against },
    results: [
      { name: "saved", total: `${test}@dc`, ...(harms && saved && { deals: saved }) },
      { name: "failed", ...inFullEffect },
    ],
  };
}

/** @param {Json} result */
const lands = ({ deals = "none" }) => !["none", "half"].includes(deals);

/**
 * The answers that give just this action, and what is left of it for the other fields. Any other keeps its results.
 * @param {Json} action @returns {[Giving, Json]}
 */
export function givingIn(action) {
  const { results = [], ...rest } = action;
  const gives = results.find((/** @type {Json} */ each) => each.condition);
  if (!gives || typeof gives.level === "string") return [{}, action];
  const unit = UNITS.find((each) => gives[each]);
  const answers = {
    condition: gives.condition,
    level: gives.level,
    lasts: unit ?? gives.until,
    amount: gives[unit ?? ""],
  };
  const { roll, rolled_by: _, values: { dc, ...values } = {}, ...unrolled } = rest;
  const save = {
    roll,
    against: dc,
    test: results[0].total?.startsWith("<=") ? "<=" : undefined,
    saved: results[0].deals,
  };
  /** @type {[Giving, Json][]} */
  const readings = [
    [
      { ...answers, ...save, when: "save" },
      { ...unrolled, values },
    ],
    [{ ...answers, when: "hit" }, rest],
    [{ ...answers, when: "always" }, rest],
  ];
  const isSame = (/** @type {[Giving, Json]} */ [giving, left]) =>
    likeness(withGiving(left, giving)) === likeness(action);
  return readings.find(isSame) ?? [{}, action];
}

/** @param {Giving} giving @param {string | undefined} character @param {boolean} harms */
export function givingFields(giving, character, harms) {
  const { when, condition = "", lasts = "" } = giving;
  const { levels, max_level = levels?.length } = knownConditions(character)[condition] ?? {};
  const make = () =>
    openEffect(character ?? "", "condition", undefined, ({ name }) => (giving.condition = name.trim().toLowerCase()));
  return h(
    "div.fields.giving",
    { class: [when && "chosen"] },
    h("div.whole", field("Gives a condition", select(giving, "when", WHEN, { blank: "No" }))),
    when === "save" && saveFields(giving, character, harms),
    when && [
      chooserField(
        giving,
        "condition",
        when === "save" ? "On a failure they are" : "They are",
        conditionNames(character),
      ),
      field("It lasts", select(giving, "lasts", LASTS, { blank: "Until ended" })),
      UNITS.includes(lasts) && field(titled(lasts), numberInput(giving, "amount", { min: 1, ...NEEDED })),
      Boolean(max_level || giving.level) &&
        field("At level", numberInput(giving, "level", { min: 1, max: max_level, placeholder: "1" })),
      character && h("div.whole", button("Make a new condition", make, { icon: "plus", look: "small" })),
    ],
  );
}

/** @param {Giving} giving @param {string | undefined} character @param {boolean} harms */
function saveFields(giving, character, harms) {
  /** @type {Choice[]} */
  const rolls = saves().map(({ roll, name }) => [roll, labelOf(name)]);
  /** @type {Choice[]} */
  const numbers = valueNames(character)
    .filter(([, label]) => /\b(dc|difficulty)\b/i.test(label))
    .map(([name, label]) => [read(String(name)), label]);
  return [
    chooserField(giving, "roll", "The target rolls", rolls, { other: "Other dice…" }),
    chooserField(giving, "against", "Against", numbers, { other: "A number…", isFormula: true }),
    (!rolls.length || giving.test) &&
      field("They save with", select(giving, "test", [["<=", "That or less"]], { blank: "That or more" })),
    harms && field("If they save", select(giving, "saved", savedShares(giving), { blank: "No damage" })),
  ];
}

/** @param {Giving} giving @returns {Choice[]} */
const savedShares = ({ saved = "half" }) =>
  [...new Set(["half", "full", saved])].map((share) => [share, `${titled(share)} damage`]);
