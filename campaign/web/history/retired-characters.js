/** The characters who have retired, who are no longer in the state. */

import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";

const list = remote((/** @type {unknown[]} */ ..._changes) => get(`${C}/retired`));

/** Those whom this seat saw leave the story, the latest first. @returns {Choice[]} */
export function retired() {
  const { value } = list(Object.keys(live.state?.characters ?? {}));
  return (value?.characters ?? []).map((/** @type {Json} */ { id, name }) => [id, name]);
}
