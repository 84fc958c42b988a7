/** The field in which a note is written. */

import { act } from "../components/command-buttons.js";
import { submitting, textInput } from "../components/controls.js";
import { live } from "../core/live.js";
import { redraw } from "../core/redraw.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { linkCompletion } from "../world/link-completion.js";
import { addressed, audienceChoice } from "./audience.js";

/** A game master's note starts as a secret, each time: one that slips out can't be unsent. */
const blankNote = () => ({
  text: /** @type {string | undefined} */ (undefined),
  audience: live.you?.role === "gm" ? "secret" : "all",
});

/** @type {ReturnType<typeof blankNote> | undefined} */
let draft;
const completion = linkCompletion();

/** The field is free again at once, and a refused note comes back into it. */
async function write() {
  const note = draft;
  if (!note?.text?.trim()) return;
  draft = blankNote();
  if (await act({ type: "note", text: note.text, ...addressed(note) })) return;
  draft = draft.text ? { text: `${note.text}\n${draft.text}`, audience: "secret" } : note;
  redraw();
}

export function noteComposer() {
  draft ??= blankNote();
  // What a game master is typing is no part of another seat's view.
  const note = shown.seat === live.you ? draft : { text: undefined, audience: "all" };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) =>
    event.key === "Enter" && !event.shiftKey && !event.isComposing && submitting(write)(event);
  const text = {
    rows: 2,
    placeholder: "Write a note…",
    "aria-label": "Note",
    ...completion.watch(onkeydown),
    disabled: !shown.canAct,
  };
  return h(
    "form.composer",
    { onsubmit: submitting(write), class: [note.audience !== "all" && "secret"] },
    textInput(note, "text", text, "textarea"),
    completion.offers(),
    h("div.row", audienceChoice(note, "Who reads the note"), h("button.button", { disabled: !shown.canAct }, "Write")),
  );
}
