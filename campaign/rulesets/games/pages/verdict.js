/** The badge beside an action. */

const LONGEST = 8;

/** @param {string} word */
const fits = (word) => word.length <= LONGEST;

/** With several targets it is the damage in all, or else how most of them fared. @param {Json} outcome @returns {string | undefined} */
export function verdict({ result, results = {}, total }) {
  if (result && fits(result)) return result[0].toUpperCase() + result.slice(1);
  /** @type {Json[]} */
  const each = Object.values(results);
  if (total !== undefined) return result || each.length > 0 ? String(total) : undefined;
  const damage = each.reduce((sum, { damage = 0 }) => sum + damage, 0);
  if (damage > 0) return `−${damage}`;
  const names = each.map(({ result }) => result).filter((name) => name && fits(name));
  const count = (/** @type {string} */ name) => names.filter((other) => other === name).length;
  const [commonest] = [...new Set(names)].sort((a, b) => count(b) - count(a));
  return each.length > 1 && commonest
    ? `${count(commonest)} ${commonest}`
    : commonest && verdict({ result: commonest });
}
