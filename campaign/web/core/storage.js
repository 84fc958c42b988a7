/** Values in the browser's storage. Where that is blocked or full, they last as long as the page. */

import { campaignId, token } from "./api.js";

/**
 * @template T
 * @param {string} name @param {T} initial @param {() => Storage} [storage] Even naming one throws where it is blocked.
 * @returns {{get(): T, set(value: T): void}}
 */
export function stored(name, initial, storage = () => localStorage) {
  let value = initial;
  /** @type {string | null} */
  let lastRead = null;
  return {
    // It is read each time, so that a change starts from what another tab has left there.
    get() {
      try {
        const text = storage().getItem(name);
        if (text !== lastRead) value = JSON.parse(text ?? "null") ?? initial;
        lastRead = text;
      } catch {
        // The last value stands.
      }
      return value;
    },
    set(next) {
      value = next;
      try {
        overwrite(storage(), name, JSON.stringify(next ?? null));
        lastRead = storage().getItem(name);
      } catch {
        // It is still remembered above.
      }
    },
  };
}

/**
 * Replaces an item in one step, since a page that is closing can be stopped between two.
 * If there is no room for the new text, the old is removed, so that nothing stale is read later.
 * @param {Storage} storage @param {string} name @param {string} text
 */
export function overwrite(storage, name, text) {
  try {
    storage.setItem(name, text);
  } catch {
    storage.removeItem(name);
  }
}

/** A hash of the link's token, too short to give it away. It is FNV-1a, since plain HTTP is offered no digest. */
export const linkHash = [...token]
  .reduce(
    (sum, envelope) => BigInt.asUintN(64, (sum ^ BigInt(envelope.charCodeAt(0))) * 0x100000001b3n),
    0xcbf29ce484222325n,
  )
  .toString(36);

/** A stored value that belongs to this link. @template T @param {string} name @param {T} initial */
export const storedByLink = (name, initial) => stored(`${name}:${campaignId}:${linkHash}`, initial);

/** Use the storage, and give undefined if it is blocked or full. @template R @param {() => R} use */
export function tryStorage(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * A stored value that belongs to this tab, and outlasts a reload.
 * @template T @param {string} name @param {T} initial
 */
export const storedByTab = (name, initial) =>
  stored(`${name}:${campaignId}:${linkHash}`, initial, () => sessionStorage);

/**
 * A stored value that belongs to one seat, so that two tabs of one browser don't mix.
 * @template T @param {string} name @param {() => T} initial @returns {(seat: string) => {get(): T, set(value: T): void}}
 */
export function storedBySeat(name, initial) {
  const stores = new Map();
  return (seat) => {
    if (!stores.has(seat)) stores.set(seat, stored(`${name}:${campaignId}:${seat}`, initial()));
    return stores.get(seat);
  };
}

/**
 * Records that are each stored by themselves, so that two tabs never write over each other's.
 * @template {{id: string}} T @param {string} name
 * @param {(removed?: T) => void} onChange Hears of each change that another tab makes, with what it removed, if anything.
 */
export function storedRecords(name, onChange) {
  const prefix = `${name}:`;
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    if (key?.startsWith(prefix)) onChange(oldValue && !newValue ? JSON.parse(oldValue) : undefined);
  });
  const items = () => Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
  return {
    /** @returns {T[]} */
    all: () => tryStorage(() => items().map(([, text]) => JSON.parse(text))) ?? [],
    /** @param {T} record */
    put: (record) => tryStorage(() => localStorage.setItem(prefix + record.id, JSON.stringify(record))),
    /** @param {string} id */
    remove: (id) => tryStorage(() => localStorage.removeItem(prefix + id)),
  };
}
