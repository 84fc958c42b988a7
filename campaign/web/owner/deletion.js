/** Deleting a campaign, which asks first and then says where its last copy is. */

import { openDialog, openForm } from "../components/dialogs.js";
import { refusal } from "../components/layout.js";
import { call } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { remote } from "../core/remote.js";
import { h } from "../core/vdom.js";
import { LOOK_MILLISECONDS, progressBar, runningJobs } from "./progress.js";

const jobs = remote((/** @type {number} */ _looks) => runningJobs());
let looks = 0;
let timer = 0;

/** @param {string} path The campaign's. @param {string} name @param {() => void} done */
export function openDeletion(path, name, done) {
  const warning = () => [
    h("p", h("strong", name), " will be deleted, and every link to it will stop working."),
    h("p.hint", "An export is left on the server. To only put the campaign away, archive it."),
  ];
  const remove = async () => {
    const left = await call("DELETE", path);
    done();
    openDialog("The campaign is deleted", () => whatIsLeft(name, left));
  };
  openForm("Delete this campaign?", warning, "Delete", remove, "danger");
}

/** @param {string} name @param {{export: string | null, backup?: string, pending?: boolean}} left */
function whatIsLeft(name, { export: file, backup, pending }) {
  const instead = file
    ? "An import would refuse that export, so a backup was kept too:"
    : `${name} can't be exported whole, so it is kept as it was in this backup:`;
  return h(
    "div.stack",
    file && [h("p", `The export of ${name} is ${pending ? "being written " : ""}on the server, at:`), h("code", file)],
    backup ? [h("p", instead), h("code", backup)] : h("p.hint", "Import that file to have the campaign back."),
    pending &&
      h(
        "p.hint",
        "Nothing is erased until it is whole. If it can't be, a backup ending in deletion.zip is kept instead.",
      ),
  );
}

/** Deletions go on after their answer, even those that another page began. */
export function unfinishedDeletions() {
  const { value = [], isStale } = jobs(looks);
  const unfinished = value.filter((job) => job.kind === "deletion");
  if (unfinished.length && !isStale && !timer) timer = setTimeout(lookAgain, LOOK_MILLISECONDS);
  return unfinished.map((job) =>
    job.problem ? refusal(new Error(job.problem)) : progressBar("Finishing a deletion", job),
  );
}

function lookAgain() {
  looks += 1;
  timer = 0;
  redraw();
}
