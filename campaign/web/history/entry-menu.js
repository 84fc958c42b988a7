/** What can be done with one entry of the log. */

import { C } from "../core/api.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { openFork } from "../owner/copies.js";
import { act } from "../parts/acting.js";
import { openMenu } from "../parts/dialogs.js";
import { travelTo } from "./timeline.js";
import { openUndo } from "./undo.js";

/** @param {Entry} entry */
export function openEntryMenu({ position, kind, text, undone }) {
  const runs = shown.isGm && shown.canAct;
  const isAction = position > 1 && kind !== "undo" && kind !== "redo";
  openMenu(
    `Entry ${position}`,
    [
      { label: "See the table at this moment", icon: "clock", run: () => travelTo(position) },
      shown.isGm && { label: "Fork from here", icon: "fork", run: () => openFork(C, shown.state.name, position) },
      runs && kind === "undo" && { label: "Redo", icon: "redo", run: () => act({ type: "redo", position }) },
      runs && isAction && !undone && { label: "Undo this", icon: "undo", run: () => openUndo({ position }) },
      runs &&
        position < shown.position && {
          label: "Undo everything after it",
          icon: "undo",
          look: "danger",
          run: () => openUndo({ after: position }),
        },
    ],
    () => h("p.entry-text", text),
  );
}
