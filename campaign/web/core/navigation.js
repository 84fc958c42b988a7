/** Which tab is open. It lives in the browser's history and not in the address, whose fragment is the token. */

import { redraw } from "./redraw.js";

/** @returns {string | undefined} */
export const openTab = () => history.state?.tab;

/** @param {string | undefined} tab Nothing means the seat's first tab. */
export function goTo(tab) {
  if (JSON.stringify({ tab }) !== JSON.stringify(history.state ?? {})) history.pushState({ tab }, "");
  scrollTo(0, 0);
  redraw();
}

addEventListener("popstate", redraw);
