import { C, token } from "../core/api.js";
import { shown } from "../core/lens.js";
import { live } from "../core/live.js";
import { h } from "../core/view.js";
import { openCommand } from "../forms/command.js";
import { undoLatest } from "../history/undo.js";
import { openFork, saveFile } from "../owner/copies.js";
import { act } from "../parts/acting.js";
import { openMenu } from "../parts/dialogs.js";
import { themeSwitch } from "../parts/theme.js";
import { openRosterImport } from "../play/roster.js";
import { openCommandBar } from "./command-bar.js";

/** @returns {(import("../parts/dialogs.js").MenuItem | false)[]} */
export function campaignChores() {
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
    canAct && !isGm && { label: "Take back my last action", icon: "undo", run: undoLatest },
    runs && { label: "Redo", icon: "redo", run: () => act({ type: "redo" }) },
    runs && { label: "Import a roster", icon: "upload", run: openRosterImport },
    seat === live.you && seat.role !== "viewer" && saving("Export the roster as CSV", "roster.csv", " roster.csv"),
    seat === live.you && seat.role !== "viewer" && saving("Export the rolls as CSV", "rolls.csv", " rolls.csv"),
    isGm && saving("Export the campaign", "export", ".zip"),
    isGm && { label: "Fork the campaign", icon: "fork", run: () => openFork(C, state.name) },
    live.you?.id === "owner" && { label: "All campaigns", icon: "book", run: () => location.assign(`/#${token}`) },
  ];
}

export function openMainMenu() {
  const isDisplay = shown.seat.role === "viewer";
  openMenu(
    shown.seat.name,
    [
      !isDisplay && { label: "Do anything…", icon: "search", run: openCommandBar },
      isDisplay &&
        document.fullscreenEnabled && {
          label: "Fill the screen",
          icon: "screen",
          run: () => document.documentElement.requestFullscreen(),
        },
      ...campaignChores(),
    ],
    () => h("div.field", themeSwitch()),
  );
}
