/** Titles that complete a link as it is typed. */

import { icon } from "../components/icons.js";
import { h } from "../core/vdom.js";
import { matcher } from "../core/words.js";
import { asking, kindOf } from "./browsing.js";

const OFFERED = 6;
const OPEN_LINK = /\[\[([^[\]|#\n]{0,100})$/;

/**
 * Insert text as if it were typed, so that the field's own undo takes it back.
 * @param {HTMLTextAreaElement} area @param {string} text
 */
export function type(area, text, start = area.selectionStart, end = area.selectionEnd) {
  area.focus();
  area.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

/** For one text area: spread `watch()` among its props, and put `offers()` beside it. */
export function linkCompletion() {
  const titles = asking();
  /** @type {HTMLTextAreaElement | undefined} */
  let area;
  let chosen = 0;
  let dismissedAt = -1;

  function typed() {
    if (!area || document.activeElement !== area || dismissedAt === area.selectionStart) return undefined;
    return area.value.slice(Math.max(0, area.selectionStart - 102), area.selectionStart).match(OPEN_LINK)?.[1];
  }

  /** @returns {Json[]} */
  function found() {
    const search = typed();
    if (search === undefined) return [];
    const matches = matcher(search);
    /** @type {Json[]} */
    const pages = titles("/pages", { search: search.trim(), limit: OFFERED }).value?.pages ?? [];
    return pages.filter(({ title }) => matches(title));
  }

  /** @param {Json} page */
  function take(page) {
    if (!area) return;
    const hasNamesake = found().some(({ id, title }) => id !== page.id && title === page.title);
    const name = page.title.replace(/[[\]|#\\/]+/g, " ").trim();
    const caret = area.selectionStart;
    const end = area.value.startsWith("]]", caret) ? caret + 2 : caret;
    type(area, `${hasNamesake && page.folder ? `${page.folder}/` : ""}${name}]]`, caret - (typed() ?? "").length, end);
  }

  /** Says whether the key was for the offers. @param {KeyboardEvent} event */
  function takesKey(event) {
    const pages = found();
    const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0, Tab: 0, Escape: 0 }[event.key];
    if (move === undefined || !pages.length || event.isComposing) {
      chosen = 0;
      return false;
    }
    event.preventDefault();
    if (event.key === "Escape") dismissedAt = area?.selectionStart ?? -1;
    else if (move) chosen = (chosen + move + pages.length) % pages.length;
    else take(pages[Math.min(chosen, pages.length - 1)]);
    return true;
  }

  const redrawn = () => {};
  return {
    /** @param {(event: KeyboardEvent) => unknown} [otherwise] @returns {Props} */
    watch: (otherwise) => ({
      onfocus: (/** @type {Event} */ event) => (area = /** @type {HTMLTextAreaElement} */ (event.target)),
      onblur: redrawn,
      onkeyup: redrawn,
      onkeydown: (/** @type {KeyboardEvent} */ event) => takesKey(event) || otherwise?.(event),
    }),
    offers() {
      const options = found().map((page, index) =>
        h(
          "li",
          {
            role: "option",
            "aria-selected": index === chosen,
            // The text area keeps the focus, and a phone its keyboard.
            onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
            onclick: () => take(page),
          },
          icon(kindOf(page.kind).icon),
          h("span", page.title),
          h("small.hint", [page.hidden && "hidden", page.folder].filter(Boolean).join(" · ")),
        ),
      );
      return options.length > 0 && h("ul.completions", { role: "listbox", "aria-label": "Pages to link" }, options);
    },
  };
}
