/** Each listener's own volume and mute. */

import { button, field, iconButton, tick } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { h } from "../core/vdom.js";
import { keepInStep, listening, sound } from "./audio.js";
import { effectCue, musicCue, secondsLeft } from "./cue.js";

/** @param {{volume?: number, isMuted?: boolean}} change */
function adjust(change) {
  listening().set({ ...listening().get(), ...change });
  keepInStep();
}

export function volumeControls() {
  const { volume, isMuted } = listening().get();
  const oninput = (/** @type {Entered} */ { target }) => adjust({ volume: Number(target.value) });
  return h(
    "div.volume",
    field("Volume on this device", h("input", { type: "range", min: 0, max: 1, step: 0.05, value: volume, oninput })),
    tick("Mute", isMuted, (checked) => adjust({ isMuted: checked })),
  );
}

export function listenerButton() {
  const { isMuted } = listening().get();
  const look = musicCue() && !isMuted ? "quiet square sounding" : "quiet square";
  return iconButton(isMuted ? "mute" : "sound", "Sound", () => openDialog("Sound", volumeControls, "narrow"), { look });
}

/** Why there is no sound when there should be. */
export function silenceBanner() {
  if (!secondsLeft(musicCue() ?? effectCue()) || listening().get().isMuted || !(sound.isBlocked || sound.hasFailed))
    return undefined;
  const text = sound.isBlocked ? "This browser waits for a tap to play sound" : "This music can't be played here yet";
  return h(
    "section.banner",
    { "aria-label": "Sound is off" },
    icon("music"),
    h("strong", text),
    sound.isBlocked && button("Listen", keepInStep, { look: "small primary" }),
    button("Mute", () => adjust({ isMuted: true }), { look: "small" }),
  );
}
