/** Forks and exports, which the owner's page and a game master's both offer. */

import { field, textInput } from "../components/controls.js";
import { openDialog, openForm } from "../components/dialogs.js";
import { showInvitation } from "../components/invitation.js";
import { complain, toast } from "../components/toasts.js";
import { call, download } from "../core/api.js";
import { h } from "../core/vdom.js";
import { Watch } from "./progress.js";

const PATIENCE_MILLISECONDS = 1000;

/** @param {string} path The campaign's. @param {string} name @param {number} [at] @param {() => void} [done] */
export function openFork(path, name, at, done) {
  const draft = { name: `${name} (what if)`, at };
  const watch = new Watch();
  const fields = () => [
    h(
      "p",
      `A new campaign with this one's history${at ? ` up to entry ${at}` : ""}, and none of its seats. This one is not touched.`,
    ),
    field("Name", textInput(draft, "name", { required: true, autofocus: true })),
    watch.view("Forking"),
  ];
  openForm("Fork the campaign", fields, "Fork", async () => {
    const { link } = await watch.during("fork", call("POST", `${path}/forks`, draft));
    done?.();
    showInvitation(draft.name, link, "This is the game master's link to the fork. Keep it to yourself.");
  });
}

/** @param {string} path @param {string} name The file's. @param {Promise<string>} [remark] More to say of it. */
export function saveFile(path, name, remark = undefined) {
  toast(`Preparing ${name}…`);
  const watch = new Watch();
  const slow = setTimeout(() => {
    openDialog("Preparing a file", (dialog) => {
      if (!watch.isRunning) queueMicrotask(dialog.close);
      return [watch.view(name), h("p.hint", "You can close this. The file still comes.")];
    });
  }, PATIENCE_MILLISECONDS);
  watch
    .during("export", download(path, name))
    .finally(() => clearTimeout(slow))
    .then(() => remark)
    .then((more) => toast(`${name} is in your downloads.${more ? ` ${more}` : ""}`), complain);
}
