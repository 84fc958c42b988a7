/** The list of changes in a preview. */

import { part } from "../components/layout.js";
import { h } from "../core/vdom.js";
import { counted } from "../core/words.js";

const UNFOLDED = 100;

/** The values that a preview says would change. @param {string} title @param {{text: string}[]} changes */
export function changeList(title, changes) {
  const lines = changes.map(({ text }) => h("li", text));
  const rest = lines.splice(UNFOLDED);
  const folded =
    rest.length > 0 && h("details", h("summary", `And ${counted(rest.length, "more change")}`), h("ul.lines", rest));
  return changes.length > 0 && part(title, h("ul.lines", lines), folded);
}
