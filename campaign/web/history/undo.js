/** Undo and redo, after a look at what they would do. */

import { act } from "../components/command-buttons.js";
import { checkbox } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { answered, part } from "../components/layout.js";
import { complain, toast } from "../components/toasts.js";
import { C, call, get } from "../core/api.js";
import { latestAction } from "../core/entry-kinds.js";
import { live } from "../core/live.js";
import { partyIn } from "../core/party.js";
import { remote } from "../core/remote.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { counted } from "../core/words.js";
import { commandLabel } from "../forms/catalog.js";
import { changeList } from "./change-list.js";
import { entryList } from "./entries.js";
import { resettles } from "./tries.js";

/** The latest action, if it still waits for the server. */
const latestUnsaved = () => live.outbox?.lateIn(partyIn(live.state)).at(-1);

/** A player may take back only their own latest action, if it was no reaction, rolled no dice, and nobody has acted since. */
export function mayUndo() {
  const { entries, seat, isGm } = shown;
  const latest = latestAction(entries);
  // An older one may lie beyond the entries that the page holds.
  if (isGm) return Boolean(latest) || shown.log[0]?.position !== 1;
  if (latestUnsaved()) return true;
  const isOwn =
    latest && !resettles(latest) && entries.every(({ position, by }) => position < latest.position || by === seat.name);
  return Boolean(isOwn) && !latest?.events.some(({ type }) => type === "dice_rolled");
}

/** Undo the latest action. A game master gets a preview, and a player's own needs none. */
export function undoLatest() {
  if (shown.isGm) return openUndo();
  const unsaved = latestUnsaved();
  if (unsaved) return live.outbox?.cancel(unsaved.id);
  const position = mayUndo() && latestAction(shown.entries)?.position;
  return position ? act({ type: "undo", position }) : toast("There is nothing that you can take back.", true);
}

/**
 * Which of an entry and the undo that struck it out can be redone, however long ago that was.
 * @param {number} [position] Nothing means the latest undo in force. @returns {Promise<number[]>}
 */
export const redoable = async (position) => (await get(`${C}/redoable`, { position })).undos;

const latestRedoable = remote(() => redoable());

/** The position of the undo that a bare redo would take back, once the server has said. */
export const latestUndo = () => (shown.isGm ? latestRedoable().value?.[0] : undefined);

export const redoLatest = () =>
  redoable().then(([undo]) => (undo ? openRedo(undo) : toast("There is nothing to redo.", true)), complain);

/**
 * A preview that follows the log, except while its dialog waits for the server.
 * @param {() => Promise<Json>} ask @returns {(dialog: {isBusy: boolean}) => Answer<Json>}
 */
export function previewing(ask) {
  const preview = remote((/** @type {number} */ _position) => ask());
  let position = live.position;
  return ({ isBusy }) => {
    if (!isBusy) position = live.position;
    return preview(position);
  };
}

/** @param {{position?: number, session?: number, after?: number}} [target] Nothing means the latest action. */
export function openUndo(target = {}) {
  const preview = previewing(async () => {
    const answer = await call("POST", `${C}/undo-preview`, target);
    // The latest action is the one that was first shown, whatever happens while it is being read.
    if (!Object.keys(target).length) target = { position: answer.entries[0].position };
    return answer;
  });
  const choice = { firstTry: false };
  openDialog("Undo", (dialog) =>
    answered(preview(dialog), (found) => {
      const cascade = found.dependent_count > 0;
      const verb = cascade ? `Undo all ${Math.max(found.count, 1) + found.dependent_count}` : "Undo";
      // A try that a reaction replaced is struck out already, so only the reaction is listed.
      const [first] = found.entries;
      const isCorrection = target.position !== undefined && first?.outcome.undone !== undefined && !resettles(first);
      const undo = async () => {
        await send({ type: "undo", ...target, cascade, seen: found.position });
        if (choice.firstTry && target.position) openRedo(target.position);
      };
      const body = [
        whoseWork(found.authors),
        summary(found),
        isCorrection && [
          h("p.hint", "That was a correction. Undoing it leaves neither try in force."),
          checkbox(choice, "firstTry", "Then bring back the first try"),
        ],
        particulars(found),
      ];
      return dialogForm(dialog, body, verb, undo, { look: "danger", takesFocus: true });
    }),
  );
}

/** @param {number} position An undo's, or that of a correction which was undone. */
export function openRedo(position) {
  const preview = previewing(() => call("POST", `${C}/redo-preview`, { position }));
  const redo = () => send({ type: "redo", position });
  openDialog("Redo", (dialog) =>
    answered(preview(dialog), (found) =>
      dialogForm(dialog, [summary(found), particulars(found)], "Redo", redo, { takesFocus: true }),
    ),
  );
}

/** With several game masters, the latest action is often not one's own. @param {string[]} authors */
function whoseWork(authors) {
  const others = authors.filter((name) => name !== shown.seat.name);
  const names = new Intl.ListFormat("en").format(others);
  return others.length > 0 && h("p.warning", `This takes back what ${names} did.`);
}

/** It covers every entry, however many there are. @param {Json} preview */
function summary({ text, deaths, records, kinds, count, dependent_count }) {
  const tally = Object.entries(kinds).map(([kind, count]) => `${commandLabel(kind)}\u00a0×${count.toLocaleString()}`);
  return [
    h("p", text),
    deaths.map((/** @type {Json} */ death) => h("p.warning", death.text)),
    records.length > 0 && h("ul.lines", records.map(recordsLine)),
    count + dependent_count > 1 && h("p.hint", `By kind: ${tally.join(", ")}`),
  ];
}

/** A line that names only the first few unfolds to name them all. @param {{text: string, names: string[]}} records */
function recordsLine({ text, names }) {
  const isWhole = names.every((name) => text.includes(name));
  return h("li", text, !isWhole && h("details", h("summary", "Name them all"), h("p.hint", names.join(", "))));
}

/** @param {Json} preview */
const particulars = (preview) => [
  listed(preview.entries, preview.count),
  dependentList(preview),
  changeList("What changes today", preview.changes),
];

/** @param {Json} preview */
export const dependentList = ({ dependents, dependent_count }) =>
  dependent_count > 0 && part("These rest on it, and go too", listed(dependents, dependent_count));

/** @param {Entry[]} entries @param {number} count */
const listed = (entries, count) => [
  entryList(entries),
  count > entries.length && h("p.hint", `And ${counted(count - entries.length, "more entry", "more entries")}.`),
];
