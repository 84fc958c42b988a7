/** Pictures from the campaign's store. */

import { C, call, forViewpoint } from "../core/api.js";
import { h } from "../core/vdom.js";
import { openDialog } from "./dialogs.js";

// The endings are for systems that know no media type for these.
const KINDS = "image/png,image/jpeg,image/webp,image/gif,image/avif,image/heic,image/heif,.avif,.heic,.heif";

/** The address of this page's own copy of each picture that it stored. @type {Map<string, string>} */
const chosenHere = new Map();

/** `<img>` can't send the token, so it gets a cookie. Those that the device's copy showed without one try again. */
export async function allowPictures() {
  if (!(await globalThis.opening?.hasCookie)) await call("POST", `${C}/picture-cookie`);
  for (const image of document.images) {
    if (image.matches(".picture") && !image.naturalWidth) Object.assign(image, { hidden: false, src: image.src });
  }
}

/** @param {string} id @param {"thumbnail" | "small" | "full"} size @param {Props} [props] */
export function picture(id, size, props = {}) {
  /**
   * A stored picture. A player can't fetch one that nothing uses yet, nor some from the past.
   * @param {{target: HTMLImageElement}} event
   */
  const onerror = ({ target }) => {
    const own = chosenHere.get(id);
    if (own && target.src !== own) target.src = own;
    else target.hidden = true;
  };
  return h("img.picture", {
    key: id,
    src: forViewpoint(`${C}/pictures/${id}?size=${size}`),
    alt: "",
    onerror,
    ...props,
  });
}

/**
 * Open a picture in a dialog, where a map can be seen at its full size.
 * @param {string} id @param {string} [caption]
 */
export function openPicture(id, caption) {
  const whole = { href: forViewpoint(`${C}/pictures/${id}`), target: "_blank" };
  openDialog("Picture", () => [figure(id, "small", caption), h("a", whole, "Open at full size")], "wide");
}

/** @param {string} id @param {"small" | "full"} size @param {string} [caption] */
export const figure = (id, size, caption) =>
  h("figure.exhibit", picture(id, size, { alt: caption || "A picture" }), caption && h("figcaption", caption));

/** @param {Json} holder A character, or one of the fallen. */
export const portrait = ({ portrait }) => portrait && picture(portrait, "thumbnail", { class: ["portrait"] });

/** Ask for a file, and store it. @param {(stored: {id: string, embed: string}) => unknown} use @param {(problem: Error) => void} fail */
export function choosePicture(use, fail) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: KINDS });
  input.onchange = () => input.files?.length && store(input.files[0]).then(use).catch(fail);
  input.click();
}

/** @param {File} file */
async function store(file) {
  const stored = await call("POST", `${C}/pictures`, file);
  chosenHere.set(stored.id, URL.createObjectURL(file));
  return stored;
}
