/** A game master's log tells of the party at hand, or of the whole world. */

import { segments } from "../components/controls.js";
import { C, get } from "../core/api.js";
import { nearby } from "../core/party.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { hasOtherParties } from "./overview.js";

const LATEST = 60;

const scope = { isWorld: false };
const latest = remote((/** @type {number} */ position) => get(`${C}/log`, { before: position + 1, limit: LATEST }));

const hasChoice = () => shown.isGm && hasOtherParties();

export const showsTheWorld = () => hasChoice() && scope.isWorld;

/** The scope as parameters for a query of the log. */
export const inScope = () => (showsTheWorld() ? {} : nearby());

/** @returns {Entry[]} */
export const logInScope = () => (showsTheWorld() && latest(shown.position).value?.entries) || shown.log;

export const scopeSwitch = () =>
  hasChoice() &&
  h(
    "div.scope",
    segments(scope, "isWorld", "Whose log", [
      [false, "This party"],
      [true, "Whole world"],
    ]),
  );
