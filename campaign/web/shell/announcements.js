/** The latest entries: always in view on a phone, and read out by a screen reader as they come. */

import { icon } from "../components/icons.js";
import { follow, live } from "../core/live.js";
import { isAtTable, partyIn } from "../core/party.js";
import { h } from "../core/vdom.js";
import { viewpoint } from "../core/viewpoint.js";
import { latestTries } from "../history/tries.js";
import { verdict } from "../history/verdict.js";
import { wordsOf } from "../world/notes.js";

/** @type {Entry | undefined} */
let newest;
follow((entry) => {
  if (!entry || isAtTable(entry, partyIn(live.state), live.you?.role === "gm")) newest = entry;
});

export function announcer() {
  const entry = viewpoint.seat ? live.playback?.entry : newest;
  return h("div.unseen", { "aria-live": "polite" }, entry && h("p", { key: entry.position }, wordsOf(entry)));
}

/** @param {() => void} openLog */
export function ticker(openLog) {
  const lines = latestTries()
    .slice(-2)
    .map((entry) =>
      h(
        "span.ticker-line",
        { key: entry.position, class: [entry.undone && "undone", entry.secret && "secret"] },
        entry.secret && [icon("secret"), h("span.unseen", "Secret: ")],
        h("span.entry-text", wordsOf(entry)),
        verdict(entry) !== undefined && h("span.total", verdict(entry)),
      ),
    );
  return h(
    "section",
    { "aria-label": "Latest entries" },
    h("button.ticker", { onclick: openLog }, h("span.unseen", "Open the log."), lines),
  );
}
