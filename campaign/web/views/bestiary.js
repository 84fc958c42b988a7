/** What the game master has ready: fights that are prepared, and the creatures to make them of. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { button, field, fileButton, select, textInput } from "../components/controls.js";
import { dialogForm, openDialog, openForm, openMenu } from "../components/dialogs.js";
import { answered, empty, part, section } from "../components/layout.js";
import { complain, toast } from "../components/toasts.js";
import { C, call, campaignId, download, get, request, withQuery } from "../core/api.js";
import { askingTheBestiary, preparedEncounters } from "../core/bestiary.js";
import { live } from "../core/live.js";
import { goTo } from "../core/navigation.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { counted, titled } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { picked } from "../forms/draft.js";
import { openInitiative } from "../play/initiative.js";

const LISTED_AT_MOST = 100;
const NAMED_AT_MOST = 12;
const ADD = /** @type {const} */ ({ icon: "plus", look: "small" });
const IMPORTED = ".json,.csv,.tsv,.txt,.xlsx,.md,.zip";
const PLANNED = ["id", "name", "foes", "purpose", "notes", "loot", "track", "playlist", "roll_hp"];

const filter = { text: /** @type {string | undefined} */ (undefined) };
const askForMatches = askingTheBestiary();

export function bestiaryView() {
  const search = filter.text ?? "";
  const matches = askForMatches("/bestiary", { search, limit: LISTED_AT_MOST });
  const isStocked = Boolean(search || matches.value?.count);
  const save = () => download(withQuery(`${C}/bestiary.json`, { search }), "bestiary.json").catch(complain);
  return [
    section(
      "Prepared encounters",
      action("Prepare one", () => openCommand("prepare_encounter"), { ...ADD, disabled: !isStocked }),
      answered(preparedEncounters(), ({ encounters }) =>
        encounters.length
          ? h("ul.rows", encounters.map(encounterRow))
          : empty("List a fight's foes, loot and music ahead, and spring it with one tap."),
      ),
    ),
    section(
      "Creatures",
      [
        isStocked &&
          textInput(filter, "text", { type: "search", placeholder: "Find…", "aria-label": "Find a creature" }),
        action("New creature", () => openCommand("define_creature"), ADD),
        fileButton("Import", IMPORTED, ([file]) => importCreatures(file).catch(complain), {
          look: "small",
          disabled: !shown.canAct,
        }),
        action("Paste a stat block", openPasting, { look: "small" }),
        live.you?.id === "owner" && action("Copy from another campaign", openCopying, { look: "small" }),
        isStocked && button(search ? "Download these" : "Download", save, { icon: "download", look: "small" }),
      ],
      answered(matches, ({ creatures, count }) => [
        count
          ? h("ul.rows.tight", creatures.map(creatureRow))
          : empty(search ? "No creature matches." : "Make one, paste a stat block, or import a file of monsters."),
        count > creatures.length && h("p.hint", `Search for the other ${(count - creatures.length).toLocaleString()}.`),
      ]),
    ),
  ];
}

/** @param {Blob} file */
async function importCreatures(file) {
  const { text, outcome } = await call("POST", `${C}/bestiary`, file);
  const unused = outcome.unused_columns.join(", ");
  toast(unused ? `${text} These columns are not used: ${unused}.` : text);
  if (outcome.report) openReport(outcome.report);
}

function openPasting() {
  const draft = { text: /** @type {string | undefined} */ (undefined) };
  const box = () => textInput(draft, "text", { rows: 12, required: true, spellcheck: false }, "textarea");
  const fields = () => field("Stat block", box(), "From its name to its last action. Several can follow one another.");
  openForm("Paste a stat block", fields, "Import", () => importCreatures(new Blob([draft.text ?? ""])));
}

/** What an import left for the game master to play, by creature. @param {Json[]} report */
function openReport(report) {
  const draft = { search: /** @type {string | undefined} */ (undefined) };
  const creatures = [...new Set(report.map(({ creature }) => creature))];
  /** @param {Json} line */
  const row = ({ action: name, plays, by_hand }) =>
    h("div", h("dt", name ? `${name}: ${plays ? "plays, but for this" : "by hand"}` : "Left out"), h("dd", by_hand));
  /** @param {string} name */
  const about = (name) => part(name, h("dl.about", report.filter(({ creature }) => creature === name).map(row)));
  openDialog("For you to play by hand", () => {
    const found = creatures.filter((name) => name.toLowerCase().includes(draft.search?.toLowerCase() ?? ""));
    return h(
      "div.stack",
      creatures.length > NAMED_AT_MOST &&
        textInput(draft, "search", { type: "search", placeholder: "Find…", "aria-label": "Find in the report" }),
      found.slice(0, LISTED_AT_MOST).map(about),
      found.length > LISTED_AT_MOST && h("p.hint", `Search for the other ${found.length - LISTED_AT_MOST}.`),
    );
  });
}

