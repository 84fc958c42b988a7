/** The sorts of arrow in the quiver, best first for this shot. */

import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { h } from "../core/view.js";
import { percent, plain } from "../core/words.js";
import { picked } from "../forms/draft.js";
import { answered, empty } from "../parts/layout.js";

/** It keeps the draft's `arrow` on the chosen sort, or else on the best. @param {Json} draft @returns {() => Child} */
export function arrowChoice(draft) {
  const best = remote((/** @type {Json} */ query, /** @type {number} */ _position) => get(`${C}/best-arrow`, query));
  return () => {
    const answer = best(
      { ...picked(draft, ["character", "bow", "target", "ceiling_feet"]), yards: draft.yards ?? 0 },
      live.position,
    );
    /** @type {Json[]} */
    const sorts = answer.value?.arrows ?? [];
    const usable = sorts.filter(({ refusal }) => !refusal);
    const wanted = usable.filter(({ name }) => name === draft.arrowName);
    draft.arrow = (wanted.find(({ arrow }) => arrow === draft.arrow) ?? wanted[0] ?? usable[0])?.arrow;
    return answered(answer, () =>
      sorts.length
        ? h(
            "fieldset.sorts",
            h("legend.label", "Arrow"),
            sorts.map((sort) => option(draft, sort)),
          )
        : empty("The quiver is empty."),
    );
  };
}

/** @param {Json} draft @param {Json} sort */
function option(draft, { arrow, name, count, weight, chance, mean, refusal }) {
  const onchange = () => Object.assign(draft, { arrow, arrowName: name });
  const odds = [weight, chance !== undefined && percent(chance), mean !== undefined && `${mean.toFixed(1)} a shot`];
  return h(
    "label.tick",
    { key: arrow },
    h("input", { type: "radio", name: "arrow", checked: draft.arrow === arrow, disabled: Boolean(refusal), onchange }),
    h("span.grow", `${name} × ${count}`),
    h("small.hint", refusal ? plain(refusal) : odds.filter(Boolean).join(" · ")),
  );
}
