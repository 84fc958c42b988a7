/** The bar at the top of a seat's page. */

import { action, iconAction } from "../components/command-buttons.js";
import { button, iconButton } from "../components/controls.js";
import { icon } from "../components/icons.js";
import { live } from "../core/live.js";
import { partyIn } from "../core/party.js";
import { isWide } from "../core/redraw.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { openCommand } from "../forms/command-form.js";
import { sessionName } from "../history/sessions.js";
import { latestUndo, mayUndo, openUndo } from "../history/undo.js";
import { listenerButton } from "../music/volume.js";
import { worldTime } from "../views/calendar.js";
import { openCommandBar } from "./command-bar.js";
import { connection } from "./connection.js";
import { openMainMenu } from "./menu.js";

/**
 * The date takes a line of its own if it must, and is cut short before its hour is.
 * @param {unknown[]} where @param {string} [when]
 */
function whereAndWhen(where, when) {
  const [place, at] = [where.filter(Boolean).join(" · "), when?.lastIndexOf(" · ")];
  return h(
    "p",
    place && h("span.cut", when ? `${place}${isWide() ? " · " : "  "}` : place),
    when && h("span.when", h("span.cut", when.slice(0, at)), h("span", when.slice(at))),
  );
}

export function header() {
  const { name, session } = shown.state;
  const isRunning = shown.isGm;
  const subtitle = session?.open ? sessionName(session) : session ? "Between sessions" : "Before the first session";
  // Asked ahead, so that the menu knows whether to offer Redo when it opens.
  latestUndo();
  const today = worldTime();
  // A game master has the bar of parties, which doesn't follow them into another's past.
  const party = (!isRunning || partyIn(shown.state) !== partyIn(live.state)) && shown.state.party.name;
  return h(
    "header.header",
    icon("die"),
    h("div.title", h("h1", name), whereAndWhen([party, (isWide() || !today) && subtitle], today)),
    isRunning &&
      isWide() &&
      !session?.open &&
      action("Start a session", () => openCommand("start_session"), { look: "small", icon: "play" }),
    h(
      "div.header-tools",
      isRunning &&
        isWide() &&
        button(["Do anything", h("kbd", "Ctrl K")], openCommandBar, { icon: "search", look: "finder" }),
      connection(),
      listenerButton(),
      isRunning && iconAction("undo", "Undo", () => openUndo(), { disabled: !mayUndo() }),
      iconButton("more", "Menu", openMainMenu),
    ),
  );
}
