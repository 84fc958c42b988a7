/** A form for any command, built from its schema. The frequent ones have forms of their own. */

import { send } from "../core/actions.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { plain } from "../core/words.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { answered } from "../parts/layout.js";
import { commandLabel, schemas } from "./catalog.js";
import { filledIn } from "./draft.js";
import { schemaField } from "./fields.js";
import { isOffered, offeredHelp } from "./offers.js";

/** @param {string} type @param {Json} [preset] */
export function openCommand(type, preset = {}) {
  const draft = structuredClone(preset);
  openDialog(commandLabel(type), (dialog) =>
    answered(schemas(), ({ [type]: { description, properties, required } }) => {
      const names = Object.keys(properties).filter((name) => name !== "type" && name !== "id" && isOffered(name));
      const fields = names
        .filter((name) => shown.isGm || name !== "gm_notes")
        .map((name) => schemaField(draft, name, properties[name], { required: required.includes(name) }));
      const body = [h("p.hint", plain(offeredHelp(description))), h("div.fields", fields)];
      return dialogForm(dialog, body, commandLabel(type), () => send({ type, ...filledIn(draft) }));
    }),
  );
}
