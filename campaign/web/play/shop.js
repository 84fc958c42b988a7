/** The shop that the party is in: its wares, and the ways to buy, sell and stock it. */

import { action, iconAction } from "../components/command-buttons.js";
import { button, textInput } from "../components/controls.js";
import { empty, section, tag } from "../components/layout.js";
import { living, ownCharacters } from "../core/characters.js";
import { withLooks } from "../core/item-stacks.js";
import { goTo } from "../core/navigation.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { perSeat } from "../core/viewpoint.js";
import { matcher } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { handlesGear } from "../forms/permissions.js";
import { funds, priced } from "./money.js";

const SHOWN_AT_FIRST = 12;
const SMALL = { look: "small" };

const browsing = perSeat({ text: "", showsAll: false });

export function shopSection() {
  const { shop } = shown.state;
  if (!shop) return undefined;
  const names = Object.keys(shop.wares).sort((a, b) => a.localeCompare(b));
  const isLong = names.length > SHOWN_AT_FIRST;
  const found = names.filter(matcher((isLong && browsing.text) || ""));
  const listed = browsing.showsAll ? found : found.slice(0, SHOWN_AT_FIRST);
  return section(
    shop.name,
    [
      isLong && textInput(browsing, "text", { type: "search", placeholder: "Find…", "aria-label": "Find a ware" }),
      shown.isGm && [
        ruleSets.map((each) => each.shopTools?.()),
        action("Add wares", () => openCommand("stock_shop", { wares: [{}] }, { verb: "Add", only: ["wares"] }), SMALL),
        action("Close the shop", { type: "close_shop" }, { look: "small quiet" }),
      ],
    ],
    handlesGear() && h("p", [...buyers(), undefined].map(funds).join(" ")),
    listed.length
      ? h("ul.rows.tight", listed.map(wareRow))
      : empty(names.length ? "It has nothing of that name." : "Its shelves are empty."),
    found.length > listed.length && button(`Show all ${found.length}`, () => (browsing.showsAll = true), SMALL),
    h("p.hint", `It pays ${Math.round(shop.pays * 100)}% of what a thing is worth. Sell from an item's menu.`),
  );
}

/** @param {string} name */
function wareRow(name) {
  const { price, stock, description } = shown.state.shop.wares[name];
  return h(
    "li",
    { key: name },
    h(
      "div.grow",
      h("p", h("strong", name), " ", stock !== undefined && tag(stock ? `${stock} left` : "Sold out")),
      description && h("p.hint", description),
    ),
    h("span", priced(price)),
    handlesGear() && stock !== 0 && action("Buy", () => openBuying(name), { ...SMALL, "aria-label": `Buy ${name}` }),
    shown.isGm && iconAction("close", `Withdraw ${name}`, { type: "stock_shop", withdraw: [name] }),
  );
}

const buyers = () => (shown.isGm ? [] : ownCharacters().filter((id) => living().includes(id)));

/** @param {Json} draft */
const payerIn = ({ character, from_purse }) =>
  from_purse || !shown.state.characters[character] ? undefined : character;

/** @param {string} ware */
function openBuying(ware) {
  const { price } = shown.state.shop.wares[ware];
  const [character] = buyers();
  openCommand(
    "buy",
    { ware, price, character },
    {
      title: `Buy ${ware}`,
      verb: "Buy",
      help: `One costs ${priced(price)}. Without a character, it is for the stash and the purse pays.`,
      only: ["character", "count", "from_purse"],
      between: (draft) => shown.state.shop && h("p", { role: "status" }, funds(payerIn(draft))),
    },
  );
}

/** For a player's own page. */
export const shopNotice = () =>
  shown.state.shop &&
  h(
    "p.row",
    h("span.grow", h("strong", shown.state.shop.name), " is open."),
    button("Browse", () => goTo("table"), SMALL),
  );

/** @param {Item} item @param {string} id @param {number} alike @returns {(import("../components/dialogs.js").MenuItem | false)[]} */
export function shopItems(item, id, alike) {
  const { shop, items } = shown.state;
  if (!shop || item.place !== "carried") return [];
  const sell = () =>
    openCommand("sell", withLooks({ type: "sell", item: id }, items), {
      title: `Sell ${item.name}`,
      verb: "Sell",
      help: item.value ? `${shop.name} pays about ${priced(item.value * shop.pays)} for one.` : "",
      only: [...(alike > 1 ? ["count"] : []), ...(shown.isGm ? ["price"] : [])],
      required: item.value ? [] : ["price"],
    });
  const offer = () =>
    openCommand("stock_shop", { wares: [{ item: id, price: item.value }] }, { verb: "Add", only: ["wares"] });
  return [
    (shown.isGm || Boolean(item.value)) && { label: `Sell it to ${shop.name}`, icon: "star", run: sell },
    shown.isGm && !item.true_name && { label: "Offer copies in the shop", icon: "plus", run: offer },
  ];
}
