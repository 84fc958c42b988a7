/** Choosing several things by name, from a list of any length. */

import { h } from "../core/vdom.js";
import { counted, matcher } from "../core/words.js";
import { textInput, tick } from "./controls.js";

const SEARCHED_FROM = 14;
const SHOWN_AT_MOST = 60;

/** @type {WeakMap<object, Json>} */
const searches = new WeakMap();

/** @param {Json} draft @param {string} name @param {string} label @param {Choice[]} choices @param {Child} [hint] */
export function picker(draft, name, label, choices, hint) {
  const search = searches.get(draft) ?? {};
  searches.set(draft, search);
  /** @type {unknown[]} */
  const chosen = draft[name] ?? [];
  const matches = matcher(search[name] ?? "");
  const found = choices.filter(([, text]) => matches(text));
  const listed = found.filter(([value], index) => index < SHOWN_AT_MOST || chosen.includes(value));
  /** @param {unknown} value @param {boolean} isOn */
  const set = (value, isOn) => (draft[name] = isOn ? [...chosen, value] : chosen.filter((each) => each !== value));
  const finder = { type: "search", placeholder: "Find…", "aria-label": `Find among: ${label}` };
  return h(
    "fieldset.picker",
    h("legend.label", label, chosen.length > 1 && ` (${chosen.length})`),
    choices.length >= SEARCHED_FROM && textInput(search, name, finder),
    h(
      "div.chips",
      listed.map(([value, text]) =>
        tick(text, chosen.includes(value), (isOn) => set(value, isOn), { key: `${value}` }),
      ),
    ),
    !choices.length && h("small.hint", "There are none to choose from."),
    found.length > listed.length &&
      h("small.hint", `${counted(found.length - listed.length, "more", "more")}: search.`),
    hint && h("small.hint", hint),
  );
}
