/** What Era's generated forms can't tell from the schemas, and how its commands look in the menus. */

import { act, atHand, gearChoices, living, openCommand, shown } from "campaign";
import { arrowsToEnchant, canEnchant, enchanters, isPlainArrow, spellChoices } from "./enchanting.js";
import { boundArrows, mayDispel, openDispel } from "./qort.js";
import { isCallable } from "./quiver.js";

/** @param {Json} draft */
const loosedArrows = ({ characters }) =>
  gearChoices(
    ({ place, owner }) =>
      place === "loosed" && (characters?.length ? characters : shown.state.party.members).includes(owner),
  );

/** @param {Item} item */
const isCollectable = ({ place, owner = "" }) => place === "loosed" && living().includes(owner);

/** @type {Record<string, FieldAdvice>} */
export const fields = {
  qort: { current: ({ qort }) => qort?.total },
  spent_qort: { isRare: true, current: ({ qort }) => qort?.spent },
  qort_recovery: { isRare: true },
  qort_progression: { isRare: true },
  fatigue: { isRare: true },
  armor: { suggestions: () => Object.keys(shown.state.house.armors ?? {}) },
  bow: { choices: atHand("bow"), isDependent: true },
  arrow: { choices: atHand("arrow"), isDependent: true },
  weapon: { choices: atHand("weapon"), isDependent: true },
  lost: { choices: loosedArrows, isDependent: true },
  spell: { choices: spellChoices },
  enchanter: { choices: enchanters, isRequired: () => !shown.isGm },
  "enchant.items": { control: arrowsToEnchant },
  "dog_throw.skill": {
    suggestions: ({ character }) => Object.keys(shown.state.characters[character]?.attributes ?? {}),
  },
  "recall.items": { choices: () => gearChoices(isCallable) },
  "dispel.item": { choices: boundArrows },
};

/** @type {Record<string, Offer>} */
export const offers = {
  recall: {
    label: "Recall with the way blocked",
    icon: "undo",
    when: isCallable,
    run: (id) => act({ type: "recall", items: [id], obstructed: true }),
  },
  enchant: {
    isPossible: () => canEnchant() && gearChoices(isPlainArrow).length > 0,
    when: (item) => isPlainArrow(item) && living().includes(item.owner),
    run: (id) => openCommand("enchant", { items: [id] }),
  },
  dispel: {
    icon: "close",
    look: "danger",
    when: ({ enchantment }) => enchantment && mayDispel(enchantment.source),
    run: (id, { name }) => openDispel(id, name),
  },
  collect_arrows: { icon: "pointer", isPossible: () => gearChoices(isCollectable).length > 0 },
  define_spell: {
    label: "Spells",
    defined: () => shown.state.house.spells ?? {},
    describe: ({ bound, recall_cost, past_obstacles }) => [
      `binds ${bound}`,
      `recalls for ${recall_cost}`,
      past_obstacles && "past obstacles",
    ],
  },
  define_armor: {
    label: "Your own armors",
    defined: () =>
      Object.fromEntries(Object.entries(shown.state.house.armors ?? {}).map(([name, soak]) => [name, { soak }])),
    describe: ({ soak }) => [`soaks with ${soak}`],
  },
};
