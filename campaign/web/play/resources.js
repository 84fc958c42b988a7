/** Whatever a table counts: spell slots, gold, sanity. Without a character, it is the party's. */

import { send } from "../core/actions.js";
import { controls } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { signed } from "../core/words.js";
import { openCommand, openEdit } from "../forms/command.js";
import { traced } from "../history/why.js";
import { act, iconAction } from "../parts/acting.js";
import { openMenu } from "../parts/dialogs.js";
import { secretTag, tag } from "../parts/layout.js";
import { openAmount } from "./amount.js";
import { MOST_BOXES } from "./meters.js";

const ON_A_CARD = 3;
const MOST_STEPS = 24;

/** @typedef {{current: number, max?: number, min?: number, track?: boolean, secret?: boolean, by_player?: boolean}} Resource */

/** @param {Resource} pool */
export const poolText = ({ current, max }) =>
  (current < 0 ? signed(current) : current) + (max === undefined ? "" : ` / ${max}`);

/** @param {Record<string, Resource>} [resources] */
export const resourceTags = (resources = {}) =>
  Object.entries(resources)
    .filter(([, { track, current }]) => !track || current > 0)
    .slice(0, ON_A_CARD)
    .map(([name, pool]) => tag(`${name} ${poolText(pool)}`));

/** @param {Record<string, Resource>} [resources] @param {string} [character] */
export function resourceRows(resources = {}, character) {
  const mayChange = character ? controls(character) : shown.seat.role !== "viewer";
  const holder = character ? `characters.${character}` : "party";
  const rows = Object.entries(resources).map(([resource, pool]) => {
    const one = { character, resource, amount: 1 };
    return h(
      "li",
      { key: resource },
      h("span.grow", h("strong", resource), " ", pool.secret && secretTag("Secret"), boxes(pool), scale(pool)),
      mayChange && iconAction("minus", `Spend 1 of ${resource}`, { type: "spend", ...one }),
      h("span.count", traced(`${holder}.resources.${resource}.current`, resource, poolText(pool))),
      mayChange && iconAction("plus", `Gain 1 of ${resource}`, { type: "gain", ...one }),
      mayChange && iconAction("more", `More for ${resource}`, () => openResourceMenu({ character, resource }, pool)),
    );
  });
  return rows.length > 0 && h("ul.rows.tight", rows);
}

/** A track's boxes, as they are ticked on paper. @param {Resource} pool */
const boxes = ({ track, current, max = 0 }) =>
  track &&
  max <= MOST_BOXES &&
  h(
    "span.boxes",
    { "aria-hidden": true },
    Array.from({ length: max }, (_, index) => h("i", { class: [index < current && "ticked"] })),
  );

/** One that can go below 0 fills outwards from there, a step for each point. @param {Resource} pool */
function scale({ min = 0, current, max }) {
  if (min >= 0) return undefined;
  if (max === undefined || max - min > MOST_STEPS) return h("small.hint", `down to ${signed(min)}`);
  const steps = Array.from({ length: max - min + 1 }, (_, index) => min + index).map((at) =>
    h("i", { class: [!at && "zero", at < 0 && at >= current && "below", at > 0 && at <= current && "above"] }),
  );
  return h("span.scale", { role: "img", "aria-label": `From ${signed(min)} to ${max}` }, steps);
}

/** @param {{character?: string, resource: string}} which @param {Resource} pool */
function openResourceMenu(which, pool) {
  /** @param {string} type */
  const change = (type) => (/** @type {number} */ amount) => send({ type, ...which, amount });
  // Anyone may tick a game master's clock, but not reshape or remove it.
  const isTheGames = which.character && shown.state.game?.tracks?.[which.resource];
  const hasSay = Boolean(shown.isGm || !pool.track || pool.by_player || isTheGames);
  const options = { title: which.resource, only: hasSay ? undefined : ["current"] };
  openMenu(which.resource, [
    {
      label: "Spend or gain several",
      icon: "plus",
      run: () => openAmount(which.resource, ["Spend", change("spend")], ["Gain", change("gain")]),
    },
    {
      label: "Set it",
      icon: "quill",
      run: () => openEdit("set_resource", which, { current: pool.current, max: pool.max }, options),
    },
    shown.isGm &&
      !which.character && {
        label: pool.secret ? "Show the table" : "Keep it secret",
        icon: pool.secret ? "eye" : "secret",
        run: () => act({ type: "set_resource", ...which, secret: !pool.secret }),
      },
    hasSay && {
      label: "Remove it",
      icon: "close",
      look: "danger",
      run: () => openCommand("remove_resource", which, { only: [], title: `Remove ${which.resource}` }),
    },
  ]);
}
