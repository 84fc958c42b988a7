/** Where bound Q'ort sits, and an arrow's damage by range. */

import {
  answered,
  C,
  choice,
  empty,
  everyone,
  get,
  h,
  holderOf,
  lineChart,
  live,
  nameOf,
  picture,
  remote,
  schemas,
  select,
  shown,
  solid,
  stacked,
  table,
  titled,
} from "campaign";

const arrowAmong = choice();

export function boundQort() {
  const { characters, items } = shown.state;
  const sources = everyone().filter((id) => characters[id].qort?.bound);
  const most = Math.max(...sources.map((id) => characters[id].qort?.total ?? 0));
  /** @param {string} id */
  const row = (id) => {
    const { total, bound, bound_in = {} } = /** @type {import("./qort.js").Qort} */ (characters[id].qort);
    const seen = Object.entries(bound_in)
      .filter(([item]) => items[item])
      .map(([item, points]) => ({
        points,
        place: items[item].place,
        text: `${items[item].name}, ${items[item].place}${items[item].owner === id ? "" : `, with ${holderOf(items[item])}`}`,
      }));
    const unseen = bound - seen.reduce((sum, { points }) => sum + points, 0);
    const shares = unseen ? [...seen, { points: unseen, place: "lost", text: "Out of sight" }] : seen;
    return h(
      "li",
      { key: id },
      h("p", h("strong.name", nameOf(id)), h("span.hint", ` ${bound} of ${total} bound`)),
      h(
        "div.track",
        { vars: { share: total / most } },
        shares.map(({ points, place }) => h("i", { class: [place], vars: { share: points / total } })),
      ),
      h(
        "p.qort-key",
        shares.map(({ points, place, text }) => h("span", { class: [place] }, `${points} in ${text}`)),
      ),
    );
  };
  return picture(
    "Where bound Q'ort sits",
    undefined,
    sources.length ? h("ul.bindings", sources.map(row)) : empty("None is bound. Enchanting an arrow binds some."),
  );
}

const damages = remote((/** @type {Json} */ query, /** @type {unknown[]} */ ..._changes) =>
  get(`${C}/damage-by-range`, query),
);

/** The campaign's own arrows, by id, and then the rule book's, by weight. @returns {Choice[]} */
function arrowChoices() {
  const held = Object.entries(shown.state.items).filter(([id, { kind }]) => kind === "arrow" && live.state?.items[id]);
  const sorts = stacked(held, ({ name, grains }) => [name, grains]);
  /** @type {number[]} */
  const weights = solid(schemas.add_item.properties.grains ?? {}).examples ?? [];
  return [
    ...sorts.map(({ item, ids }) => /** @type {Choice} */ ([ids[0], `${item.name} (${item.grains})`])),
    ...weights.map((grains) => /** @type {Choice} */ ([grains, `${grains} grains`])),
  ];
}

export function damageByRange() {
  const choices = arrowChoices();
  if (!choices.length) return undefined;
  const arrow = arrowAmong(choices.map(([value]) => value));
  const query = { [typeof arrow.value === "number" ? "grains" : "arrow"]: arrow.value };
  const tools = select(arrow, "value", choices, { "aria-label": "Arrow" });
  const chart = answered(damages(query, live.state?.house, live.state?.items[arrow.value]), ({ yards, armors }) => {
    /** @type {[string, (number | null)[]][]} */
    const rows = Object.entries(armors);
    const series = rows.map(([name, means]) => ({
      name: titled(name),
      points: means.flatMap((mean, index) =>
        mean === null ? [] : [/** @type {[number, number]} */ ([yards[index], mean])],
      ),
    }));
    const ticks = yards.map((/** @type {number} */ distance) => [distance, `${distance} yd`]);
    const figures = rows.map(([name, means]) => [titled(name), ...means.map((mean) => mean?.toFixed(1) ?? "—")]);
    return [
      lineChart("Average damage by range, for each armor", series, { ticks }),
      h(
        "details",
        h("summary", "The figures"),
        table("Average damage", ["Armor", ...yards.map((/** @type {number} */ distance) => `${distance} yd`)], figures),
      ),
    ];
  });
  return picture("Damage by range", tools, chart);
}
