/** The game master's creatures and prepared encounters. They aren't in the state, so they are asked for. */

import { topic } from "./topic.js";

const ALL = 10_000;

export const askingTheBestiary = topic(/^creature|prepared/).asking;

const [askForCreatures, askForEncounters] = [askingTheBestiary(), askingTheBestiary()];

/** @returns {Answer<{encounters: Json[]}>} */
export const preparedEncounters = () => askForEncounters("/encounters");

/** @param {Json[]} [records] @returns {Choice[]} */
const byName = (records = []) => records.map(({ id, name }) => [id, name]);

export const creatureChoices = () => byName(askForCreatures("/bestiary", { limit: ALL }).value?.creatures);

export const encounterChoices = () => byName(preparedEncounters().value?.encounters);
