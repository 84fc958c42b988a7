/** A character's sheet: a player's own page, and a dialog for everyone else. */

import { controls, helps, isDead, nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { ruleSets } from "../core/rulesets.js";
import { h } from "../core/view.js";
import { openCommand } from "../forms/command.js";
import { reworded } from "../forms/wounds.js";
import { traced } from "../history/why.js";
import { action } from "../parts/acting.js";
import { iconButton } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { empty, part, secretTag } from "../parts/layout.js";
import { portrait } from "../parts/picture.js";
import { openWound } from "./amount.js";
import { openConditions } from "./conditions.js";
import { gearList } from "./gear.js";
import { ruleSetMeters, sheetFacts, stateTags, vitals } from "./meters.js";
import { resourceRows } from "./resources.js";
import { openSheetMenu } from "./sheet-menu.js";

/** Makes each value on a sheet open its own history. @param {string} id @returns {Trace} */
export const tracer = (id) => (path, title, value) =>
  traced(`characters.${id}.${path}`, `${nameOf(id)}: ${title}`, value);

/** @param {string} id */
const deedsOf = (id) => ruleSets.flatMap((each) => each.deeds?.(id) ?? []);

/** Those that are also offered away from the sheet. @param {string} id */
export const quickDeeds = (id) => deedsOf(id).filter(({ isQuick }) => isQuick);

/** The same, for where it isn't plain whose they are. @param {string} id */
export const namedDeeds = (id) =>
  quickDeeds(id).map((deed) => ({ ...deed, label: `${deed.label} with ${nameOf(id)}` }));

/** @param {string} id */
export function openSheet(id) {
  const body = () => (shown.state.characters[id] ? sheet(id) : empty("This character is no longer at the table."));
  openDialog(nameOf(id), body, shown.state.characters[id].hp ? "wide" : "narrow");
}

/** @param {string} id @param {{isOwn?: boolean, dice?: Child}} [options] */
export function sheet(id, { isOwn, dice } = {}) {
  const character = shown.state.characters[id];
  const { name, hp, resources, gm_notes } = character;
  const trace = tracer(id);
  const facts = sheetFacts(character).map(({ path, label, value }) =>
    h("div", { key: path }, h("dt", label), h("dd", trace(path, label, value))),
  );
  const acts = controls(id) && !isDead(character);
  const counts = resourceRows(resources, id);
  const isLong = ruleSets.some((each) => each.drawsAttributes?.(character));
  const numbers = [facts.length > 0 && h("dl.facts", facts), counts && part("Resources", counts)];
  return h(
    "div.sheet",
    { key: id },
    h(
      "div.stack",
      h(
        "div.vitals",
        h(
          "div.chips",
          portrait(character),
          isOwn && h("h2", name),
          stateTags(character),
          (acts || helps(id)) && action("Condition", () => openConditions(id), { icon: "plus", look: "small quiet" }),
        ),
        vitals(character, trace),
        ruleSetMeters(character, trace),
        hp && deeds(id, acts),
      ),
      gm_notes && h("div.gm-note", secretTag("Secret"), h("p", gm_notes)),
      hp && ruleSets.map((each) => each.leads?.(id, character, trace)),
      dice ?? (!isLong && numbers),
    ),
    hp &&
      h(
        "div.stack",
        isLong && numbers,
        ruleSets.map((each) => each.panels?.(id, character, trace)),
        dice && !isLong && numbers,
        gearList(id),
      ),
  );
}

/** @param {string} id @param {boolean} acts */
function deeds(id, acts) {
  /** @param {string} label @param {string} type @param {IconName} icon */
  const help = (label, type, icon) =>
    action(label, () => openCommand(type, { character: id }, { only: ["amount"], title: `${label}: ${nameOf(id)}` }), {
      icon,
    });
  return h(
    "div.row.deeds",
    acts && [
      action("Wound", () => openWound(id), { icon: "drop", "aria-label": "Wound or heal" }),
      deedsOf(id).map(({ label, icon, run }) => action(label, run, { icon })),
    ],
    !acts &&
      helps(id) && [help("Heal", "heal", "drop"), help(reworded("Temporary hit points"), "grant_temp_hp", "shield")],
    iconButton("more", `More for ${nameOf(id)}`, () => openSheetMenu(id), { look: "square" }),
  );
}
