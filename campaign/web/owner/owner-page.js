/** The owner's page: every campaign on this server. */

import { button, field, fileButton, iconButton, textInput } from "../components/controls.js";
import { openForm, openMenu, overlays } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { showInvitation } from "../components/invitation.js";
import { answered, noticePage, refusal, section } from "../components/layout.js";
import { themeSwitch } from "../components/theme.js";
import { complain } from "../components/toasts.js";
import { call, get, Problem, token } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { refreshAnswers, remote } from "../core/remote.js";
import { h } from "../core/vdom.js";
import { counted, day, dayAndTime } from "../core/words.js";
import { explained } from "../forms/wording.js";
import { openChat } from "./chat.js";
import { openDeletion, unfinishedDeletions } from "./deletion.js";
import { openFork, saveFile } from "./fork-and-export.js";
import { Watch } from "./progress.js";
import { backupFailure, chatProblem, damaged, REPAIR } from "./warnings.js";

/** @typedef {{id: string, name: string, rules: State["rules"], created_at: string, archived: boolean, position: number, is_copy?: boolean}} Listing */

const listing = remote(() => get("/api/campaigns"));
/** @type {() => Answer<{rulesets: {name: string, title: string, about: string}[], default: string}>} */
const installed = remote(() => get("/api/rulesets"));
/** @param {string} name */
const ruleSet = (name) => installed().value?.rulesets.find((each) => each.name === name);
const shipped = remote(() => get("/api/games"));
const watch = new Watch();
let importing = "";

function reload() {
  refreshAnswers();
  redraw();
}

export function ownerPage() {
  const [{ value, problem: unlisted }, games] = [listing(), installed(), shipped()];
  const problem = unlisted ?? games.problem;
  if (problem) {
    const isPassing = problem instanceof Problem && problem.code === "unavailable";
    return noticePage(
      "Your campaigns can't be shown",
      h("p", explained(problem)),
      isPassing && button("Try again", reload),
    );
  }
  if (!value || !games.value) return noticePage("Setting the table…");
  /** @type {Listing[]} */
  const campaigns = value.campaigns.toReversed();
  const [active, archived] = [false, true].map((flag) => campaigns.filter((each) => each.archived === flag));
  const tools = [
    fileButton("Import", ".zip", ([file]) => importCampaign(file), { look: "quiet", disabled: Boolean(importing) }),
    button("New campaign", openNewCampaign, { icon: "plus", look: "primary" }),
  ];
  return [
    h(
      "main.owner",
      h(
        "header.masthead",
        icon("die"),
        h("h1", "Your campaigns"),
        h("p", "Every evening kept, and live at every table."),
      ),
      section(
        "In play",
        tools,
        watch.view(`Importing ${importing}`),
        unfinishedDeletions(),
        damaged().map(({ name, damage }) => refusal(new Error(`${name} is damaged. ${damage} ${REPAIR}`))),
        backupFailure() && refusal(new Error(`The latest automatic backup failed. ${backupFailure()}`)),
        active.length
          ? h("ul.campaign-list", active.map(campaignRow))
          : h("p.empty", "Start a new campaign, or import one that was exported."),
      ),
      archived.length > 0 && section("Archived", undefined, h("ul.campaign-list", archived.map(campaignRow))),
      h("div.buttons", themeSwitch()),
    ),
    overlays(),
  ];
}

/** @param {Listing} campaign */
function campaignRow(campaign) {
  const { id, name, rules, created_at, position, archived, is_copy } = campaign;
  const origin = is_copy ? `a copy, made ${dayAndTime(created_at)}` : `since ${day(created_at)}`;
  return h(
    "li.campaign-row",
    { key: id, class: [archived && "archived"] },
    h(
      "a",
      { href: `/c/${id}#${token}` },
      h("strong", name),
      h("span.hint", `${ruleSet(rules)?.title ?? rules} · ${counted(position, "entry", "entries")} · ${origin}`),
      chatProblem(id) && h("span.refusal", { role: "status" }, `The group's chat: ${chatProblem(id)}`),
    ),
    iconButton("more", `More for ${name}`, () => openCampaignMenu(campaign)),
  );
}

/** @param {Listing} campaign */
function openCampaignMenu({ id, name, archived }) {
  const path = `/api/campaigns/${id}`;
  openMenu(name, [
    { label: "The group's chat", icon: "quill", run: () => openChat(path) },
    { label: "Fork", icon: "fork", run: () => openFork(path, name, undefined, reload) },
    { label: "Export", icon: "download", run: () => saveFile(`${path}/export`, `${name}.zip`) },
    {
      label: archived ? "Bring back into play" : "Archive",
      icon: "book",
      run: () => call("PATCH", path, { archived: !archived }).then(reload, complain),
    },
    { label: "Delete", icon: "close", look: "danger", run: () => openDeletion(path, name, reload) },
  ]);
}

/** Each game that comes with the server, and each rule set by itself. @returns {{title: string, about: string, rules: string, game?: string}[]} */
function gamesOnOffer() {
  const files = (shipped().value?.games ?? []).map((/** @type {Json} */ { name, ...game }) => ({
    ...game,
    game: name,
  }));
  const alone = (installed().value?.rulesets ?? []).map(({ name, title, about }) => ({ title, about, rules: name }));
  const hasFiles = (/** @type {{rules: string}} */ { rules }) =>
    files.some((/** @type {Json} */ it) => it.rules === rules);
  return [...alone.filter((each) => !hasFiles(each)), ...files, ...alone.filter(hasFiles)];
}

function openNewCampaign() {
  /** @type {{name?: string, rules?: string, game?: string}} */
  const draft = {};
  /** @param {ReturnType<typeof gamesOnOffer>[number]} offer */
  const option = ({ title, about, rules, game }) =>
    h(
      "label.tick",
      { key: `${rules} ${game}` },
      h("input", {
        type: "radio",
        name: "game",
        required: true,
        checked: draft.rules === rules && draft.game === game,
        onchange: () => Object.assign(draft, { rules, game }),
      }),
      h("span", h("strong", title), " ", h("small.hint", about)),
    );
  const fields = () => [
    field("Name", textInput(draft, "name", { required: true, autofocus: true })),
    h(
      "fieldset.games",
      h("legend.label", "Which game does it play?"),
      answered(shipped(), () => gamesOnOffer().map(option)),
    ),
  ];
  openForm("New campaign", fields, "Create", async () => {
    if (!draft.rules) throw new Error("Choose the game that it plays.");
    const made = await call("POST", "/api/campaigns", draft);
    location.assign(`/c/${made.id}#${made.token}`);
  });
}

/** @param {File} file */
async function importCampaign(file) {
  importing = file.name;
  const advice = "This is its game master's link. It has no other seats yet, and the original's links don't open it.";
  await watch
    .during("import", call("POST", "/api/imports", file))
    .then(({ link }) => showInvitation(`${file.name} is imported`, link, advice), complain);
  importing = "";
  reload();
}

// The browser's back button may show this page from memory.
addEventListener("pageshow", (event) => event.persisted && reload());
