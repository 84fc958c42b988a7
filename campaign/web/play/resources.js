/** Whatever a table counts: spell slots, gold, sanity. Without a character, it is the party's. */

import { act, iconAction } from "../components/command-buttons.js";
import { openMenu } from "../components/dialogs.js";
import { secretTag } from "../components/layout.js";
import { ruleSets } from "../core/rulesets.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { controls } from "../forms/permissions.js";
import { traced } from "../history/value-history.js";
import { openAmount } from "./amount-dialog.js";
import { dial, gauge, isAClock, pips, poolText, resourceLabel, scale } from "./gauges.js";

/** @import { Resource } from "./gauges.js" */

/**
 * The resources that a card shows: what a character has to spend, or has marked.
 * @param {Character} character @returns {[string, Resource][]}
 */
export const atAGlance = (character) =>
  Object.entries(character.resources ?? {}).filter(
    ([name, { current, max }]) => (max || current) && !ruleSets.some((each) => each.isBackstage?.(character, name)),
  );

/** @param {[string, Resource]} resource */
export const resourceTag = ([name, pool]) =>
  h("span.supply", { key: name }, h("span", resourceLabel(name)), gauge(pool));

/** @param {Record<string, Resource>} [resources] @param {string} [character] */
export function resourceRows(resources = {}, character) {
  const rows = Object.entries(resources)
    .filter(([, pool]) => character || !isAClock(pool))
    .map(([name, pool]) =>
      h(
        "li",
        { key: name },
        h(
          "span.grow",
          h("strong", resourceLabel(name)),
          " ",
          pool.secret && secretTag("Secret"),
          pips(pool),
          scale(pool),
        ),
        counter(name, pool, character),
      ),
    );
  return rows.length > 0 && h("ul.rows.tight", rows);
}

/** The party's. @param {boolean} [isOnlyShown] */
export function clocks(isOnlyShown = false) {
  const all = Object.entries(shown.state.party.resources ?? {}).filter(([, pool]) => isAClock(pool));
  /** @param {[string, Resource]} clock */
  const face = ([name, pool]) =>
    h(
      "li.clock",
      { key: name, class: [pool.secret && "secret"] },
      dial(pool),
      h("span.grow", h("strong", resourceLabel(name)), " ", pool.secret && secretTag("Secret")),
      !isOnlyShown && h("span.row", counter(name, pool)),
    );
  return all.length > 0 && h("ul.clocks", { "aria-label": "Clocks" }, all.map(face));
}

/** @param {string} resource @param {Resource} pool @param {string} [character] */
function counter(resource, pool, character) {
  const mayChange = character ? controls(character) : shown.seat.role !== "viewer";
  const holder = character ? `characters.${character}` : "party";
  const one = { character, resource, amount: 1 };
  const [less, more] = !character && isAClock(pool) ? ["Turn back", "Tick"] : ["Spend 1 of", "Gain 1 of"];
  return [
    mayChange && iconAction("minus", `${less} ${resource}`, { type: "spend", ...one }),
    h("span.count", traced(`${holder}.resources.${resource}.current`, resource, poolText(pool))),
    mayChange && iconAction("plus", `${more} ${resource}`, { type: "gain", ...one }),
    mayChange && iconAction("more", `More for ${resource}`, () => openResourceMenu({ character, resource }, pool)),
  ];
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
