/** Importing characters from a spreadsheet or another tool, after a look at what it would change. */

import { field, fileButton, segments, select } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { answered, part } from "../components/layout.js";
import { C, call, withQuery } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { h } from "../core/vdom.js";
import { explained } from "../forms/wording.js";
import { changeList } from "../history/change-list.js";

const ADVICE =
  "A CSV or Excel file with a row for each character, and columns such as Name and HP. " +
  "Or one character: D&D Beyond's JSON, a Foundry actor, a form-fillable PDF, or a file exported here.";
const WHO_JOINS = "The file has no Party column. Who are the new characters?";
/** @type {Choice[]} */
const SIDES = [
  ["yes", "Party members"],
  ["no", "Hidden foes"],
];

export function openRosterImport() {
  /** @type {File | undefined} */
  let file;
  let picks = 0;
  /** @type {Json} The answers about this file, which the next one doesn't inherit. */
  let choices = {};
  /** @type {Json | undefined} Kept, so that a choice which is refused can be changed. */
  let lastRead;
  /** @param {Json} [more] */
  const send = (more) => call("POST", withQuery(`${C}/roster`, { ...choices, ...more }), file);
  const preview = remote((/** @type {unknown[]} */ ..._changes) => send({ preview: true }));
  /** @param {File[]} files */
  const pick = (files) => {
    [file] = files;
    picks += 1;
    choices = {};
    lastRead = undefined;
  };
  let position = live.position;
  openDialog("Import a roster", (dialog) => {
    if (!dialog.isBusy) position = live.position;
    const answer = file && preview(picks, position, choices);
    if (answer?.value && !answer.isStale) lastRead = answer.value;
    const isEmpty = !answer?.value?.added.length && !answer?.value?.updated.length;
    const fields = [
      h("p.hint", ADVICE, " Nothing changes until you have seen what would."),
      h("div.tools", fileButton("Choose a file", ".csv,.tsv,.txt,.xlsx,.json,.pdf", pick), file?.name),
      (lastRead?.needs_party || choices.party) &&
        h("div.field", h("span.label", WHO_JOINS), segments(choices, "party", "Who they are", SIDES)),
      answer && (faults(answer.problem) ?? answered(answer, consequences)),
      lastRead?.encoding && encodingField(choices, lastRead),
    ];
    const disabled = isEmpty || answer?.isStale || answer?.value?.needs_party;
    return dialogForm(dialog, fields, "Import", () => send(), { disabled });
  });
}

/** @param {Json} choices @param {Json} preview */
function encodingField(choices, { encoding, encodings }) {
  /** @type {Choice[]} */
  const all = Object.entries(encodings).map(([name, label]) => [name, `${label} (${name})`]);
  const blank = choices.encoding ? "As detected" : `Detected: ${encodings[encoding]} (${encoding})`;
  return field("Encoding", select(choices, "encoding", all, { blank }), "If names look garbled, choose another.");
}

/** A refusal with a line for each bad cell. @param {Error | undefined} problem */
function faults(problem) {
  const lines = problem ? explained(problem).split("\n") : [];
  if (lines.length < 2) return undefined;
  return h(
    "div.stack",
    { role: "alert" },
    lines.map((line) => h("p.warning", line)),
  );
}

/** @param {Json} preview */
function consequences({ added, updated, unchanged, retired, unused_columns, skipped_rows, changes, ...more }) {
  /** @param {string} title @param {string[]} names */
  const listed = (title, names) => names.length > 0 && part(`${title} (${names.length})`, h("p", names.join(", ")));
  return [
    listed("New", added),
    listed("Updated", updated),
    listed("Unchanged", unchanged),
    listed("Retired, and left out", retired),
    listed("Not in the compendium, and built from the file", more.built),
    listed("Kept as text", more.kept_as_text),
    listed("Adjusted to match the file", more.adjusted),
    unused_columns.length > 0 && h("p.warning", `These columns are not used: ${unused_columns.join(", ")}.`),
    skipped_rows.length > 0 && h("p.warning", `These rows are skipped: ${skipped_rows.join(", ")}.`),
    changeList("What changes", changes),
  ];
}
