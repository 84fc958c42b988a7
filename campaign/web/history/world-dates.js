/** The date in the world at each entry. */

import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { isOf, partyIn, partyOf } from "../core/party.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { viewpoint } from "../core/viewpoint.js";

const list = remote((/** @type {unknown[]} */ ..._changes) => get(`${C}/dates`));

/** @returns {(entry: Entry) => string | undefined} */
export function worldDates() {
  const { calendar, date } = /** @type {Json} */ (live.state ?? {});
  // The seat that is looked through may be with a party whose days pass unseen by this state.
  const elsewhere = viewpoint.isElsewhere && live.position;
  const isForeign = (/** @type {Entry} */ entry) => !entry.everyone && !isOf(partyIn(shown.state), entry);
  const latestForeign = live.recent.findLast(isForeign)?.position;
  const { days, by_party } = (calendar && list(calendar.today, date, elsewhere, latestForeign).value) ?? {};
  return (entry) =>
    (isForeign(entry) && dateAt(by_party?.[partyOf(entry)], entry.position)) || dateAt(days, entry.position);
}

/** @param {{first: number, date: string}[] | undefined} days @param {number} position */
const dateAt = (days, position) => days?.findLast(({ first }) => first <= position)?.date;
