/** The server's HTML as a view. It never reaches the browser's parser: only the tags listed here become elements. */

import { openPicture, picture } from "../components/picture.js";
import { h } from "../core/vdom.js";
import { openPage } from "./browsing.js";

const TAGS = new Set(
  `p br hr h1 h2 h3 h4 h5 h6 em strong s code pre blockquote ul ol li table thead tbody tr th td
   a img span aside section header details summary mark sup`.split(/\s+/),
);
const EMPTY = new Set(["br", "hr", "img"]);
const PIECES = /<(\/?)(\w+)([^>]*)>|[^<]+/g;
/** @type {Record<string, string>} */
const ENTITIES = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" };

/** @typedef {{reveal?(passage: number): Child, write?(title: string): unknown, heading?: string}} Reading */

/** @param {string} text */
export const unescaped = (text) => text.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);

/** @param {string} html @param {Reading} [reading] @returns {Child[]} */
export function prose(html, reading = {}) {
  /** @type {{tag: string, given: Json, children: Child[], words: string}[]} */
  const open = [{ tag: "", given: {}, children: [], words: "" }];
  const isSought = seeking(reading.heading);
  /** @param {Child} child @param {string} words */
  const add = (child, words) => {
    open[open.length - 1].children.push(child);
    open[open.length - 1].words += words;
  };
  const close = () => {
    const { tag, given, children, words } = /** @type {(typeof open)[0]} */ (open.pop());
    const isEmbedded = open.some((each) => each.given.class === "embed");
    const mounted = !isEmbedded && isSought(tag, given, words) ? bringIntoView : undefined;
    const child = TAGS.has(tag) ? element(tag, given, children, reading, mounted) : children;
    // A heading is named by the words that the table reads.
    add(child, given.class === "secret" ? "" : words);
  };
  for (const [piece, closes, tag, attributes] of html.matchAll(PIECES)) {
    if (!tag) add(unescaped(piece), unescaped(piece));
    else if (!closes) {
      const pairs = [...attributes.matchAll(/([\w-]+)="([^"]*)"/g)].map(([, name, value]) => [name, unescaped(value)]);
      open.push({ tag, given: Object.fromEntries(pairs), children: [], words: "" });
    }
    if (tag && (closes || EMPTY.has(tag)) && open.length > 1) close();
  }
  while (open.length > 1) close();
  return open[0].children;
}

/** A link can't hold all of a heading's punctuation. @param {string} heading */
const keyOf = (heading) =>
  heading
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "") || heading.trim();

/**
 * @param {string} path Such as `Cellar`, `Rooms#Cellar` or `^menu`.
 * @returns {(tag: string, given: Json, words: string) => boolean} To be asked of each element in turn.
 */
function seeking(path = "") {
  if (path.startsWith("^")) return (_, given) => given["data-block"] === path.slice(1).toLowerCase();
  const headings = path.split("#").map(keyOf).filter(Boolean);
  return (tag, _, words) => /^h\d$/.test(tag) && keyOf(words) === headings[0] && !!headings.shift() && !headings.length;
}

/** @param {Element} node */
function bringIntoView(node) {
  for (let fold = node.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  node.scrollIntoView({ block: node.clientHeight > innerHeight / 2 ? "start" : "center" });
}

/**
 * @param {string} tag @param {Json} given @param {Child[]} children @param {Reading} reading
 * @param {typeof bringIntoView} [mounted] @returns {Child}
 */
function element(tag, given, children, reading, mounted) {
  const props = { class: [given.class], start: given.start, open: "open" in given || undefined, mounted };
  if (tag === "img") {
    const { "data-picture": id, alt, width } = given;
    return picture(id, "small", { alt, width, loading: "lazy", onclick: () => openPicture(id, alt) });
  }
  if (given["data-page"]) return pageLink(given["data-page"], children, given.class, given["data-heading"]);
  if (tag === "a") {
    const isOutward = /^(https?:\/\/|mailto:)/i.test(given.href);
    return isOutward ? h("a", { href: given.href, target: "_blank", rel: "noopener noreferrer" }, children) : children;
  }
  if (given.class === "secret") {
    // A footnote has no number, and is revealed with the passage that it belongs to.
    const control = given["data-passage"] && reading.reveal?.(Number(given["data-passage"]));
    return h(tag, props, h("span.secret-mark", "Secret"), children, control);
  }
  if (given["data-title"] && reading.write) {
    const onclick = () => reading.write?.(given["data-title"]);
    return h("button.unwritten", { type: "button", title: "No page yet. Write it.", onclick }, children);
  }
  if (/^h\d$/.test(tag)) {
    // The page's own title is the second level.
    return h(`h${Math.min(6, Math.max(3, Number(tag[1]) + 1))}`, { mounted }, children);
  }
  return tag === "table" ? h("div.table", { tabindex: 0, mounted }, h(tag, children)) : h(tag, props, children);
}

/** The address holds the token, so a link to a page has none of its own. @param {string} id @param {Child} words @param {string} [look] @param {string} [heading] */
export function pageLink(id, words, look = "", heading = undefined) {
  const onclick = () => openPage(id, heading);
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && onclick();
  return h("a.page-link", { class: [look], role: "link", tabindex: 0, onclick, onkeydown }, words);
}
