/** Short messages about what has just happened. A refusal stays longer, since it has to be read. */

import { isCancellation, Problem } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { h } from "../core/vdom.js";
import { THE_TABLE, viewpoint } from "../core/viewpoint.js";
import { explained } from "../forms/wording.js";
import { iconButton } from "./controls.js";

/** @type {{text: string, isRefusal: boolean, seat?: string} | undefined} */
let current;
let timer = 0;

/** @param {string} text @param {boolean} [isOwn] Whether it is for the page's own seat, whoever it is looking as. */
export function toast(text, isRefusal = false, isOwn = viewpoint.seat === THE_TABLE.id) {
  current = { text, isRefusal, seat: isOwn ? undefined : viewpoint.seat };
  clearTimeout(timer);
  timer = setTimeout(dismiss, isRefusal ? 15_000 : 4000);
  redraw();
}

/** @param {Error} problem */
export function complain(problem) {
  // A command's refusal may come long after it was sent.
  const isOfACommand = problem instanceof Problem && problem.command !== undefined;
  toast(explained(problem), !isCancellation(problem), isOfACommand || undefined);
}

/**
 * A refusal that was on show when some work began is out of date once that succeeds. One that came meanwhile is not.
 * @template T @param {Promise<T>} work
 */
export async function superseding(work) {
  const before = current;
  const result = await work;
  if (before?.isRefusal && current === before) dismiss();
  return result;
}

function dismiss() {
  current = undefined;
  redraw();
}

export function toasts() {
  const message =
    current &&
    current.seat === viewpoint.seat &&
    h(
      "div.toast",
      { class: [current.isRefusal && "refused"] },
      h("span", current.text),
      iconButton("close", "Dismiss", dismiss),
    );
  return h("div.toasts", { role: "status" }, message);
}
