/** Who knows a page, in a world of several parties, and telling more of them. */

import { act, action } from "../components/command-buttons.js";
import { button } from "../components/controls.js";
import { openDialog, openForm } from "../components/dialogs.js";
import { answered, part } from "../components/layout.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { listed } from "../core/words.js";
import { entryList } from "../history/entries.js";
import { openEntryMenu } from "../history/entry-menu.js";
import { entryAt } from "../history/revised-entries.js";
import { hasOtherParties } from "../parties/overview.js";
import { everyParty } from "../parties/world-notice.js";

/** @typedef {{names: string[], party?: string, position?: number, seat?: string}} Knower */

/** @param {Json} page @param {Child} warning Of the hidden pages that it names. */
export function sharingButtons({ id, title, untold = [] }, warning) {
  const { isGm, state } = shown;
  const command = { type: isGm ? "reveal_page" : "share_page", page: id };
  const [toParty, toAll] = isGm
    ? [`Reveal to ${state.party.name}`, "Reveal to everyone"]
    : ["Tell my companions", "Post for everyone"];
  const tellParty = () =>
    warning
      ? openForm(
          `Reveal ${title}?`,
          () => warning,
          "Reveal anyway",
          () => send(command),
        )
      : act(command);
  const tellAll = () =>
    openForm(
      title,
      () => [everyParty("Every party will be able to read it") ?? h("p", "Anyone will be able to read it."), warning],
      toAll,
      () => send({ ...command, everyone: true }),
    );
  return [
    untold.includes("party") && action(toParty, tellParty, { icon: "eye", look: "small" }),
    untold.includes("world") && action(toAll, tellAll, { icon: "people", look: "small" }),
  ];
}

/** @param {Json} page */
export function knownBy({ known_by = [] }) {
  /** @param {Knower} knower */
  const row = ({ names, party, position }) =>
    h(
      "li",
      h(
        "div.grow",
        h("strong", names.length ? listed(names) : "No hero"),
        h("p.hint", party ? `Learnt with ${party}` : "Told in private"),
      ),
      position && button(`Entry ${position}`, () => openEntry(position), { look: "small" }),
    );
  return known_by.length > 0 && part("Who knows it", h("ul.rows.tight", known_by.map(row)));
}

/** @param {number} position */
function openEntry(position) {
  openDialog("How they came to know", () =>
    answered({ value: entryAt(position), isStale: false }, (entry) => entryList([entry], openEntryMenu)),
  );
}

/**
 * A warning of who will read a change to a page, which reaches its readers wherever they are.
 * @param {Json | undefined} page
 */
export function whoWillRead(page) {
  if (!page || page.hidden || !hasOtherParties()) return undefined;
  if (!page.untold?.includes("world")) return everyParty("Every party will read this");
  /** @type {string[]} */
  const names = (page.known_by ?? []).flatMap((/** @type {Knower} */ { names }) => names);
  const who = names.length ? listed([...new Set(names)]) : "Whoever knows the page";
  return h("p.warning", `${who} will read this, whichever party they are with.`);
}
