/** A character sheet on paper. It is for the player, so it leaves out what only the game master knows. */

import { part, table } from "../components/layout.js";
import { gearOf } from "../core/characters.js";
import { stacked } from "../core/item-stacks.js";
import { redraw } from "../core/redraw.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital, day, titled } from "../core/words.js";
import { gameWounds } from "../forms/wound-wording.js";
import { conditionText } from "./condition-tags.js";
import { poolText } from "./gauges.js";
import { asItSeems, itemFacts } from "./item-facts.js";
import { marked, sheetFacts } from "./meters.js";

/** @type {string | undefined} */
let printing;

addEventListener("afterprint", () => {
  printing = undefined;
  redraw();
});

/** @param {string} character */
export function printSheet(character) {
  printing = character;
  redraw();
  setTimeout(print);
}

export function paper() {
  const character = printing && shown.state.characters[printing];
  if (!printing || !character) return undefined;
  const { name, hp, stamina, conditions, resources = {} } = character;
  const wounds = gameWounds();
  /** @type {([string, Child] | false | undefined)[]} */
  const pools = [
    hp && (wounds ? [capital(wounds.name), poolText(marked(hp))] : ["Hit points", poolText(hp)]),
    Boolean(stamina?.max) && stamina && ["Stamina", poolText(stamina)],
    ...ruleSets.flatMap((each) => each.printed?.(character) ?? []),
    ...Object.entries(resources).map(([label, pool]) => /** @type {[string, Child]} */ ([label, poolText(pool)])),
  ];
  const gear = stacked(gearOf(printing).filter(([, item]) => !item.hidden));
  const afflictions = Object.entries(conditions)
    .filter(([, { secret }]) => !secret)
    .map(([label, condition]) => conditionText(label, condition));
  return h(
    "article.paper",
    h("h1", name),
    h("p", `${shown.state.name} · ${day(new Date().toISOString())}`),
    boxes(pools.filter((pool) => Array.isArray(pool))),
    boxes(sheetFacts(character).map(({ label, value }) => [label, value])),
    afflictions.length > 0 && part("Conditions", h("p", afflictions.join(", "))),
    part(
      "Gear",
      table(
        "Gear",
        ["Item", "Number", "Details", "Place"],
        gear.map(({ item, ids }) => [
          item.name,
          ids.length,
          capital(itemFacts(asItSeems(item))),
          item.worn ? "Worn" : titled(item.place),
        ]),
      ),
    ),
    part("Notes", h("div.ruled")),
  );
}

/** @param {[string, Child][]} facts */
const boxes = (facts) =>
  h(
    "dl.facts",
    facts.map(([label, value]) => h("div", h("dt", label), h("dd", value))),
  );
