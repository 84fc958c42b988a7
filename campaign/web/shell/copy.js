/** Saying that what is shown is the device's copy, and of when. */

import { keptReading } from "../core/copy.js";
import { standIn } from "../core/keeping.js";
import { live } from "../core/live.js";
import { redraw } from "../core/screen.js";
import { h } from "../core/view.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { asOf, banner, empty, keptNote } from "../parts/layout.js";
import { prose } from "../world/prose.js";

/** A server that is there answers sooner, and a banner that came and went would move what is about to be tapped. */
const PATIENCE_MS = 1500;

let isOverdue = false;
setTimeout(() => {
  isOverdue = true;
  if (live.asOf) redraw();
}, PATIENCE_MS);

export const showsCopyBanner = () =>
  Boolean(live.asOf) && (live.link === "reconnecting" || (isOverdue && live.link === "connecting"));

export const copyBanner = () =>
  showsCopyBanner() &&
  banner(
    "past kept",
    "clock",
    asOf(live.asOf ?? 0),
    standIn()?.recap && button("Latest recap", openKeptRecap, { look: "small" }),
  );

export function openKeptRecap() {
  openDialog(
    "Recap",
    () => {
      const { recap, at } = keptReading();
      return recap ? [keptNote(at), h("div.recap.prose", prose(recap))] : empty("There is no recap any more.");
    },
    "wide",
  );
}
