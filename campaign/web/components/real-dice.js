import { h } from "../core/vdom.js";
import { numberInput } from "./controls.js";

/** Real dice, a box for each face. There is always a spare box, since only the server knows how many a roll takes.
 * @param {Json} draft @param {string} name @param {string} label @param {Props} [first] */
export function facesInput(draft, name, label, first = {}) {
  draft[name] ??= [];
  const faces = draft[name];
  const boxes = Array.from({ length: Math.max(2, faces.findLastIndex(Number.isFinite) + 2) }, (_, index) =>
    numberInput(faces, index, { "aria-label": `${label}, die ${index + 1}`, ...(index === 0 && first) }),
  );
  return h("fieldset.faces", h("legend.label", label), h("div.chips", boxes));
}
