/** Where each arrow is, and calling the enchanted ones back. */

import { action, controls, gearOf, grouped, h, isDead, itemRow, part, shown, stacked, tag, titled } from "campaign";

const SHAFTS_AT_MOST = 60;
const PLACE_LOOKS = { carried: "good", loosed: "warm", lost: "bad" };

/** @param {Item} item */
export const isCallable = ({ place, enchantment, owner }) =>
  place === "loosed" && Boolean(enchantment) && shown.state.characters[owner ?? ""]?.status === "alive";

/** @param {string} character */
export function quiver(character) {
  const arrows = gearOf(character).filter(([, { kind }]) => kind === "arrow");
  if (!arrows.length) return undefined;
  const enchanted = arrows.filter(([, item]) => item.enchantment);
  const plain = arrows.filter(([, item]) => !item.enchantment);
  const callable = enchanted.filter(([, item]) => isCallable(item) && !item.hidden).map(([id]) => id);
  const small = { look: "small" };
  return part(
    "Quiver",
    h(
      "ul.rows.tight",
      enchanted.map(enchantedRow),
      stacked(plain, ({ place, ...alike }) => alike).map(({ ids }) =>
        sheafRow(plain.filter(([id]) => ids.includes(id))),
      ),
    ),
    controls(character) &&
      !isDead(shown.state.characters[character]) &&
      h(
        "div.tools",
        callable.length > 1 && action(`Recall all ${callable.length}`, { type: "recall", items: callable }, small),
        arrows.some(([, item]) => item.place === "loosed") &&
          action("Pick up loosed arrows", { type: "collect_arrows", characters: [character] }, small),
      ),
  );
}

/** @param {Held} arrow */
function enchantedRow([id, item]) {
  const recall = { look: "small primary", "aria-label": `Recall ${item.name}` };
  return itemRow({ item, ids: [id] }, undefined, [
    tag(titled(item.place), PLACE_LOOKS[item.place]),
    isCallable(item) && controls(item.owner) && action("Recall", { type: "recall", items: [id] }, recall),
  ]);
}

/** Plain arrows that are alike share a row, with a mark for each. @param {Held[]} sheaf */
function sheafRow(sheaf) {
  const places = grouped(sheaf, ([, item]) => item.place);
  const tally = Object.keys(PLACE_LOOKS).filter((place) => places.has(place));
  const ordered = tally.flatMap((place) => places.get(place) ?? []);
  const below = [
    h("p.hint", tally.map((place) => `${places.get(place)?.length} ${place}`).join(" · ")),
    sheaf.length <= SHAFTS_AT_MOST &&
      h(
        "div.shafts",
        ordered.map(([, item]) => h("i", { class: [item.place] })),
      ),
  ];
  return itemRow({ item: ordered[0][1], ids: ordered.map(([id]) => id) }, below);
}
