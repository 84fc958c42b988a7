/** A double tap acts once, even when the first tap has put something else under the finger. */

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 24;

/** Controls that are meant to be tapped in quick succession, such as digits, carry `data-repeats`. */
export function ignoreSecondTaps() {
  let last = { at: -Infinity, x: 0, y: 0, mayRepeat: true };
  let isTouch = false;
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);
  addEventListener(
    "click",
    (event) => {
      if (event.detail === 0) return;
      const isNear = Math.hypot(event.clientX - last.x, event.clientY - last.y) < FINGER_PX;
      // Not every phone counts taps in `detail`.
      const isSecond = (isTouch ? isNear : event.detail > 1) && event.timeStamp - last.at < DOUBLE_TAP_MS;
      if (isSecond && !last.mayRepeat) {
        event.preventDefault();
        event.stopPropagation();
        return;
      }
      const button = /** @type {Element} */ (event.target).closest("button");
      const mayRepeat = !button || button.hasAttribute("data-repeats");
      last = { at: event.timeStamp, x: event.clientX, y: event.clientY, mayRepeat };
    },
    true,
  );
}
