/** Making a character from the compendium. A game master's joins the party, and a player's waits to be accepted. */

import {
  button,
  checkbox,
  counted,
  dialogForm,
  field,
  h,
  numberInput,
  openDialog,
  part,
  refusal,
  select,
  send,
  shown,
  textInput,
} from "campaign";
import { choiceFields, pickChips, preview, previewing, takenBy } from "./choosing.js";
import { game, valueIn } from "./game.js";
import { labelOf } from "./labels.js";
import { ancestries, classes, openPicker, reading } from "./library.js";
import { spellFilter } from "./spells.js";

/** @import { Listed } from "./library.js" */

const LEVELS = 20;

/** @returns {{values: string[], array: number[]}} */
const scoreGroup = () => Object.values(game().groups ?? {}).find(({ array }) => array) ?? { values: [], array: [] };

/** @param {Json} [earlier] The fields of a proposal, to start from. */
export function openMaking(earlier = {}) {
  const [[name, level] = [], ...further] = Object.entries(earlier.classes ?? {});
  const party = shown.state.party.members.map((id) => valueIn(shown.state.characters[id], game().advancement?.level));
  /** @type {Json} */
  const draft = {
    choices: {},
    spells: [],
    equipment: [],
    ...structuredClone(earlier),
    class: name,
    level: level ?? party.findLast(Boolean) ?? 1,
    further: further.map(([each, levels]) => ({ class: each, level: levels })),
    isTyped: Boolean(earlier.attributes),
  };
  const [foresee, read] = [previewing(), reading()];
  openDialog("Make a character", (dialog) => {
    const favors = draft.class ? read("class", draft.class) : undefined;
    const attributes = draft.attributes ?? sharedOut(favors?.value?.favors);
    const { ancestry, spells, equipment, text } = draft;
    /** @type {Json[]} */
    const rows = [draft, ...draft.further];
    const levelsIn = Object.fromEntries(rows.filter((row) => row.class).map((row) => [row.class, row.level]));
    const fields = { ancestry, classes: levelsIn, attributes, spells, equipment, text };
    const asked = { type: "propose_character", name: "Someone", ...fields };
    const answer = draft.class ? foresee(asked, draft.choices) : undefined;
    const { character, opened = {}, problem = answer?.problem } = answer?.value ?? {};
    const body = [
      field("Name", textInput(draft, "name", { required: true })),
      ancestries().length > 0 && entryField(draft, "ancestry", "Ancestry", ancestries()),
      classFields(draft, rows),
      scoreFields(draft, attributes, character),
      Object.keys(opened).length > 0 && part("Choices", choiceFields(opened, draft.choices, character)),
      character && extras(draft, character, answer?.value?.items ?? []),
    ];
    const submit = async () => {
      const { picks } = await preview(asked, draft.choices);
      const how = shown.isGm ? { type: "create_character", party: true } : { type: asked.type };
      return send({ ...how, name: draft.name, ...fields, choices: picks });
    };
    const isStale = Boolean(answer?.isStale || favors?.isStale);
    return dialogForm(dialog, body, shown.isGm ? "Add to the party" : "Ask to join", submit, {
      disabled: !shown.canAct || favors?.isStale,
      above: !dialog.problem && refusal(problem),
      beside: h("span.hint.grow", { role: "status", "aria-busy": isStale }, inBrief(draft.level, character)),
    });
  });
}

/** A further class that is left empty counts for nothing. @param {Json} draft @param {Json[]} rows */
function classFields(draft, rows) {
  const add = () => draft.further.push({ level: 1 });
  /** @param {Json} row @param {number} at */
  const fields = (row, at) => {
    const earlier = rows.slice(0, at).map((each) => each.class);
    if (earlier.includes(row.class)) row.class = undefined;
    const free = classes().filter(({ name }) => !earlier.includes(name));
    return h(
      "div.class-and-level",
      entryField(row, "class", at ? `Class ${at + 1}` : "Class", free, !at),
      field("Level", select(row, "level", levels(), at ? { "aria-label": `Level in class ${at + 1}` } : {})),
    );
  };
  const hasRoom = rows.every((row) => row.class) && rows.length < classes().length;
  return [
    rows.map(fields),
    hasRoom && h("div.chips", button("Add a class", add, { icon: "plus", look: "small quiet" })),
  ];
}

