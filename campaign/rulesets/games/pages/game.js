/** Looking things up in the campaign's game. */

import { living, shown } from "campaign";

/** @typedef {{name: string, action: Json}} NamedAction */

/** @returns {Json} */
export const game = () => shown.state.game ?? {};

/** @param {string} name */
const plain = (name) => name.toLowerCase().replace(/[\s_-]+/g, " ");

/** @param {string} name As anyone may type it. @param {Json} [actions] @returns {Json | undefined} */
const among = (name, actions = {}) => Object.entries(actions).find(([each]) => plain(each) === plain(name))?.[1];

/** An action with what it takes from the game's, which says how to offer it. @param {Json} action @returns {Json} */
export function inFull(action) {
  const like = action.like && among(action.like, game().actions);
  if (!like) return action;
  const base = inFull(like);
  return { ...base, ...action, values: { ...base.values, ...action.values }, template: action.template };
}

/** @param {string} id */
export const ownActions = (id) => shown.state.characters[id]?.actions ?? {};

/** The character's own, or else the game's. @param {string} id @param {string} name */
export const actionCalled = (id, name) => inFull(among(name, ownActions(id)) ?? among(name, game().actions) ?? {});

/** @param {Json} action @param {RegExp} pattern */
const mentions = ({ text, ...action }, pattern) => pattern.test(JSON.stringify(action));

/** Those that suit the character as they are now, their own first. @param {string} id @returns {NamedAction[]} */
export function actionsOf(id) {
  const { actions: own = {}, status, resources = {} } = shown.state.characters[id] ?? {};
  const taken = Object.keys(own).map((name) => name.toLowerCase());
  const held = Object.keys(resources).map((name) => name.toLowerCase());
  const shared = Object.entries(game().actions ?? {})
    .filter(([name]) => !taken.includes(name.toLowerCase()))
    .filter(([, action]) => Object.keys(inFull(action).cost ?? {}).every((name) => held.includes(name.toLowerCase())));
  return [...Object.entries(own), ...shared]
    .map(([name, action]) => ({ name, action: inFull(action) }))
    .filter(({ action }) => !action.template && !mentions(action, /@value\b/i))
    .filter(({ action }) => (action.only_while_down ? status === "down" : status === "alive" || action.while_down));
}

/** @param {Json} action */
const harms = ({ damage, rolled_by }) => Boolean(damage) || rolled_by === "target";

/** Nobody is offered themselves to harm. @param {string} actor @param {Json} action */
export const possibleTargets = (actor, action) => living().filter((id) => id !== actor || !harms(action));

/** @param {Json} action */
export const needsTarget = (action) => harms(action) || mentions(action, /@\{?target\./i);

/** @param {Json} action */
export const takesTarget = (action) =>
  needsTarget(action) ||
  action.heals !== undefined ||
  action.results?.some((/** @type {Json} */ each) => each.condition);

/** A roll of one plain die has advantage without saying how. @param {Json} action */
export const takesAdvantage = ({ roll = "", with_advantage }) => Boolean(with_advantage) || /^\s*1?d[\d%]/i.test(roll);

/** @param {Character} character @param {string} name @returns {number | undefined} */
export const valueIn = ({ attributes = {}, derived = {} }, name) => derived[name] ?? attributes[name];
