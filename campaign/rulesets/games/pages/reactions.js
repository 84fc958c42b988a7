/** Offers to answer an action that has landed. Nothing waits for one, and any can be waved away. */

import {
  action,
  button,
  capital,
  checkbox,
  complain,
  controls,
  counted,
  dialogForm,
  grouped,
  h,
  iconAction,
  isDead,
  nameOf,
  openDialog,
  redraw,
  send,
  shown,
  storedBySeat,
  superseding,
  waitingCommands,
} from "campaign";
import { handfulsOf, LABELS, levelChoice, price, realDice, spentByLevel, usualLevel } from "./adjusting.js";
import { actionCalled, chainOf, reactionsOf } from "./game.js";

/** @typedef {{position: number, character: string, name: string}} Way One character's reaction to one entry. */

const WAYS_SHOWN = 3;
const WAVED_KEPT = 400;
export const MOVES_ON = /^(turn_passed|(encounter|session)_(started|ended)|rested|time_passed)$/;

/** @param {Entry["events"]} events */
const movesOn = (events) => events.some(({ type }) => MOVES_ON.test(type));

/** Each with its entry's position and time, since a restored campaign uses positions again. */
const waved = storedBySeat("waved", () => /** @type {string[]} */ ([]));

/** @param {number} position */
const entryAt = (position) => shown.entries.find((entry) => entry.position === position);

/** @param {Way} way */
const markOf = ({ position, character, name }) => `${position} ${character} ${name}\t${entryAt(position)?.at ?? ""}`;

/** It stays so when someone else has the action settled again. @param {Way} way @returns {boolean} */
function isWaved(way) {
  const [mark, marks] = [markOf(way), waved(shown.seat.id).get()];
  const entry = entryAt(way.position);
  const position = entry?.kind === "react" && entry.outcome.undone?.[0];
  return marks.some((each) => each.startsWith(mark)) || (Boolean(position) && isWaved({ ...way, position }));
}

/** @param {Way[]} ways */
function wave(ways) {
  const store = waved(shown.seat.id);
  store.set([...store.get(), ...ways.map(markOf)].slice(-WAVED_KEPT));
  redraw();
}

/** One that is refused leaves the card, and stays in its entry's menu. @param {Way} way @param {Json} fields */
const answer = (way, fields) =>
  send({ type: "react", character: way.character, action: way.name, position: way.position, ...fields }).catch(
    (problem) => {
      const isAsOffered = [undefined, usualLevel(way.character, actionCalled(way.character, way.name))];
      if (["refused", "not_found"].includes(problem.code) && isAsOffered.includes(fields.level)) wave([way]);
      throw problem;
    },
  );

/** The state can't lose an offer to what the table didn't see. @param {Way} way */
const hasActedInSecret = ({ position, character }) =>
  shown.entries.some(
    (later) =>
      later.position > position &&
      later.secret &&
      !later.undone &&
      !later.outcome.undone &&
      later.events.some((event) => event.type === "contested" && event.character === character),
  );

/** Whether it was tapped while the server was away, and is yet to be sent. @param {Way} way */
const isWaiting = ({ position, character, name }) =>
  waitingCommands().some(
    (it) => it.type === "react" && it.position === position && it.character === character && it.action === name,
  );

/** All that this seat could answer, the latest first. @returns {Way[]} */
function offered() {
  /** @type {[string, Json][]} */
  const offers = Object.entries(shown.state.reactions?.offers ?? {}).flatMap(([id, each]) =>
    /** @type {Json[]} */ (each).map((offer) => /** @type {[string, Json]} */ ([id, offer])),
  );
  const secret = onSecrets().filter(
    ([id, { position }]) => !offers.some(([other, it]) => other === id && it.position === position),
  );
  return [...offers, ...secret]
    .filter(([id]) => controls(id) && shown.state.characters[id] && !isDead(shown.state.characters[id]))
    .flatMap(([character, { position, actions }]) =>
      actions.map((/** @type {string} */ name) => ({ position, character, name })),
    )
    .filter((way) => !isWaiting(way) && (shown.isGm || !hasActedInSecret(way)))
    .sort((a, b) => b.position - a.position);
}

/** The state can't hold these, so they are read from the log, until play moves on. @returns {[string, Json][]} */
function onSecrets() {
  const [offers, haveActed] = [/** @type {[string, Json][]} */ ([]), new Set()];
  for (const { position, undone, outcome, events } of shown.entries.toReversed()) {
    if (undone) continue;
    for (const [id, actions] of Object.entries(outcome.reactions ?? {}))
      if (!haveActed.has(id)) offers.push([id, { position, actions }]);
    if (movesOn(events)) break;
    haveActed.add(events.find(({ type }) => type === "contested")?.character);
  }
  return offers;
}

