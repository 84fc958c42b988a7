/** The world at a glance: every party as it stands, and all their game sessions by the date in the world. */

import { action } from "../components/command-buttons.js";
import { button } from "../components/controls.js";
import { answered, empty, secretTag, section, tag } from "../components/layout.js";
import { live, switchParty } from "../core/live.js";
import { goTo } from "../core/navigation.js";
import { partyIn, partyOf } from "../core/party.js";
import { h } from "../core/vdom.js";
import { day, listed, when } from "../core/words.js";
import { openRecap } from "../history/recap.js";
import { sessionName } from "../history/sessions.js";
import { openMerge, openSplit } from "../parties/moves.js";
import { wholeWorld } from "../parties/overview.js";
import { wordsOf } from "../world/notes.js";

const SMALL = { look: "small" };
const FIRST_SESSIONS = 30;

let sessionsShown = FIRST_SESSIONS;

export const partiesView = () =>
  answered(wholeWorld(), ({ parties, timeline }) => [
    section(
      "The world at a glance",
      [action("Split the party", () => openSplit(), SMALL), action("Come together", openMerge, SMALL)],
      h("div.columns", parties.map(partyPanel)),
    ),
    section(
      "Game sessions by the date in the world",
      undefined,
      timeline.length
        ? h("ol.rows", timeline.slice(-sessionsShown).reverse().map(sessionRow))
        : empty("None has been played yet."),
      timeline.length > sessionsShown &&
        button("Earlier sessions", () => (sessionsShown *= 5), { look: "quiet small" }),
    ),
  ]);

/** @param {PartySummary} party */
function partyPanel({ id, name, members, date, session, round, turn, due = [], last = [] }) {
  const heroes = Object.values(members);
  const go = () => {
    switchParty(id);
    goTo(undefined);
  };
  const way =
    id === partyIn(live.state)
      ? tag("At hand", "warm")
      : button("Go there", go, { ...SMALL, "aria-label": `Go there: ${name}`, disabled: live.link !== "live" });
  /** @param {Entry} entry */
  const doing = (entry) =>
    h(
      "li",
      { key: entry.position },
      h("p.entry-text", wordsOf(entry)),
      h("p.entry-meta", entry.secret && secretTag("Secret"), `${entry.by} · ${when(entry.at)}`),
    );
  return h(
    "article.panel.part.party-panel",
    { key: id, "aria-label": name },
    h("div.section-head", h("h3", name), way),
    h("p", heroes.length ? listed(heroes) : "Nobody is with it."),
    h(
      "div.chips",
      date && tag(date),
      session ? tag(`Session ${session}`, "good") : tag("Between sessions"),
      round && tag([`Round ${round}`, turn && ` · ${turn}'s turn`], "bad"),
      due.map((title) => tag(`Due: ${title}`, "warm")),
    ),
    last.length > 0 && h("ul.lines", last.toReversed().map(doing)),
  );
}

/** @param {Overview["timeline"][number]} dated */
function sessionRow({ session, party_name, dates = [] }) {
  const { number, started_at, date, open, branch_of } = session;
  const facts = [
    dates.join(" – "),
    `played ${day(date ? `${date}T12:00` : started_at)}`,
    branch_of && `split off from session ${branch_of}`,
  ];
  return h(
    "li",
    { key: number },
    h("div.grow", h("strong.name", sessionName(session)), h("p.hint", facts.filter(Boolean).join(" · "))),
    h(
      "div.tools",
      open && tag("In play", "good"),
      tag(party_name, partyOf(session) === partyIn(live.state) ? "warm" : undefined),
      button("Recap", () => openRecap(number), { ...SMALL, "aria-label": `Recap of session ${number}` }),
    ),
  );
}
