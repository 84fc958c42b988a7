/** What a character carries, and what can be done with each thing. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { openMenu } from "../components/dialogs.js";
import { part, secretTag, section, tag } from "../components/layout.js";
import { gearOf, living, nameOf, ownCharacters } from "../core/characters.js";
import { likeness, stacked, withLooks } from "../core/item-stacks.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h, memo } from "../core/vdom.js";
import { titled } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { menuItems } from "../forms/menu-items.js";
import { handlesGear } from "../forms/permissions.js";
import { DORMANT } from "./condition-tags.js";
import { itemFacts, kindOf, totals } from "./item-facts.js";
import { openItemEdit, openNewItem, openNewLoot } from "./item-form.js";
import { shopItems } from "./shop.js";

/** @param {string} owner */
export function gearList(owner) {
  const gear = gearOf(owner).filter(([, item]) => !kindOf(item.kind).hasPanel);
  /** @param {Stack} stack */
  const row = (stack) =>
    stack.item.place === "carried"
      ? itemRow(stack, whyWear(stack.item), wearing(stack))
      : itemRow(stack, undefined, tag(titled(stack.item.place), "warm"));
  const { items, characters, house, game } = shown.state;
  const inputs = [items, characters[owner], house, game, shown.seat, shown.canAct];
  const rows = gear.length > 0 && memo(owner, inputs, () => h("ul.rows.tight", stacked(gear).map(row)));
  const add =
    handlesGear(owner) &&
    h(
      "div.tools",
      action("Add gear", () => openNewItem(owner), { look: "small quiet", icon: "plus" }),
    );
  return (rows || add) && part("Gear", rows, inAll(owner), add);
}

/** @param {Item} item */
const whileWorn = (item) => ruleSets.map((each) => each.whileWorn?.(item)).find(Boolean);

/** @param {Item} item */
function whyWear(item) {
  const actions = (!item.worn && handlesGear(item.owner) && whileWorn(item)) || [];
  return actions.length > 0 && h("p.hint", `Wear it to add to the sheet's actions: ${actions.join(", ")}.`);
}

/** Plain things are put on from their menu. @param {Stack} stack */
function wearing({ item, ids: [id] }) {
  const { name, owner, worn, effect } = item;
  if (!handlesGear(owner)) return worn && tag("Worn", "warm");
  return (
    Boolean(worn || effect || whileWorn(item)) &&
    action(
      worn ? "Worn" : "Wear",
      { type: worn ? "take_off" : "wear", item: id },
      {
        look: `small toggle ${worn ? "" : "quiet"}`,
        icon: worn ? "check" : undefined,
        "aria-label": worn ? `Worn: take off ${name}` : `Wear ${name}`,
        "aria-pressed": Boolean(worn),
      },
    )
  );
}

/** What the party holds in common. */
export function stash() {
  const rows = stacked(gearOf()).map((stack) => itemRow(stack, undefined));
  const add = handlesGear() && action("Add loot", openNewLoot, { look: "small", icon: "plus" });
  return (rows.length > 0 || add) && section("The stash", add, rows.length > 0 && h("ul.rows.tight", rows), inAll());
}

/** @param {string} [owner] */
function inAll(owner) {
  const told = totals(gearOf(owner));
  return told && h("p.hint", told);
}

/** @param {Stack} stack @param {Child} below @param {Child} [beside] */
export function itemRow({ item, ids }, below, beside) {
  const isDormant = shown.state.characters[item.owner ?? ""]?.dormant?.items?.includes(ids[0]);
  const secrets = [
    item.hidden && "Hidden",
    item.true_name && `Really: ${item.true_name}`,
    isDormant && DORMANT,
    item.gm_notes,
  ].filter(Boolean);
  return h(
    "li",
    { key: ids[0], class: [item.hidden && "secret"] },
    h(
      "div.grow",
      h("p", h("strong", item.name), ids.length > 1 && ` × ${ids.length}`),
      h("p.hint", itemFacts(item)),
      item.description && h("p.entry-text", item.description),
      below,
      secrets.map(secretTag),
    ),
    beside,
    handlesGear(item.owner) && iconAction("more", `More for ${item.name}`, () => openItemMenu(item, ids)),
  );
}

