/** The world: its pages listed and searched, or one of them open. */

import { action } from "../components/command-buttons.js";
import { button, iconButton, select, textInput } from "../components/controls.js";
import { icon } from "../components/icons.js";
import { answered, copyNote, empty, part, section, tag } from "../components/layout.js";
import { complain } from "../components/toasts.js";
import { C, download } from "../core/api.js";
import { goTo } from "../core/navigation.js";
import { orFromCopy } from "../core/offline-sync.js";
import { lens, lookAt, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { perSeat } from "../core/viewpoint.js";
import { capital, counted, matcher } from "../core/words.js";
import { openSheet } from "../play/sheet.js";
import { asking, KINDS, kindOf, openPage, visit, worldLocation } from "../world/browsing.js";
import { unsavedDrafts } from "../world/drafts.js";
import { edit, editorView, goOnWith } from "../world/editor.js";
import { pageView, readership } from "../world/page-view.js";
import { openVaultImport } from "../world/vault-import.js";

/** @import { IconName } from "../components/icons.js" */

const AT_ONCE = 100;

/** @type {Json} */
const filter = perSeat({});
const paging = { of: "", offset: 0 };
const listing = asking();
const contents = asking();
const notes = asking();

/** @param {Json} narrowing Such as `{search}` or `{character}`. */
export function findPages(narrowing) {
  for (const name in filter) filter[name] = undefined;
  Object.assign(filter, narrowing);
  visit({});
}

export function worldView() {
  const { page, draft } = worldLocation();
  if (draft) return editorView(draft);
  if (page) return pageView(page);
  const counts = contents("/contents", { at: lens.at }).value;
  const saveVault = () => download(`${C}/vault`, `${shown.state.name}.zip`).catch(complain);
  const tools = [
    counts?.total > 0 && iconButton("download", "Save as a vault", saveVault),
    shown.isGm && action("Import", openVaultImport, { icon: "upload", look: "small" }),
    action("New page", () => edit({ kind: filter.kind, folder: filter.folder }), {
      icon: "plus",
      look: "small primary",
    }),
  ];
  const search = {
    type: "search",
    placeholder: "Search pages and notes…",
    "aria-label": "Search the world",
    maxlength: 200,
  };
  return section(
    "The world",
    tools,
    textInput(filter, "search", search),
    counts && narrowings(counts),
    unsaved(),
    pages(),
    filter.search?.trim() && notesFound(filter.search.trim()),
  );
}

/** @param {Json} counts */
function narrowings({ kinds, tags, folders }) {
  const order = [...new Set([...Object.keys(KINDS), ...Object.keys(kinds)])];
  /** @param {string} kind */
  const chip = (kind) =>
    button(
      [capital(kindOf(kind).many), h("small", kinds[kind])],
      () => (filter.kind = filter.kind === kind ? undefined : kind),
      { icon: kindOf(kind).icon, look: "small toggle", "aria-pressed": filter.kind === kind },
    );
  /** @param {string} name @param {Json} counted @param {string} blank */
  const among = (name, counted, blank) => {
    const names = [...new Set([...Object.keys(counted), filter[name]])].filter(Boolean);
    return (
      names.length > 0 &&
      select(
        filter,
        name,
        names.map((each) => [each, each]),
        { blank, "aria-label": capital(name) },
      )
    );
  };
  return h(
    "div.tools.narrowings",
    order.filter((kind) => Object.hasOwn(kinds, kind) || kind === filter.kind).map(chip),
    among("tag", tags, "Any tag"),
    among("folder", folders, "Any folder"),
  );
}

/** @param {string | number} key @param {IconName} name @param {Child} title @param {() => unknown} open @param {Child} [beside] @param {Child} [below] */
const row = (key, name, title, open, beside, below) =>
  h(
    "li",
    { key },
    h(
      "button.page-row",
      { type: "button", onclick: open },
      icon(name),
      h("span.grow", h("span.name", title), below && h("span.hint", below)),
      beside,
    ),
  );

function unsaved() {
  const rows = (lens.at ? [] : unsavedDrafts()).map((draft) => {
    const { title = "Untitled", text = "" } = draft.fields;
    return row(draft.id, "quill", title, () => goOnWith(draft), tag("Not saved", "warm"), text.slice(0, 80));
  });
  return rows.length > 0 && h("ul.rows.page-rows", rows);
}

function pages() {
  const asked = JSON.stringify(filter);
  if (paging.of !== asked + lens.at) Object.assign(paging, { of: asked + lens.at, offset: 0 });
  const { offset } = paging;
  const answer = orFromCopy(listing("/pages", { ...filter, offset, limit: AT_ONCE, at: lens.at }), keptListing);
  return answered(answer, ({ pages, total }) => {
    if (!total) return empty(asked === "{}" ? nothingYet() : "No page matches.");
    const rows = pages.map((/** @type {Json} */ page) =>
      row(
        page.id,
        kindOf(page.kind).icon,
        page.title,
        () => openPage(page.id),
        readership(page),
        page.excerpt ?? page.folder,
      ),
    );
    return [
      copyNote(answer.asOf),
      h("ul.rows.page-rows", rows),
      total > AT_ONCE &&
        h(
          "div.buttons",
          h("span.hint", `${offset + 1} to ${offset + pages.length} of ${counted(total, "page")}`),
          button("Previous", () => (paging.offset -= AT_ONCE), { disabled: !offset }),
          button("Next", () => (paging.offset += AT_ONCE), { disabled: offset + AT_ONCE >= total }),
        ),
    ];
  });
}

/** Of the device's copy, by title alone. @param {Json[]} stored */
function keptListing(stored) {
  const isSought = matcher(filter.search ?? "");
  const pages = stored.filter(({ title, kind }) => isSought(title) && kind === (filter.kind ?? kind));
  return { pages: pages.sort((a, b) => a.title.localeCompare(b.title)), total: pages.length };
}

const nothingYet = () =>
  shown.isGm
    ? "People, places and promises go here. Write a page, or import the notes that you already have."
    : "What the party learns of the world will be here. You can write pages of your own too.";

/** @param {string} search */
function notesFound(search) {
  /** @param {Json} note */
  const open = ({ position, character, item }) => {
    if (!position) return openSheet(character ?? shown.state.items[item].owner);
    lookAt(position);
    goTo("history");
  };
  /** @type {Json[]} */
  const found = notes("/notes", { search, at: lens.at }).value?.notes ?? [];
  const rows = found.map((note, index) =>
    row(
      index,
      "quill",
      note.position ? `A note by ${note.name}` : `Your notes on ${note.name}`,
      () => open(note),
      undefined,
      note.excerpt,
    ),
  );
  return rows.length > 0 && part("In notes", h("ul.rows.page-rows", rows));
}
