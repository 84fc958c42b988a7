/** Work that nobody is waiting to see comes after the page's first view has been painted. */

/** A tab in the background paints nothing. */
const AT_MOST_MS = 2000;

let release = () => {};
let isDrawn = false;

/** @type {Promise<void>} */
export const firstView = new Promise((resolve) => {
  release = resolve;
  setTimeout(resolve, AT_MOST_MS);
});

/** A timer that is set in an animation frame fires once that frame has been painted. */
export function noteView() {
  if (!isDrawn) requestAnimationFrame(() => setTimeout(release));
  isDrawn = true;
}
