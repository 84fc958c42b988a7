/** What can be done to the campaign as a whole. The menu and the command bar both offer these. */

import { C, get, token, withQuery } from "../core/api.js";
import { live } from "../core/live.js";
import { shown } from "../core/shown.js";
import { timeZone } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { latestUndo, mayUndo, redoLatest, undoLatest } from "../history/undo.js";
import { openFork, saveFile } from "../owner/fork-and-export.js";
import { hasOtherParties } from "../parties/overview.js";
import { showAPicture } from "../pictures/showing.js";
import { openRosterImport } from "../play/roster-import.js";

/** @returns {(import("../components/dialogs.js").MenuItem | false)[]} */
export function campaignMenuItems() {
  const { isGm, canAct, state, seat } = shown;
  const runs = isGm && canAct;
  /** @param {string} label @param {string} path @param {string} ending */
  const saving = (label, path, ending) =>
    /** @type {const} */ ({ label, icon: "download", run: () => saveFile(`${C}/${path}`, `${state.name}${ending}`) });
  return [
    runs &&
      (state.session?.open
        ? { label: "End the session", icon: "stop", run: () => openCommand("end_session") }
        : { label: "Start a session", icon: "play", run: () => openCommand("start_session") }),
    canAct && !isGm && mayUndo() && { label: "Take back my last action", icon: "undo", run: undoLatest },
    runs && Boolean(latestUndo()) && { label: "Redo", icon: "redo", run: redoLatest },
    runs && { label: "Show a picture", icon: "picture", run: showAPicture },
    runs && { label: "Import a roster", icon: "upload", run: openRosterImport },
    seat === live.you && seat.role !== "viewer" && saving("Export the roster as CSV", "roster.csv", " roster.csv"),
    seat === live.you && seat.role !== "viewer" && saving("Export the rolls as CSV", "rolls.csv", " rolls.csv"),
    bookItem(bookOf()),
    Boolean(bookOf()) && bookItem("the whole world", true),
    isGm && saving("Export the campaign", "export", ".zip"),
    isGm && { label: "Fork the campaign", icon: "fork", run: () => openFork(C, state.name) },
    live.you?.id === "owner" && { label: "All campaigns", icon: "book", run: () => location.assign(`/#${token}`) },
  ];
}

/** The name of the party whose book a game master gets, if there are several. */
const bookOf = () => shown.isGm && hasOtherParties() && shown.state.party.name;

/** @param {string | false | undefined} whose @param {true} [world] @returns {import("../components/dialogs.js").MenuItem} */
const bookItem = (whose, world) => ({
  label: `Save the chronicle${whose ? ` of ${whose}` : ""} as a book`,
  icon: "download",
  run: () => saveTheBook(world),
});

/** The book can't say what it leaves out, since it is for handing round. @param {true} [world] */
function saveTheBook(world) {
  const remark = get(`${C}/pages`, { kind: "write-up" }).then(({ pages }) => {
    const leftOut = pages.filter((/** @type {Json} */ page) => page.hidden || page.to || (page.elsewhere && !world));
    const titles = new Intl.ListFormat("en").format(leftOut.map((/** @type {Json} */ { title }) => title));
    return titles && `It leaves out the write-ups that the whole table can't read: ${titles}.`;
  });
  saveFile(
    `${C}/${withQuery("book", { zone: timeZone(), world })}`,
    `${[shown.state.name, !world && bookOf()].filter(Boolean).join(", ")}.html`,
    remark,
  );
}
