/** Turning the server's names and numbers into words. */

import { declared } from "./rulesets.js";

/** @type {Record<string, string>} */
const SPELLINGS = { hp: "hit points", gm: "game master", xp: "XP" };

/** `max_hp` becomes "max hit points". @param {string} name */
export function spoken(name) {
  return name
    .split("_")
    .map((word) =>
      Object.hasOwn(SPELLINGS, word) ? SPELLINGS[word] : (declared(({ spellings }) => spellings, word) ?? word),
    )
    .join(" ");
}

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name */
export const titled = (name) => capital(spoken(name));

/** A browser takes long over its first formatter of each kind, so none is made before it is needed. @template T @param {() => T} make @returns {() => T} */
export function whenNeeded(make) {
  /** @type {T | undefined} */
  let made;
  return () => (made ??= make());
}

/** @param {number} number */
export const numeral = (number) =>
  Number.isInteger(number) && Math.abs(number) < 1000 ? String(number) : number.toLocaleString();

/** @param {number} count @param {string} one @param {string} [many] */
export const counted = (count, one, many = `${one}s`) => `${numeral(count)} ${count === 1 ? one : many}`;

const LISTS = {
  and: whenNeeded(() => new Intl.ListFormat("en-GB")),
  or: whenNeeded(() => new Intl.ListFormat("en-GB", { type: "disjunction" })),
};

/** @param {string[]} names @param {"and" | "or"} [word] */
export const listed = (names, word = "and") =>
  names.length < 3 ? names.join(` ${word} `) : LISTS[word]().format(names);

/** @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}

/** @param {number} number */
export const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);

export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {Intl.DateTimeFormatOptions} options */
const dates = (options) => whenNeeded(() => new Intl.DateTimeFormat(undefined, options));

const clock = dates({ timeStyle: "short" });
const calendar = dates({ dateStyle: "medium" });

/** @param {string | number} at */
export const day = (at) => calendar().format(new Date(at));

/** @param {string | number} at */
export const dayAndTime = (at) => `${day(at)}, ${clock().format(new Date(at))}`;

const withoutYear = dates({ month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/** A date, with the year only if it isn't this one. @param {number} at */
export const moment = (at) =>
  new Date(at).getFullYear() === new Date().getFullYear() ? withoutYear().format(at) : dayAndTime(at);

/** The time if it was today, and otherwise the day. @param {string | number} at */
export const when = (at) => (day(at) === calendar().format() ? clock().format(new Date(at)) : day(at));

/** @param {string} text */
const bare = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();

/** Whether the text holds every word of the search, whatever the case and accents. @param {string} search */
export function matcher(search) {
  const words = bare(search).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => bare(text).includes(word));
}
