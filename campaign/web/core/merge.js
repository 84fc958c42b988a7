/**
 * Apply an RFC 7396 merge patch. What it leaves alone stays the same object, which is how views know to skip it.
 * Objects have no prototype, because their keys are users' text.
 * @param {any} target @param {any} patch @returns {any}
 */
export function merge(target, patch) {
  if (!isRecord(patch)) return patch;
  const merged = Object.assign(Object.create(null), isRecord(target) ? target : {});
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else merged[name] = merge(merged[name], value);
  }
  return merged;
}

/** @param {unknown} value */
export const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
