/** A sheet's values, in the game's groups. A tap on one rolls it, and they are edited where they stand. */

import {
  act,
  action,
  button,
  capital,
  complain,
  controls,
  field,
  h,
  isDead,
  memo,
  nameOf,
  onceForEach,
  openForm,
  segments,
  send,
  shown,
  superseding,
  textInput,
  tick,
} from "campaign";
import { openAction } from "./acting.js";
import { EDGES } from "./adjusting.js";
import { game, inFull, valueIn } from "./game.js";
import { asShown, isHidden, labelOf, stepsOf } from "./labels.js";
import { changesTo, makeup, openMakeup } from "./makeup.js";

/** @typedef {{values: string[], action?: string, folded?: boolean, beside?: string}} Group */

const SHORT_LABEL = 7;
const ASK = "ask";
/** How the next value is rolled. It goes back to plain after each. */
const next = { edge: "" };
/** Whose values are being edited. */
const editing = { id: "" };

const spellingsOn = onceForEach(
  (/** @type {Character} */ { attributes = {}, derived = {} }) =>
    new Map([...Object.keys(derived), ...Object.keys(attributes)].reverse().map((name) => [name.toLowerCase(), name])),
);

/** The value that is drawn with this one, as the sheet spells it. @param {Character} character @param {Group} group @param {string} name */
const partnerOf = (character, { beside }, name) =>
  beside && spellingsOn(character).get(beside.replace("{value}", name).toLowerCase());

const groupingsIn = onceForEach(() => onceForEach(grouping));

/** @param {Character} character */
export const groupsOn = (character) =>
  shown.state.game || shown.state.rules === "other" ? groupingsIn(game())(character) : [];

/** @param {Character} character @returns {[string, Group][]} */
function grouping({ attributes = {}, derived = {} }) {
  /** @type {[string, Group][]} */
  const groups = Object.entries(game().groups ?? {});
  const drawn = groups.flatMap(([, { values, beside = "" }]) =>
    values.flatMap((name) => [name, beside.replace("{value}", name)]),
  );
  const placed = new Set(drawn.map((name) => name.toLowerCase()));
  const rest = Object.keys({ ...attributes, ...derived }).filter(
    (name) => !placed.has(name.toLowerCase()) && !isHidden(name),
  );
  const others = { values: rest, folded: groups.length > 0 };
  return rest.length ? [...groups, [groups.length ? "Other values" : "Values", others]] : groups;
}

/** @param {Character} character @param {string} name @param {Group} [group] */
export function figureOf(character, name, group) {
  const roll = group?.action && inFull(game().actions[group.action]).roll;
  return asShown(name, valueIn(character, name) ?? 0, /\+@value\b/i.test(roll ?? ""));
}

/** @param {string} id @param {Character} character @param {Trace} trace */
export function valuePanels(id, character, trace) {
  const groups = groupsOn(character);
  const rolls = controls(id) && !isDead(character);
  const isEditing = rolls && shown.canAct && editing.id === id;
  const rolled = groups.flatMap(([, group]) => (group.action ? [inFull(game().actions[group.action])] : []));
  const changes = changesTo(id);
  /** @type {Choice[]} */
  const ways = [...(rolled.some(({ roll }) => roll) ? EDGES : EDGES.slice(0, 1)), [ASK, "More…"]];
  const edit =
    rolls &&
    action(isEditing ? "Done" : "Edit", () => (editing.id = isEditing ? "" : id), {
      look: isEditing ? "small primary" : "small quiet",
      icon: isEditing ? "check" : "quill",
      "aria-label": isEditing ? "Done editing" : "Edit values",
    });
  const rolling =
    rolls && rolled.length > 0 && h("div.ways", segments(next, "edge", "How a tapped value is rolled", ways));
  return groups.map(([title, group], index) => {
    const names = group.values.filter((name) => valueIn(character, name) !== undefined);
    const isListed = group.folded || isEditing;
    const build = () =>
      h(
        "div.values",
        { class: [isListed ? "listed" : names.some((name) => labelOf(name).length > SHORT_LABEL) && "wordy"] },
        names.map((name) => (isEditing ? editor(id, name, group) : tile(id, name, group, rolls, trace, changes[name]))),
      );
    const inputs = [id, character, group, rolls, shown.canAct, names.map((name) => changes[name]).join()];
    const tiles = isEditing ? build() : memo("tiles", inputs, build);
    if (group.folded) return h("details.folded", { key: title }, h("summary", title), tiles);
    return h(
      "section.part",
      { key: title, "data-jump": !index && title },
      h("div.part-head", h("h3", title), !index && edit),
      !index && (isEditing ? h("p.hint", "Each change is saved as you make it.") : rolling),
      tiles,
    );
  });
}

