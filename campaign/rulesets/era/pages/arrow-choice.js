/** The sorts of arrow in the quiver, best first for this shot. */

import {
  C,
  empty,
  explained,
  gearOf,
  get,
  h,
  itemName,
  likeness,
  live,
  percent,
  picked,
  refusal,
  remote,
  shown,
  stacked,
} from "campaign";

/** @typedef {Stack & {key: string, odds?: Json}} Sort */

/** All that bears on an arrow's flight. @param {Item} item */
const flightOf = ({ name, grains, acts_as_grains }) => ({ name, grains, acts_as_grains });

/** @param {Item} item */
const sortOf = (item) => ({
  ...flightOf(item),
  spell: item.enchantment?.spell,
  ...picked(item, ["hidden", "true_name"]),
});

/**
 * It keeps the draft's `arrow` on one of the draft's `arrowSort`. When that sort runs out, it waits to be told another.
 * @param {Json} draft @returns {() => Child}
 */
export function arrowChoice(draft) {
  const best = remote((/** @type {Json} */ query, /** @type {number} */ _position) => get(`${C}/best-arrow`, query));
  let wasAsked = false;
  /** @param {Sort} sort */
  const choose = ({ key }) => {
    draft.arrowSort = key;
    wasAsked = true;
  };
  return () => {
    const query = { ...picked(draft, ["character", "bow", "target", "ceiling_feet"]), yards: draft.yards ?? 0 };
    /** @type {Partial<Answer<Json>>} */
    const { value, problem } = draft.bow ? best(query, live.position) : {};
    const arrows = gearOf(draft.character).filter(([, { kind }]) => kind === "arrow");
    const sorts = carriedSorts(arrows, value?.arrows ?? []);
    const usable = sorts.filter(({ item, odds }) => !odds?.refusal && (wasAsked || !item.hidden));
    // An enchanted arrow is dear, so it is the first choice only of an archer who has never had another sort.
    const hasOneSort = stacked(arrows, sortOf).length === 1;
    // With the server away there is no ranking to wait for, and the shot goes to the outbox like any other tap.
    if (value || problem || live.link !== "live")
      draft.arrowSort ??= usable.find(({ item }) => !item.hidden && (!item.enchantment || hasOneSort))?.key;
    const { ids = [] } = usable.find(({ key }) => key === draft.arrowSort) ?? {};
    // Those of one sort may differ in other ways, such as their engraving, and then can't stand in for each other.
    const spokenFor = live.outbox?.waiting.map(({ envelope }) => envelope.command.arrow);
    draft.arrow = ids.find((id) => !spokenFor?.includes(id)) ?? ids[0];
    if (!sorts.length) return empty("The quiver is empty.");
    const hasRunOut = draft.arrowSort && !sorts.some(({ key }) => key === draft.arrowSort);
    return h(
      "fieldset.sorts",
      h("legend.label", "Arrow"),
      sorts.map((sort) => option(sort, sort.ids.includes(draft.arrow), () => choose(sort))),
      hasRunOut && h("p.warning", "None is left of the sort that you chose. Choose another."),
      live.link === "live" && refusal(problem),
    );
  };
}

/** @param {Held[]} arrows @param {Json[]} ranking The server's odds, best first. It leaves hidden arrows out. @returns {Sort[]} */
function carriedSorts(arrows, ranking) {
  const flights = ranking.map(({ arrow }) => shown.state.items[arrow]).map((item) => item && likeness(flightOf(item)));
  const rank = (/** @type {Item} */ item) => flights.indexOf(likeness(flightOf(item)));
  const carried = arrows.filter(([, { place }]) => place === "carried");
  return stacked(carried, sortOf)
    .map((stack) => ({ ...stack, key: likeness(sortOf(stack.item)), odds: ranking[rank(stack.item)] }))
    .sort((a, b) => Number(!a.odds) - Number(!b.odds) || rank(a.item) - rank(b.item));
}

/** @param {Sort} sort @param {boolean} checked @param {() => void} onchange */
function option({ key, item, ids, odds = {} }, checked, onchange) {
  const { weight, chance, mean, refusal } = odds;
  const facts = [
    `${item.grains} grains`,
    weight,
    chance !== undefined && percent(chance),
    mean !== undefined && `${mean.toFixed(1)} a shot`,
  ];
  return h(
    "label.tick",
    { key },
    h("input", { type: "radio", name: "arrow", checked, disabled: Boolean(refusal), onchange }),
    h("span.grow", `${itemName(item)} × ${ids.length}`),
    h("small.hint", refusal ? explained({ message: refusal, command: "shoot" }) : facts.filter(Boolean).join(" · ")),
  );
}
