/** The party's goals, and the complications that the game master plans against them. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { iconButton } from "../components/controls.js";
import { openMenu } from "../components/dialogs.js";
import { empty, secretTag, section, tag } from "../components/layout.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { titled } from "../core/words.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { openSpring } from "../play/complication.js";
import { openPageOf } from "../world/subject-pages.js";
import { calendarSection } from "./calendar.js";

/** @type {Record<string, string>} */
const LOOKS = { open: "warm", won: "good", lost: "bad" };
const ADD = /** @type {const} */ ({ icon: "plus", look: "small" });

export function storyView() {
  const goals = Object.entries(shown.state.goals ?? {}).sort(
    ([, a], [, b]) => Number(b.status === "open") - Number(a.status === "open"),
  );
  const planned = Object.entries(shown.state.complications ?? {});
  return [
    calendarSection(),
    section(
      "Goals",
      shown.isGm && action("Add a goal", () => openCommand("add_goal"), ADD),
      goals.length ? h("ul.rows", goals.map(goalRow)) : empty("The party has no long-term goal yet."),
    ),
    shown.isGm &&
      section(
        "Complications",
        action("Plan one", () => openCommand("plan_complication"), ADD),
        planned.length
          ? h("ul.rows", planned.map(complicationRow))
          : empty("What you plan here stays secret until you spring it."),
      ),
  ];
}

/** @param {[string, Json]} entry */
function goalRow([goal, { title, status, reward, reward_in_words: promised, rewarded, paid_in_words: paid }]) {
  /** @param {string} to @param {string} label @param {import("../components/icons.js").IconName} icon */
  const settle = (to, label, icon) =>
    status !== to && { label, icon, run: () => act({ type: "settle_goal", goal, status: to }) };
  const more = () =>
    openMenu(title, [
      settle("won", "It is won", "check"),
      settle("lost", "It is lost", "close"),
      settle("open", "Open it again", "flag"),
      {
        label: "Change it, or its reward",
        icon: "quill",
        run: () => openEdit("edit_goal", { goal }, { title, reward }),
      },
      { label: "Plan a complication", icon: "secret", run: () => openCommand("plan_complication", { goal }) },
      { label: "Remove it", icon: "close", look: "danger", run: () => act({ type: "remove_goal", goal }) },
    ]);
  return h(
    "li",
    { key: goal },
    h(
      "div.grow",
      h("strong.name", title),
      promised &&
        h(
          "p.hint",
          `${rewarded ? "Handed out" : "Reward"}: ${paid ?? promised} `,
          reward.secret && !rewarded && secretTag("Secret"),
        ),
    ),
    tag(titled(status), LOOKS[status]),
    iconButton("map", `The page of ${title}`, () => openPageOf({ goal }, title, "quest")),
    shown.isGm && iconAction("more", `More for ${title}`, more),
  );
}

/** @param {[string, Json]} entry */
function complicationRow([complication, { text, goal }]) {
  const against = shown.state.goals[goal]?.title;
  return h(
    "li.secret",
    { key: complication },
    h("div.grow", h("p.entry-text", text), h("p.entry-meta", secretTag("Secret"), against && `Against: ${against}`)),
    h(
      "div.tools",
      action("Spring", () => openSpring(complication), { look: "small" }),
      iconAction("quill", "Change this complication", () =>
        openEdit("edit_complication", { complication }, { text, goal }),
      ),
      iconAction("close", "Drop this complication", { type: "drop_complication", complication }),
    ),
  );
}
