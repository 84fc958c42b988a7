/** Writing a page. What is typed is kept in this browser until the server has it. */

import { action } from "../components/command-buttons.js";
import { button, checkbox, field, segments, select, submitting, textInput } from "../components/controls.js";
import { openForm } from "../components/dialogs.js";
import { answered, empty, refusal } from "../components/layout.js";
import { choosePicture } from "../components/picture.js";
import { complain, superseding } from "../components/toasts.js";
import { C, call, Problem } from "../core/api.js";
import { everyone, named } from "../core/characters.js";
import { redraw } from "../core/redraw.js";
import { remote } from "../core/remote.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital } from "../core/words.js";
import { gameSessions, sessionChoice } from "../history/sessions.js";
import { hasOtherParties } from "../parties/overview.js";
import { about, asking, KINDS, visit, worldLocation } from "./browsing.js";
import { conflictsView, fieldsOf, mergedFields, mergeWithTheirs } from "./conflicts.js";
import { forget, keep, newId, openDraft, unsavedDrafts } from "./drafts.js";
import { linkCompletion, type } from "./link-completion.js";
import { whoWillRead } from "./readers.js";
import { prose } from "./safe-html.js";

/** @import { Merge } from "./conflicts.js" */
/** @import { Draft } from "./drafts.js" */

/** A frame of the socket has room for so many of any letters. */
const LONGEST_BY_SOCKET = 150_000;

const completion = linkCompletion();
const read = asking();
const preview = remote((/** @type {string} */ text) => call("POST", `${C}/page-preview`, { text }));
/** @type {{mode: string, saving?: Draft, problem?: Error, merge?: Merge, isMerged?: boolean}} */
const editing = { mode: "write" };

const clearNotices = () => Object.assign(editing, { problem: undefined, merge: undefined, isMerged: false });

/** @param {Json} [page] One that was read, or the fields that a new one starts with. */
export function edit(page = {}) {
  const fields = fieldsOf({ ...page, id: page.id ?? newId() });
  let draft = unsavedDrafts().find((each) => each.fields.id === fields.id);
  if (!draft) {
    draft = { id: fields.id, fields, base: page.revision && { ...fields } };
    if (!page.revision) fields.hidden = shown.isGm || Boolean(page.hidden);
    keep(draft);
  }
  goOnWith(draft);
}

/** @param {Draft} draft */
export function goOnWith({ id, fields }) {
  openDraft(id, { afresh: true });
  editing.mode = "write";
  clearNotices();
  const page = fields.revision && fields.id;
  visit({ page, draft: id }, { replace: Boolean(page) && worldLocation().page === page });
}

/** @param {Draft} draft */
function remember(draft) {
  const isOpen = worldLocation().draft === draft.id;
  keep(Object.assign(draft, { isTouched: true }));
  if (isOpen && worldLocation().draft !== draft.id) history.replaceState({ ...worldLocation(), draft: draft.id }, "");
}

/** @param {Draft} draft */
async function save(draft) {
  clearNotices();
  editing.saving = draft;
  try {
    remember(draft);
    const id = await write(draft);
    if (id) forget(draft);
    if (id && worldLocation().draft === draft.id) visit({ page: id }, { replace: true });
  } catch (problem) {
    editing.problem = /** @type {Error} */ (problem);
  }
  editing.saving = undefined;
  redraw();
}

