/** What a game from a file adds to the pages. Any campaign may have sheets that act, so every one loads it. */

import { capital, castChoices, controls, h, living, named, tag, titled } from "campaign";
import { openAction } from "./acting.js";
import { gameSection } from "./editor.js";
import { actionCalled, actionsOf, game, ownActions, possibleTargets, takesTarget, valueIn } from "./game.js";
import { AN_ATTACK, actionPanel, openDefinition, templates, textPanel, writtenOn } from "./sheet.js";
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
  meters: ({ can_advance }) => can_advance && h("div.chips", tag("Can advance", "good")),
  leads: (id, character, trace) => [actionPanel(id, character), valuePanels(id, character, trace)],
  drawsAttributes: (character) => groupsOn(character).length > 0,
  panels: textPanel,
  printed: (character) => [...printedValues(character), ...writtenOn(character)],
  deeds: (id) =>
    actionsOf(id).some(({ action }) => takesTarget(action))
      ? [{ label: "Act", icon: "pointer", isQuick: true, run: () => openAction(id) }]
      : [],
  rules: gameSection,
  conditions: () =>
    Object.fromEntries(
      Object.entries(game().conditions ?? {}).map(([name, it]) => [
        name,
        typeof it === "string" ? it : (it.text ?? ""),
      ]),
    ),

  fields: {
    "create_character.text": { isRare: true },
    "create_character.damage_taken": { isRare: true },
    "create_character.actions": ELSEWHERE,
    "define_creature.actions": { rows: { first: ["roll", "damage"], start: { results: AN_ATTACK } } },
    "set_values.text": ELSEWHERE,
    "set_values.remove_text": ELSEWHERE,
    "set_values.damage_taken": ELSEWHERE,
    "define_action.like": { choices: templates },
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
    act: { isPossible: () => living().some((id) => controls(id) && actionsOf(id).length > 0) },
    define_action: { icon: "sword", run: (id) => openDefinition(id) },
  },
  verdict: ({ result, results, total }) =>
    result?.length <= LONGEST_VERDICT ? capital(result) : result || results ? String(total ?? "•") : undefined,
  spellings: { dc: "DC" },
};
