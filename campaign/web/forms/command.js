/** A form for any command, built from its schema. The frequent ones have forms of their own. */

import { send } from "../core/actions.js";
import { shown } from "../core/lens.js";
import { momentOf } from "../core/moment.js";
import { h } from "../core/view.js";
import { checkbox } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { commandLabel } from "./catalog.js";
import { adviceOn } from "./choices.js";
import { filledIn } from "./draft.js";
import { addedFields, moreFields, offeredFields, schemaFields } from "./fields.js";
import { schemas } from "./schemas.js";
import { helpFor, labelFor } from "./wording.js";

/** @typedef {string[] | ((draft: Json, schema: Schema) => string[])} Names */

/**
 * @typedef {object} Layout
 * @property {string} [title]
 * @property {string} [verb]
 * @property {string} [help] In place of the schema's, which also speaks to programs.
 * @property {Names} [only] The fields in view. Others that were preset are sent unseen.
 * @property {Names} [more] The fields under "More".
 * @property {Names} [required] Fields that must be filled in, beyond those that the schema requires.
 * @property {boolean} [replaces] It is meant to take the place of the one with its name. Otherwise it asks first.
 * @property {(filled: Json) => Json | undefined} [finish] Has the last word on what is sent, if anything is.
 */

/** @param {string} name */
const isRare = (name) => adviceOn(name, "create_character").isRare;

const CREATURE_BASICS = ["name", "hp", "hp_roll", "about", "attributes", "actions"];

/** @param {string} character */
const hasTurns = (character) => Number(shown.state.encounter?.order.filter((id) => id === character).length) > 1;

/** @param {string} name */
const isUsual = (name) => !isRare(name) && !adviceOn(name, "create_character").hasOwnForm;

/** @type {Record<string, Layout>} */
const LAYOUTS = {
  create_character: {
    verb: "Add",
    help: "A name and hit points are enough. Anyone outside the party starts hidden.",
    only: (_, schema) => ["name", "hp", "count", "stamina", ...addedFields(schema).filter(isUsual), "party"],
    more: (_, schema) => [
      "hidden",
      "pain_threshold",
      "attributes",
      ...addedFields(schema).filter(isRare),
      "resources",
      "gm_notes",
    ],
  },
  start_session: { verb: "Start", help: "", only: ["title"], more: ["number", "date"] },
  award: {
    help: "Each of the party gets it, unless you split it or choose who does.",
    only: ["resource", "amount", "split", "characters"],
  },
  define_creature: {
    verb: "Save",
    help: "A name and hit points are enough. Only game masters see the bestiary.",
    only: () => CREATURE_BASICS,
    more: (_, schema) => offeredFields(schema).filter((name) => !CREATURE_BASICS.includes(name)),
  },
  spawn: { help: "Under another name, they keep their own a secret until you identify them." },
  prepare_encounter: {
    verb: "Save",
    help: "The table reads its purpose, and nothing else of the plan.",
    only: ["name", "foes", "notes"],
    more: ["purpose", "roll_hp", "track", "playlist", "loot"],
  },
  add_goal: { only: ["title"], more: ["reward"] },
  move_item: { required: ({ place }) => (place ? [] : ["owner"]) },
  move_in_order: {
    only: ({ character, before }) => [
      "character",
      ...(hasTurns(character) ? ["nth"] : []),
      "before",
      ...(hasTurns(before) ? ["before_nth"] : []),
    ],
  },
  wound_several: { verb: "Wound", only: ["amount", "direct", "characters", "halved"] },
};

/** @param {string} type @param {Json} [preset] @param {Layout} [layout] */
export function openCommand(type, preset = {}, layout = {}) {
  const {
    title = commandLabel(type),
    verb = commandLabel(type),
    help,
    only,
    more = [],
    required = [],
    replaces = false,
    finish,
  } = { ...LAYOUTS[type], ...layout };
  const draft = structuredClone(preset);
  let moment = momentOf(type, shown);
  /** Set once the server has said that the name is taken. @type {{name: unknown, replace?: boolean} | undefined} */
  let clash;
  const isClashing = () => clash && clash.name === draft.name;
  const submit = async () => {
    const filled = filledIn(draft) ?? {};
    const fields = finish ? finish(filled) : filled;
    if (!fields) return;
    const replace = schemas[type].properties.replace && (replaces || Boolean(isClashing() && clash?.replace));
    await send({ type, ...moment, ...fields, replace }).catch((problem) => {
      if (problem.body?.field === "replace") clash = { name: draft.name };
      // Whoever has read that play moved on, and presses again, means the present.
      moment = momentOf(type, shown);
      throw problem;
    });
  };
  openDialog(title, (dialog) => {
    const schema = schemas[type];
    const listed = (/** @type {Names} */ names) => (typeof names === "function" ? names(draft, schema) : names);
    const names = listed(only ?? offeredFields(schema));
    const advice = help ?? helpFor(schema, [...names, ...listed(more)]);
    const body = [
      advice && h("p.hint", advice),
      schemaFields(draft, { ...schema, required: [...schema.required, ...listed(required)] }, names, true),
      moreFields(draft, schema, listed(more)),
    ];
    const beside = clash && isClashing() && checkbox(clash, "replace", labelFor("replace", type), { class: ["grow"] });
    return dialogForm(dialog, body, verb, submit, { disabled: !shown.canAct, takesFocus: !names.length, beside });
  });
}

/**
 * A form that starts from today's values and sends only those that were changed, so it undoes nobody else's change.
 * @param {string} type @param {Json} subject @param {Json} values @param {Layout} [layout]
 */
export function openEdit(type, subject, values, layout) {
  /** @param {Json} filled */
  const finish = (filled) => {
    const changed = Object.keys({ ...values, ...filled }).filter(
      (name) => JSON.stringify(filled[name]) !== JSON.stringify(filledIn(values[name])),
    );
    if (!changed.length) return undefined;
    const clear = changed.filter(
      (name) => filled[name] === undefined && schemas[type].properties.clear?.items.enum.includes(name),
    );
    return {
      ...subject,
      ...Object.fromEntries(changed.map((name) => [name, filled[name]])),
      ...(clear.length > 0 && { clear }),
    };
  };
  openCommand(type, values, { verb: "Save", help: "", finish, ...layout, only: layout?.only ?? Object.keys(values) });
}
