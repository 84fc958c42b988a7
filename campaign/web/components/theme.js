/** The light or dark theme, as this browser has chosen it. */

import { stored } from "../core/storage.js";
import { segments } from "./controls.js";

const choice = stored("theme", "auto");

const setting = {
  get theme() {
    return choice.get();
  },
  set theme(theme) {
    choice.set(theme);
    applyTheme();
  },
};

export function applyTheme() {
  document.documentElement.dataset.theme = choice.get();
}

export const themeSwitch = () =>
  segments(setting, "theme", "Theme", [
    ["auto", "Automatic"],
    ["light", "Light"],
    ["dark", "Dark"],
  ]);
