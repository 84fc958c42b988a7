/** What the seat may send, and about whom. The rules are the server's: this applies them to the state that is shown. */

import { everyone } from "../core/characters.js";
import { shown } from "../core/shown.js";
import { schemas } from "./schemas.js";
import { traits } from "./traits.js";

/** @param {string} id */
const character = (id) => shown.state.characters[id];

/** How to test each fact that a case can ask for. @type {Record<string, (wanted: any, id: string, draft: Json) => unknown>} */
const FACTS = {
  role: (role) => shown.seat.role === role,
  played: (isSo, id) => shown.seat.characters.includes(id) === isSo,
  plays_one: (wanted) => shown.seat.characters.some((id) => character(id) && hasTraits(id, wanted)),
  status: (statuses, id) => statuses.includes(character(id)?.status),
  party: (isSo, id) => Boolean(character(id)?.party) === isSo,
  hidden: (isSo, id) => Boolean(character(id)?.hidden) === isSo,
  acting: (isSo, id, draft) => (id === draft.character) === isSo,
  house_rule: (name) => shown.state.house[name],
};

/** @param {string} id @param {string[]} wanted Traits, as in a schema's `x-among`. @param {Json} [draft] The command so far. @returns {boolean} */
const hasTraits = (id, wanted, draft = {}) =>
  wanted.every((trait) =>
    traits[trait].some((facts) => Object.keys(facts).every((fact) => FACTS[fact](facts[fact], id, draft))),
  );

/** The ids of the characters who have all of these traits. @param {string[]} [wanted] @param {Json} [draft] */
export const eligible = (wanted = [], draft = {}) => everyone().filter((id) => hasTraits(id, wanted, draft));

/** @param {Schema} schema A command's or a field's. */
export const maySend = (schema) => shown.isGm || schema["x-sent-by"] !== "gm";

/** Whether the seat may send a command with this `character`. @param {string} type @param {string} id */
export const maySendFor = (type, id) =>
  maySend(schemas[type]) && hasTraits(id, schemas[type].properties.character["x-among"] ?? []);

/** Whether the seat acts for a character, or without an id, for anyone in the party. @param {string} [id] */
export const controls = (id) => hasTraits(id ?? "", [id ? "own" : "stash"]);

/** Whether the seat may handle a character's gear, or without an owner, the party's stash. @param {string} [owner] */
export const handlesGear = (owner) => hasTraits(owner ?? "", [owner ? "gear" : "stash"]);
