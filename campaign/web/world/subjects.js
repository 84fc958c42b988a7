/** From a character, a goal or a game session to its page. */

import { C, get } from "../core/api.js";
import { shown } from "../core/lens.js";
import { complain, toast } from "../parts/toasts.js";
import { edit } from "./editor.js";
import { openPage } from "./pages.js";

/** With none, it starts one. @param {Json} subject Such as `{character}`. @param {string} title @param {string} kind */
export function openPageOf(subject, title, kind) {
  get(`${C}/pages`, { ...subject, limit: 1 }).then(({ pages: [page] }) => {
    if (page) openPage(page.id);
    else if (shown.canAct) edit({ ...subject, title, kind, hidden: shown.state.characters[subject.character]?.hidden });
    else toast(`${title} has no page.`);
  }, complain);
}