/** Only the owner's link opens other campaigns. */
function openCopying() {
  const draft = { source: "", search: "" };
  const campaigns = remote(() => get("/api/campaigns"));
  const found = remote((/** @type {typeof draft} */ { source, search }) =>
    get(`/api/campaigns/${source}/bestiary`, { search, limit: NAMED_AT_MOST }),
  );
  const copy = async () => {
    const path = withQuery(`/api/campaigns/${draft.source}/bestiary.json`, { search: draft.search });
    await importCreatures(await (await request("GET", path)).blob());
  };
  openDialog("Copy creatures", (dialog) =>
    answered(campaigns(), (/** @type {{campaigns: Json[]}} */ listing) => {
      /** @type {Choice[]} */
      const others = listing.campaigns.filter(({ id }) => id !== campaignId).map(({ id, name }) => [id, name]);
      if (!others.length) return empty("There is no other campaign on this server.");
      const matches = draft.source ? found({ ...draft }) : undefined;
      const body = [
        h(
          "div.fields",
          field("From", select(draft, "source", others, { blank: "Choose…", required: true })),
          field("Only those that match", textInput(draft, "search", { type: "search" })),
        ),
        matches && answered(matches, (value) => h("p", { role: "status" }, someNames(value))),
        h("p.hint", "A creature whose name is known here replaces the one that has it."),
      ];
      return dialogForm(dialog, body, "Copy", copy, { disabled: !matches?.value?.count });
    }),
  );
}

/** @param {{creatures: Json[], count: number}} found */
function someNames({ creatures, count }) {
  const names = creatures.map(({ name }) => name).join(", ");
  return count ? `${counted(count, "creature")}: ${names}${count > creatures.length ? "…" : "."}` : "No creatures.";
}

/** @param {Json} plan */
function encounterRow(plan) {
  const { id: encounter, name, foes, creatures, notes } = plan;
  /** @param {Json} [how] */
  const spring = async (how) => (await act({ type: "spring_encounter", encounter, ...how })) && goTo("table");
  const more = () =>
    openMenu(name, [
      { label: "Spring it, and let the players roll", icon: "die", run: () => spring({ players_roll: true }) },
      {
        label: "Spring it, and choose how all roll",
        icon: "people",
        run: () => openInitiative(plan, () => goTo("table")),
      },
      { label: "Change it", icon: "quill", run: () => openCommand("prepare_encounter", picked(plan, PLANNED)) },
      { label: "Discard it", icon: "close", look: "danger", run: () => act({ type: "remove_encounter", encounter }) },
    ]);
  const cast = foes.map((/** @type {Json} */ { creature, count = 1 }) => `${creatures[creature]} ×${count}`);
  return h(
    "li",
    { key: encounter },
    h("div.grow", h("strong.name", name), h("p.hint", cast.join(", ")), notes && h("p.cue", notes)),
    action("Spring", () => spring(), {
      look: "small primary",
      "aria-label": `Spring ${name}`,
      disabled: Boolean(shown.state.encounter),
    }),
    iconAction("more", `More for ${name}`, more),
  );
}

/** @param {Json} listed */
function creatureRow({ id: creature, name, about }) {
  const path = `/bestiary/${encodeURIComponent(creature)}`;
  /** @param {(whole: Json) => void} open */
  const withIt = (open) => () => get(C + path).then(open, complain);
  const more = () =>
    openMenu(name, [
      {
        label: "Change it",
        icon: "quill",
        run: withIt((whole) => openCommand("define_creature", whole, { title: `Change ${name}` })),
      },
      {
        label: "Make another like it",
        icon: "fork",
        run: withIt((whole) => openCommand("define_creature", { ...whole, id: undefined, name: undefined })),
      },
      {
        label: "Prepare a fight with it",
        icon: "sword",
        run: () => openCommand("prepare_encounter", { foes: [{ creature }] }),
      },
      { label: "Remove it", icon: "close", look: "danger", run: () => act({ type: "remove_creature", creature }) },
    ]);
  const only = ["count", "name", "roll_hp", "hidden"];
  return h(
    "li",
    { key: creature },
    h("div.grow", h("button.name", { onclick: withIt(openStatBlock) }, name), about && h("p.hint", about)),
    action("Spawn", () => openCommand("spawn", { creature }, { title: `Spawn ${name}`, only }), {
      look: "small",
      "aria-label": `Spawn ${name}`,
    }),
    iconAction("more", `More for ${name}`, more),
  );
}

/** @param {unknown} value @returns {string} */
function inBrief(value) {
  if (Array.isArray(value)) return value.map(inBrief).join(", ");
  if (typeof value !== "object" || !value) return value === true ? "Yes" : String(value);
  const { name, text, count = 1 } = /** @type {Json} */ (value);
  const parts = () => Object.entries(value).map(([key, part]) => `${titled(key)}: ${inBrief(part)}`);
  return text ?? (name ? (count > 1 ? counted(count, name, name) : name) : parts().join(" · "));
}

/** Rule sets decide what a creature has, so its fields are listed as they come. @param {Json} creature */
function openStatBlock({ id: _, name, about, hp, hp_roll, ...sheet }) {
  /** @param {[string, unknown][]} lines */
  const facts = (lines) =>
    lines.length > 1 && lines.every(([, value]) => typeof value === "number")
      ? h("p", inBrief(Object.fromEntries(lines)))
      : h(
          "dl.about",
          lines.map(([label, value]) => h("div", h("dt", titled(label)), h("dd.written", inBrief(value)))),
        );
  const fields = Object.entries({ hit_points: hp_roll ? `${hp} (${hp_roll})` : hp, ...sheet });
  const isGroup = (/** @type {[string, unknown]} */ [, value]) => typeof value === "object" && !Array.isArray(value);
  openDialog(name, () =>
    h(
      "div.stack",
      about && h("p.hint", about),
      facts(fields.filter((field) => !isGroup(field))),
      fields.filter(isGroup).map(([label, group]) => part(titled(label), facts(Object.entries(group)))),
    ),
  );
}
