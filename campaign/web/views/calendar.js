/** The date in the world, and the events that are coming. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { checkbox, field, numberInput, select, textInput } from "../components/controls.js";
import { openForm, openMenu } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { empty, secretTag, section, tag } from "../components/layout.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { counted } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { hasOtherParties } from "../parties/overview.js";
import { everyParty, everyPartySees } from "../parties/world-notice.js";
import { openCalendarImport } from "../world/calendar-import.js";
import { moonPhases } from "../world/moons.js";

const SMALL = { look: "small" };
const REMINDERS_AT_MOST = 3;

/** The day and the hour, if there is a calendar. */
export function worldTime() {
  const { calendar, date } = shown.state;
  return calendar && `${calendar.today} · ${String(date.hour).padStart(2, "0")}:00`;
}

/** @returns {[string, Json][]} Soonest first. */
const coming = () => Object.entries(shown.state.coming_events ?? {}).sort(([, a], [, b]) => a.days_away - b.days_away);

export function calendarSection() {
  const { isGm, state } = shown;
  if (!state.calendar) {
    const setUp = action("Set one up", () => openMenu("A calendar", calendarChoices()), { ...SMALL, icon: "plus" });
    const help = "With no calendar, less than an hour can pass. Conditions run down by it.";
    const wait = action(
      "Pass minutes",
      () => openCommand("pass_time", {}, { help, only: ["minutes", "doing"] }),
      SMALL,
    );
    return (
      isGm && section("Calendar", [wait, setUp], empty("With a calendar, rests and travel move the date in the world."))
    );
  }
  const events = coming();
  const more = () =>
    openMenu("The calendar", [
      { label: "Set the date", icon: "clock", run: openDate },
      { label: "Moons", icon: "moon", run: openMoons },
      ...calendarChoices(),
    ]);
  return section(
    "Calendar",
    isGm && [
      action("Pass time", () => openCommand("pass_time", {}, { help: "A rest passes its own hours." }), SMALL),
      action("Add an event", openSchedule, { ...SMALL, icon: "plus" }),
      iconAction("more", "More for the calendar", more),
    ],
    h("p.today", worldTime()),
    moonPhases(state.calendar.sky),
    events.length > 0 && h("ul.rows", events.map(eventRow)),
  );
}

/** A game master is reminded of each event whose day has come, until they close it. */
export function reminders() {
  const due = shown.isGm && shown.canAct ? coming().filter(([, { days_away }]) => days_away <= 0) : [];
  return due
    .slice(0, REMINDERS_AT_MOST)
    .map(([event, { title, days_away, secret }]) =>
      h(
        "div.banner.reminder",
        { key: event, role: "status", class: [secret && "secret"] },
        icon(secret ? "secret" : "clock"),
        h("p.grow", h("strong", distance(days_away)), `: ${title}`),
        secret && action("Reveal", () => reveal(event, title), SMALL),
        action("It happened", { type: "close_event", event }, SMALL),
      ),
    );
}

/** A coming event is the whole world's. @param {Command} command @param {string} verb @param {string} title @param {() => Child} notice */
const forTheWorld = (command, verb, title, notice) =>
  hasOtherParties() ? openForm(title, notice, verb, () => send(command)) : act(command);

/** @param {string} event @param {string} title */
const reveal = (event, title) => forTheWorld({ type: "reveal_event", event }, "Reveal", title, everyPartySees);

/** @param {string} event @param {string} title */
const callOff = (event, title) =>
  forTheWorld({ type: "close_event", event, cancelled: true }, "Call it off", title, everyParty);

/** @param {number} days */
function distance(days) {
  if (days < 0) return days === -1 ? "Yesterday" : `${counted(-days, "day")} ago`;
  return ["Today", "Tomorrow"][days] ?? `In ${counted(days, "day")}`;
}

