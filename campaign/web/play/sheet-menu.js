/** The rarer things that can be done to a character. */

import { act } from "../components/command-buttons.js";
import { openMenu } from "../components/dialogs.js";
import { choosePicture } from "../components/picture.js";
import { complain } from "../components/toasts.js";
import { C, withQuery } from "../core/api.js";
import { isDead } from "../core/characters.js";
import { isRecord } from "../core/merge-patch.js";
import { shown } from "../core/shown.js";
import { solid } from "../forms/catalog.js";
import { adviceOn } from "../forms/choices.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { offeredFields } from "../forms/fields.js";
import { menuItems } from "../forms/menu-items.js";
import { controls, maySendFor } from "../forms/permissions.js";
import { schemas } from "../forms/schemas.js";
import { reworded } from "../forms/wound-wording.js";
import { saveFile } from "../owner/fork-and-export.js";
import { hide, openJoin } from "../parties/moves.js";
import { hasOtherParties } from "../parties/overview.js";
import { openPageOf } from "../world/subject-pages.js";
import { printSheet } from "./printed-sheet.js";

const FILLED_IN_HERE = ["character", "clear", "remove"];

/** @param {string} character */
export function openSheetMenu(character) {
  const record = shown.state.characters[character];
  const { name, status, hidden, hp, stamina } = record;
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
  /** @param {string} type @param {string} title @param {Json} pools */
  const edit = (type, title, pools) => () =>
    openEdit(type, { character }, valuesFor(type, { ...record, ...pools }), { title });
  openMenu(name, [
    edits && lives && form(reworded("Temporary hit points"), "shield", "grant_temp_hp", ["amount"]),
    edits && form("Count a resource", "plus", "set_resource", ["resource", "current", "max", "track"]),
    edits && { label: "Attributes and values", icon: "quill", run: () => openValues(character) },
    runs && {
      label: "Edit the sheet",
      icon: "quill",
      run: edit("edit_character", `Edit ${name}`, { hp: hp?.max, stamina: stamina?.max }),
    },
    runs && {
      label: "Overrule current values",
      icon: "book",
      run: edit("overrule", `Overrule ${name}`, { hp: hp?.current, stamina: stamina?.current }),
    },
    ...(edits && lives ? menuItems("character", character, record) : []),
    runs &&
      record.true_name && {
        label: "Identify",
        icon: "search",
        run: () => act({ type: "identify", characters: [character] }),
      },
    runs &&
      (hidden
        ? deed("Reveal", "eye", "reveal")
        : { label: "Hide from the table", icon: "secret", run: () => hide(character) }),
    runs && hasOtherParties() && { label: "Send to another party", icon: "next", run: () => openJoin([character]) },
    { label: "Their page", icon: "map", run: () => openPageOf({ character }, name, "person") },
    edits && {
      label: "Choose a portrait",
      icon: "picture",
      run: () => choosePicture(({ id }) => act({ type: "set_portrait", character, picture: id }), complain),
    },
    edits && record.portrait && deed("Remove the portrait", "close", "set_portrait"),
    { label: "Print the sheet", icon: "download", run: () => printSheet(character) },
    hp && {
      label: "Export the character",
      icon: "download",
      run: () => saveFile(withQuery(`${C}/character.json`, { character }), `${name}.json`),
    },
    runs && lives && form("Declare dead", "flame", "declare_death", ["cause"]),
    runs && maySendFor("resurrect", character) && deed("Resurrect", "undo", "resurrect"),
    runs &&
      status === "dead" &&
      form("Hold a funeral", "flame", "hold_funeral", undefined, { characters: [character] }),
    runs &&
      !shown.state.encounter?.order.includes(character) && {
        ...form("Retire", "close", "retire", ["with_gear"], { characters: [character] }),
        look: "danger",
      },
  ]);
}

/** Today's value for each field of a command that changes a sheet. @param {string} type @param {Character} record @returns {Json} */
function valuesFor(type, record) {
  const schema = schemas[type];
  /** @param {string} name */
  const current = (name) => {
    const value = adviceOn(name, type).current?.(record) ?? record[name];
    // A sheet may hold a whole record under the name of a field that is one number of it.
    return isRecord(value) && solid(schema.properties[name]).type !== "object" ? undefined : value;
  };
  const names = offeredFields(schema).filter(
    (name) => !FILLED_IN_HERE.includes(name) && !adviceOn(name, type).hasOwnForm,
  );
  return Object.fromEntries(names.map((name) => [name, current(name)]));
}

/** Only what was changed is sent, and a row that was taken away is removed. @param {string} character */
function openValues(character) {
  const record = shown.state.characters[character];
  const before = valuesFor("set_values", { ...record, max_hp: record.hp?.max });
  /** @param {Json} filled */
  const finish = (filled) => {
    /** @param {string} kind */
    const changed = (kind) => {
      const [old, value] = [before[kind], filled[kind]];
      if (!isRecord(value)) return value === old ? undefined : value;
      return Object.fromEntries(Object.entries(value).filter(([key, each]) => old?.[key] !== each));
    };
    const kinds = Object.keys(before);
    const remove = kinds
      .filter((kind) => isRecord(before[kind]))
      .flatMap((kind) => Object.keys(before[kind]).filter((key) => !Object.hasOwn(filled[kind] ?? {}, key)));
    return {
      character,
      ...Object.fromEntries(kinds.map((kind) => [kind, changed(kind)])),
      remove: [...new Set(remove)],
    };
  };
  const help = `A roll reads these by name, as in 1d20+@STR.${shown.state.game ? " The game's own are edited on the sheet." : ""}`;
  openCommand("set_values", before, {
    title: `Values of ${record.name}`,
    verb: "Save",
    help,
    only: Object.keys(before),
    finish,
  });
}
