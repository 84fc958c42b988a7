/** One page: its text, where its subject is in the log, and its history. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { button, segments } from "../components/controls.js";
import { openForm, openMenu } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { answered, copyNote, empty, part, secretTag, tag } from "../components/layout.js";
import { picker } from "../components/picker.js";
import { nameOf } from "../core/characters.js";
import { live } from "../core/live.js";
import { addPageToCopy, orFromCopy } from "../core/offline-sync.js";
import { isSplit } from "../core/party.js";
import { send } from "../core/send.js";
import { lens, shown } from "../core/shown.js";
import { h, memo } from "../core/vdom.js";
import { capital, counted, day, when } from "../core/words.js";
import { sessionName } from "../history/sessions.js";
import { openShow } from "../pictures/showing.js";
import { about, asking, kindOf, visit, worldLocation } from "./browsing.js";
import { unsavedDrafts } from "./drafts.js";
import { edit } from "./editor.js";
import { knownBy, sharingButtons, whoWillRead } from "./readers.js";
import { pageLink, prose } from "./safe-html.js";

const LINKS_AT_FIRST = 40;

const read = asking();
const versions = asking();
const appearances = asking();
const reading = { page: "", part: "text", before: /** @type {number | undefined} */ (undefined), everyLink: false };

/** @param {string} id */
export function pageView(id) {
  if (reading.page !== id) Object.assign(reading, { page: id, part: "text", before: undefined, everyLink: false });
  const answer = orFromCopy(read(about("pages", id), { at: lens.at }), (pages) => pages.find((page) => page.id === id));
  if (answer.value && !answer.asOf) addPageToCopy(id);
  const back = button("All pages", () => visit({}), { icon: "back", look: "quiet small" });
  return h(
    "article.world-page",
    { key: id },
    h("div.section-head", back, answer.value && tools(answer.value)),
    copyNote(answer.asOf),
    answered(answer, (page) => [
      h("header", h("h2", page.title), labels(page)),
      !page.hidden && namesWarning(page, { to: page.to }),
      h(
        "div",
        { onclick: () => (reading.before = undefined) },
        segments(reading, "part", "Part of the page", [
          ["text", "Page"],
          ["log", "In the log"],
          ["versions", "Versions"],
        ]),
      ),
      reading.part === "text"
        ? [text(page), knownBy(page), backlinks(page)]
        : reading.part === "log"
          ? inTheLog(id)
          : history(id),
    ]),
  );
}

/** Who reads a page, if not the whole table. @param {Json} page */
export function readership({ hidden, to = [], elsewhere }) {
  if (hidden) return secretTag("Hidden");
  if (elsewhere) return secretTag("Known only elsewhere");
  const names = live.seats.filter(({ id }) => to.includes(id)).map(({ name }) => name);
  return to.length > 0 && secretTag(shown.isGm ? `Shown to ${names.join(", ") || "nobody here"}` : "Not the table's");
}

/** @param {Json} page */
function labels(page) {
  const { kind, tags, front_matter_tags = [], folder, character, goal, session, open } = page;
  const isRetired = character && !shown.state.characters[character];
  return h(
    "div.chips",
    tag([icon(kindOf(kind).icon), capital(kind)], "warm"),
    readership(page),
    open && tag("Open to players' writing"),
    character && tag(isRetired ? "Retired" : `Character: ${nameOf(character)}`),
    isRetired && shown.isGm && action("Bring back", { type: "bring_back", character }, { look: "small" }),
    shown.state.goals?.[goal] && tag(`Goal: ${shown.state.goals[goal].title}`),
    session && tag(`Session ${session}`),
    tags.map((/** @type {string} */ name) => tag(`#${name}`)),
    front_matter_tags.map((/** @type {string} */ name) => tag(`#${name}`, "secret")),
    folder && h("span.hint", folder),
  );
}

