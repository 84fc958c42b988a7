/** On a phone, the log has a view of its own. */

import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { entryList } from "../history/entries.js";
import { openEntryMenu } from "../history/entry-menu.js";
import { logInScope, scopeSwitch } from "../parties/scope.js";
import { noteComposer } from "../play/notes.js";
import { diceTray } from "../play/tray.js";

export const logView = () =>
  h("div.stack", shown.isGm && diceTray(), noteComposer(), scopeSwitch(), entryList(logInScope(), openEntryMenu));
