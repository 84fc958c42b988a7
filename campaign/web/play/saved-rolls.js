/** Saved rolls. A character's are on their sheet, and those of a seat without one are in this browser. */

import { act } from "../components/command-buttons.js";
import { ownCharacters } from "../core/characters.js";
import { ruleSets } from "../core/rulesets.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { storedBySeat } from "../core/storage.js";

const suggested = () => ruleSets.flatMap((each) => each.savedRolls ?? []);
const stores = storedBySeat("rolls", suggested);
const store = () => stores(shown.seat.id);
let hasMoved = false;

/** A seat can't write on a sheet outside the party. @param {string} [character] */
const sheetOf = (character) => {
  const sheet = shown.state.characters[character ?? ""];
  return sheet?.hp && sheet;
};

/** @param {string} [character] @returns {string[]} */
export function savedRolls(character) {
  const sheet = sheetOf(character);
  if (sheet && shown.canAct && !hasMoved) {
    hasMoved = true;
    setTimeout(moveToSheets);
  }
  return [...new Set([...store().get(), ...(sheet?.saved_rolls ?? [])])];
}

/** What was starred in this browser goes to the seat's characters. If that fails, it stays here until next time. */
async function moveToSheets() {
  const rolls = store()
    .get()
    .filter((roll) => !suggested().includes(roll));
  const characters = ownCharacters().filter(sheetOf);
  if (!rolls.length || !characters.length) return;
  const sent = await Promise.allSettled(characters.map((character) => send({ type: "save_rolls", character, rolls })));
  if (sent.every(({ status }) => status === "fulfilled")) forget(rolls);
}

/** @param {string[]} rolls */
const forget = (rolls) =>
  store().set(
    store()
      .get()
      .filter((roll) => !rolls.includes(roll)),
  );

/** @param {string} roll @param {string} [character] */
export async function saveRoll(roll, character) {
  if (savedRolls(character).includes(roll)) return;
  if (sheetOf(character)) await send({ type: "save_rolls", character, rolls: [roll] });
  else store().set([...store().get(), roll]);
}

/** @param {string} roll @param {string} [character] */
export function removeRoll(roll, character) {
  forget([roll]);
  if (sheetOf(character)?.saved_rolls?.includes(roll)) act({ type: "save_rolls", character, remove: [roll] });
}
