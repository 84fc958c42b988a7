/** What can be done with one entry of the log. */

import { act } from "../components/command-buttons.js";
import { openMenu } from "../components/dialogs.js";
import { C } from "../core/api.js";
import { isAction, latestAction, mayReveal } from "../core/entry-kinds.js";
import { switchParty } from "../core/live.js";
import { isAtTable, partyIn, partyOf } from "../core/party.js";
import { ruleSets } from "../core/rulesets.js";
import { lens, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { openFork } from "../owner/fork-and-export.js";
import { otherParties } from "../parties/overview.js";
import { MAY_CORRECT, openCorrection } from "./correction.js";
import { entryName } from "./entries.js";
import { travelTo } from "./timeline.js";
import { isReplaced, resettles } from "./tries.js";
import { openRedo, openUndo, redoable } from "./undo.js";

/** @param {Entry} entry */
export async function openEntryMenu(entry) {
  const { position, text, undone, outcome } = entry;
  const runs = shown.isGm && shown.canAct;
  // What needs the characters at hand is done at their own table.
  const isHere =
    isAtTable(entry, partyIn(shown.state), shown.isGm) || !otherParties().some(([id]) => id === partyOf(entry));
  const there = !isHere && shown.canAct && otherParties().find(([id]) => id === partyOf(entry));
  // While the server is away there could be no preview, so the menu opens without them.
  const undos = runs && (undone || outcome.undone) ? await redoable(position).catch(() => []) : [];
  const struckBy = undos.find((undo) => undo !== position);
  const isLast = position >= shown.log[0]?.position && (latestAction(shown.entries)?.position ?? 0) <= position;
  const undoing = undone ? "Undo this and its reactions" : resettles(entry) ? "Undo the reaction" : "Undo this";
  /** @param {string} type @param {string} label @param {IconName} icon */
  const correction = (type, label, icon) =>
    runs && isHere && MAY_CORRECT[type](entry) && { label, icon, run: () => openCorrection(type, entry) };
  openMenu(
    entryName(entry),
    [
      shown.canAct &&
        mayReveal(entry, shown.seat) && {
          label: "Show the table this roll",
          icon: "eye",
          run: () => act({ type: "reveal_roll", position }),
        },
      there && { label: `Go to ${there[1]}`, icon: "next", run: () => switchParty(there[0]) },
      ...(shown.canAct && isHere ? ruleSets.flatMap((each) => each.entryItems?.(entry) ?? []) : []),
      correction("retarget", "Wrong target", "pointer"),
      correction("overrule_result", "Overrule the result", "book"),
      {
        label: "See the table at this moment",
        icon: "clock",
        run: () =>
          travelTo(position, undefined, isAtTable(entry, partyIn(shown.state), true) ? lens.party : partyOf(entry)),
      },
      shown.isGm && { label: "Fork from here", icon: "fork", run: () => openFork(C, shown.state.name, position) },
      struckBy !== undefined && { label: "Bring it back", icon: "redo", run: () => openRedo(struckBy) },
      undos.some((undo) => undo === position) && {
        label: isAction(entry) ? "Bring back the first try" : "Redo",
        icon: "redo",
        run: () => openRedo(position),
      },
      runs &&
        isAction(entry) &&
        (!undone || isReplaced(entry)) && { label: undoing, icon: "undo", run: () => openUndo({ position }) },
      runs &&
        isHere &&
        !isLast && {
          label: "Undo everything after it",
          icon: "undo",
          look: "danger",
          run: () => openUndo({ after: position }),
        },
    ],
    () => h("p.entry-text", text),
  );
}
