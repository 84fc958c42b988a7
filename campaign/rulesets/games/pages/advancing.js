/** What a sheet takes from the compendium once it is made: a level, a choice that was left open, or any entry. */

import {
  action,
  controls,
  counted,
  dialogForm,
  empty,
  field,
  h,
  isDead,
  nameOf,
  numberInput,
  openDialog,
  part,
  refusal,
  segments,
  send,
  shown,
} from "campaign";
import { choiceFields, preview, previewing, takenBy } from "./choosing.js";
import { classes, finder, KINDS, pickable, reading, tally } from "./library.js";
import { entryField } from "./making.js";
import { spellFilter } from "./spells.js";

const SMALL = { look: "small quiet" };
const GONE = "This character is no longer at the table.";

/** @param {Character} character */
export const hasAClass = (character) => Object.keys(character.classes ?? {}).length > 0 && !isDead(character);

/** Such as "Dwarf · Cleric 5 (Life)". @param {Json} character */
export function calling({ ancestry, classes: levels = {}, subclasses = {} }) {
  const each = Object.entries(levels).map(
    ([name, level]) => `${name} ${level}${subclasses[name] ? ` (${subclasses[name]})` : ""}`,
  );
  return [ancestry, ...each].filter(Boolean).join(" · ");
}

/** @param {string} id @param {Character} character */
export function buildPanel(id, character) {
  const open = [...new Set(Object.values(character.choices ?? {}).map(({ name }) => name))];
  return (
    open.length > 0 &&
    h(
      "div.awaiting",
      h("p.grow", h("strong", "Still to choose: "), open.join(", ")),
      controls(id) && action("Choose", () => openChoices(id), { look: "small primary" }),
    )
  );
}

/** @param {string} id @param {Character} character */
export const growthTools = (id, character) =>
  controls(id) &&
  shown.state.game &&
  h(
    "div.chips",
    action("Add from the compendium", () => openAdding(id), { ...SMALL, icon: "book" }),
    hasAClass(character) && action("Gain a level", () => openAdvance(id), { ...SMALL, icon: "star" }),
  );

/** @param {string} id */
export function openAdvance(id) {
  /** @type {Json} */
  const draft = { class: Object.keys(shown.state.characters[id].classes ?? {}).at(-1), choices: {} };
  const [foresee, read] = [previewing(), reading()];
  openDialog(`${nameOf(id)} gains a level`, (dialog) => {
    const now = shown.state.characters[id];
    if (!now) return empty(GONE);
    const asked = { type: "advance", character: id, class: draft.class, hp: draft.hp };
    const answer = draft.class && !dialog.isBusy ? foresee(asked, draft.choices) : undefined;
    draft.seen = answer?.value ?? draft.seen;
    const { character: then, opened = {}, problem = answer?.problem } = draft.seen ?? {};
    const die = draft.class && read("class", draft.class).value?.hit_die;
    const gains = then ? takenBy(then).filter((name) => !takenBy(now).includes(name)) : [];
    const body = [
      entryField(draft, "class", "Class", classes(), true),
      die &&
        shown.seat.real_dice &&
        field(
          `Face of the hit die (d${die})`,
          numberInput(draft, "hp", { min: 1, max: die }),
          "Leave it empty for the fixed value.",
        ),
      gains.length > 0 && h("p", h("strong", "Gains: "), gains.join(", ")),
      Object.keys(opened).length > 0 && part("Choices", choiceFields(opened, draft.choices, then)),
    ];
    const more = then && `${calling(then)}, with ${counted(then.hp.max - (now.hp?.max ?? 0), "more hit point")}`;
    const submit = async () => send({ ...asked, choices: (await preview(asked, draft.choices)).picks });
    return dialogForm(dialog, body, "Advance", submit, {
      above: !dialog.problem && refusal(problem),
      beside: h("span.hint.grow", { role: "status", "aria-busy": answer?.isStale }, !dialog.isBusy && more),
    });
  });
}

/** @param {string} id */
export function openChoices(id) {
  /** @type {Record<string, string[]>} */
  const picks = {};
  const foresee = previewing();
  const asked = { type: "choose", character: id };
  openDialog(`${nameOf(id)} chooses`, (dialog) => {
    const now = shown.state.characters[id];
    if (!now?.choices) return empty(now ? "There is nothing left to choose." : GONE);
    const answer = foresee(asked, picks, now.choices);
    const { character = now, opened = now.choices, problem = answer.problem } = answer.value ?? {};
    const submit = async () => send({ ...asked, choices: (await preview(asked, picks, now.choices)).picks });
    const body = h("div.stack", { "aria-busy": answer.isStale }, choiceFields(opened, picks, character));
    return dialogForm(dialog, body, "Save", submit, {
      disabled: !Object.keys(opened).some((each) => picks[each].length),
      above: !dialog.problem && refusal(problem),
      beside: h("span.hint.grow", "What you leave stays open."),
    });
  });
}

/** @param {string} id @param {string} [kind] */
export function openAdding(id, kind = "gear") {
  const draft = { kind };
  const filters = { gear: {}, spell: spellFilter(shown.state.characters[id]), feature: {} };
  const shelves = Object.fromEntries(
    Object.entries(filters).map(([each, filter]) => [
      each,
      { find: finder(filter), picks: /** @type {string[]} */ ([]) },
    ]),
  );
  /** @type {Choice[]} */
  const kinds = Object.keys(shelves).map((each) => [each, KINDS[each]]);
  const add = () =>
    Promise.all(
      Object.entries(shelves)
        .filter(([, { picks }]) => picks.length)
        .map(([each, { picks }]) =>
          send({ type: "add_to_sheet", character: id, kind: each, entries: [...picks] }).then(() => picks.splice(0)),
        ),
    );
  openDialog(
    `Add to ${nameOf(id)}'s sheet`,
    (dialog) => {
      const { find, picks } = shelves[draft.kind];
      const all = Object.values(shelves).flatMap((each) => each.picks);
      const had = draft.kind === "gear" ? [] : takenBy(shown.state.characters[id]);
      const submit = action("Add", () => dialog.attempt(add), {
        look: "primary",
        disabled: !all.length || dialog.isBusy,
      });
      // It is no form, so that Enter in the search box adds nothing.
      return [
        segments(draft, "kind", "Kind", kinds),
        find({ kind: draft.kind }, pickable(picks, { had })),
        h("div.dialog-foot", refusal(dialog.problem), h("div.buttons", tally(all), submit)),
      ];
    },
    "tall",
  );
}
