/** Characters at a glance. A wound is a tap on the drop, a number, and one more tap. */

import { action, iconAction } from "../components/command-buttons.js";
import { portrait } from "../components/picture.js";
import { isDead } from "../core/characters.js";
import { shown } from "../core/shown.js";
import { h, memo } from "../core/vdom.js";
import { controls } from "../forms/permissions.js";
import { openWound } from "./amount-dialog.js";
import { figuresOf, figureTag, ruleSetMeters, stateTags, vitals } from "./meters.js";
import { atAGlance, resourceTag } from "./resources.js";
import { namedDeeds, openSheet, tracer } from "./sheet.js";

const ROOMY_UP_TO = 6;
const MOST_RESOURCES = 3;

/**
 * A card for each character. In a fight they are dense, to be in view together.
 * @param {string[]} ids @param {number} [crowd] How many there are before any search.
 */
export function cards(ids, crowd = ids.length) {
  const { characters, encounter, house, game } = shown.state;
  const isDense = crowd > ROOMY_UP_TO || Boolean(encounter);
  /** @param {string} id */
  const inputs = (id) => [characters[id], encounter?.turn === id, isDense, shown.canAct, shown.seat, house, game];
  return h(
    "ul.cards",
    { class: [isDense && "dense"] },
    ids.map((id) => memo(id, inputs(id), () => card(id, isDense))),
  );
}

/** @param {string} id @param {boolean} isDense */
function card(id, isDense) {
  const character = shown.state.characters[id];
  const { name, hidden, party } = character;
  const small = { look: "quiet square small" };
  const tools = controls(id) &&
    !isDead(character) && [
      namedDeeds(id).map(({ icon, label, run }) => iconAction(icon, label, run, small)),
      iconAction("drop", `Wound or heal ${name}`, () => openWound(id), { look: "quiet square small blood" }),
    ];
  const [meters, figures] = [vitals(character, tracer(id)), figuresOf(character).map(figureTag)];
  const counts = atAGlance(character).filter(([, { track, current }]) => (track ? current > 0 : party && !isDense));
  const revealing =
    hidden &&
    action("Reveal", { type: "reveal", character: id }, { look: "small reveal", "aria-label": `Reveal ${name}` });
  return h(
    "li.card",
    { "aria-current": shown.state.encounter?.turn === id, class: [hidden && "secret", isDead(character) && "dead"] },
    h("div.card-head", portrait(character), h("h3", h("button.name", { onclick: () => openSheet(id) }, name)), tools),
    !isDead(character) && [
      isDense ? h("div.row", figures.slice(0, 1), h("div.grow", meters)) : meters,
      party && ruleSetMeters(character, tracer(id)),
    ],
    h(
      "div.chips",
      !isDense && !isDead(character) && figures,
      stateTags(character, isDense, revealing),
      counts.slice(0, MOST_RESOURCES).map(resourceTag),
    ),
  );
}
