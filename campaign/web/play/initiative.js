/** Starting an encounter: who is in it, and what each of them rolls. */

import { send } from "../core/actions.js";
import { controls, living, named, nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { openCommand } from "../forms/command.js";
import { filledIn } from "../forms/draft.js";
import { action, iconAction } from "../parts/acting.js";
import { button, checkbox, field, numberInput, select, textInput } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { facesInput } from "../parts/faces.js";
import { secretTag } from "../parts/layout.js";

export function openInitiative() {
  /** @type {{purpose?: string, share_rolls?: boolean, players_roll?: boolean, ties?: string}} */
  const draft = {};
  /** @type {{character?: string, turns?: number, further_initiative?: string}} */
  const boss = { turns: 2 };
  const throwing = { byHand: false };
  const isByHand = () => throwing.byHand && shown.seat.real_dice;
  /** @type {Map<string, {isIn: boolean, initiative?: string, dice?: number[]}>} */
  const lines = new Map();
  /** Someone hidden is likely waiting for another scene. @param {string} id */
  const lineOf = (id) => {
    const line = lines.get(id) ?? { isIn: !shown.state.characters[id].hidden };
    lines.set(id, line);
    return line;
  };
  /** @param {boolean} isIn */
  const setAll = (isIn) => {
    for (const id of living()) lineOf(id).isIn = isIn || shown.state.characters[id].party;
  };
  /** @param {string} id */
  const row = (id) =>
    h(
      "li",
      { key: id },
      checkbox(lineOf(id), "isIn", [nameOf(id), shown.state.characters[id].hidden && secretTag("Hidden")]),
      textInput(lineOf(id), "initiative", {
        placeholder: "Usual roll",
        "aria-label": `Initiative of ${nameOf(id)}`,
        disabled: !lineOf(id).isIn,
      }),
      isByHand() && lineOf(id).isIn && facesInput(lineOf(id), "dice", `Faces for ${nameOf(id)}`),
    );
  openDialog("Initiative", (dialog) => {
    if (boss.character && !(living().includes(boss.character) && lineOf(boss.character).isIn))
      boss.character = undefined;
    const participants = living()
      .filter((id) => lineOf(id).isIn)
      .map((character) => {
        const { initiative, dice } = lineOf(character);
        return {
          ...(boss.character === character && boss),
          character,
          initiative,
          dice: isByHand() ? filledIn(dice) : undefined,
        };
      });
    const fields = [
      field("Purpose", textInput(draft, "purpose", { placeholder: "What is at stake? The table reads it." })),
      h(
        "div.tools",
        h(
          "p.hint.grow",
          isByHand()
            ? "Enter each face. An empty line is rolled."
            : "Type a roll such as 2d10+3, or a total such as 14 or 14.18.",
        ),
        button("Everyone", () => setAll(true), { look: "small" }),
        button("Party only", () => setAll(false), { look: "small" }),
      ),
      h("ul.lineup", { key: String(isByHand()), mounted: showFaces }, living().map(row)),
      h(
        "div.tools",
        checkbox(draft, "players_roll", "Players roll their own"),
        checkbox(draft, "share_rolls", "Like foes share a roll"),
      ),
      h(
        "details",
        h("summary", "Ties, and a boss"),
        h(
          "div.fields",
          field("Break ties on", textInput(draft, "ties", { placeholder: "Such as DEX" })),
          field(
            "A boss",
            select(boss, "character", named(participants.map(({ character }) => character)), { blank: "—" }),
          ),
          boss.character && field("Turns in a round", numberInput(boss, "turns", { min: 2, max: 10, required: true })),
          boss.character &&
            field(
              "Initiative of further turns",
              textInput(boss, "further_initiative", { placeholder: "Rolled again" }),
            ),
        ),
      ),
    ];
    return dialogForm(
      dialog,
      fields,
      `Roll for ${participants.length}`,
      () => send({ type: "start_encounter", participants, ...draft }),
      {
        disabled: !participants.length,
        labels: labelsOf(participants.map(({ character }) => character)),
        beside: shown.seat.real_dice && checkbox(throwing, "byHand", "Real dice", { class: ["grow"] }),
      },
    );
  });
}

/** @param {string[]} ids @returns {Record<string, string>} */
const labelsOf = (ids) =>
  Object.fromEntries([
    ["ties", "Break ties on"],
    ...ids.flatMap((id, index) => [
      [`participants[${index}]`, nameOf(id)],
      [`participants[${index}].initiative`, `Initiative of ${nameOf(id)}`],
      [`participants[${index}].dice`, `Faces for ${nameOf(id)}`],
      [`participants[${index}].turns`, "Turns in a round"],
      [`participants[${index}].further_initiative`, "Initiative of further turns"],
    ]),
  ]);

/** Their tick box is beside the button, which stays in view however far off the boxes are. @param {Element} lineup */
const showFaces = (lineup) => lineup.querySelector(".faces")?.closest("li")?.scrollIntoView({ block: "center" });

/** A player rolls with one tap, or says more. The game master can roll for whoever is away. */
export function rollsAwaited() {
  /** @type {[string, string][]} */
  const awaited = Object.entries(shown.state.encounter?.awaited ?? {});
  return awaited
    .filter(([character]) => controls(character))
    .map(([character, usual]) => {
      const only = shown.seat.real_dice ? ["initiative", "dice"] : ["initiative"];
      const layout = { title: `Initiative of ${nameOf(character)}`, verb: "Roll", help: "", only };
      return [
        action(
          `Roll for ${nameOf(character)}`,
          { type: "roll_initiative", character },
          { icon: "die", look: shown.isGm ? "" : "primary" },
        ),
        iconAction("quill", `Change the roll for ${nameOf(character)}`, () =>
          openCommand("roll_initiative", { character, initiative: usual }, layout),
        ),
      ];
    });
}
