/** The game's file, under Rules: edited with a live check, uploaded and downloaded. */

import {
  action,
  button,
  C,
  call,
  complain,
  counted,
  dialogForm,
  download,
  everyParty,
  fileButton,
  get,
  h,
  openDialog,
  openForm,
  redraw,
  remote,
  request,
  section,
  shown,
  textInput,
} from "campaign";
import { draft, isTyped, keep, resume } from "./draft.js";
import { updateOffer } from "./updating.js";

const SMALL = { look: "small quiet" };
const BLANK = 'name = "My game"\n\n[values]\n';

const shipped = remote(() => get("/api/games"));
/** @param {string} path */
const textAt = async (path) => (await request("GET", path)).text();
/** @param {string} source */
const asFile = (source) => new Blob([source], { type: "application/toml" });

/** @param {string} source @param {string} title */
function startOver(source, title) {
  const start = async () => keep({ source, start: source });
  const warning = () => h("p", `${title} takes the place of what you have typed, which can't be brought back.`);
  if (isTyped()) openForm("Discard your changes?", warning, "Discard", start, "danger");
  else start().then(redraw);
}

export function gameSection() {
  const { game } = shown.state;
  const tools = [
    shown.isGm && action(game ? "Edit the game" : "Choose a game", openEditor, { icon: "quill", look: "small" }),
    shown.isGm &&
      fileButton("Upload a game", ".toml,.txt", ([file]) => call("POST", `${C}/game`, file).catch(complain), {
        ...SMALL,
        disabled: !shown.canAct,
      }),
    game &&
      button("Download the game", () => download(`${C}/game`, `${game.name}.toml`).catch(complain), {
        ...SMALL,
        icon: "download",
      }),
  ];
  const none =
    "A game file gives every sheet its values, rolls and attacks. Start from one of ours, or write your own.";
  return section(
    "The game",
    tools,
    game && h("strong", game.name),
    h("p.hint", game ? game.about : none),
    updateOffer(),
  );
}

async function openEditor() {
  const { game } = shown.state;
  const inPlay = game ? await textAt(`${C}/game`).catch((problem) => void complain(problem)) : BLANK;
  resume();
  if (!isTyped()) {
    if (inPlay === undefined) return;
    keep({ source: inPlay, start: inPlay, game: inPlay });
  }
  const check = remote((/** @type {string} */ source) => call("POST", `${C}/game?preview=true`, asFile(source)));
  /** @param {Json} each */
  const starter = ({ name, title }) =>
    button(title, () => textAt(`/api/games/${name}`).then((source) => startOver(source, title), complain), {
      key: name,
      look: "small",
    });
  const overtaken = () =>
    inPlay !== undefined &&
    ![draft.game, draft.start].includes(inPlay) &&
    h(
      "div.warning.stack",
      h("p", "The game has changed since you began. Saving this replaces it."),
      button("Start from the game as it is now", () => startOver(inPlay, "The game as it is now")),
    );
  const typed = {
    class: ["source"],
    "aria-label": "Game file",
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
    oninput: (/** @type {Entered} */ { target }) => keep({ source: target.value }),
    // The focus would otherwise scroll to the file's end.
    mounted: (/** @type {HTMLTextAreaElement} */ area) => area.setSelectionRange(0, 0),
  };
  openDialog(
    "The game",
    (dialog) => {
      const { value, problem, isStale } = check(draft.source ?? "");
      const body = [
        overtaken(),
        everyParty(),
        h(
          "details.folded",
          { open: !game },
          h("summary", "Start from another game"),
          h("div.chips", shipped().value?.games.map(starter)),
        ),
        textInput(draft, "source", typed, "textarea"),
        h(
          "div.check",
          { role: "status", "aria-label": "The check", "aria-busy": isStale },
          problem ? mistake(problem) : value && soundness(value),
        ),
      ];
      const save = () =>
        call("POST", `${C}/game`, asFile(draft.source ?? "")).then(() => keep({ start: draft.source }));
      const discard = () => startOver(inPlay ?? draft.start ?? BLANK, game ? "The game as it is now" : "A blank game");
      const beside = isTyped() && button("Discard", discard);
      return dialogForm(dialog, body, "Save", save, { disabled: Boolean(problem) && !isStale, beside });
    },
    "wide",
  );
}

/** @param {Json} check */
const soundness = ({ name, values, actions, warnings }) => [
  h("p.hint", `${name} can be played: ${counted(values, "value")} and ${counted(actions, "action")}.`),
  warnings.map((/** @type {Json} */ { text, line }) =>
    h("div.warning", h("p", text), line && button(`Go to line ${line}`, () => goTo(line), SMALL)),
  ),
];

/** Its keys are named as the file spells them. @param {Error & {body?: Json}} problem */
function mistake({ message, body: { line } = {} }) {
  return [
    h("p.refusal", message.replace(/`([^`]+)`/g, "“$1”")),
    line && button(`Go to line ${line}`, () => goTo(line), SMALL),
  ];
}

/** @param {number} line */
function goTo(line) {
  const area = /** @type {HTMLTextAreaElement} */ (document.querySelector("textarea.source"));
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).join("\n").length + Number(line > 1);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * (line - 1)) / lines.length - area.clientHeight / 2;
}
