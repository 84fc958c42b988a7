/** Controls for names and formulas. Names are chosen from the game's, and any other can be typed. */

import { field, h, select, textInput } from "campaign";

const OTHER = "…";

/** The fields of each draft for which "Something else" was chosen. @type {WeakMap<object, Json>} */
const typing = new WeakMap();

/** A browser can't point at an empty field that is folded away. @param {Entered} event */
function unfold({ target }) {
  for (const fold of target.form?.querySelectorAll("details") ?? []) fold.open ||= fold.contains(target);
}

export const NEEDED = { required: true, oninvalid: unfold };

/** @param {string} text */
const asFormula = (text) => (/^(0|[-+]?[1-9]\d*)$/.test(text) ? Number(text) : text || undefined);

/** @param {Json} draft @param {string} name @param {Props} [props] */
export function formulaInput(draft, name, props = {}) {
  // What was typed stays as it is, such as the sign of "+2".
  const typed = typing.get(draft) ?? {};
  typing.set(draft, typed);
  const key = `${name} as typed`;
  /** @param {Entered} event */
  const oninput = ({ target: { value } }) => {
    typed[key] = value;
    draft[name] = asFormula(value);
  };
  const value = asFormula(typed[key] ?? "") === draft[name] ? typed[key] : draft[name];
  return h("input", { autocomplete: "off", autocapitalize: "off", value, oninput, ...props });
}

/**
 * @param {Json} draft @param {string} name @param {string} label @param {Choice[]} choices
 * @param {{blank?: string, other?: string, isFormula?: boolean}} [options] Without a `blank`, it must be filled in.
 */
export function chooser(draft, name, label, choices, { blank, other = "Something else…", isFormula } = {}) {
  const typed = typing.get(draft) ?? {};
  typing.set(draft, typed);
  const props = blank ? {} : NEEDED;
  typed[name] ||= draft[name] !== undefined && !choices.some(([value]) => value === draft[name]);
  /** @param {string} called */
  const box = (called) =>
    (isFormula ? formulaInput : textInput)(draft, name, { "aria-label": called, autocapitalize: "off", ...props });
  if (!choices.length) return h("div.chooser", box(label));
  const list = {
    get value() {
      return typed[name] ? OTHER : draft[name];
    },
    set value(chosen) {
      typed[name] = chosen === OTHER;
      draft[name] = typed[name] ? undefined : chosen;
    },
  };
  return h(
    "div.chooser",
    select(list, "value", [...choices, [OTHER, other]], { blank: blank ?? "Choose…", "aria-label": label, ...props }),
    typed[name] && box(`${label}, in your words`),
  );
}

/** The same, under its label. @type {typeof chooser} */
export const chooserField = (draft, name, label, choices, options) =>
  h("div.field", h("span.label", label), chooser(draft, name, label, choices, options));

/** @param {Json} draft @param {string} name @param {string} label @param {string} placeholder */
export const formulaField = (draft, name, label, placeholder) =>
  field(label, formulaInput(draft, name, { placeholder, ...NEEDED }));

/** A list of names that is being edited. */
export class Words {
  /** @param {string[]} [words] */
  constructor(words = []) {
    /** @type {{word?: string}[]} */
    this.slots = words.map((word) => ({ word }));
  }

  toSend() {
    const words = this.slots.flatMap(({ word }) => word ?? []);
    return words.length ? words : undefined;
  }
}

/**
 * A list for each name, and always one more.
 * @param {Json} draft @param {string} name @param {string} label @param {Choice[]} choices
 * @param {string} [none] What it means to choose none, if that is allowed.
 */
export function wordsField(draft, name, label, choices, none) {
  if (!(draft[name] instanceof Words)) draft[name] = new Words(draft[name]);
  const { slots } = /** @type {Words} */ (draft[name]);
  if (!slots.length || slots.at(-1)?.word) slots.push({});
  const isEmpty = !draft[name].toSend();
  const lists = slots.map((slot, index) => {
    const free = choices.filter(([word]) => word === slot.word || !slots.some((each) => each.word === word));
    const blank = isEmpty && !index ? none : slot.word ? "—" : "Add another…";
    return h("li", chooser(slot, "word", index ? `${label} ${index + 1}` : label, free, { blank }));
  });
  return h("div.field.words", h("span.label", label), h("ul", lists));
}
