/** Looking things up in the campaign's game. */

import { living, onceForEach, shown } from "campaign";

/** @typedef {{name: string, action: Json}} NamedAction */

const LEVELS = 10;

const NONE = Object.freeze({});

/** @returns {Json} */
export const game = () => shown.state.game ?? NONE;

/** @param {string} name */
export const nameKey = (name) => name.toLowerCase().replace(/[\s_-]+/g, " ");

/** Of two that are spelled alike, the first counts. */
const byKey = onceForEach(
  (/** @type {Json} */ table) =>
    new Map(
      Object.keys(table)
        .toReversed()
        .map((name) => [nameKey(name), table[name]]),
    ),
);

/** @param {string} name As anyone may type it. @param {Json} [table] @returns {Json | undefined} */
const among = (name, table) => table && byKey(table).get(nameKey(name));

/** An action with what it takes from the game's, which says how to offer it. @param {Json} action @returns {Json} */
export const inFull = (action) => (action.like ? completerIn(game())(action) : action);

const completerIn = onceForEach((/** @type {Json} */ { actions }) =>
  onceForEach((/** @type {Json} */ action) => {
    const like = among(action.like, actions);
    if (!like) return action;
    const base = inFull(like);
    return { ...base, ...action, values: { ...base.values, ...action.values }, template: action.template };
  }),
);

/** @param {string} id */
export const ownActions = (id) => shown.state.characters[id]?.actions ?? {};

const heldOn = onceForEach((/** @type {Json} */ { lent_actions, actions }) => ({ ...lent_actions, ...actions }));

/** With those that gear and conditions lend. @param {string} id @returns {Json} */
export const heldActions = (id) => heldOn(shown.state.characters[id] ?? NONE);

/** The character's, or else the game's. @param {string} id @param {string} name */
export const actionCalled = (id, name) => inFull(among(name, heldActions(id)) ?? among(name, game().actions) ?? {});

/** @param {RegExp} pattern */
const mentions = (pattern) =>
  onceForEach((/** @type {Json} */ { text, ...action }) => pattern.test(JSON.stringify(action)));

