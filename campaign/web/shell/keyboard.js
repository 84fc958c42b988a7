/** Keyboard shortcuts. */

import { hasDialog } from "../components/dialogs.js";
import { live } from "../core/live.js";
import { shown } from "../core/shown.js";
import { redoLatest, undoLatest } from "../history/undo.js";
import { openCommandBar } from "./command-bar.js";

export function listenForShortcuts() {
  addEventListener("keydown", (event) => {
    // A held key must not press a button, or send a form, again and again.
    if (event.repeat && event.key === "Enter") event.preventDefault();
    const run = live.you && live.you.role !== "viewer" && !hasDialog() && shortcut(event);
    if (!run) return;
    event.preventDefault();
    if (!event.repeat) run();
  });
}

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function shortcut({ key = "", ctrlKey, metaKey, shiftKey, target }) {
  const field = /** @type {HTMLInputElement} */ (target);
  const isInField = field.matches("textarea, input:not([type=checkbox], [type=range])");
  const chord = ctrlKey || metaKey ? key.toLowerCase() : "";
  if (chord === "k" || (key === "/" && !isInField)) return openCommandBar;
  // Ctrl+Z belongs to a field that holds text. A player's undo has no preview, so theirs belongs to an emptied one too.
  if (chord !== "z" || (isInField && (field.value || !shown.isGm)) || !shown.canAct) return undefined;
  if (!shiftKey) return undoLatest;
  return shown.isGm ? redoLatest : undefined;
}
