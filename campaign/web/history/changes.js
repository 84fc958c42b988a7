import { h } from "../core/view.js";
import { counted } from "../core/words.js";
import { part } from "../parts/layout.js";

const AT_MOST = 100;

/** The values that a preview says would change. @param {string} title @param {{text: string}[]} changes */
export function changeList(title, changes) {
  const lines = changes.slice(0, AT_MOST).map(({ text }) => h("li", text));
  const rest = changes.length > AT_MOST && h("p.hint", `And ${counted(changes.length - AT_MOST, "more change")}.`);
  return changes.length > 0 && part(title, h("ul.lines", lines), rest);
}
