/** Writing an effect line by line, in plain words. */

import { button, capital, field, h, iconButton, numberInput, select, textInput } from "campaign";
import { chooserField, formulaField, formulaInput, NEEDED, wordsField } from "./choosers.js";
import { BASE_EFFECT, EFFECT, Lines } from "./effect-lines.js";
import { MOMENTS, SHARES } from "./effect-words.js";
import {
  actionNames,
  conditionNames,
  damageTypes,
  restNames,
  resultNames,
  rollTags,
  valueNames,
} from "./vocabulary.js";

/** @import { Line } from "./effect-lines.js" */
/** What a line is called, and its fields. `id` is whose sheet it is for. @typedef {[label: string, fields?: (line: Line, id?: string) => Child]} Kind */

const NUMBER = "2, or @level";
const DICE = "2, -1 or 1d4";
const CHOOSE = { blank: "Choose…", ...NEEDED };

/** @type {Choice[]} */
const MULTIPLIERS = [
  [0.5, "Half (resist)"],
  [0, "None (immune)"],
  [2, "Double"],
];

/** @param {Record<string, string>} words @returns {Choice[]} */
const choicesOf = (words) => Object.entries(words).map(([value, label]) => [value, capital(label)]);

/** @param {Line} line @param {Choice} [general] */
const typeField = (line, general = ["all", "Every type"]) =>
  chooserField(line, "name", "Type of damage", [general, ...damageTypes()]);

/** @param {Line} line */
function multiplierField(line) {
  const isUsual = line.value === undefined || MULTIPLIERS.some(([by]) => by === line.value);
  /** @type {Choice[]} */
  const others = [0.25, 1.5, 3, ...(isUsual ? [] : [line.value])].map((by) => [by, `× ${by}`]);
  return field("I take", select(line, "value", [...MULTIPLIERS, ...new Map(others)], CHOOSE));
}

/** @param {string} label @returns {Kind[1]} */
const conditions = (label) => (line, id) => wordsField(line, "value", label, conditionNames(id));

/** @type {Record<string, Kind>} */
const TO_DAMAGE = {
  damage_taken: ["Resist or ignore damage", (line) => [typeField(line), multiplierField(line)]],
  resistance: ["Take less damage", (line) => [typeField(line), formulaField(line, "value", "Less by", NUMBER)]],
  weakness: ["Take more damage", (line) => [typeField(line), formulaField(line, "value", "More by", NUMBER)]],
};

/** @type {Record<string, Kind>} */
const TO_ROLLS = {
  add: ["A bonus or a penalty", (line) => formulaField(line, "value", "Bonus", DICE)],
  advantage: ["Advantage"],
  disadvantage: ["Disadvantage"],
  no_advantage: ["No advantage"],
  damage: [
    "Extra damage",
    (line) => [typeField(line, ["same", "The action's own"]), formulaField(line, "value", "Extra", "2 or 1d6")],
  ],
  after: ["That damage only for some results", (line) => wordsField(line, "value", "Results", resultNames())],
  heals: ["Extra healing", (line) => formulaField(line, "value", "Extra", "2")],
  heals_most: ["The most healing"],
  times: ["Several times a turn", (line) => formulaField(line, "value", "Times", NUMBER)],
  negates: ["No effect at all"],
  total: ["A fixed total", (line) => formulaField(line, "value", "Total", "10")],
  result: ["A fixed result", (line) => chooserField(line, "value", "Result", resultNames())],
  turns: [
    "Turn a result",
    (line) => [
      chooserField(line, "name", "Result", resultNames()),
      chooserField(line, "value", "Becomes", resultNames()),
    ],
  ],
  deals: [
    "Turn a share of damage",
    (line) => [
      field("Share", select(line, "name", choicesOf(SHARES), CHOOSE)),
      field("Becomes", select(line, "value", choicesOf(SHARES), CHOOSE)),
    ],
  ],
  ...TO_DAMAGE,
  unless: ["But not for some rolls", (line) => wordsField(line, "value", "Not if tagged", rollTags())],
  when: [
    "Only if a formula holds",
    (line) =>
      field("Formula", textInput(line, "value", { placeholder: "@level>=5", autocapitalize: "off", ...NEEDED })),
  ],
  from_source: ["Only with its giver"],
  imposed: ["For my targets' saves instead"],
  once: ["Only once"],
};

/** @param {Record<string, Kind>} kinds @param {string[]} keys */
const without = (kinds, keys) => Object.fromEntries(Object.entries(kinds).filter(([key]) => !keys.includes(key)));

/** The damage that its bearer takes is no part of their own rolls. */
const TO_OWN_ROLLS = without(TO_ROLLS, Object.keys(TO_DAMAGE));

/** @param {Record<string, Kind>} kinds @returns {Kind[1]} */
const rollChange =
  (kinds) =>
  ({ value }, id) => [
    wordsField(value.rest, "tags", "Rolls tagged", rollTags(), "Any roll"),
    lineList(value, kinds, id, "They get", "And…"),
  ];

