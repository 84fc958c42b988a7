import { standIn } from "../core/keeping.js";
import { shown } from "../core/lens.js";
import { live } from "../core/live.js";
import { h } from "../core/view.js";
import { hasNews, openNews } from "../history/news.js";
import { openMenu } from "../parts/dialogs.js";
import { themeSwitch } from "../parts/theme.js";
import { campaignChores } from "./chores.js";
import { openCommandBar } from "./command-bar.js";
import { openKeptRecap } from "./copy.js";
import { openDevice, openMention } from "./device.js";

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
      Boolean(standIn()?.recap) && { label: "Latest recap", icon: "book", run: openKeptRecap },
      ...campaignChores(),
      isOwn && seat.role === "player" && { label: "Mention me in the chat", icon: "people", run: openMention },
      isOwn && { label: "This device", icon: "screen", run: () => openDevice(seat) },
    ],
    () => h("div.field", themeSwitch()),
  );
}
