/** A game's formula, for those who never read one. */

const NAME = /@(?:\{([^{}]+)\}|([\w.]+))/g;
const STEPS = /^(\d+)((?:\+\(@([\w.]+)>=\d+\))(?:\+\(@\3>=\d+\))*)$/;
const LIMITED = /\b(min|max)\((?:(-?\d+), ?([^(),]+)|([^(),]+), ?(-?\d+))\)/g;
const ROUNDED = /^floor\(((?:[^()]|\([^()]*\))*)\)$/;
const BEST_OF = /^(min|max)\(@[\w.]+(?:, ?@[\w.]+)+\)$/;
const CODE = /[<>=]|\w\(/;
const VARIES = "an amount that varies";

/** @type {Record<string, string>} */
const BOUNDS = { min: "most", max: "least" };

/** @param {string[]} words */
const listed = (words) => new Intl.ListFormat("en-GB").format(words);

/**
 * What is more than a sum is told by what it depends on.
 * @param {string | number} formula
 * @param {(name: string) => string | undefined} wordsFor Nothing, for a value that only formulas need.
 * @returns {string}
 */
export function formulaInWords(formula, wordsFor) {
  const text = String(formula).trim();
  const [, start, steps, by] = text.replaceAll(" ", "").match(STEPS) ?? [];
  if (steps && wordsFor(by))
    return `${start}, and 1 more at ${wordsFor(by)} ${listed(steps.match(/(?<=>=)\d+/g) ?? [])}`;
  const [, rounded] = text.match(ROUNDED) ?? [];
  if (rounded) return `${formulaInWords(rounded, wordsFor)}, rounded down`;
  const words = [...text.matchAll(NAME)].map(([, braced, bare]) => wordsFor(braced ?? bare));
  const [, best] = text.match(BEST_OF) ?? [];
  if (best && !words.includes(undefined))
    return `the ${best === "max" ? "highest" : "lowest"} of ${listed(words.map(String))}`;
  const sum = text.replace(LIMITED, (whole, end, first, after, before, last) => {
    const inside = after ?? before;
    const told = `${inside} (at ${BOUNDS[end]} ${first ?? last})`;
    return whole === text || /^@[\w.]+$/.test(inside) ? told : `(${told})`;
  });
  if (words.length > 0 && (CODE.test(sum) || words.includes(undefined))) {
    const known = /** @type {string[]} */ ([...new Set(words)].filter(Boolean));
    return `${VARIES}${known.length > 0 ? ` with ${listed(known)}` : ""}`;
  }
  return sum
    .replace(/(?<=[\w)}])\s*([-+*/])\s*(?![^{]*\})/g, " $1 ")
    .replaceAll(" * ", " × ")
    .replaceAll(" / ", " ÷ ")
    .replace(/-(?![^{]*\})/g, "−")
    .replace(NAME, (_, braced, bare) => wordsFor(braced ?? bare) ?? "");
}

/** Whether those words give no sum. @param {string} words */
export const isVague = (words) => words.startsWith(VARIES);
