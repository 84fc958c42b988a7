/** The date in the world at each entry. */

import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { viewpoint } from "../core/viewpoint.js";

const list = remote((/** @type {unknown[]} */ ..._changes) => get(`${C}/dates`));

/** @returns {(position: number) => string | undefined} */
export function worldDates() {
  const { calendar, date } = /** @type {Json} */ (live.state ?? {});
  // The seat that is looked through may be with a party whose days pass unseen by this state.
  const elsewhere = viewpoint.isElsewhere && live.position;
  /** @type {{first: number, date: string}[]} */
  const days = (calendar && list(calendar.today, date, elsewhere).value?.days) ?? [];
  return (position) => days.findLast(({ first }) => first <= position)?.date;
}
