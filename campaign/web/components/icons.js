/** The icons, as SVG paths. */

import { h } from "../core/vdom.js";

const EYE = "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0";
const SPEAKER = "M4 9v6h4l5 4V5L8 9z";

const PATHS = {
  die: "M12 2l8.7 5v10L12 22l-8.7-5V7zM12 7l5 8.5H7zM12 2v5M20.7 17L17 15.5M3.3 17L7 15.5",
  sword: "M20 4v4L10 18l-4-4L16 4zM4 12l8 8M8 16l-4 4",
  drop: "M12 3c4 5 6 8 6 11.5a6 6 0 0 1-12 0C6 11 8 8 12 3z",
  pointer: "M5 19L19 5M10 5h9v9",
  eye: EYE,
  secret: `${EYE}M4 20L20 4`,
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  clock: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M12 7v5l3.5 2",
  people: "M5.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M2 20c0-8 14-8 14 0M16 5c3 1 3 5 0 6M19 15c2 1 3 3 3 5",
  shield: "M12 3l8 3v6c0 5-4 8-8 9.5C8 20 4 17 4 12V6z",
  quill: "M4 21C6 11 11 4 21 3c-1 8-5 13-14 13M10 12h7",
  pin: "M12 21c-4-5-7-8-7-11.5a7 7 0 0 1 14 0C19 13 16 16 12 21zM9.5 9.5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2zM9 4v14M15 6v14",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  music: "M9 18V5l11-2v13M9 18a3 3 0 1 1-6 0 3 3 0 1 1 6 0M20 16a3 3 0 1 1-6 0 3 3 0 1 1 6 0",
  chart: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  paw: "M12 12c-3 0-6 4-6 6.5S9 20 12 20s6 1 6-1.5S15 12 12 12zM4 9v3M9 4v4M15 4v4M20 9v3",
  flame: "M12 2c3 3 3 7 0 7s-3-4 0-7zM9 12h6v9H9zM6 21h12",
  book: "M12 6c-2-2-6-2-9-2v14c3 0 7 0 9 2 2-2 6-2 9-2V4c-3 0-7 0-9 2v14",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5L21 21",
  more: "M4 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M11 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0M18 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 13l4.5 4.5L19 7",
  play: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  stop: "M6 6h12v12H6z",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  loop: "M4 11V9a3 3 0 0 1 3-3h13l-3-3M20 13v2a3 3 0 0 1-3 3H4l3 3",
  fork: "M12 21v-8L6 7V3M12 13l6-6V3",
  star: "M12 3l2.7 6 6.3.6-4.8 4.3 1.5 6.5L12 17l-5.7 3.4 1.5-6.5L3 9.6 9.3 9z",
  sound: `${SPEAKER}M16.5 9c1.5 2 1.5 4 0 6M19 6c3 4 3 8 0 12`,
  mute: `${SPEAKER}M17 9.5l5 5M22 9.5l-5 5`,
  picture: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M15 9h.5",
  screen: "M3 4h18v12H3zM8 20h8M12 16v4",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  moon: "M20 14.5A8 8 0 0 1 9.5 4a8 8 0 1 0 10.5 10.5z",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
