import { h } from "../core/view.js";
import { icon } from "../parts/icons.js";

/** Each moon, with its phase. @param {Json[]} [moons] */
export const sky = (moons = []) =>
  moons.length > 0 &&
  h(
    "p.sky",
    moons.map(({ moon, phase }) => h("span", icon("moon"), `${moon}: ${phase}`)),
  );
