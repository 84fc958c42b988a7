/** Entering an evening that was played before the campaign moved here. */

import { field, numberInput, textInput } from "../components/controls.js";
import { openForm } from "../components/dialogs.js";
import { send } from "../core/send.js";
import { h } from "../core/vdom.js";
import { sessionName } from "./sessions.js";

export function openPastSession() {
  /** @type {Json} */
  const draft = {};
  const fields = () => [
    h(
      "div.fields",
      field("Number", numberInput(draft, "number", { min: 1, required: true, autofocus: true })),
      field("Played on", textInput(draft, "date", { type: "date", required: true })),
    ),
    field("Title", textInput(draft, "title")),
    field("Write-up", textInput(draft, "text", { rows: 8 }, "textarea"), "It becomes a page that the table reads."),
  ];
  const entered = new Set();
  openForm("Enter a past session", fields, "Enter", async () => {
    const { number, date, title, text } = draft;
    // If the write-up is refused, trying again sends only that.
    if (!entered.has(number)) {
      await send({ type: "start_session", number, date, title });
      await send({ type: "end_session", number });
      entered.add(number);
    }
    const page = { title: sessionName({ number, title }), text, kind: "write-up", session: number, hidden: false };
    if (text?.trim()) await send({ type: "write_page", ...page });
  });
}