/**
 * An item's menu. For a stack, each choice asks how many, or else acts on one.
 * @param {Item} item @param {string[]} ids
 */
function openItemMenu(item, ids) {
  const { isGm, state } = shown;
  const [id] = ids;
  const { name, kind } = item;
  // The stack may change while the menu is open, and what is chosen is for the one that was tapped.
  /** @param {Command} command */
  const actAsSeen = (command) => act(withLooks(command, state.items));
  const lose = ids.length > 1 ? "Mark one lost" : "Mark it lost";
  /** @param {Item["place"]} from @param {Item["place"]} to @param {string} label */
  const move = (from, to, label) => {
    const one = ids.find((each) => state.items[each].place === from);
    return (
      Boolean(one) &&
      /** @type {const} */ ({
        label,
        icon: "pointer",
        run: () => actAsSeen({ type: "move_item", item: one, place: to }),
      })
    );
  };
  const alike = ids.filter((each) => likeness(state.items[each]) === likeness(item)).length;
  /** @param {string} type @param {string} verb @param {string[]} only @param {Json} [preset] */
  const ask = (type, verb, only, preset) => () =>
    openCommand(type, withLooks({ type, item: id, ...preset }, state.items), {
      title: `${verb} ${name}`,
      verb,
      help: alike > 1 ? `There are ${alike}.` : "",
      only: alike > 1 ? [...only, "count"] : only,
    });
  const takers =
    item.owner || isGm ? [] : ownCharacters().filter((each) => state.party.members.includes(each) && handlesGear(each));
  const offered = item.owner ? menuItems("item", id, item) : [];
  const all = { item: id, count: alike };
  openMenu(
    ids.length > 1 ? `${name} × ${ids.length}` : name,
    [
      ...offered.filter(({ look }) => look !== "danger"),
      !ruleSets.some(({ rollsDamage }) => rollsDamage) &&
        living().includes(item.owner ?? "") &&
        item.damage && {
          label: "Roll its damage",
          icon: "die",
          run: () => act({ type: "roll", character: item.owner, expression: item.damage }),
        },
      Boolean(item.owner) &&
        item.place === "carried" && {
          label: item.worn ? "Take it off" : "Wear it",
          icon: "shield",
          run: () => actAsSeen({ type: item.worn ? "take_off" : "wear", item: id }),
        },
      move("loosed", "carried", "Pick it up"),
      isGm && move("lost", "carried", "Have it found"),
      Boolean(item.owner) && (move("loosed", "lost", lose) || move("carried", "lost", lose)),
      ...takers.map((owner) => ({
        label: takers.length > 1 ? `Take it for ${nameOf(owner)}` : "Take it",
        icon: /** @type {const} */ ("download"),
        run: ask("move_item", "Take", [], { owner, count: alike }),
      })),
      { label: "Give it to someone", icon: "people", run: ask("move_item", "Give", ["owner"]) },
      Boolean(item.owner) &&
        item.place === "carried" && {
          label: "Put it in the stash",
          icon: "upload",
          run: alike > 1 ? ask("stash_item", "Stash", [], all) : () => actAsSeen({ type: "stash_item", item: id }),
        },
      ...shopItems(item, id, alike),
      { label: "Edit", icon: "quill", run: () => openItemEdit([id, item], alike) },
      isGm &&
        !item.hidden && {
          label: "Hide it from the table",
          icon: "secret",
          run: () => actAsSeen({ type: "edit_item", ...all, hidden: true }),
        },
      item.hidden && { label: "Reveal it", icon: "eye", run: () => actAsSeen({ type: "reveal_item", ...all }) },
      item.true_name && {
        label: "Identify it",
        icon: "search",
        run: () => actAsSeen({ type: "identify_item", item: id }),
      },
      ...offered.filter(({ look }) => look === "danger"),
      {
        label: kind === "gear" ? "Use up or destroy" : "Destroy",
        icon: "close",
        look: "danger",
        run: ask("destroy_item", "Destroy", []),
      },
    ],
    () => ruleSets.map((each) => each.itemNote?.(item)),
  );
}
