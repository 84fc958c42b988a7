/** Which page is open, and asking the server about pages. None of them is in the state. */

import { closeDialogs } from "../components/dialogs.js";
import { redraw } from "../core/redraw.js";
import { topic } from "../core/topic.js";

/** @import { IconName } from "../components/icons.js" */

/** @type {Record<string, {many: string, icon: IconName}>} */
export const KINDS = {
  person: { many: "People", icon: "people" },
  place: { many: "Places", icon: "pin" },
  faction: { many: "Factions", icon: "shield" },
  quest: { many: "Quests", icon: "flag" },
  lore: { many: "Lore", icon: "book" },
  "write-up": { many: "Write-ups", icon: "quill" },
};

/** @param {string} kind */
export const kindOf = (kind) => (Object.hasOwn(KINDS, kind) ? KINDS[kind] : { many: kind, icon: KINDS.lore.icon });

// A page may belong to a character or a goal, and a search finds notes too.
const world = topic(/^(page|party_|vault|character|goal|note|item_annotated)/);
export const asking = world.asking;
export const edition = world.edition;

/** @param {string} what @param {string} id */
export const about = (what, id) => `/${what}/${encodeURIComponent(id)}`;

/** @returns {{page?: string, heading?: string, draft?: string}} */
export const worldLocation = () => history.state ?? {};

/**
 * Go to a page or a draft. Each step is in the browser's history, so Back retraces a trail of links.
 * @param {ReturnType<typeof worldLocation>} to
 */
export function visit(to, { replace = false } = {}) {
  closeDialogs();
  history[replace ? "replaceState" : "pushState"]({ tab: "world", ...to }, "");
  scrollTo(0, 0);
  document.querySelector("main.view")?.scrollTo(0, 0);
  redraw();
}

/** @param {string} page @param {string} [heading] */
export const openPage = (page, heading) => visit({ page, heading });
