/** The dice tray: tap dice or type a roll, keep the usual ones, and enter real dice face by face. */

import { send } from "../core/actions.js";
import { isEra } from "../core/cast.js";
import { keptBySeat } from "../core/kept.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { filledIn } from "../forms/draft.js";
import { act, action, iconAction } from "../parts/acting.js";
import { iconButton, submitting, textInput } from "../parts/controls.js";
import { openDialog, openForm, openMenu } from "../parts/dialogs.js";
import { facesInput } from "../parts/faces.js";
import { empty } from "../parts/layout.js";
import { addressed, audienceChoice } from "./audience.js";
import { openRollOdds } from "./roll-odds.js";

const SIDES = [4, 6, 8, 10, 12, 20, 100];

const draft = {
  expression: /** @type {string | undefined} */ (undefined),
  audience: "all",
  isSpent: false,
  byHand: false,
};

const shelves = keptBySeat("rolls", () => (isEra() ? ["2d10"] : /** @type {string[]} */ ([])));
const savedRolls = () => shelves(shown.seat.id);

/** @param {string} [character] Who rolls. */
export function diceTray(character) {
  const disabled = !shown.canAct;
  const expression = draft.expression?.trim();
  const typed = {
    placeholder: "2d6+3 to climb",
    "aria-label": "Dice to roll",
    autocapitalize: "off",
    spellcheck: "false",
    disabled,
  };
  const saved = savedRolls().get();
  const byHand = { "aria-pressed": draft.byHand, look: "quiet small toggle" };
  return h(
    "form.tray",
    {
      onsubmit: submitting(() => expression && roll(expression, character)),
      class: [draft.audience !== "all" && "secret"],
    },
    h(
      "div.dice",
      SIDES.map((sides) => action(`d${sides}`, () => addDie(sides), { look: `die d${sides}`, "data-repeats": true })),
    ),
    h(
      "div.row",
      textInput(draft, "expression", { ...typed, onbeforeinput: () => (draft.isSpent = false) }),
      h("button.button.primary", { disabled }, "Roll"),
    ),
    saved.length > 0 &&
      h(
        "div.chips",
        saved.map((each) =>
          action(each, () => roll(each, character), { key: each, look: "small saved", icon: "star" }),
        ),
      ),
    h(
      "div.row",
      audienceChoice(draft, "Who sees the roll", shown.isGm ? [] : [["blind", "Blind: not even you"]]),
      shown.seat.real_dice && action("Real dice", () => (draft.byHand = !draft.byHand), byHand),
      iconAction("star", "Save this roll", () => expression && savedRolls().set([...new Set([...saved, expression])]), {
        disabled: !expression,
      }),
      iconAction("more", "More for dice", () => openTrayMenu(expression, character)),
    ),
  );
}

/** Tapping a die again adds one more. After a roll, the next tap starts afresh. @param {number} sides */
function addDie(sides) {
  const before = (!draft.isSpent && draft.expression?.trim()) || "";
  const same = before.match(new RegExp(`(?<=^|\\+)(\\d+)d${sides}$`));
  draft.expression = same
    ? `${before.slice(0, same.index)}${Number(same[1]) + 1}d${sides}`
    : `${before}${before && "+"}1d${sides}`;
  draft.isSpent = false;
}

/** @param {string} expression @param {string} [character] */
function roll(expression, character) {
  const command = { type: "roll", expression, character, ...addressed(draft) };
  draft.isSpent = true;
  if (!draft.byHand || !shown.seat.real_dice) return act(command);
  const thrown = { dice: [] };
  const fields = () => facesInput(thrown, "dice", "The faces, as they fell", { autofocus: true, required: true });
  return openForm(expression, fields, "Enter the roll", () => send({ ...command, dice: filledIn(thrown.dice) }));
}

/** @param {string | undefined} expression @param {string} [character] */
function openTrayMenu(expression, character) {
  openMenu("Dice", [
    { label: "Show the odds", icon: "chart", run: () => openRollOdds(expression ?? "2d6", character) },
    { label: "Remove saved rolls", icon: "star", run: openSavedRolls },
  ]);
}

function openSavedRolls() {
  const shelf = savedRolls();
  /** @param {string} saved */
  const row = (saved) =>
    h(
      "li",
      { key: saved },
      h("span.grow", saved),
      iconButton("close", `Remove ${saved}`, () => shelf.set(shelf.get().filter((each) => each !== saved))),
    );
  openDialog(
    "Saved rolls",
    () => (shelf.get().length ? h("ul.rows", shelf.get().map(row)) : empty("Type a roll and tap the star to keep it.")),
    "narrow",
  );
}
