/** The rarer things that can be done to a character. */

import { controls, isDead, isEra } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { openCommand, openEdit } from "../forms/command.js";
import { picked } from "../forms/draft.js";
import { act } from "../parts/acting.js";
import { openMenu } from "../parts/dialogs.js";
import { printSheet } from "./paper.js";

/** @import { IconName } from "../parts/icons.js" */

const EDITABLE = [
  "name",
  "hp",
  "stamina",
  "pain_threshold",
  "armor",
  "qort",
  "qort_recovery",
  "qort_progression",
  "party",
  "magic_user",
  "gm_notes",
];

/** @param {string} character */
export function openSheetMenu(character) {
  const record = shown.state.characters[character];
  const { name, status, hidden, hp, stamina, qort, temp_hp, fatigue } = record;
  const edits = shown.canAct && controls(character);
  const runs = edits && shown.isGm;
  const lives = !isDead(record);
  /** @param {string} label @param {IconName} icon @param {string} type @param {string[]} [only] @param {Json} [subject] */
  const form = (label, icon, type, only, subject = { character }) => ({
    label,
    icon,
    run: () => openCommand(type, subject, { only, title: `${label}: ${name}` }),
  });
  /** @param {string} label @param {IconName} icon @param {string} type */
  const deed = (label, icon, type) => ({ label, icon, run: () => act({ type, character }) });
  const maximums = { ...record, hp: hp?.max, stamina: stamina?.max, qort: qort?.total };
  const current = {
    hp: hp?.current,
    temp_hp,
    stamina: stamina?.current,
    fatigue,
    spent_qort: qort?.spent,
    reason: undefined,
  };
  openMenu(name, [
    edits && lives && form("Temporary hit points", "shield", "grant_temp_hp", ["amount"]),
    edits && form("Count a resource", "plus", "set_resource", ["resource", "current", "max"]),
    edits && { label: "Attributes and values", icon: "quill", run: () => openValues(character) },
    runs && {
      label: "Edit the sheet",
      icon: "quill",
      run: () => openEdit("edit_character", { character }, picked(maximums, EDITABLE), { title: `Edit ${name}` }),
    },
    runs && {
      label: "Overrule current values",
      icon: "book",
      run: () => openEdit("overrule", { character }, current, { title: `Overrule ${name}` }),
    },
    runs && lives && isEra() && deed("Train Q'ort", "star", "train_qort"),
    runs && lives && shown.state.rules === "levels" && form("Raise a level", "star", "raise_level", ["skill", "steps"]),
    runs && (hidden ? deed("Reveal", "eye", "reveal") : deed("Hide from the table", "secret", "hide")),
    { label: "Print the sheet", icon: "download", run: () => printSheet(character) },
    runs && lives && form("Declare dead", "flame", "declare_death", ["cause"]),
    runs && status === "dead" && deed("Resurrect", "undo", "resurrect"),
    runs &&
      status === "dead" &&
      form("Hold a funeral", "flame", "hold_funeral", undefined, { characters: [character] }),
    runs && { ...form("Retire", "close", "retire", ["with_gear"], { characters: [character] }), look: "danger" },
  ]);
}

/** Only what was changed is sent, and a row that was taken away is removed. @param {string} character */
function openValues(character) {
  const { name, attributes, levels } = shown.state.characters[character];
  /** @type {Json} */
  const before = { attributes, levels };
  /** @param {Json} filled */
  const finish = (filled) => {
    /** @param {string} kind */
    const changed = (kind) =>
      Object.fromEntries(Object.entries(filled[kind] ?? {}).filter(([key, value]) => before[kind][key] !== value));
    const remove = Object.keys(before).flatMap((kind) =>
      Object.keys(before[kind]).filter((key) => !Object.hasOwn(filled[kind] ?? {}, key)),
    );
    return { character, attributes: changed("attributes"), levels: changed("levels"), remove: [...new Set(remove)] };
  };
  const help = "A roll reads these by name, as in 1d20+@STR.";
  openCommand("set_values", before, {
    title: `Values of ${name}`,
    verb: "Save",
    help,
    only: Object.keys(before),
    finish,
  });
}
