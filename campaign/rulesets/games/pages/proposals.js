/** The characters that players have made, while they wait for the game master. */

import {
  action,
  answered,
  controls,
  dialogForm,
  empty,
  h,
  live,
  living,
  openDialog,
  refusal,
  send,
  shown,
} from "campaign";
import { calling } from "./advancing.js";
import { previewing } from "./choosing.js";
import { game, valueIn } from "./game.js";
import { labelOf } from "./labels.js";
import { hasClasses } from "./library.js";
import { openMaking } from "./making.js";

/** Those that this seat has a say in. @returns {[string, Json][]} */
export const proposals = () =>
  Object.entries(shown.state.proposals ?? {}).filter(([, { seat }]) => shown.isGm || seat === shown.seat.id);

export function proposalNotice() {
  if (shown.seat.role === "player" && !proposals().length && !living().some(controls) && hasClasses())
    return h(
      "div.awaiting",
      h("p.grow", "Make your own character, for the game master to accept."),
      action("Make a character", () => openMaking(), { look: "primary" }),
    );
  return proposals().map(([proposal, { name, seat, draft }]) => {
    const by = live.seats.find(({ id }) => id === seat)?.name;
    const small = { look: "small" };
    const tools = shown.isGm
      ? [
          action("Look over", () => openProposal(proposal), { ...small, "aria-label": `Look over ${name}` }),
          action(
            "Accept",
            { type: "accept_character", proposal },
            { look: "small primary", "aria-label": `Accept ${name}` },
          ),
        ]
      : [
          action("Change", () => openMaking(draft), small),
          action("Withdraw", { type: "decline_character", proposal }, small),
        ];
    const waits = shown.isGm ? `asks to join${by ? `, played by ${by}` : ""}.` : "waits for the game master.";
    return h(
      "div.awaiting",
      { key: proposal },
      h("p.grow", h("strong", name), ` (${calling(draft)}) ${waits}`),
      h("div.tools", tools),
    );
  });
}

/** @param {string} proposal */
function openProposal(proposal) {
  const foresee = previewing();
  const { name, draft } = shown.state.proposals[proposal];
  openDialog(name, (dialog) => {
    if (!shown.state.proposals?.[proposal]) return empty("It is no longer waiting.");
    const sheet = answered(foresee({ type: "propose_character", ...draft }, {}), ({ character, items, problem }) =>
      character ? summary(draft, character, items) : refusal(problem),
    );
    const decline = () => dialog.attempt(() => send({ type: "decline_character", proposal }));
    return dialogForm(dialog, sheet, "Accept", () => send({ type: "accept_character", proposal }), {
      beside: action("Decline", decline),
    });
  });
}

/** All that the player wrote is here, beside what follows from it. @param {Json} draft @param {Character} character @param {Item[]} items */
function summary({ attributes = {} }, character, items) {
  /** @param {string[]} names @param {(name: string) => unknown} value */
  const numbers = (names, value) => names.map((name) => `${labelOf(name)} ${value(name)}`).join(", ");
  const groups = Object.entries(game().groups ?? {}).map(([title, { values, folded }]) => [
    title,
    numbers(
      values.filter((/** @type {string} */ name) => !folded || character.attributes[name]),
      (name) => valueIn(character, name),
    ),
  ]);
  const lines = [
    ["Hit points", `${character.hp?.max}`],
    ["As entered", numbers(Object.keys(attributes), (name) => attributes[name])],
    ...groups,
    ["Gear", items.map(({ name }) => name).join(", ")],
    ["Spells", Object.keys(character.spells ?? {}).join(", ")],
    ["Features", Object.keys(character.features ?? {}).join(", ")],
    ["Still to choose", Object.keys(character.choices ?? {}).join(", ")],
    ...Object.entries(character.text ?? {}),
  ].filter(([, text]) => text);
  return [
    h("p.calling", calling(character)),
    h(
      "dl.entry-facts",
      lines.map(([title, text]) => [h("dt", title), h("dd.written", text)]),
    ),
  ];
}
