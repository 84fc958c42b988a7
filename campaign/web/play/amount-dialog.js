/** Taking some away or giving some back: one tap to open, a number, and one tap to apply. */

import { button, checkbox, numberInput, select } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { nameOf } from "../core/characters.js";
import { isWide } from "../core/redraw.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital } from "../core/words.js";
import { suggestionsFor } from "../forms/choices.js";
import { vitals } from "./meters.js";

/** @typedef {[verb: string, apply: (amount: number) => Promise<unknown>]} Way */

/** @param {string} character */
export function openWound(character) {
  const draft = { direct: false };
  const context = () => {
    const target = shown.state.characters[character];
    /** @type {Choice[]} */
    const types = suggestionsFor(draft, "damage_type").map((type) => [type, `${capital(type)} damage`]);
    return (
      target && [
        h("div.vitals", vitals(target)),
        Boolean(target.stamina?.max) && checkbox(draft, "direct", "Direct: stamina doesn't shield"),
        types.length > 0 &&
          select(draft, "damage_type", types, { blank: "Damage of no type", "aria-label": "Type of damage" }),
      ]
    );
  };
  openAmount(
    nameOf(character),
    ["Wound", (amount) => send({ type: "wound", character, amount, ...draft })],
    ["Heal", (amount) => send({ type: "heal", character, amount })],
    context,
  );
}

/** @param {string} title @param {Way} loss @param {Way} gain @param {() => Child} [context] */
export function openAmount(title, [takeVerb, take], [giveVerb, give], context) {
  const draft = { amount: /** @type {number | undefined} */ (undefined) };
  openDialog(
    title,
    (dialog) => {
      const { amount = 0 } = draft;
      const disabled = draft.amount === undefined;
      // The pad stands in for the phone's own keyboard, which would cover the buttons.
      const entry = { min: 0, "aria-label": "Amount", placeholder: "0", autofocus: true, class: ["amount"] };
      const fields = [
        context?.(),
        numberInput(draft, "amount", isWide() ? entry : { ...entry, inputmode: "none" }),
        keypad(draft),
      ];
      return dialogForm(dialog, fields, takeVerb, () => take(amount), {
        look: "danger large",
        disabled,
        beside: button(giveVerb, () => dialog.attempt(() => give(amount)), { look: "good large", disabled }),
      });
    },
    "narrow",
  );
}

/** @param {{amount?: number}} draft */
function keypad(draft) {
  /** @param {Child} label @param {() => number | undefined} next @param {Props} [props] */
  const key = (label, next, props) => button(label, () => (draft.amount = next()), { "data-repeats": true, ...props });
  const digit = (/** @type {number} */ number) => key(number, () => (draft.amount ?? 0) * 10 + number);
  return h(
    "div.keypad",
    [1, 2, 3, 4, 5, 6, 7, 8, 9].map(digit),
    key("Clear", () => undefined, { look: "quiet" }),
    digit(0),
    key("", () => Math.floor((draft.amount ?? 0) / 10) || undefined, {
      look: "quiet",
      icon: "back",
      "aria-label": "Erase",
    }),
  );
}
