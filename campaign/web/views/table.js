import { others } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { openCommand } from "../forms/command.js";
import { action } from "../parts/acting.js";
import { section } from "../parts/layout.js";
import { cards } from "../play/card.js";

export function tableView() {
  const add = shown.isGm && action("Add", () => openCommand("create_character"), { icon: "plus", look: "small" });
  return [section("The party", add, cards(shown.state.party.members)), section("Others", undefined, cards(others()))];
}
