/** Entries of the log, newest first, wherever they are listed. */

import { iconButton } from "../components/controls.js";
import { secretTag, tag } from "../components/layout.js";
import { live } from "../core/live.js";
import { isAtTable, partyIn, partyOf } from "../core/party.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h, memo } from "../core/vdom.js";
import { capital, when } from "../core/words.js";
import { showsTheWorld } from "../parties/log-scope.js";
import { foreignName, partyName } from "../parties/overview.js";
import { attachmentButton } from "../pictures/attachment.js";
import { noteHtml, wordsOf } from "../world/notes.js";
import { prose } from "../world/safe-html.js";
import { firstRevisedBy, restoredBy, revisedBy } from "./revised-entries.js";
import { isReplaced } from "./tries.js";
import { verdict } from "./verdict.js";
import { worldDates } from "./world-dates.js";

/** @param {Entry[]} entries Oldest first. @param {(entry: Entry) => void} [openMenu] */
export function entryList(entries, openMenu) {
  // Each party has a date of its own.
  const dateAt = showsTheWorld() ? () => undefined : worldDates();
  const rows = entries.toReversed().flatMap((entry, index, all) => {
    const date = dateAt(entry);
    const isAnotherDay = date && (index === 0 || date !== dateAt(all[index - 1]));
    const replaced = isReplaced(entry, entries);
    const inputs = [
      entry,
      noteHtml(entry),
      live.seats,
      shown.isGm,
      replaced,
      whose(entry),
      restoredBy(entry),
      ...revisedWords(entry),
    ];
    const row = memo(entry.position, inputs, () => entryRow(entry, replaced, openMenu));
    return isAnotherDay ? [h("li.world-day", { key: `day ${entry.position}` }, date), row] : [row];
  });
  return h("ol.entries", rows);
}

/** The name of an entry's party, where the log holds those of several. @param {Entry} entry */
function whose(entry) {
  if (showsTheWorld()) return partyName(partyOf(entry));
  return isAtTable(entry, partyIn(shown.state), shown.isGm) ? undefined : foreignName(partyOf(entry));
}

/**
 * An entry's position as a suffix, for game masters alone, since the gaps would count what is hidden.
 * @param {number} position
 */
export const numbered = (position) => (shown.isGm ? ` · #${position}` : "");

/** @param {Entry} entry */
export const entryName = ({ position }) => (shown.isGm ? `Entry ${position}` : "This entry");

/** An entry's sentence, with its working folded away. @param {Entry} entry @param {boolean} [isUnfolded] */
export function entryText(entry, isUnfolded = false) {
  const html = noteHtml(entry);
  if (html) return h("div.entry-text.prose", prose(html));
  if (entry.kind === "note") return h("p.entry-text.written", entry.text);
  const { lead = entry.text, working = [] } = entry;
  const lines = working.map(({ label, text }) => h("p", capital(label ? `${label}: ${text}` : text)));
  const folded = () => h("details.working", h("summary", "Working"), lines);
  return [h("p.entry-text", lead), lines.length > 0 && (isUnfolded ? h("div.working", lines) : folded())];
}

/** @param {Entry} entry */
const revisedWords = (entry) => firstRevisedBy(entry).map((each) => each && wordsOf(each));

/** @param {Entry} entry */
function revised(entry) {
  const first = revisedWords(entry);
  const more = revisedBy(entry).length - first.length;
  const lines = first.map((words) => words && h("li", words));
  const restored = restoredBy(entry);
  return (
    first.length > 0 &&
    h(
      "ul.revised",
      lines,
      more > 0 && h("li", `And ${more} more.`),
      restored && h("li", `Stands again: ${wordsOf(restored)}`),
    )
  );
}

/** A player is left only its bare dice, which the later try tells better. @param {Entry} entry */
const firstTry = ({ lead, text, events }) =>
  events.every(({ type }) => type === "dice_rolled") ? "An earlier try, which is settled again below." : (lead ?? text);

/** @param {Entry} entry @param {boolean} replaced @param {(entry: Entry) => void} [openMenu] */
function entryRow(entry, replaced, openMenu) {
  const total = replaced ? undefined : verdict(entry);
  const dice = entry.undone ? [] : ruleSets.flatMap((each) => each.namedDice?.(entry.outcome) ?? []);
  return h(
    "li.entry",
    { class: [`kind-${entry.kind}`, entry.secret && "secret", entry.undone && (replaced ? "replaced" : "undone")] },
    h(
      "div.entry-body",
      replaced ? h("p.entry-text", firstTry(entry)) : entryText(entry),
      revised(entry),
      h(
        "p.entry-meta",
        whose(entry) && tag(whose(entry), "party"),
        entry.secret && secretTag(secrecy(entry)),
        entry.undone && tag(replaced ? "Replaced by a reaction" : "Undone"),
        dice.map((each) => tag(each, "named-die")),
        h("span", `${entry.by} · `, h("time", { datetime: entry.at }, when(entry.at)), numbered(entry.position)),
      ),
    ),
    attachmentButton(entry),
    total !== undefined && h("span.total", { "aria-hidden": true }, total),
    openMenu && iconButton("more", entryName(entry), () => openMenu(entry)),
  );
}

/** @param {Entry} entry */
export function secrecy({ to = [] }) {
  const hearers = live.seats.filter((seat) => to.includes(seat.id) && seat.role !== "gm");
  return hearers.length ? `Whisper: ${hearers.map((seat) => seat.name).join(", ")}` : "Secret";
}
