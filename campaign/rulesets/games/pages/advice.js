/** What the generated forms offer for effects, reactions and asks, so that they offer nothing that must be refused. */

import { capital, castChoices, controls, isDead, likeness, shown } from "campaign";
import { actionLayout, openDefinition, templates } from "./action-form.js";
import { resultsOf } from "./adjusting.js";
import { chooserField, wordsField } from "./choosers.js";
import { effectEditor } from "./effect-editor.js";
import { inWords } from "./effect-words.js";
import { definedOn, withAnEffect } from "./features.js";
import { actionCalled, game, needsTarget } from "./game.js";
import { anAttack } from "./giving.js";
import { labelOf } from "./labels.js";
import {
  actionNames,
  actionTags,
  conditionNames,
  damageTypes,
  knownConditions,
  resultNames,
  valueNames,
} from "./vocabulary.js";

const MAGIC = { magic: ["effect"] };

/** @param {Choice[]} choices */
const words = (choices) => choices.map(([value]) => String(value));

/** @param {string[]} names @returns {Choice[]} */
const asChoices = (names) => [...new Set(names)].map((name) => [name, capital(name)]);

/** @param {(draft: Json) => Choice[]} choices @returns {FieldAdvice} */
const dependent = (choices) => ({ choices, isDependent: true });

/** @param {() => Choice[]} choices @param {string} none @returns {FieldAdvice} */
const several = (choices, none) => ({
  control: (draft, { name, label }) => wordsField(draft, name, label, choices(), none),
});

/** @param {(id: string) => unknown} has */
const own = (has) => () => castChoices((character, id) => controls(id) && !isDead(character) && has(id));

/** @param {string} id @returns {{position: number, actions: string[]}[]} */
const offersTo = (id) => shown.state.reactions?.offers?.[id] ?? [];

/** @param {string} id @returns {{id: string, action: string, value?: string}[]} */
const owedBy = (id) => shown.state.characters[id]?.asks ?? [];

const reactors = own((id) => offersTo(id).length);
const debtors = own((id) => owedBy(id).length);

/** @param {Json} action */
const isRolledAlone = (action) =>
  action.roll && !action.reaction && (action.rolled_by === "target" || !needsTarget(action));

/** Those that all of them have. @param {Json} draft */
function askable({ characters = [] }) {
  const [first, ...others] = (characters.length ? characters : [undefined]).map((/** @type {string} */ id) =>
    actionNames(id, isRolledAlone),
  );
  return /** @type {Choice[]} */ (first).filter(([name]) =>
    others.every((/** @type {Choice[]} */ theirs) => words(theirs).includes(String(name))),
  );
}

/** @param {string} id @param {string} [name] @returns {Choice[]} */
function valuesFor(id, name = "") {
  const { text: _, ...action } = actionCalled(id, name);
  if (!/@value\b/i.test(JSON.stringify(action))) return [];
  const grouped = Object.values(game().groups ?? {}).flatMap((group) => (group.action === name ? group.values : []));
  return grouped.length ? grouped.map((each) => [each, labelOf(each)]) : valueNames(id);
}

/** The effects that a character is seen to bear. @param {Json} draft */
function borne({ character }) {
  const { conditions, features } = shown.state.characters[character] ?? {};
  const worn = Object.values(shown.state.items).filter((item) => item.owner === character && item.worn && item.effect);
  return [...Object.keys({ ...conditions, ...features, ...game().features }), ...worn.map(({ name }) => name)];
}