/** @param {Draft} draft @returns {Promise<string | undefined>} The page's id, unless there are clashes to settle. */
async function write(draft) {
  const { tags = "", text = "", folder = "", ...fields } = draft.fields;
  const listed = tags.split(",").map((/** @type {string} */ tag) => tag.trim().replace(/^#/, ""));
  const command = { type: "write_page", ...fields, text, tags: listed.filter(Boolean), folder, detach: true };
  try {
    const sent = text.length > LONGEST_BY_SOCKET ? call("POST", `${C}/commands`, command) : send(command);
    return (await superseding(sent)).outcome.id;
  } catch (problem) {
    if (!(problem instanceof Problem && problem.body.revision)) throw problem;
  }
  const merge = await mergeWithTheirs(draft);
  if (merge.clashes.length) {
    editing.merge = merge;
    return undefined;
  }
  adopt(draft, merge);
  return write(draft);
}

/** @param {Draft} draft @param {Merge} merge */
function adopt(draft, merge) {
  Object.assign(draft.fields, mergedFields(merge));
  remember(Object.assign(draft, { base: merge.base }));
}

/** @param {Draft} draft */
function discard(draft) {
  const leave = async () => {
    forget(draft);
    visit({ page: draft.fields.revision && draft.fields.id }, { replace: true });
  };
  if (draft.isTouched)
    openForm("Discard your changes?", () => h("p", "They can't be brought back."), "Discard", leave, "danger");
  else leave();
}

/** @param {string} id */
export function editorView(id) {
  const draft = openDraft(id);
  if (!draft) return [empty("This draft has been saved or discarded."), button("All pages", () => visit({}))];
  const { fields } = draft;
  const oninput = () => {
    remember(draft);
    // What was merged is not what is here now.
    editing.merge = undefined;
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) =>
    (event.ctrlKey || event.metaKey) && ["Enter", "s"].includes(event.key) && submitting(() => save(draft))(event);
  const title = { "aria-label": "Title", placeholder: "Title", required: true, maxlength: 200, class: ["title-input"] };
  const isSaving = editing.saving === draft;
  return h(
    "form.editor",
    {
      key: fields.revision ? fields.id : "new",
      onsubmit: submitting(() => save(draft)),
      oninput,
      onchange: () => remember(draft),
      onkeydown,
    },
    h(
      "fieldset.stack",
      { disabled: isSaving },
      h(
        "div.buttons",
        !fields.revision &&
          checkbox(fields, "hidden", shown.isGm ? "Hidden from players" : "Keep it from other players"),
        isSaving && h("span.hint.waiting", "Waiting for the server. Your text is kept."),
        button(draft.isTouched ? "Discard" : "Cancel", () => discard(draft)),
        h("button.button.primary", { disabled: !shown.canAct }, "Save"),
      ),
      whyNotSaved(draft),
      hasOtherParties() && readers(fields),
      textInput(fields, "title", { ...title, mounted: (node) => fields.title || node.focus() }),
      writingArea(fields),
      details(fields),
    ),
  );
}

/** @param {Json} fields */
function readers({ id, revision, hidden }) {
  if (revision) return whoWillRead(read(about("pages", id)).value);
  return !hidden && h("p.hint", `Only those who are with ${shown.state.party.name} will know of it.`);
}

function addPicture() {
  const area = /** @type {HTMLTextAreaElement} */ (document.querySelector(".editor textarea"));
  choosePicture(({ embed }) => type(area, embed), complain);
}

/** @param {Json} draft */
function writingArea(draft) {
  /** @param {string} label @param {string} before @param {string} after */
  const wrapper = (label, before, after) => {
    const wrap = () => {
      const area = /** @type {HTMLTextAreaElement} */ (document.querySelector(".editor textarea"));
      const { selectionStart: start, selectionEnd: end } = area;
      type(area, before + area.value.slice(start, end) + after);
      area.setSelectionRange(start + before.length, end + before.length);
    };
    return button(label, wrap, { look: "small quiet" });
  };
  const hint = `Write in Markdown. [[ links to a page${shown.isGm ? ", and text between %% marks is secret" : ""}.`;
  const area = { "aria-label": "Text", placeholder: hint, ...completion.watch() };
  const isWriting = editing.mode === "write";
  return [
    h(
      "div.editor-tools",
      segments(editing, "mode", "Write or preview", [
        ["write", "Write"],
        ["preview", "Preview"],
      ]),
      isWriting &&
        h(
          "div.tools",
          wrapper("Link", "[[", "]]"),
          button("Picture", addPicture, { look: "small quiet" }),
          shown.isGm && wrapper("Secret", "%%", "%%"),
        ),
    ),
    isWriting
      ? h("div.completing", textInput(draft, "text", area, "textarea"), completion.offers())
      : h(
          "div.panel.prose",
          { inert: true },
          answered(preview(draft.text ?? ""), ({ html }) => prose(html)),
        ),
  ];
}

/** @param {Json} draft */
function details(draft) {
  /** A choice that has gone, such as a retired character, stays until it is changed. @param {string} name @param {string} label @param {Choice[]} choices */
  const among = (name, label, choices) => {
    const isGone = draft[name] && !choices.some(([value]) => value === draft[name]);
    /** @type {Choice[]} */
    const all = isGone ? [...choices, [draft[name], name === "kind" ? draft[name] : "As it is"]] : choices;
    return all.length > 0 && field(label, select(draft, name, all, name === "kind" ? {} : { blank: "None" }));
  };
  return h(
    "div.fields",
    among(
      "kind",
      "Kind",
      Object.keys(KINDS).map((kind) => [kind, capital(kind)]),
    ),
    field("Tags", textInput(draft, "tags", { placeholder: "north, nobles" })),
    shown.isGm && field("Folder", textInput(draft, "folder", { placeholder: "Only you see it" })),
    among("character", "Character", named(everyone())),
    among(
      "goal",
      "Goal",
      Object.entries(shown.state.goals ?? {}).map(([id, { title }]) => [id, title]),
    ),
    among("session", "Game session", gameSessions(true).map(sessionChoice)),
  );
}

/** @param {Draft} draft */
function whyNotSaved(draft) {
  const { problem, merge, isMerged } = editing;
  const { fields } = draft;
  if (merge && merge.fields.id === fields.id) {
    return conflictsView(merge, () => {
      adopt(draft, merge);
      Object.assign(editing, { merge: undefined, isMerged: true });
    });
  }
  if (isMerged) return h("p.warning", { role: "status" }, "The two are merged below. Look it over, and save.");
  if (problem instanceof Problem && ["not_found", "forbidden"].includes(problem.code) && fields.revision) {
    const saveAsNew = () => {
      // The page may have been private, or been hidden since it was read, and this seat can no longer ask.
      Object.assign(fields, { id: newId(), revision: undefined, hidden: true });
      remember(draft);
      goOnWith(draft);
    };
    return [refusal(problem), action("Make a new page of my text", saveAsNew)];
  }
  return refusal(problem);
}
