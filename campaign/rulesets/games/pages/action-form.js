/** The form that writes an action on a sheet: the usual few fields first, and every other under More. */

import { capital, nameOf, openCommand, schemas } from "campaign";
import { game, inFull, ownActions } from "./game.js";
import { anAttack, givingFields, givingIn, withGiving } from "./giving.js";

/** @import { Giving } from "./giving.js" */

const OF_A_REACTION = ["answers", "after", "effect", "rerolls"];
const FIRST_UNDER_MORE = ["text", "tags", "level", "sustained_by", "minutes", "most_targets"];

/** @returns {Choice[]} */
export const templates = () =>
  Object.entries(game().actions ?? {})
    .sort(([, a], [, b]) => Number(!a.template) - Number(!b.template))
    .map(([name]) => [name, capital(name)]);

/** @param {string} character @param {string} [name] */
export function openDefinition(character, name) {
  const known = name ? ownActions(character)[name] : {};
  const [giving, rest] = givingIn(known);
  openCommand(
    "define_action",
    { character, name, former_name: name, ...rest },
    { ...actionLayout(giving, known, ["name"]), title: name ? `Change ${name}` : `An action for ${nameOf(character)}` },
  );
}

/** @param {Giving} [giving] @param {Json} [known] The action as it was. @param {string[]} [asked] @returns {Layout} */
export function actionLayout(giving = {}, known = {}, asked = ["character", "name"]) {
  const hasTemplates = templates().length > 0;
  const isNew = !Object.keys(known).length;
  /** Those that the form has no use for as it stands. They are neither shown nor sent. @param {Json} draft */
  const idle = ({ reaction, like, sustained_by }) => [
    ...(reaction || inFull({ like }).reaction ? [] : OF_A_REACTION.filter((key) => known.reaction || !(key in known)))
      // Whoever sustains an action bears its effect meanwhile.
      .filter((key) => key !== "effect" || !(sustained_by || inFull({ like }).sustained_by)),
    ...(giving.when ? ["results"] : []),
    ...(giving.when === "save" ? ["roll", "rolled_by"] : []),
  ];
  const first = [...asked, hasTemplates ? "like" : "roll", "damage", "heals", "cost"];
  const second = ["reaction", ...OF_A_REACTION];
  const rest = [...new Set([...FIRST_UNDER_MORE, ...Object.keys(schemas.define_action.properties)])].filter(
    (key) => !["character", "name", ...first, ...second].includes(key),
  );
  /** @param {Json} draft */
  const rollToHit = ({ like }) => (hasTemplates && giving.when === "hit" && !like ? ["roll"] : []);
  /** @param {string[]} keys */
  const inUse = (keys) => (/** @type {Json} */ draft) => keys.filter((key) => !idle(draft).includes(key));
  return {
    verb: "Save",
    help: hasTemplates
      ? "Choose one of the game's, and fill in only what differs."
      : "A roll with damage, such as 1d20+5 and slashing 1d8+3, hits if it reaches the target's AC. More has other results.",
    only: inUse(first),
    // Results of its own can say more than the short way, which would write over them.
    between: ({ character, like, damage }) =>
      !givingIn(known)[1].results &&
      givingFields(giving, character, Boolean(damage?.rows?.length || inFull({ like }).damage)),
    below: (draft) => [...rollToHit(draft), ...inUse(second)(draft)],
    more: (draft) => inUse(rest)(draft).filter((key) => !rollToHit(draft).includes(key)),
    finish(filled) {
      const action = Object.fromEntries(Object.entries(filled).filter(([key]) => !idle(filled).includes(key)));
      const isAnAttack = isNew && action.roll && action.damage && !action.like && action.rolled_by !== "target";
      return withGiving(isAnAttack && !action.results ? { ...anAttack(action.text), ...action } : action, giving);
    },
  };
}
