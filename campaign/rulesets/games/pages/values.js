/** A sheet's values, in the game's groups. A tap on one rolls it. */

import {
  act,
  action,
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
  textInput,
  titled,
} from "campaign";
import { EDGES, openAction } from "./acting.js";
import { game, inFull, takesAdvantage, valueIn } from "./game.js";

/** @typedef {{values: string[], action?: string, folded?: boolean}} Group */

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
  /** @type {Choice[]} */
  const ways = [...(rolled.some(takesAdvantage) ? EDGES : EDGES.slice(0, 1)), [ASK, "More…"]];
  return [
    rolls && rolled.length > 0 && h("div.ways", segments(next, "edge", "How a tapped value is rolled", ways)),
    groups.map(([title, group]) => {
      const tiles = h(
        "div.values",
        group.values.map((name) => tile(id, name, group, rolls, trace)),
      );
      return group.folded
        ? h("details.folded", { key: title }, h("summary", title), tiles)
        : h("section.part", { key: title }, h("h3", title), tiles);
    }),
  ];
}

/** @param {string} id @param {string} name @param {Group} group @param {boolean} rolls @param {Trace} trace */
function tile(id, name, group, rolls, trace) {
  const character = shown.state.characters[id];
  const value = valueIn(character, name);
  if (value === undefined) return undefined;
  const label = titled(name);
  const path = `${name in (character.derived ?? {}) ? "derived" : "attributes"}.${name}`;
  const rollsBy = group.action && inFull(game().actions[group.action]);
  const figure = rollsBy && /\+@value\b/i.test(rollsBy.roll ?? "") ? signed(value) : value;
  if (!rolls || (!group.action && game().groups))
    return h("div.value", { key: name }, h("span", label), h("strong", trace(path, label, figure)));
  const history = () => h("p.hint", `${label} is `, trace(path, label, value), ". Tap the number for its history.");
  const roll = () => {
    const { edge } = next;
    next.edge = "";
    if (!group.action) return openFreeRoll(id, name, history);
    if (edge === ASK) return openAction(id, { name: group.action, value: name, above: history });
    return act({ type: "act", character: id, action: group.action, value: name, ...(edge && { [edge]: true }) });
  };
  return action([h("span", label), h("strong", figure)], roll, {
    key: name,
    look: "value",
    "aria-label": `Roll ${label}`,
  });
}

/** Each value's last roll, where no game says how it is rolled. @type {Map<string, string>} */
const lastRolls = new Map();

/** @param {string} character @param {string} name @param {() => Child} history */
function openFreeRoll(character, name, history) {
  const draft = { expression: lastRolls.get(name) ?? `1d20+@${/^\w+$/.test(name) ? name : `{${name}}`}` };
  const fields = () => [history(), field("Dice to roll", textInput(draft, "expression", { required: true }))];
  openForm(`${nameOf(character)}: ${name}`, fields, "Roll", () => {
    lastRolls.set(name, draft.expression);
    return send({ type: "roll", character, ...draft });
  });
}
