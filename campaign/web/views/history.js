/** The game sessions, and a search through the whole log. */

import { action, iconAction } from "../components/command-buttons.js";
import { button, field, numberInput, select, textInput } from "../components/controls.js";
import { openForm, openMenu } from "../components/dialogs.js";
import { answered, empty, section, tag } from "../components/layout.js";
import { C, call, get } from "../core/api.js";
import { everyone, named } from "../core/characters.js";
import { goTo } from "../core/navigation.js";
import { isSplit, partyOf } from "../core/party.js";
import { isWide } from "../core/redraw.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { perSeat } from "../core/viewpoint.js";
import { counted, day } from "../core/words.js";
import { commandChoices } from "../forms/catalog.js";
import { entryList } from "../history/entries.js";
import { openEntryMenu } from "../history/entry-menu.js";
import { openPastSession } from "../history/past-session.js";
import { openRecap } from "../history/recap.js";
import { retired } from "../history/retired-characters.js";
import { gameSessions, sessionChoice, sessionName } from "../history/sessions.js";
import { travelTo } from "../history/timeline.js";
import { openUndo } from "../history/undo.js";
import { openFork } from "../owner/fork-and-export.js";
import { inScope, scopeSwitch, showsTheWorld } from "../parties/log-scope.js";
import { foreignName, hasOtherParties } from "../parties/overview.js";

const PAGE = 50;
const FIRST_SESSIONS = 5;

/** @type {{search?: string, character?: string, kind?: string, session?: number}} */
const filter = perSeat({});
/** The ends of the pages that were turned, which hold only for the filter that they were turned under. */
let turned = { filter: "", ends: /** @type {number[]} */ ([]) };
let sessionsShown = FIRST_SESSIONS;

const page = remote((/** @type {Json} */ query) => get(`${C}/log`, query));

/** A search from elsewhere starts afresh, whatever the log was last narrowed to. @param {string} search */
export function searchTheLog(search) {
  Object.assign(filter, { search, character: undefined, kind: undefined, session: undefined });
  goTo("history");
}

export function historyView() {
  const sessions = gameSessions(showsTheWorld()).sort((a, b) => b.number - a.number);
  return [
    !isWide() && scopeSwitch(),
    section(
      "Game sessions",
      shown.isGm && !shown.state.session?.open && action("Enter a past session", openPastSession, { look: "small" }),
      sessions.length
        ? h("ul.rows", sessions.slice(0, sessionsShown).map(sessionRow))
        : empty("None has been played yet."),
      sessions.length > sessionsShown &&
        button("Earlier sessions", () => (sessionsShown *= 5), { look: "quiet small" }),
    ),
    section("Search the log", undefined, filters(sessions), results()),
  ];
}

/** @param {GameSession} session */
function sessionRow(session) {
  const { number, first, last, started_at, date, open } = session;
  const party = foreignName(partyOf(session));
  return h(
    "li",
    { key: number },
    h(
      "div.grow",
      h("strong.name", sessionName(session)),
      h(
        "p.hint",
        day(date ? `${date}T12:00` : started_at),
        // Other parties' entries lie between its own.
        shown.isGm && !isSplit() && ` · ${counted(last - first + 1, "entry", "entries")}`,
        " ",
        party && [tag(party), " "],
        open && tag("In play", "good"),
      ),
    ),
    h(
      "div.tools",
      button("Recap", () => openRecap(number), { look: "small" }),
      button("Revisit", () => travelTo(first, number, partyOf(session)), { look: "small quiet", icon: "clock" }),
      shown.isGm && iconAction("more", `More for session ${number}`, () => openSessionMenu(session)),
    ),
  );
}

/** @param {GameSession} session */
function openSessionMenu(session) {
  openMenu(sessionName(session), [
    {
      label: `Play it back to ${hasOtherParties() ? shown.state.party.name : "every table"}`,
      icon: "play",
      run: () => openPlayback(session.number),
    },
    { label: "Fork from its end", icon: "fork", run: () => openFork(C, shown.state.name, session.last) },
    { label: "Undo the whole session", icon: "undo", look: "danger", run: () => openUndo({ session: session.number }) },
  ]);
}

/** @param {number} session */
function openPlayback(session) {
  const draft = { session, seconds_per_entry: 3 };
  const pace = () => numberInput(draft, "seconds_per_entry", { min: 0.05, max: 60, step: "any", required: true });
  const fields = () =>
    field(
      "Seconds for each entry",
      pace(),
      `${hasOtherParties() ? "Whoever was there" : "Everyone"} sees it without secrets. The log is not touched.`,
    );
  openForm("Previously on…", fields, "Play", () => call("POST", `${C}/playback`, draft));
}

/** @param {GameSession[]} sessions */
function filters(sessions) {
  const numbers = sessions.map(sessionChoice);
  const gone = retired()
    .filter(([id]) => !shown.state.characters[String(id)])
    .map(([id, name]) => /** @type {Choice} */ ([id, `${name} (retired)`]));
  const characters = [...named(everyone()), ...gone];
  // A choice that was undone would go on narrowing the log, with nothing on show to clear.
  if (!numbers.some(([number]) => number === filter.session)) filter.session = undefined;
  if (!characters.some(([id]) => id === filter.character)) filter.character = undefined;
  return h(
    "div.filters",
    { role: "search" },
    textInput(filter, "search", { type: "search", placeholder: "A name, a place, a word…", "aria-label": "Search" }),
    select(filter, "character", characters, { blank: "Anyone", "aria-label": "Character" }),
    select(filter, "kind", commandChoices(), { blank: "Any kind", "aria-label": "Kind" }),
    select(filter, "session", numbers, { blank: "Any session", "aria-label": "Game session" }),
  );
}

function results() {
  if (turned.filter !== JSON.stringify(filter)) turned = { filter: JSON.stringify(filter), ends: [] };
  const { ends } = turned;
  const before = ends.at(-1) ?? shown.position + 1;
  const query = { ...filter, search: filter.search?.trim(), before, limit: PAGE, ...(!filter.session && inScope()) };
  return answered(page(query), ({ entries, cut_short }) => [
    entries.length ? entryList(entries, openEntryMenu) : empty("Nothing in the log matches."),
    h(
      "div.buttons",
      ends.length > 0 && button("Newer", () => ends.pop(), { icon: "back" }),
      (cut_short || entries.length === PAGE) && button("Older", () => ends.push(entries[0].position), { icon: "next" }),
    ),
  ]);
}
