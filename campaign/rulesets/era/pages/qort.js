/** Q'ort on a sheet, and the arrows that it is bound in. */

import {
  action,
  capital,
  controls,
  everyone,
  h,
  holderOf,
  isDead,
  itemName,
  meter,
  openCommand,
  part,
  shown,
} from "campaign";

/** @typedef {{total: number, bound: number, spent: number, available: number, bound_in?: Record<string, number>}} Qort */

/** @param {Character} character @param {Trace} trace */
export function qortMeter({ qort }, trace) {
  if (!qort?.total) return undefined;
  const parts = /** @type {const} */ (["available", "spent", "bound"]);
  const figure = trace("qort.available", "Available Q'ort", [h("b", qort.available), ` / ${qort.total}`]);
  const key = parts.map((part) =>
    h("span", { class: [part] }, trace(`qort.${part}`, `${capital(part)} Q'ort`, `${qort[part]} ${part}`)),
  );
  return [
    meter(
      "qort",
      "Q'ort",
      figure,
      parts.map((part) => [qort[part] / qort.total, part]),
    ),
    h("p.qort-key", key),
  ];
}

/** @param {Character} character @returns {[string, Child][]} */
export function printedQort({ qort }) {
  if (!qort?.total) return [];
  return [["Q'ort", [`${qort.available} / ${qort.total}`, h("small", `${qort.bound} bound, ${qort.spent} spent`)]]];
}

/** @param {State["party"]} party */
export const partyQort = ({ qort }) =>
  qort?.total > 0 &&
  h(
    "p.hint",
    `The party's Q'ort: ${qort.available} available, ${qort.spent} spent and ${qort.bound} bound, of ${qort.total}.`,
  );

/** The points that a character has bound in each arrow, in sight or only felt. @param {string} source */
function bindingsOf(source) {
  const { bound_in, away } = shown.state.characters[source].qort ?? {};
  return Object.entries({ ...bound_in, ...away });
}

/** @param {string} [source] */
export function mayDispel(source = "") {
  const character = shown.state.characters[source];
  return Boolean(character) && controls(source) && !isDead(character);
}

/** A source may dispel an arrow in anyone's hands. @returns {Choice[]} */
export const boundArrows = () =>
  everyone()
    .filter(mayDispel)
    .flatMap(bindingsOf)
    .map(([id]) => {
      const item = shown.state.items[id];
      return [id, item ? `${itemName(item)} (${holderOf(item)})` : "An arrow out of sight"];
    });

/** @param {string} item @param {string} name */
export const openDispel = (item, name) => openCommand("dispel", { item }, { only: [], title: `Dispel ${name}` });

/** Arrows that hold a character's Q'ort and are in other hands. Their source can still dispel them. @param {string} source */
export function boundElsewhere(source) {
  const { items } = shown.state;
  const away = bindingsOf(source).filter(([id]) => items[id]?.owner !== source);
  const rows = away.map(([id, points]) => {
    const item = items[id];
    const name = item ? itemName(item) : "An arrow out of sight";
    return h(
      "li",
      { key: id },
      h("div.grow", h("strong", name), h("p.hint", `${points} bound`, item && ` · with ${holderOf(item)}`)),
      mayDispel(source) &&
        action("Dispel", () => openDispel(id, item?.name ?? "the arrow"), {
          look: "small",
          "aria-label": `Dispel ${name}`,
        }),
    );
  });
  return rows.length > 0 && part("Q'ort in other hands", h("ul.rows.tight", rows));
}
