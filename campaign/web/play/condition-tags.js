/** A condition as a tag, which a tap explains. */

import { action } from "../components/command-buttons.js";
import { openDialog } from "../components/dialogs.js";
import { empty, refusal, secretTag, tag } from "../components/layout.js";
import { nameOf } from "../core/characters.js";
import { ruleSets } from "../core/rulesets.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital, counted, spoken } from "../core/words.js";
import { maySendFor } from "../forms/permissions.js";

/** @type {Record<string, string>} */
export const UNTIL = { turn_start: "until their turn starts", turn_end: "until their turn ends" };
/** @type {Record<string, string>} */
const UNTIL_ANYONES = {
  ...UNTIL,
  source_turn_start: "until its giver's turn starts",
  source_turn_end: "until its giver's turn ends",
};

export const DORMANT = "No effect until the table sees it";

/** What the rule sets know of conditions, by their names in lower case. @param {string} id @returns {Map<string, ConditionMeaning>} */
export const meaningsFor = (id) =>
  new Map(
    ruleSets
      .flatMap((each) => Object.entries(each.conditions?.(id) ?? {}))
      .map(([name, meaning]) => [name.toLowerCase(), typeof meaning === "string" ? { text: meaning } : meaning]),
  );

/** @param {number} minutes */
const timeLeft = (minutes) =>
  [minutes >= 60 && `${Math.floor(minutes / 60)} h`, minutes % 60 && `${minutes % 60} min`].filter(Boolean).join(" ");

/** @param {string} name @param {Json} condition */
export const conditionText = (name, { level, rounds, minutes, until, source }) =>
  [
    capital(spoken(name)) + (level ? ` ${level}` : ""),
    rounds && counted(rounds, "round"),
    minutes && timeLeft(minutes),
    UNTIL_ANYONES[until],
    source && `sustained by ${nameOf(source)}`,
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {Character} character @param {boolean} [isBrief] Of how long each lasts, only rounds are then told. */
export const conditionTags = (character, isBrief = false) =>
  Object.entries(character.conditions).map(([name, condition]) => {
    const told = isBrief ? { level: condition.level, rounds: condition.rounds } : condition;
    const text = conditionText(name, told) + (isDormant(character, name) ? " · no effect yet" : "");
    const chip = condition.secret ? secretTag(text) : tag(text, "warm");
    const onclick = () => {
      const { characters } = shown.state;
      openCondition(Object.keys(characters).find((id) => characters[id] === character) ?? "", name);
    };
    return h("button.condition", { key: name, type: "button", onclick }, chip);
  });

/** @param {Character} character @param {string} name */
const isDormant = ({ dormant }, name) => dormant?.conditions?.includes(name);

/** @param {string} character @param {string} name */
function openCondition(character, name) {
  /** @param {import("../components/dialogs.js").Dialog} dialog */
  const body = (dialog) => {
    const bearer = shown.state.characters[character];
    const held = bearer?.conditions[name];
    if (!held) return empty("It has ended.");
    const { text, levels = 0 } = meaningsFor(character).get(name) ?? {};
    const { level = 1, secret } = held;
    /** @param {string} label @param {string} type @param {Json} [fields] */
    const deed = (label, type, fields) =>
      maySendFor(type, character) &&
      action(label, () => dialog.attempt(() => send({ type, character, condition: name, ...fields })));
    return [
      h("p", h("strong", conditionText(name, held))),
      text && h("p.meaning", text),
      isDormant(bearer, name) && h("p", secretTag(DORMANT)),
      refusal(dialog.problem),
      maySendFor("remove_condition", character) &&
        h(
          "div.buttons",
          level > 1 && deed(`Down to ${level - 1}`, "add_condition", { secret, level: level - 1 }),
          level < levels && deed(`Up to ${level + 1}`, "add_condition", { secret, level: level + 1 }),
          secret && deed("Show the table", "add_condition"),
          deed("End it", "remove_condition"),
        ),
    ];
  };
  openDialog(nameOf(character), body, "narrow");
}
