/** The group's chat. The server never shows a webhook's address again, so the form can only replace it. */

import { call, get } from "../core/api.js";
import { h } from "../core/view.js";
import { button, checkbox, field, textInput } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { complain, toast } from "../parts/toasts.js";

const WHAT = "When a game session ends, its recap is posted to the chat. It holds only what the table has seen.";
const WHERE = "In Discord, open the channel's settings, then Integrations and Webhooks, and use Copy Webhook URL.";

/** @param {string} campaign Its path. */
export function openChat(campaign) {
  const path = `${campaign}/webhook`;
  get(path).then((status) => openChatForm(path, status), complain);
}

/** @param {string} path @param {{connected: boolean, rolls: boolean, problem: string | null, stopped: boolean}} status */
function openChatForm(path, { connected, rolls, problem, stopped }) {
  const draft = { url: undefined, rolls };
  const save = async () => {
    await call(draft.url ? "PUT" : "PATCH", path, draft);
    const now = await get(path);
    toast(now.problem ?? `${now.rolls ? "Recaps and rolls" : "Recaps"} will be posted to the chat.`);
  };
  const stop = () => call("DELETE", path).then(() => toast("Nothing more will be posted."));
  openDialog("The group's chat", (dialog) => {
    const fields = [
      !stopped && h("p", WHAT),
      connected && h("p", { role: "status" }, h("strong", problem ?? "A chat is connected.")),
      field(
        connected ? "Another webhook's address" : "The webhook's address",
        textInput(draft, "url", { required: !connected, autofocus: true, inputmode: "url", spellcheck: "false" }),
        WHERE,
      ),
      checkbox(draft, "rolls", "Post the table's rolls too"),
    ];
    const beside = connected && button("Stop posting", () => dialog.attempt(stop), { look: "quiet danger" });
    return dialogForm(dialog, fields, "Save", save, { beside });
  });
}
