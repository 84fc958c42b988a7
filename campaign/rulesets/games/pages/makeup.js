/** What a value on a sheet is made of, and whether effects have changed it. */

import {
  C,
  capital,
  gearOf,
  get,
  h,
  lens,
  live,
  nameOf,
  onceForEach,
  openDialog,
  refusal,
  remote,
  shown,
  signed,
  versionOf,
} from "campaign";
import { game, nameKey, valueIn } from "./game.js";
import { asShown, formulaInWords, isHidden, labelOf } from "./labels.js";

/** @param {string} character @param {string} name @returns {Promise<Json>} */
const madeUp = (character, name) => get(`${C}/value`, { character, name });

/** The server answers only for the present. @param {string} id @param {string} name @param {Trace} trace @returns {() => Child} */
export function makeup(id, name, trace) {
  const ask = remote((/** @type {number} */ _position) => madeUp(id, name));
  /** @param {Child} words @param {Child} number */
  const line = (words, number) => h("p", h("span", words), h("b", number));
  return () => {
    const character = shown.state.characters[id];
    if (!character) return undefined;
    const { value: made, problem, isStale } = lens.at ? { isStale: false } : ask(live.position);
    const { base, formula, reads = {}, effects = [] } = made ?? {};
    const read = Object.entries(reads).flatMap(([each, it]) =>
      isHidden(each) ? [] : `${labelOf(each)} ${asShown(each, it)}`,
    );
    const path = `${name in (character.derived ?? {}) ? "derived" : "attributes"}.${name}`;
    return h(
      "div.makeup",
      { role: "group", "aria-label": `What makes up ${labelOf(name)}`, "aria-busy": isStale },
      refusal(problem),
      typeof base === "number" && line(formula ? formulaInWords(formula) : "On the sheet", base),
      read.length > 0 && h("p.hint", `With ${read.join(", ")}`),
      effects.map((/** @type {Json} */ { effect, amount, sets }) =>
        line(capital(effect), sets ? `sets it to ${amount}` : signed(amount)),
      ),
      h(
        "p.sum",
        h("span", `${labelOf(name)} `, trace(path, labelOf(name), "History")),
        h("b", valueIn(character, name)),
      ),
    );
  };
}

/** @param {string} id @param {string} name @param {Trace} trace */
export const openMakeup = (id, name, trace) =>
  openDialog(`${nameOf(id)}: ${labelOf(name)}`, makeup(id, name, trace), "narrow");

/** @param {string} id @param {string[]} names @param {unknown} _sheet */
const askBases = async (id, names, _sheet) =>
  Object.fromEntries(await Promise.all(names.map(async (name) => [name, await madeUp(id, name)])));

/** @type {Map<string, (id: string, names: string[], sheet: unknown) => Answer<Json>>} */
const bases = new Map();

/** The values that any of some effects change. */
const namedIn = onceForEach((/** @type {Json} */ effects) =>
  Object.values(effects)
    .flatMap((effect) => [effect, ...(effect?.levels ?? [])])
    .flatMap((effect) => Object.keys({ ...effect?.set, ...effect?.add, ...effect?.at_least }).map(nameKey)),
);

/**
 * A sheet's own number says whether it is changed. For one that a formula gives, only the server knows, and it is asked
 * about those that some effect names.
 * @param {string} id @returns {Record<string, "raised" | "lowered" | undefined>}
 */
export function changesTo(id) {
  const { attributes = {}, derived = {}, conditions, features, own_conditions } = shown.state.characters[id];
  const gear = gearOf(id).map(([, item]) => item);
  const effects = [game().conditions, game().features, features, own_conditions, gear.map((item) => item.effect)];
  const mayChange = effects.flatMap((table) => (table ? namedIn(table) : []));
  const unknown = Object.keys(derived).filter((name) => !(name in attributes) && mayChange.includes(nameKey(name)));
  const ask = bases.get(id) ?? remote(askBases);
  bases.set(id, ask);
  const made =
    (unknown.length > 0 &&
      !lens.at &&
      ask(id, unknown, [attributes, derived, conditions, features, ...gear].map(versionOf)).value) ||
    {};
  return Object.fromEntries(
    Object.entries(derived).map(([name, now]) => {
      const [value, base] = name in attributes ? [now, attributes[name]] : [made[name]?.value, made[name]?.base];
      return [name, value > base ? "raised" : value < base ? "lowered" : undefined];
    }),
  );
}
