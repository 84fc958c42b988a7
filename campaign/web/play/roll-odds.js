/** What a roll is likely to come to. */

import { C, call, withQuery } from "../core/api.js";
import { lens } from "../core/lens.js";
import { remote } from "../core/remote.js";
import { h } from "../core/view.js";
import { distributionChart } from "../parts/charts.js";
import { field, textInput } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { answered } from "../parts/layout.js";

/** A field for a roll, and the chart that follows it. @param {string} expression @param {string} [character] */
export function rollOdds(expression, character) {
  const draft = { type: "roll", expression, character };
  const odds = remote((/** @type {Json} */ roll) =>
    call("POST", withQuery(`${C}/odds`, { as_seat: lens.asSeat }), roll),
  );
  return () =>
    h(
      "div.stack",
      field("Roll", textInput(draft, "expression", { autocapitalize: "off", spellcheck: "false" })),
      draft.expression?.trim() && answered(odds({ ...draft }), ({ distribution }) => distributionChart(distribution)),
    );
}

/** @param {string} expression @param {string} [character] */
export const openRollOdds = (expression, character) => openDialog("The odds", rollOdds(expression, character));
