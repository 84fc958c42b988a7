/** What is new since a player last had this page before them, on this device. */

import { button, iconButton } from "../components/controls.js";
import { closeDialogs, openDialog } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { answered, banner, empty, part } from "../components/layout.js";
import { C, get } from "../core/api.js";
import { follow, isCurrent, live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { storedByLink } from "../core/storage.js";
import { h } from "../core/vdom.js";
import { counted, listed, moment, when } from "../core/words.js";
import { kindOf } from "../world/browsing.js";
import { pageLink, prose } from "../world/safe-html.js";
import { openRecap } from "./recap.js";
import { sessionName } from "./sessions.js";

/** A phone that only slept at the table has not been away. */
const AWAY_MS = 30 * 60_000;

/** @typedef {{position: number, at: number}} Moment */
/** `unread` is the end of the last visit, until its news has been opened or waved away. */
const visit = storedByLink("visit", /** @type {{epoch?: string, seen?: Moment, unread?: Moment}} */ ({}));

let returns = 0;
/** The news stays in the menu once it has been read. @type {(Moment & {epoch: string}) | undefined} */
let read;

/** @param {boolean} mayBeBack */
function noteVisit(mayBeBack) {
  if (live.you && live.you.role !== "player") return;
  // After a restore, positions mean other entries.
  if (visit.get().epoch !== live.epoch) visit.set({ epoch: live.epoch });
  const { epoch, seen, unread } = visit.get();
  const isBack = mayBeBack && seen && seen.position < live.position && Date.now() - seen.at >= AWAY_MS;
  if (isBack) returns += 1;
  const now = { position: live.position, at: Date.now() };
  visit.set({ epoch, seen: now, unread: unread ?? (isBack ? seen : undefined) });
}

export function noteVisits() {
  follow((entry) => document.hidden || noteVisit(!entry));
  document.addEventListener("visibilitychange", () => document.hidden && isCurrent() && noteVisit(false));
}

const asking = () =>
  remote((/** @type {number} */ after, /** @type {number} */ _returns) => get(`${C}/news`, { after }));
const headlines = asking();

const putAway = () => visit.set({ ...visit.get(), unread: undefined });

export function newsBanner() {
  const { epoch, unread } = visit.get();
  if (!unread || epoch !== live.epoch || !shown.isPresent || shown.seat.role !== "player" || live.asOf)
    return undefined;
  const { value, isStale } = headlines(unread.position, returns);
  const words = value && summary(value);
  if (value && !words && !isStale) putAway();
  const open = () => {
    read = { ...unread, epoch };
    putAway();
    openNews();
  };
  const ways = [button("Catch up", open, { look: "small primary" }), iconButton("close", "Dismiss the news", putAway)];
  return words && banner("news", "star", `New for you: ${words}`, ways);
}

/** @param {Json} news */
function summary({ story, whispers, revealed, changed, more_pages, recaps }) {
  const pages = revealed.length + changed.length + more_pages;
  const all = [
    recaps.length ? counted(recaps.length, "recap") : story && "some play",
    whispers.length && counted(whispers.length, "whisper"),
    pages && counted(pages, "page"),
  ];
  return listed(all.filter(Boolean));
}

export const hasNews = () => read?.epoch === live.epoch;

export function openNews() {
  if (!read) return;
  const { position, at } = read;
  const ask = asking();
  const body = () =>
    answered(ask(position, 0), (news) => [
      h("p.hint", `You were last here on ${moment(at)}.`),
      summary(news) ? told(news) : empty("Nothing is new."),
      h("div.dialog-foot", h("div.buttons", button("Back to the table", closeDialogs, { look: "primary" }))),
    ]);
  openDialog("Since your last visit", () => h("div.stack.news", body()), "wide");
}

/** @param {Json} news */
function told({ story, whispers, revealed, changed, more_pages, recaps }) {
  /** @param {string} title @param {Json[]} pages */
  const links = (title, pages) => {
    const each = pages.map(({ id, title, kind }) => pageLink(id, [icon(kindOf(kind).icon), title], "button small"));
    return pages.length > 0 && part(title, h("div.chips", each));
  };
  /** @param {Json} whisper */
  const whisper = ({ position, at, by, text, html }) =>
    h("li", { key: position }, h("div.prose", html ? prose(html) : h("p", text)), h("p.hint", `${by} · ${when(at)}`));
  /** @param {GameSession} session */
  const recap = (session) =>
    button(sessionName(session), () => openRecap(session.number), { look: "small", icon: "book" });
  return [
    whispers.length > 0 && part("Whispered to you", h("ul.whispers", whispers.map(whisper))),
    links("New pages", revealed),
    links("Pages that have changed", changed),
    more_pages > 0 && h("p.hint", `And ${counted(more_pages, "more page")}, under World.`),
    recaps.length > 0 && part("Recaps", h("div.chips", recaps.map(recap))),
    story && h("div.recap.prose", prose(story)),
  ];
}
