/** The screen that everyone can see. Nobody scrolls it, so the cast shrinks to fit, and older entries fall off. */

import { portrait } from "../components/picture.js";
import { grouped, isDead, nameOf, others } from "../core/characters.js";
import { live } from "../core/live.js";
import { shown } from "../core/shown.js";
import { takesTurns } from "../core/turn-taking.js";
import { h } from "../core/vdom.js";
import { entryList, entryText } from "../history/entries.js";
import { latestTries } from "../history/tries.js";
import { verdict } from "../history/verdict.js";
import { attachmentView } from "../pictures/attachment.js";
import { showings } from "../pictures/showing.js";
import { ruleSetMeters, stateTags, vitals } from "../play/meters.js";
import { clocks } from "../play/resources.js";
import { upcomingLines } from "../play/turn-order.js";
import { whoseTurn } from "../play/turns.js";

const ROOMY_UP_TO = 4;
const UPCOMING_AT_MOST = 8;
const ONE_BY_ONE_UP_TO = 12;
const CAST_AT_MOST = 48;
const SCALES = [1, 0.9, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5];
const ENTRIES_AT_MOST = 6;

export function displayView() {
  const [showing] = showings();
  const exhibit = showing && attachmentView(showing, "full");
  if (exhibit) return h("main.stage.showing", { tabindex: 0 }, exhibit);
  const featured = live.playback?.entry ?? shown.entries.findLast(isRoll);
  const rest = latestTries()
    .filter((entry) => entry !== featured)
    .slice(-ENTRIES_AT_MOST);
  return h(
    "main.stage",
    h("div.stage-side", turns(), cast()),
    h(
      "div.stage-side",
      clocks(true),
      featured && spotlight(featured),
      h("section.stage-log", { "aria-label": "Latest entries" }, entryList(rest)),
    ),
  );
}

/** @param {Entry} entry */
const isRoll = (entry) => !entry.undone && verdict(entry) !== undefined;

/** @param {Entry} entry */
function spotlight(entry) {
  const label = live.playback ? "This moment" : "The latest roll";
  return h(
    "section.spotlight",
    { key: entry.position, "aria-label": label },
    h("strong", verdict(entry)),
    entryText(entry, true),
  );
}

function turns() {
  const { encounter } = shown.state;
  if (!encounter) return undefined;
  const next = upcomingLines(encounter);
  return h(
    "section.stage-turn",
    { "aria-label": "Turn order" },
    h("p.hint", `Round ${encounter.round}`, encounter.purpose && ` · ${encounter.purpose}`),
    h("h2", whoseTurn(encounter.turn)),
    h(
      "ol",
      next.slice(0, UPCOMING_AT_MOST).map((ids) => h("li", nameOfAll(ids))),
      more(next.slice(UPCOMING_AT_MOST).flat().length),
    ),
  );
}

function cast() {
  const { characters, party } = shown.state;
  const standing = others().filter((id) => !isDead(characters[id]));
  /** @param {string} id */
  const card = (id) =>
    h(
      "li.card",
      { key: id, "aria-current": id === shown.state.encounter?.turn },
      h("div.card-head", portrait(characters[id]), h("h3.name", nameOf(id)), stateTags(characters[id])),
      vitals(characters[id]),
      ruleSetMeters(characters[id]),
    );
  const crowds = crowdsOf(standing);
  /** @param {string[]} ids */
  const crowd = (ids) => h("li", { key: ids[0] }, h("span.name", nameOfAll(ids)), stateTags(characters[ids[0]]));
  const shownOthers = crowds.slice(0, CAST_AT_MOST);
  const unseen = standing.length - shownOthers.flat().length;
  return h(
    "div.stage-cast",
    { mounted: keepFitted },
    h(
      "div.stage-side",
      h(
        "ul.cards",
        { "aria-label": "The party", class: [party.members.length > ROOMY_UP_TO && "crowded"] },
        party.members.slice(0, CAST_AT_MOST).map(card),
        more(party.members.length - CAST_AT_MOST),
      ),
      h("ul.onlookers", { "aria-label": "Others" }, shownOthers.map(crowd), more(unseen)),
    ),
  );
}

/** @param {string} id */
const stemOf = (id) => nameOf(id).replace(/ \d+$/, "");

/** @param {string[]} ids Namesakes. */
const nameOfAll = (ids) => (ids.length > 1 ? `${stemOf(ids[0])} ×${ids.length}` : nameOf(ids[0]));

/** Those still in the fight come first. Among many, numbered namesakes who fare alike count as one. @param {string[]} ids */
function crowdsOf(ids) {
  const { characters, encounter } = shown.state;
  const fighting = new Set(encounter?.order.filter((id) => takesTurns(characters[id])));
  const sorted = ids.toSorted((a, b) => Number(fighting.has(b)) - Number(fighting.has(a)));
  /** @param {string} id */
  const looks = (id) =>
    JSON.stringify([stemOf(id), characters[id].status, characters[id].health, characters[id].conditions]);
  return [...grouped(sorted, ids.length > ONE_BY_ONE_UP_TO ? looks : String).values()];
}

/** Shrinks what a frame holds until all of it shows. @param {HTMLElement} frame */
function keepFitted(frame) {
  const content = /** @type {HTMLElement} */ (frame.firstElementChild);
  const fit = () =>
    SCALES.find((scale) => {
      content.style.setProperty("zoom", String(scale));
      return frame.scrollHeight <= frame.clientHeight;
    });
  const observer = new ResizeObserver(() => (frame.isConnected ? requestAnimationFrame(fit) : observer.disconnect()));
  for (const node of [frame, content]) observer.observe(node);
}

/** @param {number} count */
const more = (count) => count > 0 && h("li.hint", `and ${count} more`);
