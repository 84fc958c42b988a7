/** When the page is drawn: at once after a person's action, and once a frame for news from the server. */

import { renderer } from "./render.js";

let draw = () => {};
let isQueued = false;
let frame = 0;
const wide = matchMedia("(min-width: 60rem)");

/** @param {() => Child} page @param {() => string[]} [names] Those that may stand in its sentences. */
export function show(page, names = () => []) {
  const render = renderer(/** @type {Element} */ (document.getElementById("page")), redraw, names);
  draw = () => render(page());
  wide.addEventListener("change", redraw);
  draw();
}

export function redraw() {
  if (isQueued) return;
  isQueued = true;
  queueMicrotask(() => {
    isQueued = false;
    draw();
  });
}

export function redrawSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(redraw);
}

export const isWide = () => wide.matches;
