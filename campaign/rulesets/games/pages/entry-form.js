/** The form for a game master's own entry. Its action and its effect are written as a sheet's are. */

import {
  capital,
  dialogForm,
  everyParty,
  field,
  filledIn,
  h,
  moreFields,
  openCommand,
  openDialog,
  picked,
  schemaFields,
  schemas,
  select,
  send,
  solid,
  textInput,
} from "campaign";
import { actionLayout } from "./action-form.js";
import { givingIn } from "./giving.js";
import { KINDS } from "./library.js";

/** For each kind, the fields in view and those under More. @type {Record<string, string[][]>} */
const FIELDS = {
  spell: [["level", "minutes", "concentration", "ritual", "lists"], ["actions"]],
  gear: [
    ["slot", "value", "weight", "effect"],
    ["lists", "actions", "gives"],
  ],
  feature: [["effect"], ["lists", "actions", "gives", "levels"]],
  class: [
    ["hit_die", "effect", "levels"],
    ["favors", "first", "later", "spell_values", "actions"],
  ],
  subclass: [
    ["lists", "effect", "levels"],
    ["actions", "gives"],
  ],
  ancestry: [
    ["effect", "gives"],
    ["lists", "actions", "levels"],
  ],
};

/** @param {Json} [known] */
export function openEntryForm({ action, ...known } = { kind: "spell" }) {
  const draft = structuredClone(known);
  const schema = solid(schemas.define_entries.properties.entries.items);
  /** @type {Choice[]} */
  const kinds = Object.keys(KINDS).map((kind) => [kind, capital(kind)]);
  openDialog(known.name ? `Change ${known.name}` : "A new entry", (dialog) => {
    const [first, rest] = FIELDS[draft.kind];
    const more = ["wording", "facts", ...rest];
    const body = [
      h(
        "div.fields",
        field("Name", textInput(draft, "name", { required: true })),
        field("Kind", select(draft, "kind", kinds)),
      ),
      schemaFields(draft, schema, ["text", ...first]),
      moreFields(draft, schema, more),
      everyParty(),
    ];
    // What it had stays, even where the form has no field for that.
    const names = ["name", "kind", "text", ...first, ...more, ...(draft.kind === known.kind ? Object.keys(known) : [])];
    const save = () => send({ type: "define_entries", entries: [{ ...filledIn(picked(draft, names)), action }] });
    return dialogForm(dialog, body, "Save", save, {
      beside: h("span.hint.grow", "The whole table can read it. Open it afterwards to give it an action."),
    });
  });
}

/** @param {Json} entry */
export function openActionOf(entry) {
  const [giving, rest] = givingIn(entry.action ?? {});
  const layout = actionLayout(giving, entry.action, []);
  /** A form that is left empty takes the action away. @param {Json} filled */
  const finish = (filled) => ({
    type: "define_entries",
    entries: [{ ...entry, action: Object.keys(filled).length || giving.when ? layout.finish?.(filled) : undefined }],
  });
  openCommand("define_action", rest, { ...layout, title: `The action of ${entry.name}`, finish });
}
