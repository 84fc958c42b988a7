/** Deleting a campaign, which asks first and then says where its last copy is. */

import { call } from "../core/api.js";
import { h } from "../core/view.js";
import { openDialog, openForm } from "../parts/dialogs.js";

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

/** @param {string} name @param {{export: string, backup?: string}} left */
function whatIsLeft(name, { export: file, backup }) {
  return h(
    "div.stack",
    h("p", `The export of ${name} is on the server, at:`),
    h("code", file),
    backup
      ? [h("p", "An import would refuse that export, so a backup was kept too:"), h("code", backup)]
      : h("p.hint", "Import that file to have the campaign back."),
  );
}
