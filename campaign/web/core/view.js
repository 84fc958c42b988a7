/** Descriptions of what the page should hold. Strings only ever become text nodes, so users' text stays text. */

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
