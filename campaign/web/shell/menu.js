/** The main menu. */

import { openMenu } from "../components/dialogs.js";
import { themeSwitch } from "../components/theme.js";
import { live } from "../core/live.js";
import { offlineReading } from "../core/offline-sync.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { hasNews, openNews } from "../history/news.js";
import { campaignMenuItems } from "./campaign-menu.js";
import { openCommandBar } from "./command-bar.js";
import { openDevice, openMention } from "./device.js";
import { openCopiedRecap } from "./offline-banner.js";

export function openMainMenu() {
  const { seat } = shown;
  const isDisplay = seat.role === "viewer";
  const isOwn = seat === live.you && !isDisplay;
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
      isOwn && hasNews() && { label: "Since your last visit", icon: "star", run: openNews },
      Boolean(offlineReading()?.recap) && { label: "Latest recap", icon: "book", run: openCopiedRecap },
      ...campaignMenuItems(),
      isOwn && seat.role === "player" && { label: "Mention me in the chat", icon: "people", run: openMention },
      isOwn && { label: "This device", icon: "screen", run: () => openDevice(seat) },
    ],
    () => h("div.field", themeSwitch()),
  );
}
