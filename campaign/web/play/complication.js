/** Springing a complication. It can't be unsent, so the form shows what the table will read, and sends just that. */

import { field, textInput } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { refusal } from "../components/layout.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";

const WORDING = "What the table will read";
const UNWORDED = "Write what the table will read. To discard the plan unseen, drop the complication instead.";

/** @param {string} complication */
export function openSpring(complication) {
  const { text: planned, goal } = shown.state.complications[complication];
  /** @type {{text?: string}} */
  const draft = { text: planned };
  openDialog("Spring a complication", (dialog) => {
    const text = draft.text?.trim();
    const against = shown.state.goals?.[goal]?.title;
    const fields = [
      field(
        WORDING,
        textInput(draft, "text", { required: true, autofocus: true, rows: 4 }, "textarea"),
        against && `It will also read that this is against “${against}”.`,
      ),
      !text && refusal(new Error(UNWORDED)),
      text === planned.trim() && h("p.warning", "This is your secret plan, word for word. You can reword it first."),
    ];
    // Without a text, the server would publish the plan.
    const spring = () => send({ type: "spring_complication", complication, text });
    return dialogForm(dialog, fields, "Spring it", spring, { disabled: !text, labels: { text: WORDING } });
  });
}