/** @param {[string, Json]} entry */
function eventRow([event, { title, date, days_away, yearly, secret }]) {
  const more = () =>
    openMenu(title, [
      secret && { label: "Reveal it", icon: "eye", run: () => reveal(event, title) },
      { label: "It happened", icon: "check", run: () => act({ type: "close_event", event }) },
      { label: "Call it off", icon: "close", run: () => callOff(event, title) },
    ]);
  return h(
    "li",
    { key: event, class: [secret && "secret"] },
    h(
      "div.grow",
      h("strong.name", title),
      h("p.entry-meta", secret && secretTag("Secret"), date, yearly && ", and every year"),
    ),
    tag(distance(days_away), days_away <= 0 ? "warm" : undefined),
    shown.isGm && iconAction("more", `More for ${title}`, more),
  );
}

/** @returns {import("../components/dialogs.js").MenuItem[]} */
function calendarChoices() {
  const { calendar, date } = shown.state;
  const ours = () =>
    openCommand(
      "set_calendar",
      { preset: "gregorian", ...date },
      { title: "Our calendar", verb: "Set", help: "Say what day it is.", only: ["day", "month", "year", "hour"] },
    );
  const { months, weekdays, leap, next_weekday: weekday } = calendar ?? {};
  const more_leaps = calendar?.more_leaps.length ? calendar.more_leaps : undefined;
  const shape = { months, weekdays, leap, more_leaps, moons: moons(), weekday };
  const own = () =>
    openCommand("set_calendar", JSON.parse(JSON.stringify({ ...shape, ...date })), {
      title: "A calendar of your own",
      verb: "Set",
      help: "Name the months, and say what day it is. A feast is a month outside the week. Weekdays, leap years and moons are under More.",
      only: ["months", "day", "month", "year", "hour"],
      more: ["weekdays", "weekday", "leap", "more_leaps", "moons"],
    });
  return [
    { label: "Use our calendar", icon: "clock", run: ours },
    { label: calendar ? "Change the months and weeks" : "Make your own", icon: "quill", run: own },
    { label: "Import a file", icon: "upload", run: openCalendarImport },
  ];
}

/** The calendar's values as a command gives them, if there are any. */
function moons() {
  /** @type {Json[]} */
  const all = shown.state.calendar?.moons ?? [];
  return all.length ? all.map(({ name, cycle, offset }) => ({ name, cycle, offset })) : undefined;
}

function openMoons() {
  openCommand(
    "set_calendar",
    { moons: moons() },
    {
      title: "Moons",
      verb: "Save",
      help: "A moon is new so many days after year 1 began, which is its offset. Or say how long ago it last was.",
      only: ["moons"],
      finish: (filled) => ({ moons: [], ...filled, ...shown.state.date }),
    },
  );
}

/** @param {Json} draft @param {Props} year */
function dateFields(draft, year) {
  /** @type {Choice[]} */
  const months = (shown.state.calendar?.months ?? []).map((/** @type {Json} */ { name }, /** @type {number} */ at) => [
    at + 1,
    name,
  ]);
  return [
    field("Day", numberInput(draft, "day", { min: 1, required: true })),
    field("Month", select(draft, "month", months)),
    field("Year", numberInput(draft, "year", year)),
  ];
}

function openDate() {
  const draft = { ...shown.state.date };
  const fields = () => [
    hasOtherParties() && h("p.hint", `Only the date of ${shown.state.party.name} changes.`),
    h(
      "div.fields",
      dateFields(draft, { required: true }),
      field("Hour", numberInput(draft, "hour", { min: 0, max: 23 })),
    ),
  ];
  openForm("Set the date", fields, "Set", () => send({ type: "set_calendar", ...draft }));
}

function openSchedule() {
  const { month, day } = shown.state.date;
  /** @type {Json} */
  const draft = { secret: true };
  const date = { month, day };
  const fields = () => [
    field("What is coming", textInput(draft, "title", { required: true, autofocus: true })),
    field("In how many days", numberInput(draft, "in_days", { min: 0 }), "Or leave it empty, and give the date."),
    draft.in_days === undefined && h("div.fields", dateFields(date, { placeholder: "The next" })),
    checkbox(draft, "secret", "Secret"),
    checkbox(draft, "yearly", "Every year"),
    !draft.secret && everyPartySees(),
  ];
  openForm("Add an event", fields, "Add", () =>
    send({ type: "schedule_event", ...draft, ...(draft.in_days === undefined && date) }),
  );
}
