/** Notes in the log are Markdown. The server renders those in view, a batch at a time, and until then they are text. */

import { C, get } from "../core/api.js";
import { remoteEach } from "../core/remote.js";
import { edition } from "./browsing.js";
import { unescaped } from "./safe-html.js";

const HAS_MARKUP = /[*_`[~|]|%%|<https?:|^\s*([-+>#]|\d+[.)]\s)/m;

/** @type {(position: number, ...alsoOn: unknown[]) => string | undefined} */
const rendered = remoteEach(async (positions) => (await get(`${C}/notes/html`, { positions: positions.join() })).html);

/** @param {Entry} entry @returns {string | undefined} */
export function noteHtml({ kind, text, position }) {
  return kind === "note" && HAS_MARKUP.test(text) ? rendered(position, text.includes("[") && edition()) : undefined;
}

/** An entry's words alone, where there is no room for links. @param {Entry} entry */
export function wordsOf(entry) {
  const html = noteHtml(entry);
  return html ? unescaped(html.replace(/<[^>]*>/g, "")).trim() : (entry.lead ?? entry.text);
}