/** @param {string} name @param {number} count */
const dots = (name, count) =>
  h(
    "span.training",
    { title: count > 0 && asShown(name, count) },
    Array.from({ length: Math.max(1, Math.min(count, stepsOf(name)?.length ?? 0)) }, () =>
      h("i", { class: [count > 0 && "ticked"] }),
    ),
  );

/**
 * @param {string} id @param {string} name @param {Group} group @param {boolean} rolls @param {Trace} trace
 * @param {"raised" | "lowered"} [change] What effects have done to it.
 */
function tile(id, name, group, rolls, trace, change) {
  const character = shown.state.characters[id];
  const [label, partner] = [labelOf(name), partnerOf(character, group, name)];
  const isTicked = partner && stepsOf(partner);
  const face = [
    h("span", isTicked && dots(partner, valueIn(character, partner) ?? 0), label),
    h("strong", figureOf(character, name, group)),
    partner && !isTicked && h("small", figureOf(character, partner)),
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

/** One that follows from a tick has no box, until it has a number of its own. @param {string} id @param {string} name @param {Group} group */
function editor(id, name, group) {
  const character = shown.state.characters[id];
  const partner = partnerOf(character, group, name);
  const ticked = [name, partner].find((each) => each && stepsOf(each));
  const own = character.attributes?.[name];
  const hasBox = !ticked || (ticked !== name && own !== undefined);
  const isChanged = own !== undefined && own !== valueIn(character, name);
  return h(
    "div.value.edited",
    { key: name, role: "group", "aria-label": labelOf(name) },
    h("span", labelOf(name), hasBox && isChanged && h("small", ` · ${figureOf(character, name, group)} with effects`)),
    ticked && ticks(id, ticked),
    hasBox ? numberBox(id, name) : ticked !== name && h("strong", figureOf(character, name, group)),
  );
}

/** A tick that an effect gives can't be taken off here. @param {string} id @param {string} name */
function ticks(id, name) {
  const character = shown.state.characters[id];
  const [own, now] = [character.attributes?.[name] ?? 0, valueIn(character, name) ?? 0];
  return stepsOf(name)?.map((step, index) => {
    /** @param {boolean} isOn */
    const set = (isOn) => act({ type: "set_values", character: id, attributes: { [name]: index + Number(isOn) } });
    const isByAnEffect = own > index !== now > index;
    return tick(capital(step), now > index, set, { inert: isByAnEffect, title: isByAnEffect && "An effect says so" });
  });
}

/** Emptied, it goes back to what the game gives. @param {string} character @param {string} name */
function numberBox(character, name) {
  const sheet = shown.state.characters[character];
  const own = sheet.attributes?.[name];
  /** @param {Entered} event */
  const onchange = async ({ target }) => {
    const isUsual = own === undefined || own === game().values?.[name];
    const change = target.value ? { attributes: { [name]: Number(target.value) } } : !isUsual && { remove: [name] };
    const isValid = /** @type {HTMLInputElement} */ (target).reportValidity();
    if (isValid && !(change && (await act({ type: "set_values", character, ...change }))))
      target.value = `${own ?? ""}`;
  };
  return h("input", {
    type: "number",
    value: own,
    placeholder: valueIn(sheet, name),
    "aria-label": labelOf(name),
    onchange,
  });
}

/** Each value's last roll, where no game says how it is rolled. @type {Map<string, string>} */
const lastRolls = new Map();

/** @param {string} character @param {string} name @param {() => Child} above */
function openFreeRoll(character, name, above) {
  const draft = { expression: lastRolls.get(name) ?? `1d20+@${/^\w+$/.test(name) ? name : `{${name}}`}` };
  const fields = () => [above(), field("Dice to roll", textInput(draft, "expression", { required: true }))];
  openForm(`${nameOf(character)}: ${labelOf(name)}`, fields, "Roll", () => {
    lastRolls.set(name, draft.expression);
    return send({ type: "roll", character, ...draft });
  });
}
