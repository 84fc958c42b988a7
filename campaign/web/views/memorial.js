/** The memorial to the characters who have died. */

import { action } from "../components/command-buttons.js";
import { button, checkbox } from "../components/controls.js";
import { icon } from "../components/icons.js";
import { answered, empty, section } from "../components/layout.js";
import { portrait } from "../components/picture.js";
import { C, get } from "../core/api.js";
import { MAIN } from "../core/party.js";
import { remote } from "../core/remote.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital, day } from "../core/words.js";
import { openCommand } from "../forms/command-form.js";
import { foreignName } from "../parties/overview.js";

const PAGE = 60;

const choice = { everyone: false, before: /** @type {number | undefined} */ (undefined) };
const memorial = remote((/** @type {Json} */ query) => get(`${C}/memorial`, query));

export function memorialView() {
  const query = { ...choice, before: choice.before ?? shown.position + 1, limit: PAGE };
  return section(
    "The fallen",
    checkbox(choice, "everyone", "Foes too"),
    answered(memorial(query), ({ fallen }) => [
      fallen.length ? h("ul.stones", fallen.map(stone).reverse()) : empty("Nobody has fallen. Long may it last."),
      h(
        "div.buttons",
        choice.before && button("The latest", () => (choice.before = undefined)),
        fallen.length === PAGE && button("Earlier", () => (choice.before = fallen[0].position)),
      ),
    ]),
  );
}

/** @param {Json} fallen */
function stone(fallen) {
  const { character, name, position, at, cause, session, rites, eulogy, in_party = MAIN } = fallen;
  const party = foreignName(in_party);
  const awaitsFuneral = shown.state.characters[character]?.status === "dead";
  return h(
    "li.stone",
    { key: position },
    portrait(fallen) ?? icon("flame"),
    h("h3", name),
    h("p.hint", session ? `Fell in session ${session} · ` : "Fell ", day(at), party && ` · ${party}`),
    cause && h("p", capital(cause)),
    eulogy && h("blockquote", eulogy),
    h("p.hint", rites ? `Laid to rest with ${rites}` : "No funeral has been held"),
    shown.isGm &&
      awaitsFuneral &&
      action("Hold the funeral", () => openCommand("hold_funeral", { characters: [character] })),
  );
}
