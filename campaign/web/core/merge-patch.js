/**
 * Apply an RFC 7396 merge patch. What it leaves alone stays the same object, which is how views know to skip it.
 * A patch that names every key gives their order too, so that what an undo brings back is where it was.
 * Objects have no prototype, because their keys are users' text.
 * @param {any} target @param {any} patch @returns {any}
 */
export function merge(target, patch) {
  if (!isRecord(patch)) return patch;
  const isWhole = !isRecord(target) || Object.keys(target).every((name) => Object.hasOwn(patch, name));
  const merged = Object.assign(Object.create(null), isWhole ? {} : target);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else merged[name] = merge(isRecord(target) ? target[name] : undefined, value);
  }
  return merged;
}

/**
 * Strip the prototypes from freshly parsed JSON, in place. It is `merge({}, value)` for a value with no null.
 * @param {Json} record @returns {any}
 */
export function withoutPrototypes(record) {
  Object.setPrototypeOf(record, null);
  for (const name in record) if (isRecord(record[name])) withoutPrototypes(record[name]);
  return record;
}

/** @param {unknown} value */
export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
