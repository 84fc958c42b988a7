/** A player's own page: whose turn it is, the sheet, and the dice. */

import { segments, select } from "../components/controls.js";
import { empty, part } from "../components/layout.js";
import { named, ownCharacters } from "../core/characters.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { choice } from "../core/vdom.js";
import { diceTray } from "../play/dice-tray.js";
import { sheet } from "../play/sheet.js";
import { shopNotice } from "../play/shop.js";
import { turnBar } from "../play/turns.js";

const SIDE_BY_SIDE = 3;

const characterAmong = choice();
let lastTurn = "";

/** Of a seat's characters, the one whose turn came last. @param {string[]} own */
function lastToGo(own) {
  const { order = [], waiting = [], turn = "", round = 1 } = shown.state.encounter ?? {};
  const gone = [...(round > 1 ? order : []), ...order.filter((id) => !waiting.includes(id)), turn];
  return gone.findLast((id) => own.includes(id));
}

export function playerView() {
  const own = ownCharacters();
  const turn = shown.state.encounter?.turn ?? "";
  // Otherwise "Your turn" would stand over the buttons of the seat's other character.
  if (turn !== lastTurn && own.includes(turn)) characterAmong.forget();
  lastTurn = turn;
  const whose = characterAmong(own, lastToGo(own));
  const character = whose.value;
  const dice = part("Dice", diceTray(character));
  const switcher =
    own.length > SIDE_BY_SIDE
      ? select(whose, "value", named(own), { "aria-label": "Character" })
      : segments(whose, "value", "Character", named(own));
  return [
    ruleSets.map((each) => each.notice?.()),
    turnBar(),
    shopNotice(),
    own.length > 1 && switcher,
    character
      ? sheet(character, { isOwn: true, dice })
      : [empty("This seat has no character yet. The game master can give it one, under Seats."), dice],
  ];
}
