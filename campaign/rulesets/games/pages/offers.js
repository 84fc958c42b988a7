/** How the compendium's commands are offered: by the sheet's own dialogs, and only where they can be taken. */

import { controls, living, nameOf, openMenu, shown } from "campaign";
import { hasAClass, openAdding, openAdvance, openChoices } from "./advancing.js";
import { openEntryForm } from "./entry-form.js";
import { hasClasses } from "./library.js";
import { openMaking } from "./making.js";
import { proposals } from "./proposals.js";
import { openPreparing } from "./spells.js";

const ON_THE_PAGES = { hasOwnForm: true };
/** It is done from the list that shows the thing. */
const FROM_ITS_ROW = { isPossible: () => false };

/** It asks whose, if the seat has several that fit. @param {(character: Character) => unknown} fits @param {(id: string) => void} run @returns {Offer} */
function forASheet(fits, run) {
  const whose = () =>
    living().filter((id) => controls(id) && shown.state.characters[id].hp && fits(shown.state.characters[id]));
  const choices = () => whose().map((id) => ({ label: nameOf(id), run: () => run(id) }));
  return {
    isPossible: () => whose().length > 0,
    open: () => (whose().length === 1 ? run(whose()[0]) : openMenu("Whose sheet?", choices())),
  };
}

/** @returns {Choice[]} */
const waiting = () => proposals().map(([id, { name }]) => [id, name]);

/** @type {Record<string, FieldAdvice>} */
export const compendiumFields = {
  "create_character.ancestry": ON_THE_PAGES,
  "create_character.classes": ON_THE_PAGES,
  "create_character.choices": ON_THE_PAGES,
  "create_character.spells": ON_THE_PAGES,
  "create_character.equipment": ON_THE_PAGES,
  proposal: { choices: waiting },
};

/** @type {Record<string, Offer>} */
export const compendiumOffers = {
  propose_character: {
    icon: "people",
    gathers: true,
    isPossible: hasClasses,
    run: () => openMaking(),
    open: () => openMaking(),
  },
  accept_character: { isPossible: () => waiting().length > 0 },
  decline_character: { isPossible: () => waiting().length > 0 },
  advance: forASheet(hasAClass, openAdvance),
  choose: forASheet(({ choices }) => choices, openChoices),
  add_to_sheet: forASheet(() => shown.state.game, openAdding),
  prepare_spells: forASheet(({ spells }) => spells, openPreparing),
  remove_from_sheet: FROM_ITS_ROW,
  define_entries: { isPossible: () => Boolean(shown.state.game), open: () => openEntryForm() },
  remove_entry: FROM_ITS_ROW,
};
