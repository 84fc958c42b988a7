/** The banner which says that the page shows the device's copy, and how old that is. */

import { button } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { asOf, banner, copyNote, empty } from "../components/layout.js";
import { live } from "../core/live.js";
import { storedReading } from "../core/offline-store.js";
import { offlineReading } from "../core/offline-sync.js";
import { redraw } from "../core/redraw.js";
import { h } from "../core/vdom.js";
import { prose } from "../world/safe-html.js";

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
    offlineReading()?.recap && button("Latest recap", openCopiedRecap, { look: "small" }),
  );

export function openCopiedRecap() {
  openDialog(
    "Recap",
    () => {
      const { recap, at } = storedReading();
      return recap ? [copyNote(at), h("div.recap.prose", prose(recap))] : empty("There is no recap any more.");
    },
    "wide",
  );
}
