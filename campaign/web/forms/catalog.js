/** The commands that the server takes, from their schemas. */

import { get } from "../core/api.js";
import { shown } from "../core/lens.js";
import { remote } from "../core/remote.js";
import { plain, titled } from "../core/words.js";
import { isOffered, offeredHelp } from "./offers.js";

/** @type {() => Answer<Record<string, Schema>>} */
export const schemas = remote(() => get("/api/commands"));

/** @type {Record<string, string>} */
const LABELS = {
  create_character: "Add a character",
  import_roster: "Import a roster",
  start_session: "Start a session",
  end_session: "End the session",
  hold_funeral: "Hold a funeral",
};

/** @param {string} type */
export const commandLabel = (type) => LABELS[type] ?? titled(type);

const offered = () => Object.entries(schemas().value ?? {}).filter(([type]) => isOffered(type));

/** Those that this seat may send. */
export const offeredCommands = () =>
  offered()
    .filter(([, schema]) => shown.isGm || schema["x-sent-by"] === "player")
    .map(([type, { description }]) => ({
      type,
      label: commandLabel(type),
      summary: plain(offeredHelp(description).split(". ")[0]),
    }));

/** @returns {Choice[]} */
export const commandChoices = () =>
  offered()
    .map(([type]) => /** @type {Choice} */ ([type, commandLabel(type)]))
    .sort((a, b) => a[1].localeCompare(b[1]));
