/** The commands that the server takes, from their schemas. */

import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { titled } from "../core/words.js";
import { maySend } from "./permissions.js";
import { schemas } from "./schemas.js";
import { reworded } from "./wound-wording.js";

/** An optional field's schema without its null. @param {Schema} schema @returns {Schema} */
export function solid({ anyOf, ...rest }) {
  /** @type {Schema[]} */
  const kinds = anyOf?.filter((/** @type {Schema} */ kind) => kind.type !== "null") ?? [];
  if (kinds.length > 1) return { ...rest, type: "either", words: kinds.flatMap((kind) => kind.enum ?? []) };
  return kinds.length ? { ...solid(kinds[0]), ...rest } : rest;
}

/** @param {string | undefined} owner A rule set's name, or nothing for what every game has. */
export const isInPlay = (owner) => !owner || owner === shown.state.rules || ruleSets.some(({ name }) => name === owner);

/** @param {Schema | undefined} schema A command's or a field's. */
export const isOffered = (schema) =>
  schema !== undefined &&
  (isInPlay(schema["x-ruleset"]) || Boolean(schema["x-offered-in"]?.includes(shown.state.rules)));

/** @param {string} type */
export const commandLabel = (type) => reworded(schemas[type]?.["x-label"] ?? titled(type));

const offered = () => Object.entries(schemas).filter(([, schema]) => isOffered(schema));

/** The commands that this seat may send. */
export const offeredCommands = () =>
  offered()
    .filter(([, schema]) => maySend(schema))
    .map(([type, { description, "x-offered": places = [] }]) => ({
      type,
      label: commandLabel(type),
      summary: description.split(/\.\s/)[0],
      places,
    }));

/** @returns {Choice[]} */
export const commandChoices = () =>
  offered()
    .map(([type]) => /** @type {Choice} */ ([type, commandLabel(type)]))
    .sort((a, b) => a[1].localeCompare(b[1]));
