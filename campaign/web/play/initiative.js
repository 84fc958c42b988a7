/** Starting an encounter: who is in it, and what each of them rolls. */

import { action, iconAction } from "../components/command-buttons.js";
import { button, checkbox, field, numberInput, select, textInput } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { secretTag } from "../components/layout.js";
import { facesInput } from "../components/real-dice.js";
import { living, nameOf } from "../core/characters.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { openCommand } from "../forms/command-form.js";
import { filledIn } from "../forms/draft.js";
import { controls } from "../forms/permissions.js";

/** @typedef {{id: string, name: string, isHidden?: boolean, isSpawned?: boolean, isInParty?: boolean}} Taker */

/** Those who are here, and a line for each kind of foe that a plan brings. @param {Json} [plan] @returns {Taker[]} */
function takers(plan) {
  const { characters } = shown.state;
  const here = living().map((id) => ({
    id,
    name: nameOf(id),
    isHidden: characters[id].hidden,
    isInParty: characters[id].party,
  }));
  const coming = (plan?.foes ?? []).map(
    (/** @type {Json} */ { creature, name, count = 1, hidden }, /** @type {number} */ index) => ({
      id: `foes ${index}`,
      name: (name ?? plan?.creatures[creature]) + (count > 1 ? ` ×${count}` : ""),
      isHidden: hidden,
      isSpawned: true,
    }),
  );
  return [...here, ...coming];
}

/** @param {Json} [plan] A prepared encounter, which it then springs. @param {() => void} [after] */
export function openInitiative(plan, after) {
  /** @type {{purpose?: string, share_rolls?: boolean, players_roll?: boolean, ties?: string}} */
  const draft = {};
  /** @type {{id?: string, turns?: number, further_initiative?: string}} */
  const boss = { turns: 2 };
  const throwing = { byHand: false };
  const isByHand = () => throwing.byHand && shown.seat.real_dice;
  /** @type {Map<string, {isIn: boolean, initiative?: string, dice?: number[]}>} */
  const lines = new Map();
  /** Someone hidden is likely waiting for another scene. @param {Taker} taker */
  const lineOf = ({ id, isHidden, isSpawned, isInParty }) => {
    const line = lines.get(id) ?? { isIn: Boolean(plan ? isSpawned || isInParty : !isHidden) };
    lines.set(id, line);
    return line;
  };
  /** @param {boolean} isIn */
  const setAll = (isIn) => {
    for (const each of takers(plan)) lineOf(each).isIn = Boolean(isIn || each.isInParty || each.isSpawned);
  };
  /** @param {Taker} taker */
  const row = (taker) => {
    const [{ id, name, isHidden, isSpawned }, line] = [taker, lineOf(taker)];
    const label = [name, isHidden && secretTag("Hidden")];
    return h(
      "li",
      { key: id },
      isSpawned ? h("span.tick", label) : checkbox(line, "isIn", label),
      textInput(line, "initiative", {
        placeholder: "Usual roll",
        "aria-label": `Initiative of ${name}`,
        disabled: !line.isIn,
      }),
      isByHand() && line.isIn && facesInput(line, "dice", `Faces for ${name}`),
    );
  };
  /** @param {Taker} taker */
  const rollOf = (taker) => {
    const [{ initiative, dice }, { id, ...further }] = [lineOf(taker), boss];
    return { ...(id === taker.id && further), initiative, dice: isByHand() ? filledIn(dice) : undefined };
  };
  openDialog(plan ? `Spring ${plan.name}` : "Initiative", (dialog) => {
    const all = takers(plan);
    const rolling = all.filter((each) => lineOf(each).isIn);
    if (!rolling.some(({ id }) => id === boss.id)) boss.id = undefined;
    const [here, coming] = [rolling.filter((it) => !it.isSpawned), rolling.filter((it) => it.isSpawned)];
    const participants = here.map((each) => ({ character: each.id, ...rollOf(each) }));
    const command = plan
      ? { type: "spring_encounter", encounter: plan.id, participants, foe_rolls: coming.map(rollOf), ...draft }
      : { type: "start_encounter", participants, ...draft };
    const fields = [
      !plan && field("Purpose", textInput(draft, "purpose", { placeholder: "What is at stake? The table reads it." })),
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
      h("ul.lineup", { key: String(isByHand()), mounted: showFaces }, all.map(row)),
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
            select(
              boss,
              "id",
              rolling.map(({ id, name }) => [id, name]),
              { blank: "—" },
            ),
          ),
          boss.id && field("Turns in a round", numberInput(boss, "turns", { min: 2, max: 10, required: true })),
          boss.id &&
            field(
              "Initiative of further turns",
              textInput(boss, "further_initiative", { placeholder: "Rolled again" }),
            ),
        ),
      ),
    ];
    return dialogForm(dialog, fields, plan ? "Spring" : `Roll for ${rolling.length}`, () => send(command).then(after), {
      disabled: !rolling.length,
      labels: { ties: "Break ties on", ...labelsOf("participants", here), ...labelsOf("foe_rolls", coming) },
      beside: shown.seat.real_dice && checkbox(throwing, "byHand", "Real dice", { class: ["grow"] }),
    });
  });
}

/** @param {string} list @param {Taker[]} listed @returns {Record<string, string>} */
const labelsOf = (list, listed) =>
  Object.fromEntries(
    listed.flatMap(({ name }, index) => [
      [`${list}[${index}]`, name],
      [`${list}[${index}].initiative`, `Initiative of ${name}`],
      [`${list}[${index}].dice`, `Faces for ${name}`],
      [`${list}[${index}].turns`, "Turns in a round"],
      [`${list}[${index}].further_initiative`, "Initiative of further turns"],
    ]),
  );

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
