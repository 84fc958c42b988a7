/** Bringing in another tool's calendar, with a look at what would happen first. */

import { field, fileButton, select, tick } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { foldedLines, refusal } from "../components/layout.js";
import { toast } from "../components/toasts.js";
import { C, call, withQuery } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { counted } from "../core/words.js";
import { moonPhases } from "./moons.js";

export function openCalendarImport() {
  /** @type {{calendar?: string, secret: boolean}} */
  const query = { secret: true };
  /** @type {{file?: Blob, report?: Json, problem?: Error, isReading?: boolean}} */
  let chosen = {};
  /** They stay while another is read, or is refused. @type {string[]} */
  let calendars = [];
  /** @param {Blob} [file] */
  async function look(file) {
    const mine = { file, isReading: true };
    chosen = mine;
    try {
      const report = await call("POST", withQuery(`${C}/calendar`, { ...query, preview: true }), file);
      Object.assign(mine, { report });
      if (chosen === mine) [calendars, query.calendar] = [report.calendars, report.name];
    } catch (problem) {
      Object.assign(mine, { problem });
      if (chosen === mine) calendars = /** @type {Json} */ (problem).body?.calendars ?? calendars;
    }
    mine.isReading = false;
    redraw();
  }
  /** @param {File[]} files */
  function choose([file]) {
    [calendars, query.calendar] = [[], undefined];
    look(file);
  }
  /** @param {Json} change */
  function ask(change) {
    Object.assign(query, change);
    if (chosen.file) look(chosen.file);
  }
  const take = async () => toast((await call("POST", withQuery(`${C}/calendar`, query), chosen.file)).text);
  openDialog("Import a calendar", (dialog) => {
    const { report, problem, isReading } = chosen;
    /** @type {Choice[]} */
    const names = calendars.map((name) => [name, name]);
    const onchange = (/** @type {Entered} */ { target }) => ask({ calendar: target.value });
    const fields = [
      h("p", "The JSON that Simple Calendar, for Foundry, or Fantasy Calendar exports."),
      shown.state.calendar && h("p.hint", "It replaces this calendar and its date. Coming events keep their numbers."),
      h("div.tools", fileButton("Choose a file", ".json,application/json", choose)),
      names.length > 1 && field("Which calendar", select(query, "calendar", names, { onchange })),
      isReading && h("p.loading", "Reading…"),
      refusal(problem),
      report && summary(report),
      chosen.file && tick("Keep every event secret", query.secret, (secret) => ask({ secret })),
    ];
    return dialogForm(dialog, fields, "Import", take, { disabled: !report });
  });
}

/** @param {Json} report */
function summary({ source, name, today, months, weekdays, sky: moons, events, left_out }) {
  const coming = events.map((/** @type {Json} */ { title, date, yearly, secret }) =>
    [`${title}: ${date}`, yearly && "yearly", secret && "secret"].filter(Boolean).join(" · "),
  );
  const reasons = left_out.map((/** @type {Json} */ { what, reason }) => `${what}: ${reason}`);
  return h(
    "div.panel",
    h("p.hint", `${name}, from ${source}`),
    h("p.today", today),
    moonPhases(moons),
    foldedLines(counted(months.length, "month"), months),
    foldedLines(counted(weekdays.length, "weekday"), weekdays),
    foldedLines(counted(coming.length, "coming event"), coming),
    foldedLines(`${counted(reasons.length, "thing")} not carried over`, reasons, reasons.length < 8),
  );
}
