/** The dice tray: tap dice or type a roll, keep the usual ones, and enter real dice face by face. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { iconButton, select, submitting, textInput } from "../components/controls.js";
import { openDialog, openForm, openMenu } from "../components/dialogs.js";
import { empty } from "../components/layout.js";
import { facesInput } from "../components/real-dice.js";
import { complain } from "../components/toasts.js";
import { C, call, withQuery } from "../core/api.js";
import { isDead, living, named } from "../core/characters.js";
import { redraw } from "../core/redraw.js";
import { remote } from "../core/remote.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { perSeat } from "../core/viewpoint.js";
import { filledIn } from "../forms/draft.js";
import { explained } from "../forms/wording.js";
import { addressed, audienceChoice } from "./audience.js";
import { openRollOdds } from "./roll-odds.js";
import { removeRoll, savedRolls, saveRoll } from "./saved-rolls.js";

const SIDES = [4, 6, 8, 10, 12, 20, 100];

const draft = perSeat({
  expression: /** @type {string | undefined} */ (undefined),
  audience: "all",
  isSpent: false,
  byHand: false,
  sheet: /** @type {string | undefined} */ (undefined),
});

/** @param {string} roll @returns {Promise<{reading: string, label: string, secret: boolean, blind: boolean}>} */
const read = (roll) => call("GET", withQuery(`${C}/reading`, { roll }));

/** Asks how the server understands a roll as it is typed. Each field needs its own. */
export function rollReader() {
  // The dialect is part of the question, so that a change of it is asked about anew.
  const reading = remote((/** @type {string} */ roll, /** @type {string} */ _dialect) => read(roll));
  return (/** @type {string} */ roll) => reading(roll, shown.state.house.dice_dialect);
}

const readingOf = rollReader();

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
  const saved = savedRolls(character);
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
    h("p.hint.reading", { "aria-live": "polite" }, expression && inWords(expression)),
    shown.isGm && !character && [expression, ...saved].some(readsASheet) && sheetChoice(),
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
      iconAction("star", "Save this roll", () => expression && save(expression, character), { disabled: !expression }),
      iconAction("more", "More for dice", () => openTrayMenu(expression, character)),
    ),
  );
}

/** How the server understands the roll, or what to write instead. @param {string} expression */
function inWords(expression) {
  const { value, problem } = readingOf(expression);
  if (!value) return problem && explained(problem);
  const notes = [value.secret && "in secret", value.blind && "blind", value.label && `labelled “${value.label}”`];
  return [`Rolls ${value.reading}`, ...notes.filter(Boolean)].join(", ");
}

/** @param {string | undefined} expression */
const readsASheet = (expression) => Boolean(expression?.includes("@"));

/** A game master has no sheet of their own, so they say whose `@DEX` is meant. */
function sheetChoice() {
  const choices = named(living());
  if (!choices.some(([id]) => id === draft.sheet)) draft.sheet = undefined;
  return h("div.row", select(draft, "sheet", choices, { "aria-label": "Whose values", blank: "Whose @ values?" }));
}

/** The player of a dead character rolls in their own name. @param {string | undefined} expression @param {string} [character] */
function roller(expression, character) {
  if (character) return isDead(shown.state.characters[character]) ? undefined : character;
  return shown.isGm && readsASheet(expression) ? draft.sheet : undefined;
}

/** @param {string} expression @param {string} [character] */
function save(expression, character) {
  return read(expression)
    .then(() => saveRoll(expression, character))
    .then(redraw, complain);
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
  const command = { type: "roll", expression, character: roller(expression, character), ...addressed(draft) };
  draft.isSpent = true;
  if (!draft.byHand || !shown.seat.real_dice) return act(command);
  const thrown = { dice: [] };
  const fields = () => facesInput(thrown, "dice", "The faces, as they fell", { autofocus: true, required: true });
  return openForm(expression, fields, "Enter the roll", () => send({ ...command, dice: filledIn(thrown.dice) }));
}

/** @param {string | undefined} expression @param {string} [character] */
function openTrayMenu(expression, character) {
  openMenu("Dice", [
    {
      label: "Show the odds",
      icon: "chart",
      run: () => openRollOdds(expression ?? "2d6", roller(expression, character)),
    },
    { label: "Remove saved rolls", icon: "star", run: () => openSavedRolls(character) },
  ]);
}

/** @param {string} [character] */
function openSavedRolls(character) {
  /** @param {string} saved */
  const row = (saved) =>
    h(
      "li",
      { key: saved },
      h("span.grow", saved),
      iconButton("close", `Remove ${saved}`, () => removeRoll(saved, character)),
    );
  openDialog(
    "Saved rolls",
    () =>
      savedRolls(character).length
        ? h("ul.rows", savedRolls(character).map(row))
        : empty("Type a roll and tap the star to keep it."),
    "narrow",
  );
}
