/**
 * The virtual DOM: descriptions of what the page should hold. Strings only ever become text nodes, so users' text stays
 * text.
 */

/**
 * @param {string} selector A tag and its classes, such as `button.primary`.
 * @param {(Props | Child)[]} parts Attributes, if there are any, and then the children.
 * @returns {View}
 */
export function h(selector, ...parts) {
  const first = parts[0];
  const hasProps = typeof first === "object" && first !== null && !Array.isArray(first) && !("selector" in first);
  const props = /** @type {Props} */ (hasProps ? parts.shift() : {});
  return { selector, props, children: /** @type {Child[]} */ (parts) };
}

/**
 * A view that is built again only when one of its inputs is another object. Patches keep untouched records the same.
 * @param {string | number} key @param {unknown[]} inputs @param {() => View} build @returns {View}
 */
export function memo(key, inputs, build) {
  return { selector: "", props: { key }, children: [], inputs, build };
}

/**
 * Memoize a function of a record of the state by identity, since a patch replaces a record and never changes it.
 * @template {object} R @template T @param {(record: R) => T} work @returns {(record: R) => T}
 */
export function onceForEach(work) {
  const known = new WeakMap();
  return (record) => {
    if (!known.has(record)) known.set(record, work(record));
    return known.get(record);
  };
}

/**
 * A choice in a view, such as whose sheet it shows. It keeps only what a person picked, so that until they do, and
 * while their pick isn't on offer, it follows the campaign as a page that was just loaded would.
 * @template T @returns {((offered: T[], usual?: T) => {value: T}) & {forget(): void}} Gives a draft for a control.
 */
export function choice() {
  /** @type {T | undefined} */
  let picked;
  /** @param {T[]} offered */
  const among = (offered, usual = offered[0]) => ({
    get value() {
      return picked !== undefined && offered.includes(picked) ? picked : usual;
    },
    set value(pick) {
      picked = pick;
    },
  });
  return Object.assign(among, { forget: () => (picked = undefined) });
}

let lastVersion = 0;
const numbered = onceForEach(() => ++lastVersion);

/** A number that stands for a record of the state, until a patch replaces that. @param {object | undefined} record */
export const versionOf = (record) => record && numbered(record);
