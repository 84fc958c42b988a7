/** What commands, fields and choices are called. The schemas say, and the server's backticks point into them. */

import { spoken, titled } from "../core/words.js";
import { commandLabel, solid } from "./catalog.js";
import { schemas } from "./schemas.js";
import { reworded } from "./wound-wording.js";

const CODE = /`([^`]+)`/g;
const PATH = /^[a-z_]+(?:[.[].*)?$/;
const BEFORE_A_NAME = /(?:^|\.\s+|\b(?:with|by|in)\s+)$/i;

/** @param {string} name */
const isCommand = (name) => Object.hasOwn(schemas, name);

/** The schema of what a field holds, whether it holds one or a list. @param {Schema} field @returns {Schema} */
function held(field) {
  const schema = solid(field);
  return schema.items ? held(schema.items) : schema;
}

/**
 * Find a field's schema by name: in its own command, or else in the first that has it.
 * @param {string} name @param {string} [command] @returns {Schema | undefined}
 */
function fieldOf(name, command = "") {
  const owners = isCommand(name) ? [schemas[command]] : [schemas[command], ...Object.values(schemas)];
  return owners.find((each) => each && Object.hasOwn(each.properties, name))?.properties[name];
}

/** @param {string} name @param {string} [command] @returns {string} */
export const labelFor = (name, command) => reworded(fieldOf(name, command)?.["x-label"] ?? titled(name));

/** One of a field's choices. @param {unknown} value @param {Schema} schema @returns {string} */
export const phraseFor = (value, schema) => schema["x-phrases"]?.[String(value)] ?? titled(String(value));

/** `targets[1].dice.damage` becomes "Targets 2, Real dice, Damage". @param {string} path @param {string} [command] */
function pathLabel(path, command) {
  const [name, ...steps] = path.split(/[.[]/);
  let field = fieldOf(name, command);
  if (!field) return undefined;
  let label = field["x-label"] ?? titled(name);
  for (const step of steps) {
    /** @type {Schema} */
    const { properties = {}, additionalProperties = {} } = held(field ?? {});
    if (/^\d+\]$/.test(step)) label += ` ${Number.parseInt(step, 10) + 1}`;
    else if (Object.hasOwn(properties, step)) {
      field = properties[step];
      label += `, ${field?.["x-label"]}`;
    } else {
      field = additionalProperties || {};
      label += `, ${step}`;
    }
  }
  return reworded(label);
}

/** @param {string} code @param {string} [command] */
function quoted(code, command) {
  if (!PATH.test(code)) return code;
  return `“${pathLabel(code, command) ?? (isCommand(code) ? commandLabel(code) : spoken(code))}”`;
}

/**
 * A refusal, with fields and commands as the pages label them.
 * @param {{message: string, command?: string}} problem @param {Record<string, string>} [labels] A form's own, by path.
 */
export const explained = ({ message, command }, labels = {}) =>
  message.replace(CODE, (_, code) => {
    const path = [code, code.replace(/\[\d+\]$/, "")].find((each) => Object.hasOwn(labels, each));
    return path ? `“${labels[path]}”` : quoted(code, command);
  });

/**
 * Help is written so that most names read as part of their sentence. One that is spoken of is given by its label.
 * @param {string} text @param {string} [command]
 */
export const plain = (text, command) =>
  reworded(
    text.replace(CODE, (_, code, at) => {
      const isSpokenOf = BEFORE_A_NAME.test(text.slice(0, at)) || (code.includes("_") && isCommand(code));
      return PATH.test(code) && !isSpokenOf ? spoken(code) : quoted(code, command);
    }),
  );

/** A command's help, without the sentences that are about fields out of view. @param {Schema} schema @param {string[]} names */
export function helpFor({ description, properties }, names) {
  const isOutOfView = (/** @type {string} */ sentence) =>
    [...sentence.matchAll(CODE)].some(([, code]) => Object.hasOwn(properties, code) && !names.includes(code));
  const [first, ...rest] = description.split(/(?<=\.)\s+/);
  return plain(
    [first, ...rest.filter((/** @type {string} */ each) => !isOutOfView(each))].join(" "),
    properties.type.const,
  );
}
