/** A seat's page: its frame, and which view fills it. */

import { hasDialog, overlays } from "../components/dialogs.js";
import { noticePage, refusal } from "../components/layout.js";
import { allowPictures } from "../components/picture.js";
import { complain } from "../components/toasts.js";
import { noteView } from "../core/first-view.js";
import { live } from "../core/live.js";
import { goTo } from "../core/navigation.js";
import { saveCopySoon } from "../core/offline-sync.js";
import { isWide, redraw } from "../core/redraw.js";
import { keepFiles } from "../core/release.js";
import { loadRuleSets } from "../core/rulesets.js";
import { lens, shown, updateShown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { entryList } from "../history/entries.js";
import { openEntryMenu } from "../history/entry-menu.js";
import { timeline } from "../history/timeline.js";
import { silenceBanner } from "../music/volume.js";
import { partyBar } from "../parties/bar.js";
import { logInScope, scopeSwitch } from "../parties/log-scope.js";
import { showingBanners, showOnThePhone } from "../pictures/showing.js";
import { diceTray } from "../play/dice-tray.js";
import { noteComposer } from "../play/notes.js";
import { ownResult } from "../play/own-result.js";
import { paper } from "../play/printed-sheet.js";
import { reminders } from "../views/calendar.js";
import { displayView } from "../views/display.js";
import { retitle } from "./alerts.js";
import { announcer, ticker } from "./announcements.js";
import { banners } from "./banners.js";
import { header } from "./header.js";
import { prompts } from "./prompts.js";
import { currentTab, navigation } from "./tabs.js";

/** @type {"unasked" | "loading" | "loaded"} */
let modules = "unasked";

/** @type {Promise<unknown> | undefined} */
let cookie;

/** Whether the rule sets' modules are here, and the cookie that lets pictures load. A copy doesn't wait for that. */
function isEquipped() {
  if (!live.state) return false;
  if (live.link === "live") cookie ??= allowPictures().catch(complain);
  if (modules === "unasked") {
    modules = "loading";
    Promise.all([loadRuleSets(live.state.rules), cookie]).then(([failed]) => {
      modules = "loaded";
      if (failed.length) complain(new Error(`The pages of ${failed.join(" and ")} didn't load. Reload to try again.`));
      keepFiles();
      saveCopySoon();
      redraw();
    });
  }
  return modules === "loaded";
}

export function seatPage() {
  if (live.link === "closed") return noticePage("This link doesn't open the table", h("p", live.closedBecause));
  if (!isEquipped() || !updateShown()) {
    const isLost = live.link === "reconnecting";
    return noticePage("Setting the table…", isLost && h("p", "The server isn't answering. This page keeps trying."));
  }
  noteView();
  retitle(`${shown.state.name} · ${shown.seat.name}`);
  showOnThePhone();
  const isDisplay = shown.seat.role === "viewer";
  const moods = [(lens.at || live.playback) && "in-the-past", lens.asSeat && "as-another"];
  return [
    h(
      "div.page",
      { class: [isDisplay ? "display" : "seated", ...moods], "aria-busy": shown.isStale },
      h("div.top", header(), partyBar(), banners(), reminders(), showingBanners(), silenceBanner(), timeline()),
      isDisplay ? displayView() : seated(),
      announcer(),
    ),
    overlays(prompts),
    paper(),
  ];
}

function seated() {
  const tab = currentTab();
  const view = h("main.view", { key: tab.id, "aria-label": tab.label }, refusal(shown.problem), tab.view());
  const waiting = !hasDialog() && [tab.id !== "log" && ownResult(), prompts()];
  if (isWide()) return [navigation(), view, rail(waiting)];
  return [view, h("div.dock", waiting, tab.id !== "log" && ticker(() => goTo("log")), navigation())];
}

/** On a wide screen the dice, the notes and the log stay beside every view. @param {Child} waiting */
function rail(waiting) {
  return h(
    "aside.rail",
    { "aria-label": "Dice, notes and the log" },
    h("div.rail-tools", shown.isGm && diceTray(), noteComposer()),
    h(
      "section.rail-log",
      { "aria-label": "The log", tabindex: 0 },
      scopeSwitch(),
      entryList(logInScope(), openEntryMenu),
    ),
    waiting,
  );
}
