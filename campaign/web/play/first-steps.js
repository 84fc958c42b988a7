/** What a new campaign's game master does first. It goes away with the first game session. */

import { action } from "../components/command-buttons.js";
import { icon } from "../components/icons.js";
import { live } from "../core/live.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { openCommand } from "../forms/command-form.js";
import { offeredIn } from "../forms/menu-items.js";
import { gameWounds } from "../forms/wound-wording.js";
import { openInvite } from "../views/seats.js";
import { openRosterImport } from "./roster-import.js";

export function firstSteps() {
  const { session, party } = shown.state;
  if (session) return undefined;
  const steps = [
    {
      title: "Gather the party",
      advice: `A name ${gameWounds() ? "is" : "and hit points are"} enough to begin.`,
      isDone: party.members.length > 0,
      ways: {
        ...Object.fromEntries(offeredIn("party").flatMap((each) => (each.gathers ? [[each.label, each.open]] : []))),
        "Add a character": () => openCommand("create_character", { party: true }),
        "Import a roster": openRosterImport,
      },
    },
    {
      title: "Invite the players",
      advice: "Each gets a link to scan with a phone.",
      isDone: live.seats.some(({ role }) => role === "player"),
      ways: { "Invite a player": () => openInvite("player"), "Add a display": () => openInvite("viewer") },
    },
    {
      title: "Play",
      advice: "Bookmark this page: its link is your key.",
      isDone: false,
      ways: { "Start the first session": () => openCommand("start_session") },
    },
  ];
  const next = steps.find(({ isDone }) => !isDone);
  const rows = steps.map((step, number) =>
    h(
      "li",
      h(
        "span.step",
        { class: [step.isDone && "done"] },
        step.isDone ? [icon("check"), h("span.unseen", "Done")] : number + 1,
      ),
      h("div.grow", h("strong.name", step.title), h("p.hint", step.advice)),
      h(
        "div.tools",
        Object.entries(step.ways).map(([label, run], index) =>
          action(label, run, { look: step === next && !index ? "small primary" : "small" }),
        ),
      ),
    ),
  );
  return h("ol.rows", { "aria-label": "First steps" }, rows);
}
