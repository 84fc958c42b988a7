/** The history of one value on a sheet, which a tap on that value opens. */

import { button } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { answered, empty } from "../components/layout.js";
import { C, get } from "../core/api.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { spoken, when } from "../core/words.js";
import { entryText, numbered } from "./entries.js";

const LIMIT = 50;

/** @param {string} path @param {number} before @param {number} limit @returns {Promise<{changes: ValueChange[], more: boolean}>} */
export const valueHistory = (path, before, limit, after = 0) => get(`${C}/why`, { path, after, before, limit });

/** @param {string} path @param {string} title @param {Child} value */
export function traced(path, title, value) {
  return h("button.traced", { type: "button", title: `${title}: history`, onclick: () => openWhy(path, title) }, value);
}

/** @param {string} path @param {string} title */
function openWhy(path, title) {
  const page = remote((/** @type {number} */ before) => valueHistory(path, before, LIMIT));
  /** @type {number | undefined} */
  let before;
  openDialog(title, () =>
    answered(page(before ?? shown.position + 1), ({ changes, more }) => [
      changes.length ? h("ol.entries", changes.map(changeRow).reverse()) : empty("Nothing has changed this value."),
      h(
        "div.buttons",
        before && button("Latest", () => (before = undefined)),
        more && button("Earlier", () => (before = changes[0].position)),
      ),
    ]),
  );
}

/** @param {unknown} value */
const inWords = (value) => spoken(String(value ?? "none"));

/** @param {ValueChange} change */
function changeRow({ position, before, after, entry }) {
  return h(
    "li.entry",
    { key: position, class: [entry?.secret && "secret"] },
    h(
      "div.entry-body",
      entry ? entryText(entry) : h("p.entry-text", "Something happened behind the screen."),
      entry && h("p.entry-meta", `${entry.by} · ${when(entry.at)}${numbered(position)}`),
    ),
    h("span.change", before !== null && `${inWords(before)} → `, h("b", inWords(after))),
  );
}
