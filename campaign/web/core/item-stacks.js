/**
 * Stacks of like items. A command that names an item says how it looked, so that the server can take another like it if
 * that one has gone.
 */

import { schemas } from "../forms/schemas.js";
import { grouped } from "./characters.js";
import { isRecord } from "./merge-patch.js";

/** A key that is the same for equal values, whatever the order of their members. @param {unknown} traits */
export const likeness = (traits) => JSON.stringify(traits, sortedKeys);

/** Patches add keys in any order. @param {string} _name @param {any} value */
const sortedKeys = (_name, value) =>
  isRecord(value) ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value;

/**
 * Group the things that are alike.
 * @param {Held[]} gear @param {(item: Item) => unknown} [traitsOf] @returns {Stack[]}
 */
export function stacked(gear, traitsOf = (item) => item) {
  const groups = grouped(gear, ([, item]) => likeness(traitsOf(item)));
  return [...groups.values()].map((group) => ({ item: group[0][1], ids: group.map(([id]) => id) }));
}

/**
 * The command with its `like`, if it takes one and has none yet.
 * @template {Command} C @param {C} command @param {Record<string, Json>} items As its sender saw them. @returns {C}
 */
export function withLooks(command, items) {
  const field = schemas[command.type]?.properties.like;
  if (!field || command.like) return command;
  const seen = [command[field["x-for"]]].flat().filter((id) => Object.hasOwn(items, id));
  const like = stacked(seen.map((id) => /** @type {Held} */ ([id, items[id]])))
    .slice(0, field.maxItems)
    .map(({ item, ids }) => ({ items: ids, looks: item }));
  return like.length ? { ...command, like } : command;
}
