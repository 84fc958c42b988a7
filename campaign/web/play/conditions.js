/** A character's conditions: tap one to add it, or to end it. In an encounter, it first asks for how long. */

import { send } from "../core/actions.js";
import { nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { ruleSets } from "../core/rulesets.js";
import { h } from "../core/view.js";
import { capital } from "../core/words.js";
import { button, checkbox, field, numberInput, select, textInput } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { conditionText, UNTIL } from "./meters.js";

const COMMON = ["prone", "stunned", "poisoned", "blinded", "frightened", "grappled"];
const AT_MOST = 20;

/** @param {string} character */
export function openConditions(character) {
  /** @type {{tapped?: string, condition?: string, rounds?: number, until?: string, secret?: boolean}} */
  const draft = {};
  const add = (condition = draft.tapped ?? draft.condition) =>
    send({
      type: "add_condition",
      character,
      condition,
      secret: draft.secret,
      ...(shown.state.encounter && (draft.until ? { until: draft.until } : { rounds: draft.rounds })),
    });
  openDialog(`Conditions of ${nameOf(character)}`, (dialog) => {
    const held = shown.state.characters[character]?.conditions ?? {};
    const inPlay = Object.values(shown.state.characters).flatMap(({ conditions }) => Object.keys(conditions));
    const meanings = ruleSets.map((each) => each.conditions?.()).find(Boolean);
    const usual = meanings ? Object.keys(meanings).map((name) => name.toLowerCase()) : COMMON;
    const others = [...new Set(inPlay)].slice(0, AT_MOST);
    const names = [...new Set([...Object.keys(held), ...usual, ...others])];
    /** @param {string} condition */
    const toggle = (condition) => () => {
      if (held[condition]) dialog.attempt(() => send({ type: "remove_condition", character, condition }));
      else if (draft.tapped === condition) draft.tapped = undefined;
      else if (draft.tapped || (shown.state.encounter && !draft.until && !draft.rounds)) draft.tapped = condition;
      else dialog.attempt(() => add(condition));
    };
    const fields = [
      // It comes before what a tap may send at once.
      shown.isGm && checkbox(draft, "secret", "Keep it from the table"),
      h(
        "div.chips",
        names.map((name) =>
          button(conditionText(name, held[name] ?? {}), toggle(name), {
            key: name,
            look: "toggle",
            "aria-pressed": name in held || (name === draft.tapped && "mixed"),
            title: meanings?.[name],
            icon: held[name]?.secret ? "secret" : undefined,
          }),
        ),
      ),
      Object.keys(held).map((condition) => {
        const reveal = () => dialog.attempt(() => send({ type: "add_condition", character, condition }));
        return (
          held[condition].secret && button(`Show the table: ${condition}`, reveal, { key: condition, icon: "eye" })
        );
      }),
      Object.keys(held).map((name) => meanings?.[name] && h("p.hint", `${capital(name)}: ${meanings[name]}`)),
      draft.tapped && h("p", { role: "status" }, `${capital(draft.tapped)}, for how long?`),
      h(
        "div.fields",
        { key: draft.tapped, mounted: (node) => draft.tapped && node.scrollIntoView({ block: "nearest" }) },
        !draft.tapped && field("Another", textInput(draft, "condition", { required: true })),
        shown.state.encounter && [
          field(
            "Lasts",
            select(
              draft,
              "until",
              Object.entries(UNTIL).map(([moment, words]) => [moment, capital(words)]),
              { blank: "For rounds, or until ended" },
            ),
          ),
          !draft.until && field("Rounds", numberInput(draft, "rounds", { min: 1, placeholder: "Until ended" })),
        ],
      ),
    ];
    return dialogForm(dialog, fields, "Add", add, { labels: { condition: "Another", until: "Lasts" } });
  });
}
