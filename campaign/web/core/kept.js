/** Small things that this browser remembers. Where storage is blocked or full, they last as long as the page. */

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
