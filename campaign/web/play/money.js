/** Prices, and what there is to pay them with. */

import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { numeral } from "../core/words.js";

const USUAL_CURRENCY = "gold";

/** An amount in the game's coins, or undefined if it has none. @param {number} amount */
export const inCoins = (amount) => ruleSets.map((each) => each.priced?.(amount)).find(Boolean);

/** An amount in the open shop's money. @param {number} price */
export function priced(price) {
  const { currency } = shown.state.shop;
  return (!currency && inCoins(price)) || `${numeral(price)} ${currency ?? USUAL_CURRENCY}`;
}

/** What a character, or else the party, has of the open shop's money. @param {string} [character] */
export function funds(character) {
  const { shop, party, characters } = shown.state;
  const { resources = {} } = character ? characters[character] : party;
  const currency = (shop.currency ?? USUAL_CURRENCY).toLowerCase();
  const coins =
    (!shop.currency && ruleSets.map((each) => each.purse?.(resources)).find(Boolean)) ||
    Object.keys(resources).filter((each) => each.toLowerCase() === currency);
  const held = coins.filter((each) => resources[each].current > 0 && !resources[each].secret);
  const counts = held.map((each) => `${numeral(resources[each].current)} ${each}`);
  return `${character ? characters[character].name : "The purse"} has ${counts.join(" ") || "no money"}.`;
}
