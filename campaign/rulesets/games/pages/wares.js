/** What a game gives a shop: gear from its compendium, and coins. */

import { action, button, h, openDialog, refusal, send, shown } from "campaign";
import { game } from "./game.js";
import { finder, pickable, tally } from "./library.js";

/** In the largest everyday coin that it is a whole number of. @param {number} price */
export function priced(price) {
  const coins = Object.entries(game().coins ?? {})
    .filter(([, { change }]) => change !== false)
    .map(([name, { worth }]) => ({ name, count: Number((price / worth).toFixed(6)) }))
    .sort((a, b) => a.count - b.count);
  const coin = coins.find(({ count }) => Number.isInteger(count)) ?? coins.at(-1);
  return coin && `${coin.count.toLocaleString()} ${coin.name}`;
}

export const shopTools = () => shown.state.game && action("From the compendium", openStocking, { look: "small" });

function openStocking() {
  /** @type {Json} */
  const filter = {};
  /** @type {string[]} */
  const picks = [];
  const find = finder(filter);
  openDialog(
    `Wares for ${shown.state.shop.name}`,
    (dialog) => {
      /** @param {Json} fields */
      const stock = (fields) => () => dialog.attempt(() => send({ type: "stock_shop", ...fields }));
      const wares = picks.map((name) => ({ name }));
      return [
        find({ kind: "gear" }, pickable(picks, {})),
        h(
          "div.dialog-foot",
          refusal(dialog.problem),
          h(
            "div.buttons",
            tally(picks),
            filter.among && button("Add the whole list", stock({ lists: [filter.among], wares })),
            action("Add", stock({ wares }), { look: "primary", disabled: !picks.length || dialog.isBusy }),
          ),
        ),
      ];
    },
    "tall",
  );
}
