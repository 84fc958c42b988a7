/** The names that the game and the sheets in view use, for forms to offer. */

import { capital, shown } from "campaign";
import { game, heldActions, inFull } from "./game.js";
import { labelOf } from "./labels.js";

const sheets = () => Object.values(shown.state.characters);

/** @param {string} key Of a table that the game or a sheet may have. @param {Json[]} holders @returns {any[]} */
const allOf = (key, holders) => holders.flatMap((each) => Object.values(each[key] ?? {}));

/** @param {string[]} names @returns {Choice[]} */
const sorted = (names) =>
  [...new Map(names.map((name) => [name.toLowerCase(), name])).values()]
    .sort((a, b) => a.localeCompare(b))
    .map((name) => [name, labelOf(name)]);

/** @returns {Json[]} */
const actions = () => allOf("actions", [game(), ...sheets()]);

/** Every effect, each of its levels, and each of its changes to rolls. @returns {Json[]} */
const changes = () =>
  [
    ...allOf("conditions", [game()]),
    ...allOf("features", [game(), ...sheets()]),
    ...allOf("own_conditions", sheets()),
    ...[...actions(), ...Object.values(shown.state.items)].flatMap(({ effect }) => effect ?? []),
  ]
    .flatMap((effect) => [effect, ...(effect.levels ?? [])])
    .flatMap((effect) => [effect, ...(effect.rolls ?? []), ...(effect.against ?? [])]);

/** @param {string} [id] */
export function valueNames(id = "") {
  const { attributes, derived } = shown.state.characters[id] ?? {};
  const shownFirst = allOf("groups", [game()]).flatMap(({ values, folded }) => (folded ? [] : values));
  const rest = sorted(Object.keys({ ...game().values, ...game().derived, ...attributes, ...derived }));
  return /** @type {Choice[]} */ ([
    ...[...new Set(shownFirst)].map((name) => [name, labelOf(name)]),
    ...rest.filter(([name]) => !shownFirst.includes(name)),
    ["max_hp", game().wounds ? "Wound boxes" : "Maximum hit points"],
  ]);
}

export const restNames = () => sorted(Object.keys(shown.state.house.rests));

export const actionTags = () => sorted(actions().flatMap(({ tags = [] }) => tags));

/** What an effect can go by: an action's tags, being a reaction, and the value that is rolled. @returns {Choice[]} */
export function rollTags() {
  const rolled = allOf("groups", [game()]).flatMap(({ values, action }) => (action ? values : []));
  return [
    ...sorted([...actionTags().map(([tag]) => String(tag)), "reaction"]),
    ...[...new Set(rolled)].map((name) => /** @type {Choice} */ ([`@${name.toLowerCase()}`, `${labelOf(name)} rolls`])),
  ];
}

export function damageTypes() {
  const holders = [...sheets(), ...actions(), ...actions().flatMap(({ results = [] }) => results), ...changes()];
  const types = holders.flatMap(({ damage, damage_taken, weakness, resistance }) =>
    Object.keys({ ...damage, ...damage_taken, ...weakness, ...resistance }),
  );
  return sorted(types.map((type) => type.toLowerCase()).filter((type) => !["all", "same"].includes(type)));
}

export const resultNames = () =>
  sorted(actions().flatMap(({ results = [] }) => results.map((/** @type {Json} */ { name }) => name)));

/** The game's, and then those of the character and of the party. @param {string} [id] @returns {Record<string, Json>} */
export function knownConditions(id = "") {
  const { characters, party } = shown.state;
  const own = [id, ...party.members].flatMap((each) => Object.entries(characters[each]?.own_conditions ?? {}));
  const known = new Map();
  for (const [name, effect] of [...Object.entries(game().conditions ?? {}), ...own])
    if (!known.has(name.toLowerCase()))
      known.set(name.toLowerCase(), typeof effect === "string" ? { text: effect } : effect);
  return Object.fromEntries(known);
}

/** @param {string} [id] */
export const conditionNames = (id) => sorted(Object.keys(knownConditions(id)));

/** The character's own and the game's. @param {string | undefined} id @param {(action: Json) => unknown} fits @returns {Choice[]} */
export const actionNames = (id, fits) =>
  Object.entries({ ...game().actions, ...heldActions(id ?? "") })
    .filter(([, action]) => fits(inFull(action)))
    .map(([name]) => [name, capital(name)]);