/** @param {number} level @param {Character} [character] */
function inBrief(level, character) {
  if (!character) return `Level ${level}`;
  const { hp, choices = {} } = character;
  const open = Object.keys(choices).length;
  return counted(hp?.max ?? 0, "hit point") + (open ? ` · ${counted(open, "choice")} left` : "");
}

/** @returns {Choice[]} */
function levels() {
  const needs = game().advancement?.needs;
  return Array.from({ length: Array.isArray(needs) ? needs.length + 1 : LEVELS }, (_, at) => [at + 1, `${at + 1}`]);
}

/** @param {Json} draft @param {string} key @param {string} label @param {Listed[]} entries @param {boolean} [required] */
export function entryField(draft, key, label, entries, required = false) {
  /** @type {Choice[]} */
  const choices = entries.map(({ name }) => [name, name]);
  const chosen = entries.find(({ name }) => name === draft[key]);
  return field(label, select(draft, key, choices, { blank: "Choose…", required }), chosen?.text);
}

/** The game's array, with its highest where the class wants them. @param {string[]} [favors] */
function sharedOut(favors = []) {
  const { values, array } = scoreGroup();
  const order = [...new Set([...favors.filter((name) => values.includes(name)), ...values])];
  return Object.fromEntries(values.map((name) => [name, array[order.indexOf(name)]]));
}

/** @param {Json} draft @param {Json} scores @param {Character} [character] */
function scoreFields(draft, scores, character) {
  const { values, array } = scoreGroup();
  /** @type {Choice[]} */
  const numbers = [...new Set(array)].map((each) => [each, `${each}`]);
  /** From the array, a number changes places with the one that it replaces. @param {string} name */
  const held = (name) => ({
    get value() {
      return scores[name];
    },
    set value(number) {
      const other = !draft.isTyped && values.find((each) => scores[each] === number);
      draft.attributes = { ...scores, ...(other && { [other]: scores[name] }), [name]: number };
    },
  });
  const way = {
    get isArray() {
      return !draft.isTyped;
    },
    set isArray(isOn) {
      Object.assign(draft, { isTyped: !isOn, attributes: isOn ? undefined : scores });
    },
  };
  /** @param {string} name */
  const score = (name) => {
    const total = character && valueIn(character, name);
    const control = draft.isTyped
      ? numberInput(held(name), "value", { min: 0, required: true })
      : select(held(name), "value", numbers);
    return field(labelOf(name), control, total !== undefined && total !== scores[name] ? `${total} in all` : "\u00a0");
  };
  return (
    values.length > 0 &&
    part("Scores", checkbox(way, "isArray", `Standard array: ${array.join(", ")}`), h("div.scores", values.map(score)))
  );
}

/** @param {Json} draft @param {Character} character @param {Item[]} items */
function extras({ spells, equipment }, character, items) {
  const known = takenBy(character).filter((name) => !spells.includes(name));
  const addSpells = () =>
    openPicker("Spells", { kind: "spell" }, spells, { had: known, filter: spellFilter(character) });
  const addGear = () => openPicker("Gear", { kind: "gear" }, equipment, {});
  /** @param {string[]} names @param {string[]} picks */
  const given = (names, picks) => {
    const others = [...new Set(names)].filter((name) => !picks.includes(name));
    return others.length > 0 && h("p.hint", `Already: ${others.join(", ")}`);
  };
  const look = /** @type {const} */ ({ icon: "plus", look: "small" });
  return [
    part(
      "Gear",
      given(
        items.map(({ name }) => name),
        equipment,
      ),
      h("div.chips", pickChips(equipment), button("Add gear", addGear, look)),
    ),
    part(
      "Spells",
      given(Object.keys(character.spells ?? {}), spells),
      h("div.chips", pickChips(spells), button("Add spells", addSpells, look)),
    ),
  ];
}
