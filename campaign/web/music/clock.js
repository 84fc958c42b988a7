/** The server's time. Phones' clocks can be seconds out, and the music would be as far out of step. */

import { get } from "../core/api.js";

const SOUNDINGS = 3;

let ahead = 0;

/** Measure the server's clock by the quickest of a few round trips, which is the most exact. */
export async function setClock() {
  let quickest = Infinity;
  for (let count = 0; count < SOUNDINGS; count++) {
    const asked = Date.now();
    const { now } = await get("/api/time");
    const trip = Date.now() - asked;
    if (trip < quickest) ahead = Date.parse(now) - (asked + trip / 2);
    quickest = Math.min(quickest, trip);
  }
}

/** @param {string} at */
export const secondsSince = (at) => Math.max(0, (Date.now() + ahead - Date.parse(at)) / 1000);
