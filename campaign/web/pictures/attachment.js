/** What an entry shows: a picture, or a page. */

import { answered } from "../components/layout.js";
import { figure, openPicture, picture } from "../components/picture.js";
import { Problem } from "../core/api.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { about, asking } from "../world/browsing.js";
import { prose } from "../world/safe-html.js";

const read = asking();

/** @param {Entry} entry @returns {Json} */
const attachmentIn = ({ events }) => events.find(({ type }) => type === "picture_shown" || type === "page_shown") ?? {};

/**
 * An entry's picture or page, or nothing for a page that the seat can no longer read.
 * @param {Entry} entry @param {"small" | "full"} size
 */
export function attachmentView(entry, size) {
  const { picture: id, caption, page } = attachmentIn(entry);
  if (id) return figure(id, size, caption);
  const answer = read(about("pages", page), shown.isPresent ? {} : { at: shown.position }, entry.position);
  if (answer.problem instanceof Problem && answer.problem.code === "not_found") return undefined;
  return answered(answer, ({ title, html }) => h("article.shown-page", h("h2", title), h("div.prose", prose(html))));
}

/** In the log, a tap opens a picture again. @param {Entry} entry */
export function attachmentButton(entry) {
  const { picture: id, caption } = attachmentIn(entry);
  const onclick = () => openPicture(id, caption);
  return id && h("button.thumbnail", { "aria-label": "Look at the picture", onclick }, picture(id, "thumbnail"));
}
