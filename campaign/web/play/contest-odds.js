/** The odds of an attack or a check, as the server reckons them from what this seat may know. */

import { C, call } from "../core/api.js";
import { nameOf } from "../core/characters.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { h } from "../core/vdom.js";
import { percent } from "../core/words.js";
import { explained, labelFor } from "../forms/wording.js";

/** @param {Record<string, string>} [labels] The form's own. @returns {(command: Command, needed: string[], isFrozen: boolean) => Child} */
export function oddsPanel(labels) {
  const odds = remote((/** @type {Command} */ command, /** @type {number} */ _position) =>
    call("POST", `${C}/odds`, command),
  );
  let position = live.position;
  return (command, needed, isFrozen) => {
    if (!isFrozen) position = live.position;
    const missing = needed.find((name) => command[name] === undefined);
    /** @type {Answer<Json>} */
    const { value, problem, isStale } = missing ? { isStale: false } : odds(command, position);
    const waiting = missing
      ? `The odds wait for: ${labelFor(missing, command.type).toLowerCase()}.`
      : problem && explained(problem, labels);
    return h(
      "div.odds",
      { role: "status", "aria-label": "The odds", "aria-busy": isStale },
      value ? figures(value) : h("p.hint", waiting),
    );
  };
}

/** @param {Json} odds */
function figures({ chance, distribution, on_hit, drop, assumes, hits, targets = {} }) {
  /** @param {string} number @param {string} meaning */
  const odd = (number, meaning) => h("p.odd", h("strong", number), h("span.hint", meaning));
  return [
    odd(percent(chance), distribution || hits ? "to hit" : "to succeed"),
    on_hit && odd(on_hit.mean.toFixed(1), "damage per hit"),
    hits && odd(hits.mean.toFixed(1), "hits on average"),
    hits && distribution && odd(distribution.mean.toFixed(1), "damage in all"),
    drop !== undefined && odd(percent(drop), "to drop them"),
    Object.keys(targets).length > 1 && Object.entries(targets).map(onOneTarget),
    assumes && h("p.hint", assumes),
  ];
}

/** @param {[string, Json]} target */
function onOneTarget([id, { chance, hits, drop }]) {
  const drops = drop === undefined ? "" : `, ${percent(drop)} to drop`;
  return h("p.hint", `${nameOf(id)}: ${percent(chance)} to hit, ${hits.mean.toFixed(1)} hits${drops}`);
}
