/** Whenever the page isn't simply the present as this seat sees it, a banner says so. */

import { button } from "../components/controls.js";
import { banner } from "../components/layout.js";
import { complain } from "../components/toasts.js";
import { C, call } from "../core/api.js";
import { live } from "../core/live.js";
import { release } from "../core/release.js";
import { lens, lookAs, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { newsBanner } from "../history/news.js";
import { damaged, REPAIR } from "../owner/warnings.js";
import { copyBanner } from "./offline-banner.js";

/** End a playback. This screen leaves it at once, even while the server is away. */
function stopPlayback() {
  live.playback = undefined;
  call("DELETE", `${C}/playback`).catch(complain);
}

export function banners() {
  const { playback, archived } = live;
  const isGm = live.you?.role === "gm";
  const small = { look: "small" };
  return [
    copyBanner(),
    newsBanner(),
    release.isOld &&
      banner(
        "",
        "download",
        "There is a new version of this page",
        button("Reload", () => location.reload(), small),
      ),
    playback &&
      banner(
        "past",
        "clock",
        `Previously, in session ${playback.session} · ${playback.step} of ${playback.steps}`,
        isGm && button("Stop", stopPlayback, small),
      ),
    lens.asSeat &&
      !playback &&
      banner(
        "secret",
        "eye",
        `Viewing as ${shown.seat.name}`,
        button("Back to my screen", () => lookAs(undefined), small),
      ),
    shown.isGm &&
      damaged().map(({ damage }) =>
        banner("secret", "book", "This campaign's log is damaged", h("span", `${damage} ${REPAIR}`)),
      ),
    archived &&
      banner(
        "",
        "book",
        "This campaign is archived",
        isGm && button("Bring it back", () => call("PATCH", C, { archived: false }).catch(complain), small),
      ),
  ];
}