/** @type {Record<string, Kind>} */
const TO_THE_BEARER = {
  add: [
    "Add to a value",
    (line, id) => [chooserField(line, "name", "Value", valueNames(id)), formulaField(line, "value", "Add", NUMBER)],
  ],
  set: [
    "Set a value",
    (line, id) => [chooserField(line, "name", "Value", valueNames(id)), formulaField(line, "value", "To", NUMBER)],
  ],
  at_least: [
    "Keep a value up",
    (line, id) => [chooserField(line, "name", "Value", valueNames(id)), formulaField(line, "value", "Least", NUMBER)],
  ],
  rolls: ["Change my rolls", rollChange(TO_OWN_ROLLS)],
  against: ["Change rolls against me", rollChange(without(TO_ROLLS, ["times", "imposed"]))],
  ...TO_DAMAGE,
  wounds_source: ["Its giver takes my damage too"],
  immune: ["Immune to a condition", conditions("Can't be")],
  forbids: ["Can't take some actions", (line) => wordsField(line, "value", "Actions tagged", rollTags())],
  on: [
    "On my turn, or when hurt",
    (line, id) => [
      field("When", select(line, "name", choicesOf(MOMENTS), CHOOSE)),
      chooserField(
        line,
        "value",
        "I take the action",
        actionNames(id, ({ reaction }) => !reaction),
      ),
    ],
  ],
  grants: [
    "Gain an action",
    (line, id) =>
      wordsField(
        line,
        "value",
        "Can use",
        actionNames(id, ({ template }) => template),
      ),
  ],
  resources: [
    "Have a resource",
    (line) => [
      field("Called", textInput(line, "name", NEEDED)),
      field("Maximum", formulaInput(line.value.rest, "max", { placeholder: NUMBER })),
      field(
        "Refills",
        select(
          line.value.rest,
          "refills",
          choicesOf({ turn: "each turn", any_turn: "on anyone's turn", round: "each round" }),
          { blank: "Not in a fight" },
        ),
      ),
      wordsField(line.value.rest, "rests", "Rests that refill it", restNames(), "None"),
    ],
  ],
  includes: ["Include a condition", conditions("Counts as")],
  ends: ["End a condition", conditions("Ends")],
  text: ["A note, in words", (line) => field("Note", textInput(line, "value", NEEDED, "textarea"))],
  levels: ["A further level", ({ value }, id) => lineList(value, TO_THE_BEARER, id, "It does", "And…")],
  max_level: [
    "A highest level",
    (line) =>
      field(
        "Highest level",
        numberInput(line, "value", { min: 1, max: 1000, ...NEEDED }),
        "A formula can read the level that it is at.",
      ),
  ],
};

/** A reaction's effect lasts for one action. */
const FOR_ONE_ACTION = without(TO_THE_BEARER, ["on", "grants", "ends", "wounds_source"]);

/** @param {Lines} list @param {Record<string, Kind>} kinds @param {string | undefined} id @param {string} label @param {string} more @returns {View} */
function lineList(list, kinds, id, label, more) {
  /** A line that isn't on offer here is still shown, so that it can be removed. @param {string} key */
  const kindOf = (key) => kinds[key] ?? TO_ROLLS[key] ?? TO_THE_BEARER[key];
  const rows = list.lines.map((line, index) => {
    const kind = {
      get key() {
        return line.key;
      },
      set key(key) {
        list.turn(line, key);
      },
    };
    const level = list.lines.slice(0, index).filter(({ key }) => key === "levels").length + 1;
    /** @type {Choice[]} */
    const choices = list
      .keysFor(line)
      .filter((key) => key in kinds || key === line.key)
      .map((key) => [key, key === "levels" && line.key === key ? `From level ${level} on` : kindOf(key)[0]]);
    const fields = line.key && kindOf(line.key)[1]?.(line, id);
    return h(
      "li",
      { key: line.id },
      h(
        "div.line-head",
        select(kind, "key", choices, { blank: `${label}…`, "aria-label": label }),
        iconButton("close", "Remove this line", () => list.lines.splice(index, 1)),
      ),
      fields && h("div.line-fields", { key: line.key }, fields),
    );
  });
  const add = button(more, () => list.add(), { icon: "plus", look: "small" });
  return h("div.lines", rows.length > 0 && h("ul", rows), add);
}

/** For any field of a form that holds an effect. @type {NonNullable<FieldAdvice["control"]>} */
export function effectEditor(draft, { name, label, schema, isRequired }) {
  const shapes = schema.properties.levels ? EFFECT : BASE_EFFECT;
  const kinds = draft.reaction && !draft.sustained_by ? FOR_ONE_ACTION : TO_THE_BEARER;
  if (!(draft[name] instanceof Lines)) {
    draft[name] = new Lines(shapes, draft[name]);
    if (isRequired && !draft[name].lines.length) draft[name].add();
  }
  const lines = lineList(draft[name], kinds, draft.character ?? draft.owner, "What it does", "Add a line");
  return h("fieldset.effect", h("legend.label", label), lines);
}
