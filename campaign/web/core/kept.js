/** Small things that this browser remembers. Where storage is blocked or full, they last as long as the page. */

import { campaignId } from "./api.js";

/**
 * @template T
 * @param {string} name @param {T} initial @param {"localStorage" | "sessionStorage"} [shelf]
 * @returns {{get(): T, set(value: T): void}}
 */
export function kept(name, initial, shelf = "localStorage") {
  let value = initial;
  try {
    value = JSON.parse(window[shelf].getItem(name) ?? "null") ?? initial;
  } catch {
    // The initial value stands.
  }
  return {
    get: () => value,
    set(next) {
      value = next;
      try {
        window[shelf].setItem(name, JSON.stringify(next));
      } catch {
        // It is still remembered above.
      }
    },
  };
}

/**
 * Something that belongs to one seat, so that two tabs of one browser don't mix.
 * @template T @param {string} name @param {() => T} initial @returns {(seat: string) => {get(): T, set(value: T): void}}
 */
export function keptBySeat(name, initial) {
  const shelves = new Map();
  return (seat) => {
    if (!shelves.has(seat)) shelves.set(seat, kept(`${name}:${campaignId}:${seat}`, initial()));
    return shelves.get(seat);
  };
}
