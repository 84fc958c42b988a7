/** Holding a picture or a page up for the table. */

import { action } from "../components/command-buttons.js";
import { button, checkbox, field, textInput } from "../components/controls.js";
import { openDialog, openForm } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { picker } from "../components/picker.js";
import { choosePicture, picture } from "../components/picture.js";
import { complain } from "../components/toasts.js";
import { live } from "../core/live.js";
import { send } from "../core/send.js";
import { lens, shown } from "../core/shown.js";
import { topic } from "../core/topic.js";
import { h } from "../core/vdom.js";
import { secrecy } from "../history/entries.js";
import { attachmentView } from "./attachment.js";

const SMALL = { look: "small" };

const ask = topic(/_shown$|^(show_ended|page_hidden|page_removed|session_ended|party_merged)$/).asking();

/** The entry that is up on this seat's screen. For a game master, all that are up on any. @returns {Entry[]} */
export function showings() {
  if (live.playback) return shown.entries.filter(({ kind }) => kind === "show");
  return ask("/showings", { at: lens.at }, live.seats.length).value?.entries ?? [];
}

/** @param {{picture: string} | {page: string}} subject */
export function openShow(subject) {
  /** @type {Json} */
  const draft = { to: [] };
  const seats = () =>
    live.seats.filter(({ role }) => role !== "gm").map(({ id, name }) => /** @type {Choice} */ ([id, name]));
  const fields = () => [
    "picture" in subject
      ? [picture(subject.picture, "thumbnail", { class: ["proof"] }), field("Caption", textInput(draft, "caption"))]
      : h("p.hint", "Whoever is shown the page can read it from then on. Its secret passages stay secret."),
    checkbox(draft, "isPrivate", "Only to some seats"),
    draft.isPrivate && picker(draft, "to", "To", seats()),
  ];
  openForm("Show", fields, "Show", () =>
    send({ type: "show", ...subject, caption: draft.caption, to: draft.isPrivate ? (draft.to ?? []) : undefined }),
  );
}

export const showAPicture = () => choosePicture(({ id }) => openShow({ picture: id }), complain);

/** A game master has one for all that is up anywhere, and a player one that opens it again. */
export function showingBanners() {
  if (shown.seat.role === "viewer" || lens.at) return undefined;
  const all = showings();
  return all.map((entry) => {
    const { position, text, secret, to } = entry;
    // What everyone was shown can only be put away for everyone, which clears the whispers too.
    const label = secret || all.length === 1 ? "Put it away" : "Put them all away";
    const way = shown.isGm
      ? action(label, { type: "stop_showing", to: secret ? to : undefined }, SMALL)
      : button("Look", () => openShowing(entry), SMALL);
    const words = shown.isGm && secret ? `${text} ${secrecy(entry)}` : text;
    return h("div.banner", { key: position, class: [secret && "secret"] }, icon("screen"), h("strong", words), way);
  });
}

/** The position of the latest showing that this page has opened by itself. */
let opened = 0;

/** A phone opens each showing once, as soon as it learns of it. */
export function showOnThePhone() {
  const [entry] = shown.isPresent && shown.seat.role === "player" ? showings() : [];
  if (!entry || entry.position <= opened) return;
  opened = entry.position;
  openShowing(entry);
}

/** It closes when the showing is over. @param {Entry} entry */
function openShowing(entry) {
  /** @param {import("../components/dialogs.js").Dialog} dialog */
  const body = (dialog) => {
    const exhibit = showings()[0]?.position === entry.position && attachmentView(entry, "small");
    if (!exhibit) queueMicrotask(dialog.close);
    return exhibit;
  };
  openDialog("The game master shows you", body, "wide");
}
