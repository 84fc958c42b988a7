/** A character at a glance: the values on their card, and the stat block of whoever has the turn. */

import { action, h, onceForEach } from "campaign";
import { openAction } from "./acting.js";
import { actionRow, hasFigures, summariesOf } from "./action-rows.js";
import { actionsOf, game, valueIn, waysToCast } from "./game.js";
import { labelOf } from "./labels.js";
import { openMakeup } from "./makeup.js";
import { figureOf, groupsOn } from "./values.js";

const MOST_ON_A_CARD = 4;
const MOST_ROWS = 6;

/** A file that doesn't say has those that its actions test on a target. @type {(game: Json) => Record<string, string>} */
const cardValues = onceForEach(({ card, actions = {}, values, derived }) => {
  if (card) return card;
  const tests = JSON.stringify(
    Object.values(actions).map(({ results = [] }) => results.map((/** @type {Json} */ it) => it.total)),
  );
  const tested = Object.keys({ ...values, ...derived }).filter((name) => tests.includes(`@target.${name}"`));
  return Object.fromEntries(tested.slice(0, MOST_ON_A_CARD).map((name) => [name, labelOf(name)]));
});

/** @param {Character} character @returns {Figure[]} */
export const cardFigures = (character) =>
  Object.entries(cardValues(game()))
    .filter(([name]) => valueIn(character, name) !== undefined)
    .map(([name, short]) => ({
      short,
      label: labelOf(name),
      value: figureOf(character, name),
      explain: (id, trace) => openMakeup(id, name, trace),
    }));

/** What only clutters a glance: experience, and the tracks of the dying while they stand. @param {Character} character @param {string} name */
export const isBackstage = ({ resources = {}, status }, name) =>
  name === game().advancement?.resource ||
  Boolean(game().tracks?.[name]?.cleared_by_healing && status !== "down" && !resources[name].current);

/** Their own actions come before the game's, and spells are left to **Act**. @param {string} id @param {Character} character */
export function statBlock(id, character) {
  const [[, first] = []] = groupsOn(character);
  const scores = (first?.values ?? []).filter((name) => valueIn(character, name) !== undefined);
  const castings = character.party ? Object.keys(character.spells ?? {}).flatMap((spell) => waysToCast(id, spell)) : [];
  const all = actionsOf(id).filter(({ name }) => !castings.includes(name));
  const own = all.filter(({ name }) => !game().actions?.[name]);
  const deeds = (own.length ? own : all).toSorted(
    (a, b) => Number(hasFigures(b.action)) - Number(hasFigures(a.action)),
  );
  const summaries = deeds.length ? summariesOf(id) : {};
  const taken = Object.entries(character.damage_taken ?? {}).map(([type, by]) => `${type} ×${by}`);
  return [
    h(
      "p.stat-line",
      scores.map((name) => h("span", h("b", labelOf(name)), ` ${figureOf(character, name, first)}`)),
      taken.length > 0 && h("span", h("b", "Takes"), ` ${taken.join(", ")}`),
    ),
    deeds.length > 0 &&
      h(
        "div.action-rows",
        deeds
          .slice(0, deeds.length > MOST_ROWS ? MOST_ROWS - 1 : MOST_ROWS)
          .map((each) => actionRow(id, each, summaries[each.name], { notes: [] })),
        deeds.length > MOST_ROWS &&
          action(`${deeds.length - MOST_ROWS + 1} more…`, () => openAction(id), { look: "deed" }),
      ),
  ];
}
