/** Starts a seat's page or the owner's, by the address. */

import { noticePage } from "./components/layout.js";
import { applyTheme } from "./components/theme.js";
import { complain } from "./components/toasts.js";
import { campaignId, token } from "./core/api.js";
import { allNames } from "./core/characters.js";
import { ignoreSecondTaps } from "./core/double-taps.js";
import { firstView } from "./core/first-view.js";
import { connect, follow } from "./core/live.js";
import { startOfflineSync } from "./core/offline-sync.js";
import { show } from "./core/redraw.js";
import { checkRelease, watchForTouches } from "./core/release.js";
import { prepareRuleSets } from "./core/rulesets.js";
import { h } from "./core/vdom.js";
import { noteVisits } from "./history/news.js";
import { startListening } from "./music/audio.js";
import { ownerPage } from "./owner/owner-page.js";
import { startAlerting } from "./shell/alerts.js";
import { listenForShortcuts } from "./shell/keyboard.js";
import { seatPage } from "./shell/seat-page.js";
import { showOwnNewLink } from "./views/seats.js";

applyTheme();
ignoreSecondTaps();
addEventListener("hashchange", () => location.reload());

if (!token) {
  const advice = campaignId
    ? "Open the whole link that your game master gave you, with the part after the #."
    : "Open the link that the server printed when it started, or the one that your game master gave you.";
  show(() => noticePage("This table needs a link", h("p", advice)));
} else if (campaignId) {
  connect(complain);
  prepareRuleSets();
  startOfflineSync();
  noteVisits();
  startAlerting();
  watchForTouches();
  checkRelease();
  follow((entry) => entry || firstView.then(checkRelease));
  startListening();
  listenForShortcuts();
  show(seatPage, allNames);
  showOwnNewLink();
} else {
  show(ownerPage);
}
