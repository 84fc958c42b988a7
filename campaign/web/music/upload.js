/** Adding audio files to the jukebox. */

import { field, suggesting, textInput } from "../components/controls.js";
import { openForm } from "../components/dialogs.js";
import { C, call } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { send } from "../core/send.js";
import { h } from "../core/vdom.js";
import { counted } from "../core/words.js";
import { suggestionsFor } from "../forms/choices.js";

/** The files to accept, by their endings, since iOS greys out every file under `audio/*`. */
export const AUDIO_FILES = ".mp3,.m4a,.m4b,.mp4,.aac,.wav,.flac,.ogg,.oga,.opus,.webm,.weba";

/** @param {File[]} chosen */
export function openUpload(chosen) {
  const files = [...chosen];
  const draft = { group: /** @type {string | undefined} */ (undefined) };
  const fields = () => [
    h(
      "ul.lines",
      files.map(({ name }) => h("li", name)),
    ),
    field(
      "Group",
      suggesting("group", suggestionsFor(draft, "group"), (list) =>
        textInput(draft, "group", { list, placeholder: "music", autofocus: true }),
      ),
    ),
  ];
  // Each file leaves the list as it is dealt with, so trying again carries on with the rest.
  openForm(`Add ${counted(files.length, "track")}`, fields, "Add", async () => {
    while (files.length) {
      const [file] = files;
      const seconds = await lengthOf(file).catch((problem) => {
        files.shift();
        throw problem;
      });
      const { id } = await call("POST", `${C}/audio`, file);
      await send({
        type: "add_track",
        name: file.name.replace(/(?<=.)\.\w+$/, "").slice(0, 200),
        audio: id,
        seconds,
        ...draft,
      });
      files.shift();
      redraw();
    }
  });
}

/**
 * A file's length. Measuring it here also shows that a browser can play it.
 * @param {File} file @returns {Promise<number>}
 */
function lengthOf(file) {
  const audio = new Audio(URL.createObjectURL(file));
  return new Promise((resolve, reject) => {
    // A recording may not state its length, which shows only once the browser has looked for its end.
    audio.ondurationchange = () => {
      if (Number.isFinite(audio.duration)) resolve(audio.duration);
      else audio.currentTime = Number.MAX_SAFE_INTEGER;
    };
    audio.onerror = () =>
      reject(new Error(`${file.name} was left out: this browser can't play it. Convert it to MP3, and add it again.`));
  }).finally(() => URL.revokeObjectURL(audio.src));
}
