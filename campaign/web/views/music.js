/** The game master's jukebox. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { fileButton, select, textInput } from "../components/controls.js";
import { openMenu } from "../components/dialogs.js";
import { empty, part, section, tag } from "../components/layout.js";
import { grouped } from "../core/characters.js";
import { lens, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital, matcher, whenNeeded } from "../core/words.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { effectCue, musicCue, secondsLeft } from "../music/cue.js";
import { AUDIO_FILES, openUpload } from "../music/upload.js";
import { volumeControls } from "../music/volume.js";

const byName = whenNeeded(() => new Intl.Collator(undefined, { numeric: true }));
const SEARCHED_FROM = 10;
const PLAYLIST = { title: "Playlist", verb: "Save", help: "" };

const filter = { text: "", scene: /** @type {string | undefined} */ (undefined) };

export function musicView() {
  /** @type {[string, Json][]} */
  const tracks = Object.entries(shown.state.tracks).sort(([, a], [, b]) => byName().compare(a.name, b.name));
  const scenes = [...new Set(tracks.map(([, { scene }]) => scene).filter(Boolean))];
  const isSearched = tracks.length >= SEARCHED_FROM;
  const matches = matcher((isSearched && filter.text) || "");
  const scene = scenes.find((each) => each === filter.scene);
  const found = grouped(
    tracks.filter(([, track]) => (!scene || track.scene === scene) && matches(`${track.name} ${track.cue ?? ""}`)),
    ([, { group }]) => group,
  );
  const playlists = Object.entries(shown.state.playlists);
  return [
    nowPlaying(),
    section(
      "Tracks",
      [
        isSearched && textInput(filter, "text", { type: "search", placeholder: "Find…", "aria-label": "Find a track" }),
        scenes.length > 0 &&
          select(
            filter,
            "scene",
            scenes.map((each) => [each, each]),
            { blank: "Every scene", "aria-label": "Scene" },
          ),
        scene && playButtons(`the scene ${scene}`, { scene }),
        fileButton("Add audio", AUDIO_FILES, openUpload, { look: "small", multiple: true, disabled: !shown.canAct }),
      ],
      !tracks.length && empty("Add audio files, and every table hears what you play."),
      h(
        "div.columns",
        [...found].map(([group, members]) => part(capital(group), h("ul.rows.tight", members.map(trackRow)))),
      ),
    ),
    tracks.length > 0 &&
      section(
        "Playlists",
        action("New playlist", () => openCommand("save_playlist", {}, PLAYLIST), { icon: "plus", look: "small" }),
        playlists.length
          ? h("ul.rows.tight", playlists.map(playlistRow))
          : empty("A playlist plays several tracks in order."),
      ),
  ];
}

/** @param {State} state */
const effectName = ({ tracks, effect }) =>
  Object.values(tracks).find(({ audio }) => audio === effect?.audio)?.name ?? "An effect";

/** The state keeps a piece after its end, so the clock decides. In the past, that is the time of the entry in view. */
function nowPlaying() {
  const { state, entries } = shown;
  const then = lens.at && entries.at(-1)?.at;
  const since = then ? (/** @type {string} */ at) => (Date.parse(then) - Date.parse(at)) / 1000 : undefined;
  const music = musicCue(state, since) && state.music;
  const effect = secondsLeft(effectCue(state, since)) > 0 && { name: effectName(state) };
  const playing = music || effect;
  const how = `Playing ${music?.loop ? "in a loop" : "once"}, at every table`;
  return h(
    "div.turn-bar",
    h(
      "div.grow",
      h("h2", playing ? playing.name : "Silence"),
      h("p.hint", playing ? how : "Nothing is playing", music && effect && ` · ${effect.name} over it`),
    ),
    action("Stop", { type: "stop_music" }, { icon: "stop", disabled: !playing }),
    volumeControls(),
  );
}

/** @param {string} name @param {Json} what */
const playButtons = (name, what) => [
  iconAction("play", `Play ${name}`, { type: "play_music", ...what, loop: false }),
  iconAction("loop", `Loop ${name}`, { type: "play_music", ...what, loop: true }),
];

/** @param {number} seconds */
const length = (seconds) =>
  `${Math.floor(Math.ceil(seconds) / 60)}:${String(Math.ceil(seconds) % 60).padStart(2, "0")}`;

/** @param {[string, Json]} entry */
function trackRow([track, { name, seconds, group, cue, scene }]) {
  const effect = { type: "play_effect", track };
  const more = () =>
    openMenu(name, [
      { label: "Play it over the music", icon: "sound", run: () => act(effect) },
      {
        label: "Name, group, cue and scene",
        icon: "quill",
        run: () => openEdit("edit_track", { track }, { name, group, scene, cue }),
      },
      { label: "Remove it", icon: "close", look: "danger", run: () => act({ type: "remove_track", track }) },
    ]);
  return h(
    "li",
    { key: track },
    h("div.grow", h("strong", name), h("p.hint", length(seconds), " ", scene && tag(scene)), cue && h("p.cue", cue)),
    group.toLowerCase() === "effects" ? iconAction("sound", `Sound ${name}`, effect) : playButtons(name, { track }),
    iconAction("more", `More for ${name}`, more),
  );
}

/** @param {[string, Json]} entry */
function playlistRow([playlist, { name, tracks }]) {
  const more = () =>
    openMenu(name, [
      {
        label: "Edit",
        icon: "quill",
        run: () => openCommand("save_playlist", { id: playlist, name, tracks }, PLAYLIST),
      },
      { label: "Remove it", icon: "close", look: "danger", run: () => act({ type: "remove_playlist", playlist }) },
    ]);
  const names = tracks.map((/** @type {string} */ id) => shown.state.tracks[id]?.name).join(" › ");
  return h(
    "li",
    { key: playlist },
    h("div.grow", h("strong", name), h("p.hint", names)),
    playButtons(name, { playlist }),
    iconAction("more", `More for ${name}`, more),
  );
}
