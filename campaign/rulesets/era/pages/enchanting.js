/** Choosing arrows to enchant by sort and number, with what that costs. */

import {
  castChoices,
  controls,
  field,
  h,
  isDead,
  itemName,
  nameOf,
  numberInput,
  shown,
  stacked,
  titled,
} from "campaign";

/** @param {Item} item */
export const isPlainArrow = ({ kind, enchantment, place }) => kind === "arrow" && !enchantment && place !== "lost";

/** Those outside the party are the game master's to name. */
export const enchanters = () => castChoices(({ magic_user, status }) => magic_user && status === "alive");

/** A game master needn't say who enchants, but someone living must have the Q'ort for a spell. */
export function canEnchant() {
  const { house } = shown.state;
  const least = Math.min(...Object.values(house.spells ?? {}).map(({ bound }) => bound));
  const sources = castChoices((each, id) => controls(id) && !isDead(each) && each.qort?.available >= least);
  return sources.length > 0 && (shown.isGm || enchanters().length > 0);
}

/** @returns {Choice[]} */
export const spellChoices = () =>
  Object.entries(shown.state.house.spells).map(([name, { bound, recall_cost }]) => [
    name,
    `${titled(name)}: binds ${bound}, recalls for ${recall_cost}`,
  ]);

/** @param {Json} draft */
export function arrowsToEnchant(draft) {
  const arrows = Object.entries(shown.state.items).filter(
    ([, item]) => item.owner && controls(item.owner) && isPlainArrow(item),
  );
  draft.items = draft.items?.filter((/** @type {string} */ chosen) => arrows.some(([id]) => id === chosen)) ?? [];
  return h(
    "fieldset.group",
    h("legend.label", "How many arrows"),
    h(
      "div.fields",
      stacked(arrows, (item) => item).map((sort) => howMany(draft, sort)),
    ),
    h("p.hint", { role: "status" }, arrows.length ? cost(draft) : "There is no arrow without a spell."),
  );
}

/** @param {Json} draft @param {Stack} sort */
function howMany(draft, { item, ids }) {
  /** @type {string[]} */
  const others = draft.items.filter((/** @type {string} */ id) => !ids.includes(id));
  const count = draft.items.length - others.length;
  /** @param {Entered} event */
  const oninput = ({ target }) => (draft.items = [...others, ...ids.slice(0, Math.max(0, Number(target.value)))]);
  const whose = item.place === "carried" ? nameOf(item.owner) : `${nameOf(item.owner)}, ${item.place}`;
  const input = numberInput({ count: count || undefined }, "count", {
    min: 0,
    max: ids.length,
    placeholder: "0",
    oninput,
  });
  return field(`${itemName(item)} (${whose})`, input, `Of ${ids.length}`);
}

/** @param {Json} draft */
function cost({ items, spell, source }) {
  const { characters, house } = shown.state;
  /** @type {Map<string, number>} */
  const bound = new Map();
  for (const id of house.spells[spell] ? items : []) {
    const giver = source ?? shown.state.items[id].owner;
    bound.set(giver, (bound.get(giver) ?? 0) + house.spells[spell].bound);
  }
  const lines = [...bound].map(([id, points]) => {
    const available = characters[id]?.qort?.available;
    return `Binds ${points} Q'ort of ${nameOf(id)}${available === undefined ? "" : `, who has ${available} available`}.`;
  });
  return lines.join(" ");
}
