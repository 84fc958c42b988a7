/** Modal dialogs, which rise from the bottom edge on a phone. They are redrawn with the page, so they stay live. */

import { isCancellation } from "../core/api.js";
import { live } from "../core/live.js";
import { redraw } from "../core/redraw.js";
import { h } from "../core/vdom.js";
import { viewpoint } from "../core/viewpoint.js";
import { button, iconButton, submitting } from "./controls.js";
import { refusal } from "./layout.js";
import { complain, superseding, toast, toasts } from "./toasts.js";

/** @import { IconName } from "./icons.js" */
/** @typedef {{close(): void, attempt(work: () => Promise<unknown>): void, isBusy: boolean, isTouched?: boolean, problem?: Error}} Dialog */
/**
 * @typedef {object} FormOptions
 * @property {string} [look] The button's.
 * @property {boolean} [disabled]
 * @property {Child} [above] Stays in view with the button, however long the form is.
 * @property {Child} [beside]
 * @property {boolean} [takesFocus] The button does, and no field.
 * @property {Record<string, string>} [labels] For a refusal: what this form calls a command's fields, where it differs.
 */
/** @typedef {{label: string, run(): unknown, icon?: IconName, look?: string}} MenuItem */

/** @type {{key: number, title: string, look: string, seat?: string, dialog: Dialog, body(dialog: Dialog): Child}[]} */
let stack = [];
let opened = 0;

/** A dialog's work returns this to keep the dialog open. */
export const STAY_OPEN = Symbol();

/** A dialog belongs to the screen that it was opened on. It waits out a playback, with all that was entered. */
const onScreen = () => stack.filter(({ seat }) => seat === viewpoint.seat);

export const hasDialog = () => onScreen().length > 0;

/** @param {string} title @param {(dialog: Dialog) => Child} body @param {string} [look] */
export function openDialog(title, body, look = "") {
  const key = ++opened;
  const { seat } = viewpoint;
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const isOpen = () => stack.some((each) => each.key === key);
  /** @type {Dialog} */
  const dialog = {
    isBusy: false,
    close() {
      if (!isOpen()) return;
      stack = stack.filter((each) => each.key !== key);
      redraw();
      queueMicrotask(() => opener?.focus({ preventScroll: true }));
    },
    /**
     * Closes once the work is done. A refusal leaves it open, with all that was entered. While its command waits for
     * the server to come back, it steps aside so that play goes on, and it returns if the command is refused.
     */
    async attempt(work) {
      if (dialog.isBusy) return;
      const focused = /** @type {HTMLElement | null} */ (document.activeElement);
      let isAside = false;
      live.outbox?.dismiss(dialog.problem);
      Object.assign(dialog, { isBusy: true, problem: undefined });
      try {
        const before = live.outbox?.waiting.at(-1);
        const working = superseding(work());
        const queued = live.outbox?.waiting.at(-1);
        if (queued && queued !== before)
          isAside = (await Promise.race([queued.late, working.then(() => false)])) && isOpen();
        if (isAside) {
          dialog.close();
          toast("That will be sent when the server is back.");
        }
        if ((await working) !== STAY_OPEN) dialog.close();
        else if (isAside) open();
      } catch (problem) {
        dialog.problem = /** @type {Error} */ (problem);
        if (isAside && !isCancellation(problem)) open();
        if (!isOpen()) complain(dialog.problem);
      }
      dialog.isBusy = false;
      redraw();
      if (isOpen()) queueMicrotask(() => focused?.focus({ preventScroll: true }));
    },
  };
  const open = () => stack.push({ key, title, look, seat, dialog, body });
  open();
  redraw();
}

export function closeDialogs() {
  stack = [];
  redraw();
}

/**
 * @param {Dialog} dialog @param {Child} fields @param {Child} verb @param {() => Promise<unknown>} work
 * @param {FormOptions} [options]
 */
