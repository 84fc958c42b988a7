/** The pieces that every view is laid out with. */

import { h } from "../core/vdom.js";
import { counted, moment } from "../core/words.js";
import { explained } from "../forms/wording.js";
import { icon } from "./icons.js";

/** @param {string} title @param {Child} tools @param {Child[]} content */
export const section = (title, tools, ...content) =>
  h("section.section", { key: title }, h("div.section-head", h("h2", title), h("div.tools", tools)), content);

/** @param {string} title @param {Child[]} content */
export const part = (title, ...content) =>
  h("section.part", { key: title, "data-jump": title }, h("h3", title), content);

/** The placeholder for an empty list. @param {Child[]} content */
export const empty = (...content) => h("p.empty", content);

/** @param {Child} text @param {string} [look] */
export const tag = (text, look) => h("span.tag", { class: [look] }, text);

/** @param {string} text */
export const secretTag = (text) => tag([icon("secret"), text], "secret");

/** @param {string} look @param {IconName} name @param {string} text @param {Child} [way] */
export const banner = (look, name, text, way) =>
  h("section.banner", { class: [look], "aria-label": text }, icon(name), h("strong", text), way);

/** @param {number} at */
export const asOf = (at) => `As of ${moment(at)}`;

/** The note over content that comes from the device's copy, and not from the server. @param {number | undefined} at */
export const copyNote = (at) => at && h("p.kept-note", icon("clock"), `Kept here. ${asOf(at)}.`);

/** @param {Error | undefined} problem @param {Record<string, string>} [labels] */
export const refusal = (problem, labels) => problem && h("p.refusal", { role: "alert" }, explained(problem, labels));

/** @template T @param {Answer<T>} answer @param {(value: T) => Child} view */
export function answered({ value, problem }, view) {
  return refusal(problem) ?? (value === undefined ? h("p.loading", "Loading…") : view(value));
}

/** @param {string} label @param {Child[]} headings @param {Child[][]} rows The first cell of each is its heading. */
export function table(label, headings, rows) {
  const head = h("tr", ...headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map(([first, ...rest]) =>
    h("tr", h("th", { scope: "row" }, first), ...rest.map((cell) => h("td", cell))),
  );
  const region = { role: "group", "aria-label": label, tabindex: 0 };
  return h("div.table", region, h("table", h("thead", head), h("tbody", body)));
}

/** @param {string} title @param {Child[]} content */
export const noticePage = (title, ...content) => h("main.notice-page", icon("die"), h("h1", title), content);

const LISTED = 200;

/** A preview's list, if it has any lines. @param {string} heading @param {string[]} lines @param {boolean} [open] */
export const foldedLines = (heading, lines, open) =>
  lines.length > 0 &&
  h(
    "details",
    { open },
    h("summary", heading),
    h(
      "ul.lines",
      lines.slice(0, LISTED).map((line) => h("li", line)),
    ),
    lines.length > LISTED && h("p.hint", `And ${counted(lines.length - LISTED, "more", "more")}.`),
  );
