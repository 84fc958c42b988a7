/** Buttons and fields. A field reads and writes one property of a draft, which outlives every redrawing. */

import { h } from "../core/vdom.js";
import { icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */
/** @typedef {Props & {icon?: IconName, look?: string}} ButtonProps `look` holds classes, such as "primary small". */

/** @param {Child} label @param {(event: Event) => unknown} onclick @param {ButtonProps} [options] */
export function button(label, onclick, { icon: name, look, ...props } = {}) {
  return h("button", { type: "button", class: ["button", look], onclick, ...props }, name && icon(name), label);
}

/** @param {IconName} name @param {string} label @param {() => unknown} onclick @param {ButtonProps} [options] */
export function iconButton(name, label, onclick, options = {}) {
  return button("", onclick, { icon: name, look: "quiet square", "aria-label": label, title: label, ...options });
}

/** @param {string} label @param {string} accept @param {(files: File[]) => unknown} take @param {ButtonProps} [options] */
export function fileButton(label, accept, take, { look, ...props } = {}) {
  /** @param {Entered} event */
  const onchange = ({ target }) => {
    const files = [...(target.files ?? [])];
    target.value = "";
    if (files.length) take(files);
  };
  const input = h("input.unseen", { type: "file", accept, onchange, ...props });
  return h("label.button", { class: [look] }, icon("upload"), label, input);
}

/** @param {string} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) =>
  h("div.field", h("label", h("span.label", label), control), hint && h("small.hint", hint));

/** @param {Json} draft @param {string | number} name @param {Props} [props] @param {string} [tag] */
export function textInput(draft, name, props = {}, tag = "input") {
  const oninput = (/** @type {Entered} */ { target }) => (draft[name] = target.value || undefined);
  return h(tag, { autocomplete: "off", value: draft[name], oninput, ...props });
}

/** @param {Json} draft @param {string | number} name @param {Props} [props] */
export function numberInput(draft, name, props = {}) {
  const oninput = (/** @type {Entered} */ { target }) =>
    (draft[name] = target.value ? Number(target.value) : undefined);
  // A phone's number pad has no minus sign.
  const inputmode = props.min >= 0 && !props.step ? "numeric" : undefined;
  return h("input", { type: "number", inputmode, value: draft[name], oninput, ...props });
}

/** @param {Json} draft @param {string} name @param {Choice[]} choices @param {Props & {blank?: string}} [options] */
export function select(draft, name, choices, { blank, ...props } = {}) {
  const chosen = choices.find(([value]) => value === draft[name]);
  /** @param {Entered} event */
  const onchange = ({ target }) => (draft[name] = choices.find(([value]) => String(value) === target.value)?.[0]);
  return h(
    "select",
    { value: chosen ? String(chosen[0]) : "", onchange, ...props },
    blank !== undefined && h("option", { value: "" }, blank),
    choices.map(([value, label]) => h("option", { key: String(value), value: String(value) }, label)),
  );
}

/** @param {Child} label @param {boolean} checked @param {(checked: boolean) => unknown} set @param {Props} [props] */
export function tick(label, checked, set, props = {}) {
  const onchange = (/** @type {Entered} */ { target }) => set(target.checked);
  return h("label.tick", props, h("input", { type: "checkbox", checked, onchange }), label);
}

/** @param {Json} draft @param {string} name @param {Child} label @param {Props} [props] */
export const checkbox = (draft, name, label, props) =>
  tick(label, Boolean(draft[name]), (checked) => (draft[name] = checked), props);

/** A few choices side by side. @param {Json} draft @param {string} name @param {string} label @param {Choice[]} choices */
export function segments(draft, name, label, choices) {
  return h(
    "div.segments",
    { role: "group", "aria-label": label },
    choices.map(([value, text]) =>
      h(
        "button",
        { type: "button", "aria-pressed": draft[name] === value, onclick: () => (draft[name] = value) },
        text,
      ),
    ),
  );
}

/** A small number that may be negative, which a phone's number pad can't type. @param {Json} draft @param {string} name @param {string} label */
export function stepper(draft, name, label) {
  /** @param {"minus" | "plus"} sign @param {number} by */
  const step = (sign, by) =>
    iconButton(sign, `${label} ${sign} 1`, () => (draft[name] = (draft[name] ?? 0) + by), {
      look: "square",
      "data-repeats": true,
    });
  const input = numberInput(draft, name, { placeholder: "0", "aria-label": label });
  return h("div.field", h("span.label", label), h("div.row.stepper", step("minus", -1), input, step("plus", 1)));
}

/** An input with words to choose from. @param {string} name @param {string[]} words @param {(list?: string) => Child} input */
export function suggesting(name, words, input) {
  const id = words.length ? `suggested-${name}` : undefined;
  return [
    input(id),
    id &&
      h(
        "datalist",
        { id },
        words.map((value) => h("option", { value })),
      ),
  ];
}

/** @param {() => unknown} submit */
export const submitting = (submit) => (/** @type {Event} */ event) => {
  event.preventDefault();
  submit();
};
