/** Bringing notes in, with a look at what would happen first. */

import { fileButton } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { foldedLines, refusal } from "../components/layout.js";
import { toast } from "../components/toasts.js";
import { C, call, withQuery } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { h } from "../core/vdom.js";
import { counted } from "../core/words.js";
import { zipped } from "./zip.js";

const LARGEST = 2 * 1024 ** 3;

/** @param {File[]} files */
async function asOneFile(files) {
  if (files.length === 1 && /\.zip$/i.test(files[0].name) && !files[0].webkitRelativePath) return files[0];
  /** @type {Map<string, Blob>} */
  const byPath = new Map();
  for (const file of files) {
    const path = file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    // Of a dot folder only the name goes, for the report: `.git` may be larger than all the notes.
    const dotted = path.match(/^(.*?\/)??\.[^/]*\//)?.[0];
    byPath.set(dotted ? `${dotted}-` : path, dotted ? new Blob() : file);
  }
  if ([...byPath.values()].reduce((sum, { size }) => sum + size, 0) > LARGEST)
    throw new Error("A vault may be 2 GiB at most. Import it in parts.");
  return zipped(byPath);
}

export function openVaultImport() {
  /** @type {{file?: Blob, report?: Json, problem?: Error, isReading?: boolean}} */
  let chosen = {};
  /** @param {File[]} files */
  async function look(files) {
    const mine = { isReading: true };
    chosen = mine;
    try {
      const file = await asOneFile(files);
      Object.assign(mine, { file, report: await call("POST", withQuery(`${C}/vault`, { preview: true }), file) });
    } catch (problem) {
      Object.assign(mine, { problem });
    }
    mine.isReading = false;
    redraw();
  }
  const take = async () => toast((await call("POST", `${C}/vault`, chosen.file)).text);
  openDialog("Import notes", (dialog) => {
    const { report, problem, isReading } = chosen;
    const fields = [
      h("p", "An Obsidian vault, any folder or zip of Markdown, or single notes. Every new page starts hidden."),
      h(
        "div.tools",
        fileButton("Choose a folder", "", look, { webkitdirectory: true }),
        fileButton("Choose a zip or notes", ".zip,.md,.markdown", look, { multiple: true }),
      ),
      isReading && h("p.loading", "Reading…"),
      refusal(problem),
      report && summary(report),
    ];
    return dialogForm(dialog, fields, "Import", take, { disabled: !report });
  });
}

/** @param {Json} report */
function summary({ added, updated, unchanged, kept, left_out, pictures }) {
  const reasons = left_out.map((/** @type {Json} */ { path, reason }) => `${path}: ${reason}`);
  return h(
    "div.panel",
    foldedLines(`${counted(added.length, "page")} to add`, added),
    foldedLines(`${counted(updated.length, "page")} to update`, updated),
    foldedLines(`${counted(kept.length, "page")} edited here, and so kept`, kept, true),
    foldedLines(`${counted(reasons.length, "file")} left out`, reasons, reasons.length < 8),
    pictures > 0 && h("p.hint", `It holds ${counted(pictures, "picture")}.`),
    unchanged > 0 && h("p.hint", `${counted(unchanged, "note")} unchanged.`),
  );
}
