/** What an action, a reaction and an asked roll can be given: a level, advantage, modifiers and real dice. */

import {
  button,
  capital,
  facesInput,
  field,
  filledIn,
  h,
  maySend,
  schemas,
  segments,
  select,
  shown,
  stepper,
  textInput,
} from "campaign";
import { atLevel, chainOf, dealsDamage, levelsFrom, resourceOf, supplyAt } from "./game.js";

export const LABELS = {
  modifiers: "Added dice",
  ignore: "Leave out",
  "dice.roll": "Roll",
  "dice.damage": "Damage",
  "dice.heals": "Healing",
};

/** @type {Choice[]} */
export const EDGES = [
  ["", "Plain"],
  ["advantage", "Advantage"],
  ["disadvantage", "Disadvantage"],
];

const GAP = 8;
const DICE = /(?:^|[^a-z_@])d[\d%f(]/i;

/** @param {Json} draft @param {Json} action @param {Child[]} ticks */
export const rollControls = (draft, { roll }, ...ticks) => [
  roll && segments(draft, "edge", "Advantage", EDGES),
  h(
    "div.adjustments",
    roll && stepper(draft, "modifier", "Modifier"),
    roll && field(LABELS.modifiers, textInput(draft, "added", { placeholder: "Such as 1d4", autocapitalize: "off" })),
    h("div.chips", ticks),
  ),
];

/** The names of an action's results, each once. @param {{results?: Json[]}} action @returns {Choice[]} */
export const resultsOf = ({ results = [] }) =>
  [...new Set(results.map(({ name }) => name))].map((name) => [name, capital(name)]);

/** Lets a game master say how a roll comes out. @param {Json} draft @param {"act" | "answer"} type @param {Json} action */
export function resultChoice(draft, type, action) {
  const [schema, results] = [schemas[type].properties.force_result, resultsOf(action)];
  if (!maySend(schema) || results.length < 2) return undefined;
  const choice = select(draft, "force_result", results, { blank: "As the dice fall" });
  return h("details", h("summary", "Overrule"), field(schema["x-label"], choice));
}

/** What changes the odds. @param {Json} draft @param {Json} action */
export function adjustments({ edge, modifier, added }, { roll }) {
  const modifiers = [modifier, added?.trim()].filter(Boolean);
  return roll ? { ...(edge && { [edge]: true }), ...(modifiers.length > 0 && { modifiers }) } : {};
}

/** What the sheet has of a cost that depends on the level. @param {string} id @param {Json} action @param {number} level */
const heldAt = (id, { cost }, level) => supplyAt(shown.state.characters[id], cost, level);

/** The lowest of which something is left. @param {string} id @param {Json} action @returns {number | undefined} */
export const usualLevel = (id, action) =>
  levelsFrom(action).find((level) => heldAt(id, action, level)?.current > 0) ?? action.level;

/** @param {Json} draft @param {string} id @param {Json} action */
export function levelChoice(draft, id, action) {
  if (!action.level) return undefined;
  const held = levelsFrom(action).filter((level) => heldAt(id, action, level) || level === draft.level);
  if (!held.some((level) => heldAt(id, action, level))) return stepper(draft, "level", spentByLevel(action) ?? "Level");
  /** @param {number} level */
  const chip = (level) =>
    button(
      [`Level ${level}`, h("span.hint", `${heldAt(id, action, level)?.current ?? 0} left`)],
      () => (draft.level = level),
      { look: "toggle", "aria-pressed": level === draft.level },
    );
  return h("div.chips", { role: "group", "aria-label": "Level" }, held.map(chip));
}

/** @param {string} id @param {Json} action @param {number} [level] */
export function price(id, { cost = {} }, level) {
  const parts = Object.entries(cost).map(([typed, amount]) => {
    const name = atLevel(typed, level);
    const held = level && name !== typed ? heldAt(id, { cost }, level) : resourceOf(id, name);
    return `${name}${typeof amount === "number" ? ` ×${amount}` : ""}${held ? ` (${held.current} left)` : ""}`;
  });
  return parts.length > 0 && h("p.hint", `Costs ${parts.join(", ")}.`);
}

/** The names of those that real dice can be given for. @param {string} id @param {Json} action */
export function handfulsOf(id, action) {
  const chain = chainOf(id, action);
  const thrown = {
    roll: chain.some(({ roll, pool }) => roll || pool),
    damage: chain.some(dealsDamage),
    heals: chain.some(({ heals }) => heals !== undefined),
  };
  return Object.entries(thrown).flatMap(([name, isThrown]) => (isThrown ? [name] : []));
}

/** The boxes rise from the dialog's foot, over what is to be tapped next. @param {Element} boxes */
const uncoverTargets = (boxes) =>
  queueMicrotask(() => {
    const dialog = boxes.closest("dialog");
    const [head, targets, foot] = [".dialog-head", ".targets", ".dialog-foot"].map((each) =>
      dialog?.querySelector(each)?.getBoundingClientRect(),
    );
    if (!(dialog && head && targets && foot)) return;
    dialog.scrollTop += Math.max(0, Math.min(Math.ceil(targets.bottom - foot.top) + GAP, targets.top - head.bottom));
  });

/**
 * Named dice get boxes of their own where nothing else is thrown before or among them.
 * @param {Json} draft @param {Json} action @param {string[]} handfuls @param {import("./counted.js").Counted[]} effects
 */
export function realDice(draft, action, handfuls, effects = []) {
  const counting = effects.filter(({ name }) => !draft.leftOut?.includes(name));
  const names = Object.keys(action.dice ?? {});
  const added = [...counting.filter(({ does }) => DICE.test(does)).map(({ name }) => name), draft.added].filter(
    Boolean,
  );
  const isTwice = draft.edge || counting.some(({ does }) => does.includes("advantage"));
  const isApart = names.length > 0 && !isTwice && !added.length && !(draft.targets?.length > 1);
  const hasOwn = !names.length || DICE.test(action.roll ?? "");
  const order = [...names, hasOwn && "the roll's own", ...added].filter(Boolean);
  const boxes = (/** @type {string} */ name) =>
    name === "roll" && isApart
      ? h(
          "div.named-dice",
          names.map((each) => facesInput(draft.named, each, capital(each))),
          hasOwn && facesInput(draft.dice, "roll", LABELS["dice.roll"]),
        )
      : facesInput(draft.dice, name, /** @type {Json} */ (LABELS)[`dice.${name}`]);
  const view = h(
    "div.handfuls",
    { mounted: uncoverTargets },
    h("div.named-dice", handfuls.map(boxes)),
    h(
      "p.hint",
      handfuls.includes("roll") &&
        !isApart &&
        order.length > 1 &&
        `The roll's faces go in this order: ${order.join(", ")}. `,
      "The server rolls any that you leave empty.",
    ),
  );
  const faces = () => {
    const dice = Object.fromEntries(handfuls.map((name) => [name, draft.dice[name]]));
    if (isApart && handfuls.includes("roll"))
      dice.roll = [...names.map((each) => draft.named[each]), hasOwn ? dice.roll : []].flat();
    return filledIn(dice);
  };
  return draft.byHand && shown.seat.real_dice && handfuls.length > 0 ? { view, faces } : undefined;
}

/** "Luck to spend", where the level is just how much of a resource it costs. @param {Json} action */
export function spentByLevel({ cost = {} }) {
  const [name] = Object.entries(cost).find(([, amount]) => amount === "@at_level") ?? [];
  return name && `${capital(name)} to spend`;
}
