/** A player's own page: whose turn it is, the sheet, and the dice. */

import { named, ownCharacters } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { segments, select } from "../parts/controls.js";
import { empty, part } from "../parts/layout.js";
import { sheet } from "../play/sheet.js";
import { diceTray } from "../play/tray.js";
import { turnBar } from "../play/turns.js";

const SIDE_BY_SIDE = 3;

const choice = { character: "", turn: "" };

export function playerView() {
  const own = ownCharacters();
  const turn = shown.state.encounter?.turn ?? "";
  // Otherwise "Your turn" would stand over the buttons of the seat's other character.
  if (turn !== choice.turn && own.includes(turn)) choice.character = turn;
  choice.turn = turn;
  if (!own.includes(choice.character)) [choice.character] = own;
  const { character } = choice;
  const dice = part("Dice", diceTray(character));
  const switcher =
    own.length > SIDE_BY_SIDE
      ? select(choice, "character", named(own), { "aria-label": "Character" })
      : segments(choice, "character", "Character", named(own));
  return [
    turnBar(),
    own.length > 1 && switcher,
    character
      ? sheet(character, { isOwn: true, dice })
      : [empty("This seat has no character yet. The game master can give it one, under Seats."), dice],
  ];
}
