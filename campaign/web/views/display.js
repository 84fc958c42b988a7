import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { entryList } from "../history/entries.js";
import { tableView } from "./table.js";

export const displayView = () => h("main.view", tableView(), entryList(shown.entries, { hasMenus: false }));
