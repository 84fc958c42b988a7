/** Sending commands. Every one passes here, so none can be sent from the past or through another seat's eyes. */

import { isCancellation, Problem } from "./api.js";
import { withLooks } from "./item-stacks.js";
import { live } from "./live.js";
import { partyIn } from "./party.js";
import { preconditionsOf } from "./preconditions.js";
import { redraw } from "./redraw.js";
import { shown } from "./shown.js";

/** Whether the latest command was refused. */
export const latest = { wasRefused: false };

/** The commands that wait for the server to come back, oldest first, unless the page is only looking. */
export const waitingCommands = () =>
  (shown.isPresent && live.outbox?.lateIn(partyIn(shown.state)).map(({ command }) => command)) || [];

/** @param {Command} command @returns {Promise<Entry>} */
export async function send(command) {
  if (!shown.canAct || !live.outbox) {
    const detail = live.archived
      ? "This campaign is archived. Bring it back to play on."
      : "You are only looking. Go back to the present, as yourself, to act.";
    throw new Problem({ code: "refused", detail });
  }
  redraw();
  latest.wasRefused = false;
  try {
    const whole = { ...preconditionsOf(command.type, shown), ...withLooks(command, shown.state.items) };
    return await live.outbox.send(whole, partyIn(shown.state));
  } catch (problem) {
    // A late one is listed with the reason, until it is dismissed.
    latest.wasRefused = !isCancellation(problem) && !live.outbox.refused.some((each) => each.problem === problem);
    throw problem;
  }
}