/** One card, for the latest action. A game master's is for foes, and the log has the rest. @returns {View[]} */
export function reactionPrompts() {
  const ways = offered().filter((way) => !isWaved(way) && !(shown.isGm && shown.state.characters[way.character].party));
  const [latest, ...earlier] = grouped(ways, ({ position }) => String(position)).values();
  if (!latest) return [];
  const [{ position }] = latest;
  const entry = entryAt(position);
  const isShared = shown.isGm || shown.seat.characters.length > 1;
  /** @param {Way} way */
  const quick = (way) => {
    const { character, name } = way;
    const reaction = actionCalled(character, name);
    // Where the level is how much to spend, the lowest would seldom do, and a reaction can't be taken twice.
    const isAnAmount = Boolean(spentByLevel(reaction));
    const level = isAnAmount ? undefined : usualLevel(character, reaction);
    const label = `${isShared ? `${nameOf(character)}: ` : ""}${capital(name)}${level ? `, level ${level}` : ""}`;
    return action(
      isAnAmount ? `${label}…` : label,
      isAnAmount ? () => openReaction([way]) : () => superseding(answer(way, { level })).catch(complain),
      { key: `${character} ${name}`, look: "primary", icon: "shield" },
    );
  };
  const rest = [
    latest.length > WAYS_SHOWN && `${latest.length - WAYS_SHOWN} more`,
    earlier.length > 0 && counted(earlier.length, "earlier action"),
  ].filter(Boolean);
  // A game master would otherwise have to wave away a whole round, one by one.
  const waving = shown.isGm ? ways : latest;
  return [
    h(
      "div.prompt",
      {
        key: `react ${position}`,
        role: "group",
        "aria-label": "React",
        class: [entry?.secret && "secret", position === shown.entries.at(-1)?.position && "latest"],
      },
      h(
        "div.row",
        h("p.said.grow", said(position)),
        iconAction("close", "Don't react", () => wave(waving)),
      ),
      h(
        "div.row.chips",
        latest.slice(0, WAYS_SHOWN).map(quick),
        action(rest.length ? `${rest.join(", ")}…` : "More…", () => openReaction(ways)),
      ),
    ),
  ];
}

/** What is being answered, with its roll, by which a player judges whether it is worth it. @param {number} position */
function said(position) {
  const entry = entryAt(position);
  const roll = entry?.working?.find(({ label }) => !label)?.text;
  return entry ? [entry.lead ?? entry.text, roll && h("span.hint", ` ${roll}`)] : "An earlier action.";
}

/** A game master may try any reaction of those who took part, and a player those that were offered. @param {Entry} entry */
export function reactionItems({ position, undone, events }) {
  const ways = offered().filter((way) => way.position === position);
  const isTooLate = shown.entries.some((later) => later.position > position && !later.undone && movesOn(later.events));
  const contest =
    shown.isGm && !undone && !isTooLate && events.find((event) => event.request && event.action === "act");
  const { character: actor, action: taken, targets = [] } = contest ? contest.request : {};
  const chain = taken ? chainOf(actor, actionCalled(actor, taken)) : [];
  const rollers = chain
    .filter(({ roll }, index) => roll || !index)
    .flatMap(({ rolled_by }) => (rolled_by === "target" ? targets : actor));
  /** @type {Record<string, string[]>} */
  const sides = { acting: [actor], targeted: targets, rolling: rollers };
  for (const character of new Set(contest ? [...targets, actor] : [])) {
    if (!shown.state.characters[character] || isDead(shown.state.characters[character])) continue;
    for (const { name, action: reaction } of reactionsOf(character)) {
      const isTheirs = sides[reaction.reaction].includes(character);
      const isSame = (/** @type {Json} */ it) => it.character === character && (it.name ?? it.action) === name;
      const isUsed = events.some((event) => event.type === "reacted" && isSame(event));
      const way = { position, character, name };
      if (isTheirs && !isUsed && !isWaiting(way) && !ways.some(isSame)) ways.push(way);
    }
  }
  return ways.length
    ? [{ label: "React", icon: /** @type {IconName} */ ("shield"), run: () => openReaction(ways) }]
    : [];
}

/** @param {Way[]} ways */
function openReaction(ways) {
  /** @type {Json} */
  const draft = {};
  /** @param {Way} way */
  const choose = (way) =>
    Object.assign(draft, {
      way,
      level: usualLevel(way.character, actionCalled(way.character, way.name)),
      dice: {},
      named: {},
    });
  choose(ways[0]);
  /** @param {Way} way */
  const chip = (way) =>
    button(`${nameOf(way.character)}: ${capital(way.name)}`, () => choose(way), {
      look: "toggle",
      "aria-pressed": way === draft.way,
    });
  const groups = [...grouped(ways, ({ position }) => String(position)).values()];
  const words = groups.map(([{ position }]) => said(position));
  /** @param {Parameters<typeof dialogForm>[0]} dialog */
  const body = (dialog) => {
    const { character, name } = draft.way;
    const reaction = actionCalled(character, name);
    const handfuls = addedBy(character, reaction);
    const real = realDice(draft, reaction, handfuls);
    const fields = [
      groups.map((group, index) => h("div.stack", h("p.entry-text", words[index]), h("div.chips", group.map(chip)))),
      reaction.text && h("p.hint.written", reaction.text),
      levelChoice(draft, character, reaction),
      price(character, reaction, draft.level),
      shown.seat.real_dice && handfuls.length > 0 && checkbox(draft, "byHand", "Real dice"),
    ];
    const react = () => answer(draft.way, { level: draft.level, dice: real?.faces() });
    const above = real && [h("p.hint", "Only the dice that the reaction adds or throws again."), real.view];
    return dialogForm(dialog, fields, "React", react, { above, labels: LABELS });
  };
  openDialog("React", body, "prompted");
}

/** Its own dice, and those that it may add to the action or throw again. @param {string} character @param {Json} reaction */
function addedBy(character, reaction) {
  const { effect = {}, rerolls, results = [] } = reaction;
  /** @type {Json[]} */
  const changes = [...(effect.rolls ?? []), ...(effect.against ?? [])];
  /** @type {string[]} */
  const again = rerolls ? (rerolls.dice ?? ["roll"]) : [];
  const addsToRoll =
    again.some((name) => name !== "damage") ||
    changes.some(({ add, advantage, disadvantage }) => typeof add === "string" || advantage || disadvantage) ||
    results.some((/** @type {Json} */ each) => each.condition);
  const addsDamage = again.includes("damage") || changes.some(({ damage }) => damage);
  return [
    ...new Set([
      ...(addsToRoll ? ["roll"] : []),
      ...handfulsOf(character, reaction),
      ...(addsDamage ? ["damage"] : []),
    ]),
  ];
}
