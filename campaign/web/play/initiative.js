/** Starting an encounter: who is in it, and what each of them rolls. */

import { send } from "../core/actions.js";
import { living, nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { filledIn } from "../forms/draft.js";
import { button, checkbox, field, textInput } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { facesInput } from "../parts/faces.js";
import { secretTag } from "../parts/layout.js";

export function openInitiative() {
  /** @type {{purpose?: string}} */
  const draft = {};
  const throwing = { byHand: false };
  const isByHand = () => throwing.byHand && shown.seat.real_dice;
  /** @type {Map<string, {isIn: boolean, initiative?: string, dice?: number[]}>} */
  const lines = new Map();
  /** Someone hidden is likely waiting for another scene. @param {string} id */
  const lineOf = (id) => {
    const line = lines.get(id) ?? { isIn: !shown.state.characters[id].hidden };
    lines.set(id, line);
    return line;
  };
  /** @param {boolean} isIn */
  const setAll = (isIn) => {
    for (const id of living()) lineOf(id).isIn = isIn || shown.state.characters[id].party;
  };
  /** @param {string} id */
  const row = (id) =>
    h(
      "li",
      { key: id },
      checkbox(lineOf(id), "isIn", [nameOf(id), shown.state.characters[id].hidden && secretTag("Hidden")]),
      textInput(lineOf(id), "initiative", {
        placeholder: "Usual roll",
        "aria-label": `Initiative of ${nameOf(id)}`,
        disabled: !lineOf(id).isIn,
      }),
      isByHand() && lineOf(id).isIn && facesInput(lineOf(id), "dice", `Faces for ${nameOf(id)}`),
    );
  openDialog("Initiative", (dialog) => {
    const participants = living()
      .filter((id) => lineOf(id).isIn)
      .map((character) => {
        const { initiative, dice } = lineOf(character);
        return { character, initiative, dice: isByHand() ? filledIn(dice) : undefined };
      });
    const fields = [
      field("Purpose", textInput(draft, "purpose", { placeholder: "What is at stake? The table reads it." })),
      h(
        "div.tools",
        h(
          "p.hint.grow",
          isByHand() ? "Enter each face. An empty line is rolled." : "Type a roll such as 2d10+3, or a total.",
        ),
        button("Everyone", () => setAll(true), { look: "small" }),
        button("Party only", () => setAll(false), { look: "small" }),
      ),
      h("ul.lineup", living().map(row)),
    ];
    return dialogForm(
      dialog,
      fields,
      `Roll for ${participants.length}`,
      () => send({ type: "start_encounter", participants, ...draft }),
      {
        disabled: !participants.length,
        beside: shown.seat.real_dice && checkbox(throwing, "byHand", "Real dice", { class: ["grow"] }),
      },
    );
  });
}