/** @param {Json} page */
function tools(page) {
  const { id, title, hidden, to, open, is_own, may_write, untold = [], known_by = [] } = page;
  const isUnseen = isSplit() ? untold.length > 0 : hidden || to;
  const isHidden = hidden || (to?.length === 1 && to[0] === page.author && known_by.length < 2);
  const reveal = () => warned(page, { type: "reveal_page", page: id });
  const show = () => {
    const warning = namesWarning(page);
    if (isUnseen && warning)
      openForm(
        `Show ${title}?`,
        () => warning,
        "Go on",
        async () => openShow({ page: id }),
      );
    else openShow({ page: id });
  };
  const remove = async () => (await act({ type: "remove_page", page: id })) && visit({}, { replace: true });
  const more = () =>
    openMenu(title, [
      isUnseen && { label: "Reveal to some seats", icon: "people", run: () => openRevealTo(page) },
      shown.isGm && !isHidden && { label: "Hide it", icon: "secret", run: () => act({ type: "hide_page", page: id }) },
      {
        label: open ? "Stop players writing it" : "Let its readers write it",
        icon: "quill",
        run: () => act({ type: "open_page", page: id, open: !open }),
      },
      { label: "Remove it", icon: "close", look: "danger", run: remove },
    ]);
  const hasDraft = unsavedDrafts().some(({ fields }) => fields.id === id);
  return h(
    "div.tools",
    isSplit()
      ? shown.seat.role !== "viewer" && sharingButtons(page, namesWarning(page))
      : is_own && isUnseen && action("Reveal to the table", reveal, { icon: "eye", look: "small" }),
    shown.isGm && action("Show", show, { icon: "screen", look: "small" }),
    may_write && action(hasDraft ? "Go on editing" : "Edit", () => edit(page), { icon: "quill", look: "small" }),
    is_own && iconAction("more", `More for ${title}`, more),
  );
}

/**
 * Which hidden pages its readers would learn the titles of.
 * @param {Json} page @param {{passage?: number, to?: string[]}} [revealed] By default its open text, to the table.
 */
function namesWarning({ names_hidden = [], titles }, { passage, to } = {}) {
  /** @type {Json[]} */
  const named = names_hidden
    .filter((/** @type {Json} */ name) => name.passage === passage)
    .map((/** @type {Json} */ name) => titles[name.page]);
  const unknown = named.filter((page) => !to?.length || to.some((seat) => !page.to?.includes(seat)));
  const names = unknown.map(({ title }) => `“${title}”`).join(", ");
  return (
    unknown.length > 0 &&
    h(
      "p.warning",
      `Its links name ${counted(unknown.length, "hidden page")}: ${names}. Players can't open those, but they read a `,
      "link's words. To keep a title from them, write [[Title|other words]].",
    )
  );
}

/** Reveal a page or a passage, and ask first if that gives away a title or reaches other parties. @param {Json} page @param {Command} command */
function warned(page, command) {
  const { passage } = command;
  const warning = namesWarning(page, { passage, to: passage === undefined ? undefined : page.to });
  const readers = passage !== undefined && whoWillRead(page);
  if (!(warning || readers) || (passage !== undefined && page.hidden)) return act(command);
  const title = `Reveal ${passage === undefined ? page.title : "this passage"}?`;
  return openForm(
    title,
    () => [readers, warning],
    warning ? "Reveal anyway" : "Reveal",
    () => send(command),
  );
}

/** @param {Json} page */
function openRevealTo(page) {
  const { id, title, to = [] } = page;
  const draft = { to: [] };
  const others = live.seats.filter((seat) => seat.role !== "gm" && !to.includes(seat.id));
  /** @type {Choice[]} */
  const choices = others.map((seat) => [seat.id, seat.name]);
  const reveal = () => send({ type: "reveal_page", page: id, to: draft.to });
  openForm(`Reveal ${title}`, () => [picker(draft, "to", "To", choices), namesWarning(page, draft)], "Reveal", reveal);
}

