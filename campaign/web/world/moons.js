import { icon } from "../components/icons.js";
import { h } from "../core/vdom.js";

/** Each moon, with its phase. @param {Json[]} [moons] */
export const moonPhases = (moons = []) =>
  moons.length > 0 &&
  h(
    "p.sky",
    moons.map(({ moon, phase }) => h("span", icon("moon"), `${moon}: ${phase}`)),
  );
