/** Looking up characters and their gear in the state that is shown. */

import { live } from "./live.js";
import { shown } from "./shown.js";
import { onceForEach } from "./vdom.js";

const byOwner = onceForEach((/** @type {State["items"]} */ items) =>
  grouped(Object.entries(items), ([, item]) => item.owner ?? ""),
);

/** @param {string | undefined} id */
export const nameOf = (id) => shown.state.characters[id ?? ""]?.name ?? "Someone unseen";

/** A character's items, or without an owner, those in the party's stash. @param {string} [owner] @returns {Held[]} */
export const gearOf = (owner = "", { items } = shown.state) => byOwner(items).get(owner) ?? [];

/** @template T @param {T[]} things @param {(thing: T) => string} keyOf @returns {Map<string, T[]>} */
export function grouped(things, keyOf) {
  const groups = new Map();
  for (const thing of things) {
    const key = keyOf(thing);
    if (groups.has(key)) groups.get(key).push(thing);
    else groups.set(key, [thing]);
  }
  return groups;
}

/** @param {Item} item */
export const holderOf = ({ owner }) => (owner ? nameOf(owner) : "the stash");

/** @param {Character} character */
export const isDead = ({ status }) => status === "dead" || status === "at_rest";

export const ownCharacters = () => shown.seat.characters.filter((id) => shown.state.characters[id]);

/** Everyone outside the party, with the dead last. */
export function others() {
  const { characters } = shown.state;
  const ids = Object.keys(characters).filter((id) => !characters[id].party);
  return ids.sort((a, b) => Number(isDead(characters[a])) - Number(isDead(characters[b])));
}

export const everyone = () => [...shown.state.party.members, ...others(), ...shown.state.party.fallen];

export const living = () => everyone().filter((id) => !isDead(shown.state.characters[id]));

/** @param {string[]} ids @returns {Choice[]} */
export const named = (ids) =>
  ids.map((id) => [id, nameOf(id) + (shown.state.characters[id]?.hidden ? " (hidden)" : "")]);

/** The names of all characters, items and seats. */
export const allNames = () =>
  [shown.state?.characters ?? {}, shown.state?.items ?? {}, live.seats].flatMap((all) =>
    Object.values(all).map(({ name }) => name),
  );
