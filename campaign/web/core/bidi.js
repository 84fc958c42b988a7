/** Right-to-left words in an English sentence. Left alone, they drag the numbers and marks beside them out of order. */

const RTL =
  "\\p{sc=Arabic}\\p{sc=Hebrew}\\p{sc=Syriac}\\p{sc=Thaana}\\p{sc=Nko}\\p{sc=Adlam}\\u200f\\u202b\\u202e\\u2067";
const HAS_RTL = new RegExp(`[${RTL}]`, "u");
const RTL_LETTERS = new RegExp(`[${RTL}]`, "gu");
const LATIN_LETTERS = /\p{sc=Latin}/gu;
const RTL_RUN = new RegExp(`([${RTL}](?:[^\\p{sc=Latin}()[\\]\\n]*[${RTL}])?\\p{M}*)`, "u");

/** Most text is settled by a far quicker test: Latin letters, and the signs that these pages use. */
const MAY_HAVE_RTL = /[^\t-\u058f\u2010-\u2029\u2190-\u27ff]/;

/** @param {string} text */
export const hasRightToLeft = (text) => MAY_HAVE_RTL.test(text) && HAS_RTL.test(text);

/** @param {string} text @param {RegExp} letters */
const count = (text, letters) => text.match(letters)?.length ?? 0;

/** A name among other right-to-left words is part of their phrase. @param {string} text @param {string[]} names */
function aroundNames(text, names) {
  const here = names.filter((name) => text.includes(name) && hasRightToLeft(name)).sort((a, b) => b.length - a.length);
  if (!here.length) return [text];
  const anyName = here.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(?<![${RTL}] ?)(${anyName})(?! ?[${RTL}])`, "u"));
}

/**
 * The text in pieces, of which every second one is to be isolated. Each name is a piece, with any number that it has.
 * @param {string} text @param {string[]} names
 * @param {boolean} isWritten Whether it is in someone's own prose, which keeps its own direction.
 * @returns {string[]}
 */
export function pieces(text, names, isWritten) {
  const parts = aroundNames(text, names);
  const rest = parts.filter((_, index) => index % 2 === 0).join("");
  const [latin, rightToLeft] = [count(rest, LATIN_LETTERS), count(rest, RTL_LETTERS)];
  if (isWritten && latin <= rightToLeft) return [text];
  if (!latin && rightToLeft && parts.length === 1) return ["", text, ""];
  return parts.flatMap((part, index) => (index % 2 ? [part] : part.split(RTL_RUN)));
}
