/** The Compendium view, where any seat looks things up and a game master adds their own. */

import {
  action,
  button,
  C,
  call,
  complain,
  everyParty,
  fileButton,
  h,
  openCommand,
  openDialog,
  section,
  shown,
} from "campaign";
import { openActionOf, openEntryForm } from "./entry-form.js";
import { entryFace, finder, hasClasses, KINDS, openEntry } from "./library.js";
import { openMaking } from "./making.js";

/** @import { Listed } from "./library.js" */

const UNFOLDED_AT_MOST = 20;
const IMPORTED = {
  built: "New, and played by the server",
  as_text: "New, for the table to settle",
  whole: "Taken as they are",
  worded: "Known, and now with their wording",
  unchanged: "Known, and unchanged",
  left_out: "Left out, as neither spells nor gear",
};

const view = { kind: "" };
const find = finder();

export function compendiumView() {
  const kinds = Object.entries({ "": "All", ...KINDS }).map(([kind, label]) =>
    button(label, () => (view.kind = kind), { look: "toggle small", "aria-pressed": kind === view.kind }),
  );
  return section(
    "Compendium",
    [
      hasClasses() && action("Make a character", () => openMaking(), { look: "small", icon: "people" }),
      shown.isGm && [
        action("New entry", () => openEntryForm({ kind: view.kind || "spell" }), { look: "small", icon: "plus" }),
        fileButton("Import", ".json", ([file]) => importEntries(file).catch(complain), {
          look: "small",
          disabled: !shown.canAct,
        }),
      ],
    ],
    shown.isGm && everyParty("The compendium is the same for every party"),
    h("div.chips", { role: "group", "aria-label": "Kind" }, kinds),
    find({ kind: view.kind || undefined }, row),
  );
}

/** @param {Blob} file */
async function importEntries(file) {
  const { outcome } = await call("POST", `${C}/compendium`, file);
  const parts = Object.entries(IMPORTED).filter(([key]) => outcome[key]?.length);
  openDialog("What was imported", () =>
    parts.map(([key, title]) =>
      h(
        "details.folded",
        { key, open: outcome[key].length <= UNFOLDED_AT_MOST },
        h("summary", `${title} (${outcome[key].length})`),
        h("p.written", outcome[key].join(", ")),
      ),
    ),
  );
}

/** @param {Listed} listed */
function row(listed) {
  const { kind, name, own } = listed;
  /** @param {Json} entry @param {() => void} close */
  const tools = (entry, close) => {
    const remove = () =>
      openCommand("remove_entry", { kind, name }, { only: [], title: `Remove ${name}`, verb: "Remove", after: close });
    return (
      shown.isGm && [
        own && action("Remove it", remove, { icon: "close" }),
        action(entry.action ? "Change its action" : "Give it an action", () => openActionOf(entry), { icon: "sword" }),
        action("Change it", () => openEntryForm(entry), { icon: "quill" }),
      ]
    );
  };
  const open = () => openEntry(kind, name, tools);
  return h("li", { key: `${kind} ${name}` }, button(entryFace(listed, !view.kind), open, { look: "listed" }));
}
