/** A character at a glance. */

import { controls, isDead } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { iconAction } from "../parts/acting.js";
import { qortMeter, stateTags, vitals } from "./meters.js";
import { openWound } from "./wound.js";

/** @param {string[]} ids */
export const cards = (ids) => h("ul.cards", ids.map(card));

/** @param {string} id */
function card(id) {
  const character = shown.state.characters[id];
  const canWound = controls(id) && !isDead(character);
  return h(
    "li.card",
    { key: id, class: [character.hidden && "secret"] },
    h(
      "div.card-head",
      h("h3", character.name),
      canWound && iconAction("drop", `Wound or heal ${character.name}`, () => openWound(id)),
    ),
    vitals(character),
    qortMeter(character.qort),
    h("div.chips", stateTags(character)),
  );
}
