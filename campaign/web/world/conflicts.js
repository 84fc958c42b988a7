/** A draft whose page someone else has saved meanwhile: the two are merged, and the writer settles what clashes. */

import { button } from "../components/controls.js";
import { C, call, get } from "../core/api.js";
import { h } from "../core/vdom.js";
import { about } from "./browsing.js";

/** @import { Draft } from "./drafts.js" */
/** @typedef {{mine: string, theirs: string, field?: string, settled?: string}} Clash */
/** @typedef {{fields: Json, base: Json, parts: (string | Clash)[], clashes: Clash[]}} Merge */

/** @type {Record<string, string>} */
const TYPED = { title: "Title", tags: "Tags", folder: "Folder" };
const CHOSEN = ["kind", "character", "goal", "session"];

/** What the editor has of a page. @param {Json} page @returns {Json} */
export function fieldsOf({ id, title, text, kind = "lore", folder, character, goal, session, revision, tags = [] }) {
  return { id, title, text, kind, folder, character, goal, session, revision, tags: tags.join(", ") };
}

/** @param {Draft} draft @returns {Promise<Merge>} */
export async function mergeWithTheirs({ fields: mine, base }) {
  const read = (/** @type {Json} */ query = {}) => get(C + about("pages", mine.id), query).then(fieldsOf);
  const theirs = await read();
  // A draft from an earlier release has no base.
  const was = base ?? (await read({ at: mine.revision }).catch(() => /** @type {Json} */ ({})));
  const texts = { base: was.text ?? "", mine: mine.text ?? "", theirs: theirs.text };
  /** @type {{parts: Merge["parts"]}} */
  const { parts } = await call("POST", `${C}/page-merge`, texts);
  const fields = { ...theirs };
  /** @type {Clash[]} */
  const clashes = [];
  for (const field of [...Object.keys(TYPED), ...CHOSEN]) {
    const [before, one, other] = [was, mine, theirs].map((each) => each[field] ?? "");
    if (one !== before) fields[field] = mine[field];
    if (field in TYPED && new Set([before, one, other]).size === 3) clashes.push({ field, mine: one, theirs: other });
  }
  return { fields, base: theirs, parts, clashes: [...clashes, ...parts.filter((part) => typeof part !== "string")] };
}

/** The draft's fields, once every clash is settled. @param {Merge} merge @returns {Json} */
export function mergedFields({ fields, parts, clashes }) {
  const settled = clashes.filter(({ field }) => field).map(({ field, settled }) => [field, settled]);
  const text = parts.map((part) => (typeof part === "string" ? part : part.settled)).join("");
  return { ...fields, ...Object.fromEntries(settled), text };
}

/** @param {Merge} merge @param {() => void} onSettled Called when the last one is. */
export function conflictsView({ clashes }, onSettled) {
  /** @param {Clash} clash @param {number} key */
  const sideBySide = (clash, key) => {
    const { mine, theirs, field } = clash;
    const keeping = (/** @type {string} */ label, /** @type {string} */ settled) =>
      button(label, () => {
        clash.settled = settled;
        if (clashes.every((each) => each.settled !== undefined)) onSettled();
      });
    const side = (/** @type {string} */ whose, /** @type {string} */ text) =>
      h("figure", h("figcaption", field ? `${TYPED[field]}: ${whose}` : whose), h("pre", text.trim() || "(Nothing)"));
    const both = `${theirs.replace(/(?<!\n)$/, "\n")}${mine}`;
    return (
      clash.settled === undefined &&
      h(
        "div.clash",
        { key },
        side("Yours", mine),
        side("Theirs", theirs),
        h(
          "div.buttons",
          keeping("Keep mine", mine),
          keeping("Keep theirs", theirs),
          !field && mine && theirs && keeping("Keep both", both),
        ),
      )
    );
  };
  return h(
    "div.warning.stack",
    { role: "alert" },
    h("p", "Someone else has saved this page meanwhile. Your changes and theirs fit together, except here."),
    clashes.map(sideBySide),
  );
}
