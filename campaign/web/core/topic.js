/** A topic that isn't in the state, such as the bestiary. It is asked about, and again whenever it may have changed. */

import { C, get } from "./api.js";
import { follow } from "./live.js";
import { remote } from "./remote.js";

/** @param {RegExp} changedBy The types of its events. */
export function topic(changedBy) {
  let changes = 0;
  follow((entry) => {
    if (entry?.events.some(({ type }) => changedBy.test(type))) changes += 1;
  });

  /** A value that changes whenever an entry changes the topic. */
  const edition = () => changes;

  /**
   * Make a `remote` for the topic. Each place that asks needs its own.
   * @returns {(path: string, query?: Json, ...alsoOn: unknown[]) => Answer<any>}
   */
  function asking() {
    const ask = remote((/** @type {string} */ path, /** @type {Json} */ query, /** @type {unknown} */ _on) =>
      get(C + path, query).then((value) => ({ path, value })),
    );
    return (path, query = {}, ...alsoOn) => {
      const { value, problem, isStale } = ask(path, query, [edition(), alsoOn]);
      // The last answer stays in view only while it is about the same thing.
      return { value: value?.path === path ? value.value : undefined, problem: isStale ? undefined : problem, isStale };
    };
  }

  return { asking, edition };
}
