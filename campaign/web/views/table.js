/** The party and everyone else at a glance, under the turn order. */

import { action, iconAction } from "../components/command-buttons.js";
import { textInput } from "../components/controls.js";
import { openMenu } from "../components/dialogs.js";
import { empty, section } from "../components/layout.js";
import { isDead, living, nameOf, others } from "../core/characters.js";
import { isSplit } from "../core/party.js";
import { isWide } from "../core/redraw.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { perSeat } from "../core/viewpoint.js";
import { matcher } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { menuItems, offeredIn } from "../forms/menu-items.js";
import { downtimeChanges } from "../history/downtime.js";
import { openJoin, openMerge, openRename, openSplit } from "../parties/moves.js";
import { hasOtherParties } from "../parties/overview.js";
import { cards } from "../play/card.js";
import { firstSteps } from "../play/first-steps.js";
import { stash } from "../play/gear.js";
import { openInitiative } from "../play/initiative.js";
import { clocks, resourceRows } from "../play/resources.js";
import { openRosterImport } from "../play/roster-import.js";
import { shopSection } from "../play/shop.js";
import { combatant, turnBar, turnOrder } from "../play/turns.js";

const SEARCHED_FROM = 13;
const SHOWN_AT_MOST = 120;
const SMALL = { look: "small" };

const search = perSeat({ text: "" });

export function tableView() {
  const { encounter, party, session } = shown.state;
  const runs = shown.isGm && shown.canAct;
  const changes = runs && downtimeChanges();
  const isPlaying = session?.open || encounter;
  const counts = [clocks(), resourceRows(party.resources)];
  return [
    ruleSets.map((each) => each.notice?.()),
    runs && !encounter && firstSteps(),
    !isPlaying && changes,
    turnBar(),
    combatant(),
    turnOrder(),
    shopSection(),
    section(
      "The party",
      shown.isGm && [
        !encounter && living().length > 0 && action("Initiative", openInitiative, { ...SMALL, icon: "sword" }),
        isWide() && offeredIn("party").map(({ label, icon, open }) => open && action(label, open, { ...SMALL, icon })),
        action("Award", () => openCommand("award"), SMALL),
        action("Rest", () => openRest(), SMALL),
        party.members.length > 1 && action("Split the party", () => openSplit(), SMALL),
        hasOtherParties() && action("Come together", openMerge, SMALL),
        iconAction("more", "More for the party", openPartyMenu),
      ],
      party.members.length ? cards(party.members) : empty("Nobody is in the party yet."),
      !encounter && counts,
      ruleSets.map((each) => each.tally?.(party)),
    ),
    othersSection(),
    encounter && counts,
    stash(),
    party.fallen.length > 0 && section("The fallen", undefined, cards(party.fallen)),
    isPlaying && changes,
  ];
}

function othersSection() {
  const all = others();
  if (!all.length && !shown.isGm) return undefined;
  const isSearched = all.length >= SEARCHED_FROM;
  const matches = matcher((isSearched && search.text) || "");
  const inFight = new Set(shown.state.encounter?.order);
  const dead = all.filter((id) => isDead(shown.state.characters[id]) && !inFight.has(id));
  const found = all.filter((id) => matches(nameOf(id))).sort((a, b) => Number(inFight.has(b)) - Number(inFight.has(a)));
  return section(
    "Foes and others",
    [
      isSearched &&
        textInput(search, "text", { type: "search", placeholder: "Find…", "aria-label": "Find a character" }),
      shown.isGm &&
        dead.length > 0 &&
        action(
          "Retire the dead",
          () => openCommand("retire", { characters: dead.filter((id) => !shown.state.characters[id].hidden) }),
          { look: "small quiet" },
        ),
      shown.isGm && action("Add foes", () => openCommand("create_character"), { ...SMALL, icon: "plus" }),
    ],
    found.length
      ? cards(found.slice(0, SHOWN_AT_MOST), all.length)
      : empty(all.length ? "Nobody has that name." : "Foes start hidden, until you reveal them."),
    found.length > SHOWN_AT_MOST && h("p.hint", `Search for the other ${found.length - SHOWN_AT_MOST}.`),
  );
}

function openRest() {
  const hasKinds = Object.keys(shown.state.house.rests).length > 0;
  const help = "The whole party rests, unless you choose who does.";
  openCommand("rest", hasKinds ? {} : { hours: 8 }, {
    help,
    only: hasKinds ? ["kind", "hours"] : ["hours"],
    more: ["characters"],
  });
}

function openPartyMenu() {
  openMenu("The party", [
    { label: "Add a character", icon: "plus", run: () => openCommand("create_character", { party: true }) },
    { label: "Import a roster", icon: "upload", run: openRosterImport },
    { label: "Wound several at once", icon: "drop", run: () => openCommand("wound_several") },
    ...menuItems("party"),
    {
      label: "Add a shared resource",
      icon: "star",
      run: () => openCommand("set_resource", {}, { only: ["resource", "current", "max", "track", "secret"] }),
    },
    shown.state.party.members.length < 2 && { label: "Split the party", icon: "fork", run: openSplit },
    hasOtherParties() && { label: "Send to another party", icon: "next", run: openJoin },
    isSplit() && { label: "Rename the party", icon: "quill", run: openRename },
  ]);
}
