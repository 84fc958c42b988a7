import { campaignId, token } from "./core/api.js";
import { allNames } from "./core/cast.js";
import { firstView } from "./core/first-view.js";
import { keepACopy } from "./core/keeping.js";
import { follow, sitDown } from "./core/live.js";
import { checkRelease, watchForTouches } from "./core/release.js";
import { prepareRuleSets } from "./core/rulesets.js";
import { show } from "./core/screen.js";
import { ignoreSecondTaps } from "./core/taps.js";
import { h } from "./core/view.js";
import { noteVisits } from "./history/news.js";
import { startListening } from "./music/speakers.js";
import { ownerPage } from "./owner/page.js";
import { noticePage } from "./parts/layout.js";
import { applyTheme } from "./parts/theme.js";
import { complain } from "./parts/toasts.js";
import { startAlerting } from "./shell/alerts.js";
import { listenForShortcuts } from "./shell/keyboard.js";
import { seatPage } from "./shell/page.js";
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
  sitDown(complain);
  prepareRuleSets();
  keepACopy();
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
