/** The group's chat. The server never shows a webhook's address again, so the form can only replace it. */

import { button, checkbox, field, textInput } from "../components/controls.js";
import { dialogForm, openDialog, openMenu } from "../components/dialogs.js";
import { complain, toast } from "../components/toasts.js";
import { call, get, withQuery } from "../core/api.js";
import { h } from "../core/vdom.js";

const WHAT = "When a game session ends, its recap is posted to the chat. It holds only what the table has seen.";
const WHERE = "In Discord, open the channel's settings, then Integrations and Webhooks, and use Copy Webhook URL.";

/** Each party may have its own. @param {string} campaign Its path. */
export async function openChat(campaign) {
  /** @param {string} title @param {string} [party] */
  const open = (title, party) => {
    const path = withQuery(`${campaign}/webhook`, { in_party: party });
    return get(path).then((status) => openChatForm(title, path, status), complain);
  };
  // A campaign that doesn't load still has its first party's chat.
  /** @type {{parties: PartySummary[]}} */
  const { parties } = await get(`${campaign}/parties`, { timeline: false }).catch(() => ({ parties: [] }));
  if (parties.length < 2) return open("The group's chat");
  return openMenu(
    "Which party's chat?",
    parties.map(({ id, name }) => ({ label: name, icon: "people", run: () => open(`The chat of ${name}`, id) })),
  );
}

/** @param {string} title @param {string} path @param {{connected: boolean, rolls: boolean, problem: string | null, stopped: boolean}} status */
function openChatForm(title, path, { connected, rolls, problem, stopped }) {
  const draft = { url: undefined, rolls };
  const save = async () => {
    await call(draft.url ? "PUT" : "PATCH", path, draft);
    const now = await get(path);
    toast(now.problem ?? `${now.rolls ? "Recaps and rolls" : "Recaps"} will be posted to the chat.`);
  };
  const stop = () => call("DELETE", path).then(() => toast("Nothing more will be posted."));
  openDialog(title, (dialog) => {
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
