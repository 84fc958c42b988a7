/** A game session's recap: to read here, to paste into the group's chat, or to edit into a write-up. */

import { action } from "../components/command-buttons.js";
import { button, checkbox, segments } from "../components/controls.js";
import { closeDialogs, openDialog } from "../components/dialogs.js";
import { copyField } from "../components/invitation.js";
import { answered } from "../components/layout.js";
import { complain } from "../components/toasts.js";
import { C, get, request, withQuery } from "../core/api.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { timeZone } from "../core/words.js";
import { openPage } from "../world/browsing.js";
import { edit } from "../world/editor.js";
import { prose } from "../world/safe-html.js";
import { sessionName } from "./sessions.js";

/** @param {Json} query */
const recap = async (query) => (await request("GET", withQuery(`${C}/recap`, { zone: timeZone(), ...query }))).text();

/** @param {number} session */
export function openRecap(session) {
  const draft = { secrets: false, form: "read" };
  const asked = remote((/** @type {boolean} */ secrets) =>
    Promise.all(["html", "markdown", "text"].map((format) => recap({ session, secrets, format }))),
  );
  const forms = /** @type {Choice[]} */ ([
    ["read", "Read"],
    ["markdown", "Markdown"],
    ["text", "Plain text"],
  ]);
  openDialog(
    "Recap",
    () => {
      const answer = asked(draft.secrets);
      return h(
        "div.stack",
        h(
          "div.tools",
          segments(draft, "form", "Form", forms),
          shown.isGm && checkbox(draft, "secrets", "With secrets"),
        ),
        answered(answer.isStale ? { isStale: true } : answer, ([html, markdown, text]) => [
          draft.form === "read" && h("div.recap.prose", prose(html)),
          h("textarea.source", {
            readonly: true,
            value: draft.form === "text" ? text : markdown,
            "aria-label": draft.form === "text" ? "Plain text" : "Markdown",
            class: [draft.form === "read" && "unseen"],
          }),
          h(
            "div.dialog-foot",
            h(
              "div.buttons",
              action("Write it up", () => writeUp(session).catch(complain), { icon: "quill" }),
              button("Copy for the chat", copyField, { look: "primary" }),
            ),
          ),
        ]),
      );
    },
    "wide",
  );
}

/** Open this seat's write-up of it, or begin one from the table's recap. @param {number} session */
async function writeUp(session) {
  const [{ pages }, text] = await Promise.all([
    get(`${C}/pages`, { kind: "write-up", session, own: true }),
    recap({ session, format: "write-up" }),
  ]);
  closeDialogs();
  const title = sessionName(
    (await get(`${C}/sessions`)).sessions.find((/** @type {GameSession} */ { number }) => number === session) ?? {
      number: session,
    },
  );
  if (pages.length) openPage(pages[0].id);
  else edit({ title: shown.isGm ? title : `${title}, by ${shown.seat.name}`, text, kind: "write-up", session });
}
