/** A sheet's values, in the game's groups. A tap on one rolls it. */

import {
  action,
  button,
  capital,
  complain,
  controls,
  field,
  h,
  isDead,
  nameOf,
  openForm,
  segments,
  send,
  shown,
  signed,
  superseding,
  textInput,
  titled,
} from "campaign";
import { openAction } from "./acting.js";
import { EDGES } from "./adjusting.js";
import { game, inFull, valueIn } from "./game.js";
import { changesTo, makeup, openMakeup } from "./makeup.js";

/** @typedef {{values: string[], action?: string, folded?: boolean}} Group */

const SHORT_NAME = 7;
const ASK = "ask";
/** How the next value is rolled. It goes back to plain after each. */
const next = { edge: "" };

/** @param {Character} character @returns {[string, Group][]} */
export function groupsOn({ attributes = {}, derived = {} }) {
  if (!shown.state.game && shown.state.rules !== "other") return [];
  /** @type {[string, Group][]} */
  const groups = Object.entries(game().groups ?? {});
  const placed = new Set(groups.flatMap(([, { values }]) => values.map((name) => name.toLowerCase())));
  const rest = [...new Set(Object.keys({ ...attributes, ...derived }))].filter(
    (name) => !placed.has(name.toLowerCase()),
  );
  const others = { values: rest, folded: groups.length > 0 };
  return rest.length ? [...groups, [groups.length ? "Other values" : "Values", others]] : groups;
}

/** @param {string} id @param {Character} character @param {Trace} trace */
export function valuePanels(id, character, trace) {
  const groups = groupsOn(character);
  const rolls = controls(id) && !isDead(character);
  const rolled = groups.flatMap(([, group]) => (group.action ? [inFull(game().actions[group.action])] : []));
  const changes = changesTo(id);
  /** @type {Choice[]} */
  const ways = [...(rolled.some(({ roll }) => roll) ? EDGES : EDGES.slice(0, 1)), [ASK, "More…"]];
  return [
    rolls && rolled.length > 0 && h("div.ways", segments(next, "edge", "How a tapped value is rolled", ways)),
    groups.map(([title, group]) => {
      const tiles = h(
        "div.values",
        { class: [group.values.some((name) => name.length > SHORT_NAME) && "wordy"] },
        group.values.map((name) => tile(id, name, group, rolls, trace, changes[name])),
      );
      return group.folded
        ? h("details.folded", { key: title }, h("summary", title), tiles)
        : h("section.part", { key: title }, h("h3", title), tiles);
    }),
  ];
}

/**
 * @param {string} id @param {string} name @param {Group} group @param {boolean} rolls @param {Trace} trace
 * @param {"raised" | "lowered"} [change] What effects have done to it.
 */
function tile(id, name, group, rolls, trace, change) {
  const value = valueIn(shown.state.characters[id], name);
  if (value === undefined) return undefined;
  const label = titled(name);
  const rollsBy = group.action && inFull(game().actions[group.action]);
  const face = [
    h("span", label),
    h("strong", rollsBy && /\+@value\b/i.test(rollsBy.roll ?? "") ? signed(value) : value),
  ];
  const note = change && `${capital(change)} by an effect`;
  const props = { key: name, look: `value ${change ?? ""}`, title: note };
  if (!rolls || (!group.action && game().groups))
    return button(face, () => openMakeup(id, name, trace), { ...props, look: `${props.look} fixed` });
  const above = makeup(id, name, trace);
  /** @param {string} edge */
  const roll = (edge) => {
    next.edge = "";
    if (!group.action) return openFreeRoll(id, name, above);
    const open = () => openAction(id, { name: group.action, value: name, edge: edge === ASK ? "" : edge, above });
    if (edge === ASK) return open();
    const command = { type: "act", character: id, action: group.action, value: name, ...(edge && { [edge]: true }) };
    // The dialog offers to leave out an effect that forbids it.
    return superseding(send(command)).catch((problem) => (problem.body?.effect ? open() : complain(problem)));
  };
  /** A long press, on a phone. @param {Event} event */
  const oncontextmenu = (event) => {
    event.preventDefault();
    openMakeup(id, name, trace);
  };
  return action(face, () => roll(next.edge), { ...props, "aria-label": `Roll ${label}`, oncontextmenu });
}

/** Each value's last roll, where no game says how it is rolled. @type {Map<string, string>} */
const lastRolls = new Map();

/** @param {string} character @param {string} name @param {() => Child} above */
function openFreeRoll(character, name, above) {
  const draft = { expression: lastRolls.get(name) ?? `1d20+@${/^\w+$/.test(name) ? name : `{${name}}`}` };
  const fields = () => [above(), field("Dice to roll", textInput(draft, "expression", { required: true }))];
  openForm(`${nameOf(character)}: ${name}`, fields, "Roll", () => {
    lastRolls.set(name, draft.expression);
    return send({ type: "roll", character, ...draft });
  });
}
