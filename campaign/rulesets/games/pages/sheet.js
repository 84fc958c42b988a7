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
import { actionsOf, game, ownActions } from "./game.js";

const SMALL = { look: "small quiet" };
export const AN_ATTACK = [{ name: "hit", total: ">=@target.AC", deals: "full" }, { name: "miss" }];

/** A campaign with rules of its own has these panels only on the sheets that use them. */
const isAGameFromAFile = () => Boolean(shown.state.game) || shown.state.rules === "other";

/** @param {string} id @param {Character} character */
export function actionPanel(id, character) {
  const [offered, own] = [actionsOf(id), Object.keys(character.actions ?? {})];
  const acts = controls(id) && !isDead(character);
  if (!offered.length && !(acts && isAGameFromAFile())) return undefined;
  const chips = offered.map(({ name }) =>
    acts ? action(capital(name), () => openAction(id, { name }), { key: name }) : tag(capital(name)),
  );
  const tools = acts && [
    iconAction("plus", "Add an action", () => openDefinition(id)),
    own.length > 0 && iconAction("quill", "Change an action", () => openOwnActions(id)),
  ];
  return part("Actions", h("div.chips", chips, h("span.row", tools)));
}

/** @param {string} character @param {string} [name] */
export function openDefinition(character, name) {
  const { template, ...known } = name ? shown.state.characters[character].actions[name] : {};
  const hasTemplates = templates().length > 0;
  const first = ["name", hasTemplates ? "like" : "roll", "damage", "heals", "cost"];
  const rest = ["roll", "values", "results", "rolled_by", "with_advantage", "with_disadvantage", "while_down", "text"];
  openCommand(
    "define_action",
    { character, name, former_name: name, ...known },
    {
      title: name ? `Change ${name}` : `An action for ${nameOf(character)}`,
      verb: "Save",
      help: hasTemplates
        ? "Choose one of the game's, and fill in only what differs."
        : "A roll with damage, such as 1d20+5 and slashing 1d8+3, hits if it reaches the target's AC. More has other results.",
      only: first,
      more: rest.filter((field) => !first.includes(field)),
      finish: (filled) => (filled.roll && filled.damage && !filled.like ? { results: AN_ATTACK, ...filled } : filled),
    },
  );
}

/** @returns {Choice[]} */
export const templates = () =>
  Object.entries(game().actions ?? {})
    .sort(([, a], [, b]) => Number(!a.template) - Number(!b.template))
    .map(([name]) => [name, capital(name)]);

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
export function writtenOn({ text = {}, damage_taken = {} }) {
  const taken = Object.entries(damage_taken).map(([kind, by]) => `${kind} ×${by}`);
  return Object.entries({ ...text, ...(taken.length > 0 && { "Damage taken": taken.join(", ") }) });
}

/** @param {string} id @param {Character} character */
export function textPanel(id, character) {
  const written = writtenOn(character);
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
