/** What a game from a file adds to the pages. Any campaign may have sheets that act, so every one loads it. */

import { action, capital, castChoices, controls, h, isDead, living, named, shown, tag } from "campaign";
import { openAction } from "./acting.js";
import { keptSummaries } from "./action-rows.js";
import { resultsOf } from "./adjusting.js";
import { buildPanel, calling, hasAClass, openAdding, openAdvance } from "./advancing.js";
import { effectFields, effectOffers, effectPages } from "./advice.js";
import { askPrompts, mayAsk, openAsking } from "./asks.js";
import { compendiumView } from "./compendium.js";
import { gameSection } from "./editor.js";
import { actionCalled, actionsOf, canAim, game, ownActions, possibleTargets, valueIn } from "./game.js";
import { cardFigures, isBackstage, statBlock } from "./glance.js";
import { labelOf } from "./labels.js";
import { compendiumFields, compendiumOffers } from "./offers.js";
import { proposalNotice } from "./proposals.js";
import { reactionItems, reactionPrompts } from "./reactions.js";
import { repeatPrompts } from "./repeating.js";
import { actionPanel, sheetPanels, writtenOn } from "./sheet.js";
import { spellPanel } from "./spells.js";
import { hasUpdate, updateNotice } from "./updating.js";
import { figureOf, groupsOn, valuePanels } from "./values.js";
import { verdict } from "./verdict.js";
import { priced, purse, shopTools } from "./wares.js";

const ELSEWHERE = { hasOwnForm: true };

/** @param {Character} character @returns {[string, Child][]} */
const printedValues = (character) =>
  groupsOn(character)
    .flatMap(([, { values, action, folded }]) => values.filter((name) => action || !folded || valueIn(character, name)))
    .map((name) => [labelOf(name), figureOf(character, name)]);

/** The game's own are edited on the sheet, and a class's level comes of advancing. @param {Character} character */
function beyondTheGame({ attributes = {}, classes = {} }) {
  const levels = Object.keys(classes).map((name) => `${name.toLowerCase().split(/\s+/).join("_")}_level`);
  const isTheGames = (/** @type {string} */ name) => name in { ...game().values, ...game().derived };
  return Object.fromEntries(Object.entries(attributes).filter(([name]) => !isTheGames(name) && !levels.includes(name)));
}

/** @param {Item} item */
function whileWorn({ actions = {}, slot }) {
  const all = Object.entries(actions);
  const names = all.filter(([, { template }]) => !template).map(([name]) => name);
  const isAtHand = all.some(([, { uses_up }]) => uses_up);
  return names.length > 0 && !isAtHand ? names : slot ? [] : undefined;
}

/** @param {Character} character @returns {[string, Child][]} */
const printedBuild = (character) =>
  Object.entries({ Class: calling(character), Spells: Object.keys(character.spells ?? {}).join(", ") }).filter(
    ([, text]) => text,
  );

/** A level that has been earned, and a death that waits for the game master's word. @param {Character} character */
function milestones(character) {
  const { can_advance, resources = {}, name } = character;
  const id = Object.keys(shown.state.characters).find((each) => shown.state.characters[each] === character) ?? "";
  const isFatal = (/** @type {[string, Json]} */ [track, { fatal }]) =>
    fatal && resources[track]?.current >= resources[track]?.max;
  const chips = [
    can_advance &&
      (controls(id) && hasAClass(character)
        ? action("Can advance", () => openAdvance(id), { look: "small primary", icon: "star" })
        : tag("Can advance", "good")),
    shown.isGm &&
      !isDead(character) &&
      Object.entries(game().tracks ?? {}).some(isFatal) &&
      action(
        "Declare dead",
        { type: "declare_death", character: id },
        { look: "small danger", icon: "flame", "aria-label": `Declare dead: ${name}` },
      ),
  ].filter(Boolean);
  return chips.length > 0 && h("div.chips", chips);
}

/** @type {RuleSetPages} */
export default {
  ...effectPages,
  meters: milestones,
  calling,
  figures: cardFigures,
  isBackstage,
  statBlock,
  leads: (id, character, trace) => [
    buildPanel(id, character),
    actionPanel(id, character),
    spellPanel(id, character, () => openAdding(id, "spell")),
    valuePanels(id, character, trace),
  ],
  drawsAttributes: (character) => groupsOn(character).length > 0,
  panels: sheetPanels,
  keeps: keptSummaries,
  printed: (character) => [...printedBuild(character), ...printedValues(character), ...writtenOn(character)],
  deeds: (id) => (canAim(id) ? [{ label: "Act", icon: "pointer", isQuick: true, run: () => openAction(id) }] : []),
  rules: gameSection,
  shopTools,
  priced,
  purse,
  whileWorn,
  notice: () => [updateNotice(), proposalNotice()],
  tabs: () =>
    shown.state.game ? [{ id: "compendium", label: "Compendium", icon: "search", view: compendiumView }] : [],
  prompts: () => [...askPrompts(), ...reactionPrompts(), ...repeatPrompts()],
  entryItems: reactionItems,
  resettling: ["react"],
  hasFixedTarget: ({ events }) => events.some(({ type }) => type === "ask_closed"),

  fields: {
    ...effectFields,
    ...compendiumFields,
    "create_character.text": { isRare: true },
    "create_character.damage_taken": { isRare: true },
    "create_character.actions": ELSEWHERE,
    "set_values.attributes": { current: beyondTheGame },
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
  },
  offers: {
    ...effectOffers,
    ...compendiumOffers,
    update_game: { isPossible: hasUpdate },
    act: { isPossible: () => living().some((id) => controls(id) && actionsOf(id).length > 0) },
    ask: { isPossible: mayAsk, run: openAsking, open: openAsking },
  },
  verdict,
  namedDice: ({ dice = {} }) => Object.entries(dice).map(([name, total]) => `${capital(name)} ${total}`),
  spellings: { dc: "DC" },
};
