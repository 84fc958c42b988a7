/** A sheet's actions and its text, and the forms that change them. */

import {
  action,
  capital,
  controls,
  h,
  iconAction,
  isDead,
  nameOf,
  openCommand,
  openMenu,
  part,
  shown,
  tag,
} from "campaign";
import { openAction } from "./acting.js";
import { openDefinition } from "./action-form.js";
import { actionRow, hasFigures, summariesOf } from "./action-rows.js";
import { growthTools } from "./advancing.js";
import { featurePanels, printedFeatures } from "./features.js";
import { actionsOf, game, heldActions, ownActions, reactionsOf, waysToCast } from "./game.js";

const SMALL = { look: "small quiet" };

/** A campaign with rules of its own has these panels only on the sheets that use them. */
const isAGameFromAFile = () => Boolean(shown.state.game) || shown.state.rules === "other";

/** @param {string} id @param {Character} character */
export function actionPanel(id, character) {
  const castings = Object.keys(character.spells ?? {}).flatMap((spell) => waysToCast(id, spell));
  const [offered, own] = [actionsOf(id).filter(({ name }) => !castings.includes(name)), Object.keys(ownActions(id))];
  const acts = controls(id) && !isDead(character);
  if (!offered.length && !own.length && !(acts && isAGameFromAFile())) return undefined;
  const summaries = summariesOf(id);
  const rows = offered
    .filter(({ action }) => hasFigures(action))
    .map((each) => actionRow(id, each, summaries[each.name], { isOffered: acts }));
  const chips = offered
    .filter(({ action }) => !hasFigures(action))
    .map(({ name }) =>
      acts ? action(capital(name), () => openAction(id, { name }), { key: name, look: "small" }) : tag(capital(name)),
    );
  const tools = acts && [
    iconAction("plus", "Add an action", () => openDefinition(id)),
    own.length > 0 && iconAction("quill", "Change an action", () => openOwnActions(id)),
  ];
  // They are offered when there is something to answer, so here they are only named.
  const reactions = reactionsOf(id).flatMap(({ name }) => (name in heldActions(id) ? capital(name) : []));
  return part(
    "Actions",
    rows.length > 0 && h("div.action-rows", rows),
    h("div.chips", chips, h("span.row", tools)),
    reactions.length > 0 && h("p.hint", `Reactions: ${reactions.join(", ")}`),
  );
}

/** @param {string} character */
function openOwnActions(character) {
  const names = Object.keys(ownActions(character));
  /** @param {string} name */
  const remove = (name) =>
    openCommand("remove_action", { character, action: name }, { only: [], title: `Remove ${name}` });
  openMenu(
    `Actions of ${nameOf(character)}`,
    names.flatMap((name) => [
      { label: `Change ${name}`, icon: "quill", run: () => openDefinition(character, name) },
      { label: `Remove ${name}`, icon: "close", look: "danger", run: () => remove(name) },
    ]),
  );
}

/** @param {Character} character @returns {[string, string][]} */
function textOn({ text = {}, damage_taken = {} }) {
  const taken = Object.entries(damage_taken).map(([kind, by]) => `${kind} ×${by}`);
  return Object.entries({ ...text, ...(taken.length > 0 && { "Damage taken": taken.join(", ") }) });
}

/** @param {Character} character @returns {[string, Child][]} */
export const writtenOn = (character) => [
  ...textOn(character),
  ...printedFeatures(character).map(([name, does]) => /** @type {[string, Child]} */ ([name, h("small", does)])),
];

/** @param {string} id @param {Character} character */
export const sheetPanels = (id, character) => [
  growthTools(id, character),
  featurePanels(id, controls(id) && isAGameFromAFile()),
  textPanel(id, character),
];

/** @param {string} id @param {Character} character */
function textPanel(id, character) {
  const written = textOn(character);
  if (!written.length && !(controls(id) && isAGameFromAFile())) return undefined;
  return part(
    "About",
    h(
      "dl.about",
      written.map(([name, text]) => h("div", { key: name }, h("dt", name), h("dd.written", text))),
    ),
    controls(id) &&
      h(
        "div.chips",
        action("Edit text and resistances", () => openText(id), { ...SMALL, icon: "quill" }),
      ),
  );
}

/** Only what was changed is sent. @param {string} character */
function openText(character) {
  const { text = {}, damage_taken = {} } = shown.state.characters[character];
  const blank = Object.fromEntries((game().text ?? []).map((/** @type {string} */ name) => [name, undefined]));
  /** @param {Json} old @param {Json} now */
  const changed = (old, now) =>
    Object.fromEntries(Object.entries(now).filter(([name, value]) => value !== null && old[name] !== value));
  /** @param {Json} filled */
  const finish = ({ text: written = {}, damage_taken: taken = {} }) => {
    const usual = Object.fromEntries(Object.keys(damage_taken).map((kind) => [kind, 1]));
    const changes = {
      text: changed(text, written),
      remove_text: Object.keys(text).filter((name) => !written[name]),
      damage_taken: changed(damage_taken, { ...usual, ...taken }),
    };
    return Object.values(changes).some((each) => Object.keys(each).length) ? { character, ...changes } : undefined;
  };
  openCommand(
    "set_values",
    { text: { ...blank, ...text }, damage_taken },
    {
      title: `About ${nameOf(character)}`,
      verb: "Save",
      help: "Damage taken is by type: 0.5 resists it, 0 is immune, and 2 doubles it.",
      only: ["text", "damage_taken"],
      finish,
    },
  );
}
