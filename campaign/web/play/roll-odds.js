/** What a roll is likely to come to. */

import { distributionChart } from "../components/charts.js";
import { field, textInput } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { answered } from "../components/layout.js";
import { C, call, withQuery } from "../core/api.js";
import { remote } from "../core/remote.js";
import { lens } from "../core/shown.js";
import { h } from "../core/vdom.js";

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
