/** What a game from a file adds to the pages. Any campaign may have sheets that act, so every one loads it. */

import { capital, castChoices, controls, h, living, named, tag, titled } from "campaign";
import { openAction } from "./acting.js";
import { effectFields, effectOffers, effectPages } from "./advice.js";
import { askPrompts, mayAsk, openAsking } from "./asks.js";
import { gameSection } from "./editor.js";
import { actionCalled, actionsOf, ownActions, possibleTargets, takesTarget, valueIn } from "./game.js";
import { reactionItems, reactionPrompts } from "./reactions.js";
import { actionPanel, sheetPanels, writtenOn } from "./sheet.js";
import { hasUpdate, updateNotice } from "./updating.js";
import { groupsOn, valuePanels } from "./values.js";

const LONGEST_VERDICT = 8;
const ELSEWHERE = { hasOwnForm: true };

/** @param {Character} character @returns {[string, Child][]} */
const printedValues = (character) =>
  groupsOn(character)
    .flatMap(([, { values, action, folded }]) => values.filter((name) => action || !folded || valueIn(character, name)))
    .map((name) => [titled(name), valueIn(character, name)]);

/** @param {{results?: Json[]}} action @returns {Choice[]} */
const resultsOf = ({ results = [] }) =>
  [...new Set(results.map(({ name }) => name))].map((name) => [name, capital(name)]);

/** @type {RuleSetPages} */
export default {
  ...effectPages,
  meters: ({ can_advance }) => can_advance && h("div.chips", tag("Can advance", "good")),
  leads: (id, character, trace) => [actionPanel(id, character), valuePanels(id, character, trace)],
  drawsAttributes: (character) => groupsOn(character).length > 0,
  panels: sheetPanels,
  printed: (character) => [...printedValues(character), ...writtenOn(character)],
  deeds: (id) =>
    actionsOf(id).some(({ action }) => takesTarget(id, action))
      ? [{ label: "Act", icon: "pointer", isQuick: true, run: () => openAction(id) }]
      : [],
  rules: gameSection,
  notice: updateNotice,
  prompts: () => [...askPrompts(), ...reactionPrompts()],
  entryItems: reactionItems,
  resettling: ["react"],
  hasFixedTarget: ({ events }) => events.some(({ type }) => type === "ask_closed"),

  fields: {
    ...effectFields,
    "create_character.text": { isRare: true },
    "create_character.damage_taken": { isRare: true },
    "create_character.actions": ELSEWHERE,
    "set_values.text": ELSEWHERE,
    "set_values.remove_text": ELSEWHERE,
    "set_values.damage_taken": ELSEWHERE,
    "remove_action.character": {
      choices: () => castChoices((_, id) => controls(id) && Object.keys(ownActions(id)).length),
    },
    "remove_action.action": {
      choices: ({ character }) => Object.keys(ownActions(character)).map((name) => [name, capital(name)]),
      isDependent: true,
    },
    "act.targets": {
      choices: ({ character, action = "" }) => named(possibleTargets(character, actionCalled(character, action))),
    },
    "act.force_result": { choices: ({ character, action = "" }) => resultsOf(actionCalled(character, action)) },
    force_result: { isForGm: true },
    "act.open": { isForGm: true },
  },
  offers: {
    ...effectOffers,
    update_game: { isPossible: hasUpdate },
    act: { isPossible: () => living().some((id) => controls(id) && actionsOf(id).length > 0) },
    ask: { isPossible: mayAsk, run: openAsking, open: openAsking },
  },
  verdict: ({ result, results, total }) =>
    result?.length <= LONGEST_VERDICT ? capital(result) : result || results ? String(total ?? "•") : undefined,
  namedDice: ({ dice = {} }) => Object.entries(dice).map(([name, total]) => `${capital(name)} ${total}`),
  spellings: { dc: "DC" },
};
