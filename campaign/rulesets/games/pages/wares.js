/** What a game gives a shop: gear from its compendium, and coins. */

import { action, button, field, h, numberInput, numeral, openDialog, refusal, send, shown } from "campaign";
import { game } from "./game.js";
import { finder, pickable, tally } from "./library.js";

/** In everyday coins, the largest first. @param {number} price */
export function priced(price) {
  const coins = Object.entries(game().coins ?? {})
    .filter(([, { change }]) => change !== false)
    .sort(([, a], [, b]) => b.worth - a.worth);
  let left = price;
  const parts = coins.map(([name, { worth }], index) => {
    const exact = Number((left / worth).toFixed(6));
    const count = index === coins.length - 1 ? exact : Math.floor(exact);
    left -= count * worth;
    return count > 0 && `${numeral(count)} ${name}`;
  });
  return parts.filter(Boolean).join(" ") || (coins[0] && `0 ${coins[0][0]}`);
}

/** The coins among some resources, the largest first. @param {Json} resources */
export function purse(resources) {
  const coins = Object.entries(game().coins ?? {}).sort(([, a], [, b]) => b.worth - a.worth);
  const names = Object.keys(resources);
  const held = coins.flatMap(([coin]) => names.filter((name) => name.toLowerCase() === coin.toLowerCase()));
  return coins.length > 0 ? held : undefined;
}

/** The coin in which prices are given. */
const unit = () =>
  shown.state.shop.currency ?? Object.entries(game().coins ?? {}).find(([, it]) => it.worth === 1)?.[0];

export const shopTools = () => shown.state.game && action("From the compendium", openStocking, { look: "small" });

function openStocking() {
  /** @type {Json} */
  const filter = {};
  /** @type {string[]} */
  const picks = [];
  /** What the game master asks for each that has no value. @type {Map<string, {price?: number}>} */
  const unvalued = new Map();
  const find = finder(filter);
  /** @param {import("./library.js").Listed} entry */
  const row = (entry) => {
    if (entry.value === undefined && !unvalued.has(entry.name)) unvalued.set(entry.name, {});
    return pickable(picks, {})(entry);
  };
  /** @param {string} name */
  const priceBox = (name) => {
    const asked = unvalued.get(name);
    const label = `Price of ${name}${unit() ? `, in ${unit()}` : ""}`;
    return asked && h("div", { key: name }, field(label, numberInput(asked, "price", { min: 0, step: "any" })));
  };
  openDialog(
    `Wares for ${shown.state.shop.name}`,
    (dialog) => {
      /** @param {Json} fields */
      const stock = (fields) => () => {
        const wares = picks.map((name) => ({ name, ...unvalued.get(name) }));
        return dialog.attempt(() => send({ type: "stock_shop", wares, ...fields }));
      };
      return [
        find({ kind: "gear" }, row),
        h(
          "div.dialog-foot",
          picks.some((name) => unvalued.has(name)) && h("div.fields.prices", picks.map(priceBox)),
          refusal(dialog.problem),
          h(
            "div.buttons",
            tally(picks),
            filter.among && button("Add the whole list", stock({ lists: [filter.among] })),
            action("Add", stock({}), { look: "primary", disabled: !picks.length || dialog.isBusy }),
          ),
        ),
      ];
    },
    "tall",
  );
}
