/** The owner's page: every campaign on this server. */

import { call, get, Problem, token } from "../core/api.js";
import { refreshAnswers, remote } from "../core/remote.js";
import { redraw } from "../core/screen.js";
import { h } from "../core/view.js";
import { counted, day } from "../core/words.js";
import { button, field, fileButton, iconButton, segments, textInput } from "../parts/controls.js";
import { openForm, openMenu, overlays } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";
import { noticePage, section } from "../parts/layout.js";
import { themeSwitch } from "../parts/theme.js";
import { complain, toast } from "../parts/toasts.js";
import { openFork, saveFile } from "./copies.js";
import { openDeletion } from "./deletion.js";

/** @typedef {{id: string, name: string, rules: State["rules"], created_at: string, archived: boolean, position: number}} Listing */

const RULES = { era: "Era", levels: "Levels", other: "Another game" };
const OFFERS = {
  era: "Opposed checks, damage against soak, bows and arrows, and Q'ort.",
  levels: "A die for each level of skill, with guns and burst fire.",
  other: "Dice, hit points, initiative, conditions and resources, for any game.",
};

const listing = remote(() => get("/api/campaigns"));
let importing = "";

function reload() {
  refreshAnswers();
  redraw();
}

export function ownerPage() {
  const { value, problem } = listing();
  if (problem) {
    const isPassing = problem instanceof Problem && problem.code === "unavailable";
    return noticePage(
      "Your campaigns can't be shown",
      h("p", problem.message),
      isPassing && button("Try again", reload),
    );
  }
  if (!value) return noticePage("Setting the table…");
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
        importing && h("p.loading", { role: "status" }, `Importing ${importing}…`),
        active.length
          ? h("ul.shelf", active.map(spine))
          : h("p.empty", "Start a new campaign, or import one that was exported."),
      ),
      archived.length > 0 && section("Archived", undefined, h("ul.shelf", archived.map(spine))),
      h("div.buttons", themeSwitch()),
    ),
    overlays(),
  ];
}

/** @param {Listing} campaign */
function spine(campaign) {
  const { id, name, rules, created_at, position, archived } = campaign;
  return h(
    "li.spine",
    { key: id, class: [archived && "archived"] },
    h(
      "a",
      { href: `/c/${id}#${token}` },
      h("strong", name),
      h("span.hint", `${RULES[rules]} · ${counted(position, "entry", "entries")} · since ${day(created_at)}`),
    ),
    iconButton("more", `More for ${name}`, () => openCampaignMenu(campaign)),
  );
}

/** @param {Listing} campaign */
function openCampaignMenu({ id, name, archived }) {
  const path = `/api/campaigns/${id}`;
  openMenu(name, [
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

function openNewCampaign() {
  const draft = { name: undefined, rules: /** @type {State["rules"]} */ ("era") };
  const fields = () => [
    field("Name", textInput(draft, "name", { required: true, autofocus: true })),
    h("div.field", segments(draft, "rules", "Rules", Object.entries(RULES)), h("small.hint", OFFERS[draft.rules])),
  ];
  openForm("New campaign", fields, "Create", async () => {
    const made = await call("POST", "/api/campaigns", draft);
    location.assign(`/c/${made.id}#${made.token}`);
  });
}

/** @param {File} file */
async function importCampaign(file) {
  importing = file.name;
  await call("POST", "/api/imports", file).then(() => toast(`${file.name} is imported.`), complain);
  importing = "";
  reload();
}

// The browser's back button may show this page from memory.
addEventListener("pageshow", (event) => event.persisted && reload());