export const readsValue = mentions(/@value\b/i);
const readsTarget = mentions(/@\{?target\./i);

/** @param {string} spell */
export const asARitual = (spell) => `${spell} (ritual)`;

/** A spell's own action and its variants, without those that it leads to. @param {string} id @param {string} spell @returns {string[]} */
export const waysToCast = (id, spell) => castings(shown.state.characters[id] ?? NONE, spell);

/** @param {Json} character @param {string} spell @returns {string[]} */
const castings = ({ spells, actions }, spell) =>
  (spells?.[spell]?.actions ?? []).filter((/** @type {string} */ name) => !actions?.[name]?.template);

const repertoiresIn = onceForEach(() => onceForEach(repertoireOn));

/** @param {string} id */
const repertoire = (id) => repertoiresIn(game())(shown.state.characters[id] ?? NONE);

/** All that a character has, their own first. A template counts while an effect grants it. @param {Json} character */
function repertoireOn(character) {
  const { spells = {}, granted = [] } = character;
  const own = heldOn(character);
  const putAway = Object.keys(spells)
    .filter((spell) => !spells[spell].prepared)
    .flatMap((spell) => castings(character, spell).filter((name) => name !== asARitual(spell)));
  const [ownKeys, grantedKeys] = [byKey(own), granted.map(nameKey)];
  return [...listed(own, true), ...commonIn(game()).filter(({ key }) => !ownKeys.has(key))].filter(
    ({ name, key, action }) => !putAway.includes(name) && (!action.template || grantedKeys.includes(key)),
  );
}

/** @param {Json} actions @param {boolean} isOwn */
const listed = (actions, isOwn) =>
  Object.entries(actions).map(([name, action]) => ({ name, key: nameKey(name), action: inFull(action), isOwn }));

const commonIn = onceForEach((/** @type {Json} */ { actions = {} }) => listed(actions, false));

/** @param {string} id */
const deedsOf = (id) =>
  repertoire(id).filter(({ action }) => {
    const { status, party } = shown.state.characters[id] ?? {};
    const isAble = action.only_while_down ? status === "down" : status === "alive" || action.while_down;
    return isAble && !(action.foes_only && party) && !action.reaction && !readsValue(action);
  });

/** Those that suit the character as they are now. @param {string} id @returns {NamedAction[]} */
export const actionsOf = (id) => deedsOf(id).filter(({ action, isOwn }) => isOwn || !lacked(id, action));

/** Most have one of their own, so a crowd's cards needn't go through the game's. @param {string} id */
export const canAim = (id) =>
  deedsOf(id).some(({ action, isOwn }) => takesTarget(id, action) && (isOwn || !lacked(id, action)));

/** The game's actions that are for other sheets, each with the resource that this one lacks. @param {string} id */
export const beyondReach = (id) =>
  deedsOf(id).flatMap(({ name, action, isOwn }) => {
    const resource = !isOwn && lacked(id, action);
    return resource ? [{ name, resource }] : [];
  });

/** @param {string} id @returns {NamedAction[]} */
export const reactionsOf = (id) => repertoire(id).filter(({ action }) => action.reaction);

/** @param {string} id @param {string} name @returns {Json | undefined} */
export function resourceOf(id, name) {
  const holder = among(name, game().resources)?.shared ? shown.state.party : shown.state.characters[id];
  return among(name, holder?.resources);
}

/** @param {string} cost @param {number} [level] */
export const atLevel = (cost, level) => cost.replace("{level}", String(level));

/**
 * What a sheet has to pay with at a level, for a cost that depends on that. Any that `pays_for` it counts too.
 * @param {Character} character @param {Json | undefined} cost @param {number} level @returns {Json | undefined}
 */
export function supplyAt(character, cost = {}, level) {
  const name = Object.keys(cost).find((each) => each.includes("{level}"));
  if (!name) return undefined;
  const { resources, features = {} } = character;
  const kinds = [game(), ...Object.values(features)].flatMap((each) => Object.entries(each.resources ?? {}));
  const levelOf = (/** @type {Json} */ { level }) =>
    typeof level === "string" ? valueIn(character, level.slice(1)) : level;
  const others = kinds.filter(([, each]) => each.pays_for === name && levelOf(each) === level).map(([each]) => each);
  const usual = atLevel(name, level);
  const holder = among(usual, game().resources)?.shared ? shown.state.party.resources : resources;
  const held = [...others.map((each) => among(each, resources)), among(usual, holder)].flatMap((each) => each ?? []);
  const sum = (/** @type {string} */ key) => held.reduce((total, each) => total + each[key], 0);
  return held.length ? { current: sum("current"), max: sum("max") } : undefined;
}

/** Those from its lowest that a cost could be paid at. @param {Json} action */
export const levelsFrom = ({ level }) => Array.from({ length: level ? LEVELS : 0 }, (_, step) => level + step);

/**
 * A cost that other sheets have and this one doesn't. One that nobody has heard of is a mistake, so its action stays in
 * view, for the server to say what is wrong.
 * @param {string} id @param {Json} action
 */
function lacked(id, action) {
  if (!action.cost) return undefined;
  const { characters, encounter } = shown.state;
  /** @param {string} name */
  const usual = (name) => among(name, game().resources) ?? among(name, game().tracks);
  /** @param {string} name */
  const isAtHand = (name) =>
    resourceOf(id, name) || usual(name)?.shared || (usual(name)?.refills && !usual(name)?.refill_roll && !encounter);
  /** @param {string} name */
  const isKnown = (name) => usual(name) || Object.values(characters).some(({ resources }) => among(name, resources));
  const costs = Object.keys(action.cost).map((cost) =>
    action.level ? levelsFrom(action).map((level) => atLevel(cost, level)) : [cost],
  );
  return costs.find((names) => !names.some(isAtHand) && names.some(isKnown))?.[0];
}

/** An action, and all that its results can lead to. @param {string} id @param {Json} action @returns {Json[]} */
export function chainOf(id, action) {
  const [chain, met] = [[action], new Set()];
  for (const { results = [] } of chain) {
    for (const { then } of results) {
      if (then && !met.has(then)) chain.push(actionCalled(id, then));
      met.add(then);
    }
  }
  return chain;
}

/** @param {Json} action */
export const dealsDamage = ({ damage, results = [] }) =>
  Boolean(damage) || results.some((/** @type {Json} */ each) => each.damage);

/** @param {Json} action */
const harms = (action) => dealsDamage(action) || action.rolled_by === "target" || Boolean(action.pool);

/** Nobody is offered themselves to harm. @param {string} actor @param {Json} action */
export function possibleTargets(actor, action) {
  const isHarmful = chainOf(actor, action).some(harms);
  return living().filter((id) => (action.only_self ? id === actor : id !== actor || !isHarmful));
}

/** @param {Json} action @param {string} [actor] Whose own actions it may lead to. */
export const needsTarget = (action, actor = "") =>
  chainOf(actor, action).some((each) => harms(each) || readsTarget(each));

/** One that lasts and acts again can be begun with no target. @param {Json} action */
export const canWaitForTarget = ({ sustained_by, effect }) => Boolean(sustained_by && effect?.grants);

/** @param {Json} result */
const befalls = ({ condition, cures, heals, temp_hp }) => condition || cures || heals || temp_hp;

/** @param {string} actor @param {Json} action */
export const takesTarget = (actor, action) =>
  !action.only_self &&
  (needsTarget(action, actor) ||
    action.most_targets !== undefined ||
    // What is done from the ground, such as a save against death, befalls whoever does it.
    (!action.only_while_down &&
      chainOf(actor, action).some((each) => each.heals !== undefined || each.results?.some(befalls))));

/** @param {Character} character @param {string} name @returns {number | undefined} */
export const valueIn = ({ attributes = {}, derived = {} }, name) => derived[name] ?? attributes[name];
