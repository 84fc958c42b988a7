/** What a seat asks of this device, and of the group's chat. */

import { button, checkbox, field, textInput, tick } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { part } from "../components/layout.js";
import { complain, toast } from "../components/toasts.js";
import { C, call, get } from "../core/api.js";
import { wantsCopy } from "../core/offline-store.js";
import { setWantsCopy } from "../core/offline-sync.js";
import { redraw } from "../core/redraw.js";
import { worker } from "../core/release.js";
import { h } from "../core/vdom.js";
import { buzz, buzzing, notifying } from "./alerts.js";

const WHERE =
  "In Discord, turn on Developer Mode under Settings and Advanced. Then open your profile, and use Copy User ID.";

/** @param {Child} control @param {Child} hint */
const option = (control, hint) => h("div.option", control, h("small.hint", hint));

/** @param {Seat} seat */
export function openDevice(seat) {
  const holds =
    seat.role === "gm"
      ? "It holds your secrets, and anyone who uses this browser could read them."
      : "Your sheet, the latest recap and the pages that you have read then open while the server is off.";
  openDialog("This device", () => [
    seat.role === "player" && part("For your turn, a roll or a whisper", vibration(), notifications()),
    part("Without the server", option(tick("Keep a copy here", wantsCopy(seat), setWantsCopy), holds)),
  ]);
}

function vibration() {
  if (!("vibrate" in navigator)) return h("p.hint", "This browser can't vibrate.");
  /** @param {boolean} isOn */
  const set = (isOn) => {
    buzzing.set(isOn);
    if (isOn) buzz();
  };
  return option(tick("Vibrate", buzzing.get(), set), "While this page is on the screen.");
}

function notifications() {
  if (!isSecureContext || !("Notification" in globalThis)) {
    const why = isSecureContext ? "This browser shows no notifications here." : "Notifications need an https:// link.";
    return h("p.hint", `${why} A mention in the group's chat reaches any phone.`);
  }
  /** @param {boolean} isOn */
  const set = async (isOn) => {
    notifying.set(isOn);
    // Without a worker, a notification is tried from the page.
    if (isOn && (await Notification.requestPermission()) === "granted") worker().catch(() => {});
    redraw();
  };
  const hint =
    notifying.get() && Notification.permission !== "granted"
      ? h("strong", "The browser hasn't allowed them. Do so in its settings for this site.")
      : "While this page is open in the background. For a phone that sleeps, use a mention in the group's chat.";
  return option(tick("Show a notification", notifying.get(), set), hint);
}

export const openMention = () => get(`${C}/mention`).then(openMentionForm, complain);

/** @param {{has_chat: boolean, user: string | null, whispers: boolean}} status */
function openMentionForm({ has_chat, user, whispers }) {
  const draft = { user: user ?? undefined, whispers };
  const save = () => call("PUT", `${C}/mention`, draft).then(() => toast("Your party's chat will mention you."));
  const stop = () => call("DELETE", `${C}/mention`).then(() => toast("You won't be mentioned."));
  openDialog("Mention me in the chat", (dialog) => {
    const fields = [
      h("p", "When your turn comes or you owe a roll, the group's chat says only that something is waiting for you."),
      !has_chat &&
        h(
          "p.warning",
          "Your party has no chat yet. The server's owner connects one, in the campaign's menu on their page.",
        ),
      field(
        "Your Discord user id",
        textInput(draft, "user", { required: true, inputmode: "numeric", spellcheck: "false" }),
        WHERE,
      ),
      option(
        checkbox(draft, "whispers", "For a whisper too"),
        "The message is the same, but the others may guess that you got one.",
      ),
    ];
    const beside = user && button("Stop mentioning me", () => dialog.attempt(stop), { look: "quiet danger" });
    return dialogForm(dialog, fields, "Save", save, { beside });
  });
}
