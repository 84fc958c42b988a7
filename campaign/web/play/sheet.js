/** A character's sheet: a player's own page, and a dialog for everyone else. */

import { action } from "../components/command-buttons.js";
import { iconButton } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { empty, part, secretTag } from "../components/layout.js";
import { portrait } from "../components/picture.js";
import { isDead, nameOf } from "../core/characters.js";
import { isWide } from "../core/redraw.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { openCommand } from "../forms/command-form.js";
import { controls, maySendFor } from "../forms/permissions.js";
import { reworded } from "../forms/wound-wording.js";
import { traced } from "../history/value-history.js";
import { openWound } from "./amount-dialog.js";
import { openConditions } from "./conditions.js";
import { gearList } from "./gear.js";
import { figuresOf, ruleSetMeters, sheetFacts, stateTags, vitals } from "./meters.js";
import { atAGlance, resourceRows, resourceTag } from "./resources.js";
import { openSheetMenu } from "./sheet-menu.js";

/** Makes each value on a sheet open its own history. @param {string} id @returns {Trace} */
export const tracer = (id) => (path, title, value) =>
  traced(`characters.${id}.${path}`, `${nameOf(id)}: ${title}`, value);

/** @param {string} id */
const deedsOf = (id) => ruleSets.flatMap((each) => each.deeds?.(id) ?? []);

/** A character's buttons that are also offered away from the sheet. @param {string} id */
export const quickDeeds = (id) => deedsOf(id).filter(({ isQuick }) => isQuick);

/** Those buttons with the character's name in their labels. @param {string} id */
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
  const { hp, resources, gm_notes } = character;
  const trace = tracer(id);
  const facts = sheetFacts(character).map(({ path, label, value }) =>
    h("div", { key: path }, h("dt", label), h("dd", trace(path, label, value))),
  );
  const acts = controls(id) && !isDead(character);
  const counts = resourceRows(resources, id);
  const isLong = ruleSets.some((each) => each.drawsAttributes?.(character));
  const numbers = [facts.length > 0 && h("dl.facts", facts), counts && part("Resources", counts)];
  const leads = [hp && ruleSets.map((each) => each.leads?.(id, character, trace)), dice ?? (!isLong && numbers)];
  const rest = hp && [
    isLong && numbers,
    ruleSets.map((each) => each.panels?.(id, character, trace)),
    dice && !isLong && numbers,
    gearList(id),
  ];
  return h(
    "div.sheet",
    { key: id },
    h(
      "div.stack",
      head(id, trace, acts, isOwn),
      gm_notes && h("div.gm-note", secretTag("Secret"), h("p", gm_notes)),
      isLong && !isWide() && jumps([leads, rest]),
      leads,
    ),
    rest && h("div.stack", rest),
  );
}

/**
 * The head of a sheet, with all that a player looks at between turns.
 * @param {string} id @param {Trace} trace @param {boolean} acts @param {boolean} [isOwn]
 */
function head(id, trace, acts, isOwn) {
  const character = shown.state.characters[id];
  const calling = ruleSets.map((each) => each.calling?.(character)).find(Boolean);
  const figures = figuresOf(character).map(({ label, short, value, explain }) =>
    h("button.sheet-figure", { title: label, onclick: () => explain(id, trace) }, h("span", short), " ", h("b", value)),
  );
  const initial = isOwn && h("span.portrait.monogram", { "aria-hidden": true }, [...character.name][0]);
  const supplies = atAGlance(character).map(resourceTag);
  return h(
    "div.vitals",
    h(
      "div.row.identity",
      portrait(character) || initial,
      h("div.grow", isOwn && h("h2", character.name), calling && h("p.calling", calling)),
    ),
    figures.length ? h("div.standing", h("div.grow", vitals(character, trace)), figures) : vitals(character, trace),
    ruleSetMeters(character, trace),
    h(
      "div.chips",
      stateTags(character),
      maySendFor("add_condition", id) &&
        action("Condition", () => openConditions(id), { icon: "plus", look: "small quiet" }),
    ),
    supplies.length > 0 && h("div.supplies", supplies),
    character.hp && deeds(id, acts),
  );
}

/** Links to the parts of a long sheet. @param {Child[]} parts */
function jumps(parts) {
  const titles = /** @type {View[]} */ (parts.flat(9)).flatMap((each) => each?.props?.["data-jump"] || []);
  /** @param {string} title */
  const link = (title) => {
    /** @param {{target: Element}} event */
    const onclick = ({ target }) =>
      target
        .closest(".sheet")
        ?.querySelector(`[data-jump="${CSS.escape(title)}"]`)
        ?.scrollIntoView();
    return h("button", { key: title, "aria-label": `Go to ${title}`, onclick }, title);
  };
  return h("div.jumps", { role: "group", "aria-label": "Parts of the sheet" }, titles.map(link));
}

/** @param {string} id @param {boolean} acts */
function deeds(id, acts) {
  /** @param {string} label @param {string} type @param {IconName} icon */
  const help = (label, type, icon) =>
    maySendFor(type, id) &&
    action(label, () => openCommand(type, { character: id }, { only: ["amount"], title: `${label}: ${nameOf(id)}` }), {
      icon,
    });
  return h(
    "div.row.deeds",
    acts && [
      action("Wound", () => openWound(id), { icon: "drop", "aria-label": "Wound or heal" }),
      deedsOf(id).map(({ label, icon, run }) => action(label, run, { icon })),
    ],
    !acts && [help("Heal", "heal", "drop"), help(reworded("Temporary hit points"), "grant_temp_hp", "shield")],
    iconButton("more", `More for ${nameOf(id)}`, () => openSheetMenu(id), { look: "square" }),
  );
}
