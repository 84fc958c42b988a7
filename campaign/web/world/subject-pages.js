/** From a character, a goal or a game session to its page. */

import { complain, toast } from "../components/toasts.js";
import { C, get } from "../core/api.js";
import { shown } from "../core/shown.js";
import { openPage } from "./browsing.js";
import { edit } from "./editor.js";

/** With none, it starts one. @param {Json} subject Such as `{character}`. @param {string} title @param {string} kind */
export function openPageOf(subject, title, kind) {
  get(`${C}/pages`, { ...subject, limit: 1 }).then(({ pages: [page] }) => {
    if (page) openPage(page.id);
    else if (shown.canAct) edit({ ...subject, title, kind, hidden: shown.state.characters[subject.character]?.hidden });
    else toast(`${title} has no page.`);
  }, complain);
}