/** @type {Record<string, FieldAdvice>} */
export const effectFields = {
  Effect: { control: effectEditor },
  BaseEffect: { control: effectEditor },
  "create_character.features": { isRare: true },
  damage_type: { suggestions: () => words(damageTypes()) },
  condition: { suggestions: ({ character }) => words(conditionNames(character)) },
  ignore: { suggestions: borne },

  "define_creature.actions": {
    rows: {
      first: ["roll", "damage"],
      get start() {
        return anAttack();
      },
    },
  },
  "define_action.like": { choices: templates },
  "define_action.damage": { suggestions: () => words(damageTypes()) },
  "define_action.cost": { suggestions: () => Object.keys(game().resources ?? {}) },
  "define_action.marks": { suggestions: () => Object.keys(game().tracks ?? {}) },
  results: { rows: { first: ["name", "total", "deals", "condition"], start: {} } },
  tags: several(actionTags, "None"),
  answers: several(actionTags, "Any action"),
  "define_action.after": several(resultNames, "Any result"),
  sustained_by: {
    control: (draft, { name, label }) =>
      chooserField(draft, name, label, conditionNames(draft.character), { blank: "Nothing" }),
  },

  "remove_effect.character": {
    choices: () =>
      castChoices(
        ({ features, own_conditions }, id) => controls(id) && Object.keys({ ...features, ...own_conditions }).length,
      ),
  },
  "remove_effect.name": dependent(({ character, kind }) => asChoices(Object.keys(definedOn(character, kind)))),

  "react.character": { choices: reactors },
  "react.action": dependent(({ character }) => asChoices(offersTo(character).flatMap(({ actions }) => actions))),
  "react.position": dependent(({ character, action }) =>
    offersTo(character)
      .filter(({ actions }) => !action || actions.includes(action))
      .map(({ position }) => [
        position,
        shown.entries.find((entry) => entry.position === position)?.text.slice(0, 80) ?? "An earlier action",
      ]),
  ),
  "ask.action": dependent(askable),
  "ask.value": dependent(({ characters = [], action }) => valuesFor(characters[0], action)),
  "answer.character": { choices: debtors },
  "answer.ask": dependent(({ character }) =>
    owedBy(character).map(({ id, action, value }) => [id, capital(value ? `${action}: ${labelOf(value)}` : action)]),
  ),
  "answer.force_result": dependent(({ character, ask }) => {
    const owed = owedBy(character).find(({ id }) => !ask || id === ask);
    return resultsOf(actionCalled(character, owed?.action ?? ""));
  }),
  "answer_all.characters": { choices: debtors },
};

/** @type {Record<string, Offer>} */
export const effectOffers = {
  define_action: { icon: "sword", run: (id) => openDefinition(id), layout: actionLayout },
  define_effect: { layout: () => ({ verb: "Save", finish: withAnEffect }) },
  react: { isPossible: () => reactors().length > 0 },
  ask: { isPossible: () => own((id) => askable({ characters: [id] }).length)().length > 0 },
  answer: {
    isPossible: () => debtors().length > 0,
    layout: () => ({ help: "It is the oldest that they owe, unless you choose another." }),
  },
  answer_all: { isPossible: () => debtors().length > 0 },
};

/** @type {RuleSetPages} */
export const effectPages = {
  itemKinds: { gear: MAGIC, weapon: MAGIC },
  itemTraits: { effect: (effect) => inWords(effect, true).replaceAll("\n", " ") },
  conditions: (id) => {
    const games = Object.keys(game().conditions ?? {}).map((name) => name.toLowerCase());
    /** What the action that gave a condition made of it. @type {Record<string, Json[]>} */
    const given = shown.state.characters[id]?.condition_effects ?? {};
    const known = knownConditions(id);
    /** @type {Json} */
    const unknown = Object.fromEntries(Object.keys(given).map((name) => [name, {}]));
    /** @param {string} name @param {Json} effect */
    const meaning = (name, effect) => {
      const more = (given[name] ?? []).filter((each) => likeness(each) !== likeness(effect));
      return [inWords(effect, games.includes(name)), ...more.map((each) => inWords(each))].filter(Boolean).join("\n");
    };
    return Object.fromEntries(
      Object.entries({ ...unknown, ...known }).map(([name, effect]) => [
        name,
        {
          text: meaning(name, effect),
          levels: effect.max_level ?? effect.levels?.length,
          isOwn: !games.includes(name),
        },
      ]),
    );
  },
};
