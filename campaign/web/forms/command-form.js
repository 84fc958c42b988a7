/** A form for any command, built from its schema. The frequent ones have forms of their own. */

import { checkbox } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { isRecord } from "../core/merge-patch.js";
import { preconditionsOf } from "../core/preconditions.js";
import { declared } from "../core/rulesets.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { worldwideNotice } from "../parties/world-notice.js";
import { commandLabel } from "./catalog.js";
import { adviceOn } from "./choices.js";
import { filledIn } from "./draft.js";
import { addedFields, moreFields, offeredFields, schemaFields } from "./fields.js";
import { schemas } from "./schemas.js";
import { helpFor, labelFor } from "./wording.js";
import { gameWounds } from "./wound-wording.js";

/** @param {string} name */
const isRare = (name) => adviceOn(name, "create_character").isRare;

const CREATURE_BASICS = ["name", "hp", "hp_roll", "about", "attributes", "actions"];

/** @param {string} character */
const hasTurns = (character) => Number(shown.state.encounter?.order.filter((id) => id === character).length) > 1;

/** @param {string} name */
const isUsual = (name) => !isRare(name) && !adviceOn(name, "create_character").hasOwnForm;

const enough = () => (gameWounds() ? "A name is enough." : "A name and hit points are enough.");

/** @type {Record<string, Layout>} */
const LAYOUTS = {
  create_character: {
    verb: "Add",
    get help() {
      return `${enough()} Anyone outside the party starts hidden.`;
    },
    only: (_, schema) => [
      "name",
      ...(gameWounds() ? ["count"] : ["hp", "count", "stamina"]),
      ...addedFields(schema).filter(isUsual),
      "party",
    ],
    more: (_, schema) => [
      ...(gameWounds() ? ["hp", "stamina"] : []),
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
    get help() {
      return `${enough()} Only game masters see the bestiary.`;
    },
    start: () => ({ hp: gameWounds()?.boxes }),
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
  wound_several: { verb: "Wound", only: ["amount", "damage_type", "direct", "characters", "halved"] },
};

/** @param {string} type @param {Json} [preset] @param {Layout} [layout] */
export function openCommand(type, preset = {}, layout = {}) {
  const {
    title = commandLabel(type),
    verb = commandLabel(type),
    help,
    only,
    between,
    below = [],
    more = [],
    required = [],
    replaces = false,
    start,
    finish,
    after,
  } = { ...LAYOUTS[type], ...declared(({ offers }) => offers, type)?.layout?.(), ...layout };
  const draft = { ...start?.(), ...structuredClone(preset) };
  let preconditions = preconditionsOf(type, shown);
  /** Set once the server has said that the name is taken. @type {{name: unknown, replace?: boolean} | undefined} */
  let clash;
  const isClashing = () => clash && clash.name === draft.name;
  const submit = async () => {
    const filled = filledIn(draft) ?? {};
    const fields = finish ? finish(filled) : filled;
    if (!fields) return;
    const replace =
      schemas[fields.type ?? type].properties.replace && (replaces || Boolean(isClashing() && clash?.replace));
    await send({ type, ...preconditions, ...fields, replace }).catch((problem) => {
      if (problem.body?.field === "replace") clash = { name: draft.name };
      // Whoever has read that play moved on, and presses again, means the present.
      preconditions = preconditionsOf(type, shown);
      throw problem;
    });
    after?.(fields);
  };
  openDialog(title, (dialog) => {
    const schema = schemas[type];
    const listed = (/** @type {FieldNames} */ names) => (typeof names === "function" ? names(draft, schema) : names);
    const names = listed(only ?? offeredFields(schema));
    const advice = help ?? helpFor(schema, [...names, ...listed(more)]);
    const body = [
      advice && h("p.hint", advice),
      schemaFields(draft, { ...schema, required: [...schema.required, ...listed(required)] }, names, true),
      between?.(draft),
      schemaFields(draft, schema, listed(below)),
      moreFields(draft, schema, listed(more)),
      worldwideNotice(schema, draft),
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
    /** A record with all taken out of it is still a change. @param {string} name */
    const emptied = (name) => (isRecord(values[name]) && !clear.includes(name) ? {} : undefined);
    return {
      ...subject,
      ...Object.fromEntries(changed.map((name) => [name, filled[name] ?? emptied(name)])),
      ...(clear.length > 0 && { clear }),
    };
  };
  openCommand(type, values, { verb: "Save", help: "", finish, ...layout, only: layout?.only ?? Object.keys(values) });
}
