/** On a phone, the log has a view of its own. */

import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { entryList } from "../history/entries.js";
import { openEntryMenu } from "../history/entry-menu.js";
import { logInScope, scopeSwitch } from "../parties/log-scope.js";
import { diceTray } from "../play/dice-tray.js";
import { noteComposer } from "../play/notes.js";

export const logView = () =>
  h("div.stack", shown.isGm && diceTray(), noteComposer(), scopeSwitch(), entryList(logInScope(), openEntryMenu));