export function dialogForm(dialog, fields, verb, work, options = {}) {
  const { look = "primary", disabled, above, beside, takesFocus, labels } = options;
  const submit = h("button.button", { class: [look], disabled }, verb);
  const waiting = dialog.isBusy && h("span.hint.waiting", "Waiting for the server…");
  return h(
    "form",
    {
      onsubmit: submitting(() => dialog.attempt(work)),
      // The dialog around it is shown a moment later, and nothing takes the focus before that.
      mounted: (form) => queueMicrotask(() => enter(form, takesFocus)),
    },
    h(
      "fieldset.stack",
      { disabled: dialog.isBusy },
      fields,
      h("div.dialog-foot", above, refusal(dialog.problem, labels), h("div.buttons", waiting, beside, submit)),
    ),
  );
}

/**
 * Focus a dialog's first field or its main button, since a browser would focus Close.
 * @param {HTMLFormElement} form @param {boolean} [atItsButton]
 */
function enter(form, atItsButton) {
  const focused = document.activeElement;
  if (form.closest(".dialog-body")?.contains(focused) && !atItsButton) return;
  const controls = /** @type {HTMLElement[]} */ ([
    ...form.querySelectorAll(":is(input, select, textarea, button):enabled"),
  ]);
  const fields = controls.filter((each) => !each.closest(".dialog-foot, details:not([open])"));
  const first = atItsButton || !fields.length ? controls.at(-1) : (fields.find((each) => each.autofocus) ?? fields[0]);
  // What can't be taken back is never one key press away, unless its form says so.
  if (atItsButton || !first?.matches(".danger")) first?.focus({ preventScroll: atItsButton });
}

/** @param {string} title @param {() => Child} fields @param {string} verb @param {() => Promise<unknown>} work @param {string} [look] @param {FormOptions["labels"]} [labels] */
export function openForm(title, fields, verb, work, look, labels) {
  openDialog(title, (dialog) => dialogForm(dialog, fields(), verb, work, { look, labels }));
}

/** @param {string} title @param {(MenuItem | false | undefined)[]} items @param {() => Child} [above] */
export function openMenu(title, items, above) {
  /** @param {Dialog} dialog @param {MenuItem} item */
  const choice = (dialog, { label, run, icon, look = "" }) => {
    const choose = () => {
      dialog.close();
      queueMicrotask(run);
    };
    return button(label, choose, { icon, look: `quiet ${look}` });
  };
  const list = (/** @type {Dialog} */ dialog) => items.map((item) => item && choice(dialog, item));
  openDialog(title, (dialog) => [above?.(), h("div.menu", list(dialog))], "narrow");
}

/**
 * Show a dialog, and notice when something is entered: typed, chosen, or set with a form's buttons.
 * @param {HTMLDialogElement} node @param {Dialog} dialog
 */
function show(node, dialog) {
  node.addEventListener("input", () => (dialog.isTouched = true));
  /** @param {Event} event */
  const onclick = ({ target }) =>
    (dialog.isTouched ||= Boolean(/** @type {Element} */ (target).closest("form button")));
  // This hears of a click before the drawing that may take its button away.
  node.addEventListener("click", onclick, true);
  node.showModal();
}

/** All else is inert behind a dialog, so messages and prompts are shown inside the topmost one. @param {() => Child} [prompts] */
export function overlays(prompts) {
  stack = stack.filter(({ seat }) => !seat || seat === viewpoint.seat);
  const dialogs = onScreen().map(({ key, title, look, dialog, body }, index, all) =>
    h(
      "dialog",
      {
        key,
        class: [look],
        "aria-label": title,
        mounted: (node) => show(node, dialog),
        onclose: dialog.close,
        onmousedown: (/** @type {MouseEvent} */ event) => {
          if (event.target !== event.currentTarget) return;
          // A stray tap outside takes neither what was entered nor the focus.
          if (dialog.isTouched) event.preventDefault();
          else if (event.detail === 1) dialog.close();
        },
      },
      h(
        "div.dialog-frame",
        h(
          "div.dialog-head",
          h("h2", title),
          iconButton("close", "Close", dialog.close),
          index === all.length - 1 && !look.includes("prompted") && prompts?.(),
        ),
        h("div.dialog-body", body(dialog)),
      ),
      index === all.length - 1 && toasts(),
    ),
  );
  return [dialogs, !dialogs.length && toasts()];
}
