/** The views that each seat has, and the bar that switches between them. */

import { openMenu } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { goTo, openTab } from "../core/navigation.js";
import { isWide } from "../core/redraw.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { hasOtherParties } from "../parties/overview.js";
import { bestiaryView } from "../views/bestiary.js";
import { chartsView } from "../views/charts.js";
import { historyView } from "../views/history.js";
import { logView } from "../views/log.js";
import { memorialView } from "../views/memorial.js";
import { musicView } from "../views/music.js";
import { partiesView } from "../views/parties.js";
import { playerView } from "../views/player.js";
import { rulesView } from "../views/rules.js";
import { seatsView } from "../views/seats.js";
import { storyView } from "../views/story.js";
import { tableView } from "../views/table.js";
import { worldView } from "../views/world.js";

/** @typedef {{id: string, label: string, icon: import("../components/icons.js").IconName, view(): Child}} Tab */

const ON_A_PHONE = 4;

/** @returns {Tab[]} */
export function tabs() {
  const { isGm } = shown;
  /** @type {(Tab | false)[]} */
  const all = [
    !isGm && { id: "sheet", label: "Sheet", icon: "shield", view: playerView },
    { id: "table", label: "Table", icon: "sword", view: tableView },
    !isWide() && { id: "log", label: isGm ? "Log" : "Notes", icon: "quill", view: logView },
    { id: "world", label: "World", icon: "map", view: worldView },
    { id: "story", label: "Goals", icon: "flag", view: storyView },
    isGm && hasOtherParties() && { id: "parties", label: "Parties", icon: "fork", view: partiesView },
    isGm && { id: "bestiary", label: "Bestiary", icon: "paw", view: bestiaryView },
    ...ruleSets.flatMap((each) => each.tabs?.() ?? []),
    isGm && { id: "music", label: "Music", icon: "music", view: musicView },
    { id: "history", label: "History", icon: "clock", view: historyView },
    { id: "charts", label: "Charts", icon: "chart", view: chartsView },
    { id: "memorial", label: "Memorial", icon: "flame", view: memorialView },
    isGm && { id: "seats", label: "Seats", icon: "people", view: seatsView },
    isGm && { id: "rules", label: "Rules", icon: "book", view: rulesView },
  ];
  return all.filter((tab) => tab !== false);
}

export function currentTab() {
  const all = tabs();
  return all.find((tab) => tab.id === openTab()) ?? all[0];
}

export function navigation() {
  const all = tabs();
  const current = currentTab();
  const inBar = isWide() ? all : all.slice(0, ON_A_PHONE);
  const rest = all.slice(inBar.length).map((tab) => ({ ...tab, run: () => goTo(tab.id) }));
  /** @param {Pick<Tab, "label" | "icon">} tab @param {boolean} isCurrent @param {() => void} onclick */
  const link = (tab, isCurrent, onclick) =>
    h("button", { key: tab.label, "aria-current": isCurrent ? "page" : undefined, onclick }, icon(tab.icon), tab.label);
  return h(
    "nav.tabs",
    { "aria-label": "Views" },
    inBar.map((tab) => link(tab, tab.id === current.id, () => goTo(tab.id))),
    rest.length > 0 &&
      link(
        { label: "More", icon: "more" },
        rest.some(({ id }) => id === current.id),
        () => openMenu("More", rest),
      ),
  );
}