/** @param {Json} page */
function text(page) {
  const { id, html, revision } = page;
  const { canAct } = shown;
  const { heading } = worldLocation();
  /** @param {number} passage */
  const reveal = (passage) =>
    action("Reveal", () => warned(page, { type: "reveal_passage", page: id, passage, revision }), {
      icon: "eye",
      look: "small reveal",
    });
  // The new page's title is this one's words, so it starts no more public.
  const hidden = page.hidden || page.to?.length > 0 || page.untold?.includes("party");
  const write = canAct ? (/** @type {string} */ title) => edit({ title, hidden }) : undefined;
  if (!html.trim()) return empty("Nothing is written here yet.");
  return memo(`text ${heading}`, [page, canAct], () =>
    h("div.prose", prose(html, { reveal: canAct ? reveal : undefined, write, heading })),
  );
}

/** @param {Json} page */
function backlinks({ backlinks, titles }) {
  /** @type {Json[]} */
  const pages = backlinks
    .slice(0, reading.everyLink ? undefined : LINKS_AT_FIRST)
    .map((/** @type {string} */ id) => titles[id]);
  const links = pages.map(({ id, title, kind, hidden }) =>
    pageLink(id, [icon(kindOf(kind).icon), title], `button small ${hidden ? "hidden-page" : ""}`),
  );
  const rest = backlinks.length - pages.length;
  const more = rest > 0 && button(`${rest} more`, () => (reading.everyLink = true), { look: "small quiet" });
  return links.length > 0 && part("Linked from", h("div.chips", links, more));
}

/** @param {string} id */
function inTheLog(id) {
  const answer = appearances(about("appearances", id), { before: reading.before, at: lens.at }, live.position);
  return answered(answer, ({ sessions, before }) => {
    const last = !reading.before && sessions.find((/** @type {Json} */ { meetings }) => meetings.length);
    return [
      last &&
        h(
          "p.last-met",
          "Last met ",
          h("strong", last.session ? `in session ${last.session}` : "between sessions"),
          `, ${dayPlayed(last)}.`,
        ),
      sessions.length
        ? sessions.map(sessionAppearances)
        : empty("Not in the log yet. Notes that name this page will be here."),
      before && button("Earlier", () => (reading.before = before)),
    ];
  });
}

/** A past game session has a date of its own. @param {Json} appearances */
const dayPlayed = ({ at, date }) => day(date ? `${date}T12:00` : at);

/** @param {Json} appearances */
function sessionAppearances({ session, title, at, date, meetings, mentions }) {
  /** @param {string} label @param {Json[]} entries */
  const listed = (label, entries) =>
    entries.length > 0 &&
    h(
      "details",
      { open: entries.length < 6 },
      h("summary", `${label} (${entries.length})`),
      h(
        "ul.lines",
        entries.toReversed().map(({ text, page }) => h("li", page ? pageLink(page, text) : text)),
      ),
    );
  return h(
    "section.panel",
    h(
      "div.section-head",
      h("h3", session ? sessionName({ number: session, title }) : "Between sessions"),
      h("span.hint", dayPlayed({ at, date })),
    ),
    listed("Meetings", meetings),
    listed("Mentions", mentions),
  );
}

/** @param {string} id */
function history(id) {
  /** @type {Record<string, string>} */
  const tags = { added: "ins", removed: "del", skipped: "span.skipped", same: "span" };
  /** @param {Json} version */
  const changed = ({ revision, at, by, title, differences }) =>
    h(
      "section.panel",
      { key: revision },
      h("div.section-head", h("h3", title), h("span.hint", `${by} · ${when(at)}`)),
      h(
        "p.differences",
        differences.map((/** @type {string[]} */ [change, words]) => h(tags[change], words)),
      ),
    );
  return answered(
    versions(about("versions", id), { before: reading.before, at: lens.at }),
    ({ versions, has_more }) => [
      versions.map(changed),
      has_more && button("Earlier", () => (reading.before = versions.at(-1).revision)),
    ],
  );
}
