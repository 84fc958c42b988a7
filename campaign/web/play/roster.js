/** Importing characters from a spreadsheet, after a look at what it would change. */

import { C, call } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { h } from "../core/view.js";
import { changeList } from "../history/changes.js";
import { fileButton } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { answered, part } from "../parts/layout.js";

const ADVICE = "A CSV or Excel file with a row for each character, and columns such as Name and HP.";

export function openRosterImport() {
  /** @type {File | undefined} */
  let file;
  let picks = 0;
  const preview = remote((/** @type {number[]} */ ..._changes) => call("POST", `${C}/roster?preview=true`, file));
  /** @param {File[]} files */
  const pick = (files) => {
    [file] = files;
    picks += 1;
  };
  let position = live.position;
  openDialog("Import a roster", (dialog) => {
    if (!dialog.isBusy) position = live.position;
    const answer = file && preview(picks, position);
    const isEmpty = !answer?.value?.added.length && !answer?.value?.updated.length;
    const fields = [
      h("p.hint", ADVICE, " Nothing changes until you have seen what would."),
      h("div.tools", fileButton("Choose a file", ".csv,.tsv,.txt,.xlsx", pick), file?.name),
      answer && answered(answer, consequences),
    ];
    const disabled = isEmpty || answer?.isStale;
    return dialogForm(dialog, fields, "Import", () => call("POST", `${C}/roster`, file), { disabled });
  });
}

/** @param {Json} preview */
function consequences({ added, updated, unchanged, unused_columns, skipped_rows, changes }) {
  /** @param {string} title @param {string[]} names */
  const listed = (title, names) => names.length > 0 && part(`${title} (${names.length})`, h("p", names.join(", ")));
  return [
    listed("New", added),
    listed("Updated", updated),
    listed("Unchanged", unchanged),
    unused_columns.length > 0 && h("p.warning", `These columns are not used: ${unused_columns.join(", ")}.`),
    skipped_rows.length > 0 && h("p.warning", `These rows are skipped: ${skipped_rows.join(", ")}.`),
    changeList("What changes", changes),
  ];
}
