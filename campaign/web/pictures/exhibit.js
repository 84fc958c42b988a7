/** What an entry shows: a picture, or a page. */

import { Problem } from "../core/api.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { answered } from "../parts/layout.js";
import { figure, openPicture, picture } from "../parts/picture.js";
import { about, asking } from "../world/pages.js";
import { prose } from "../world/prose.js";

const read = asking();

/** @param {Entry} entry @returns {Json} */
const exhibitIn = ({ events }) => events.find(({ type }) => type === "picture_shown" || type === "page_shown") ?? {};

/** Nothing, for a page that the seat can no longer read. @param {Entry} entry @param {"small" | "full"} size */
export function exhibitView(entry, size) {
  const { picture: id, caption, page } = exhibitIn(entry);
  if (id) return figure(id, size, caption);
  const answer = read(about("pages", page), shown.isPresent ? {} : { at: shown.position }, entry.position);
  if (answer.problem instanceof Problem && answer.problem.code === "not_found") return undefined;
  return answered(answer, ({ title, html }) => h("article.shown-page", h("h2", title), h("div.prose", prose(html))));
}

/** In the log, a tap opens a picture again. @param {Entry} entry */
export function exhibitButton(entry) {
  const { picture: id, caption } = exhibitIn(entry);
  const onclick = () => openPicture(id, caption);
  return id && h("button.thumbnail", { "aria-label": "Look at the picture", onclick }, picture(id, "thumbnail"));
}
