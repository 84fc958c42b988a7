/** A character's conditions: tap one to add it, or to end it. In an encounter, it first asks for how long. */

import { button, checkbox, field, numberInput, select, textInput } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { nameOf } from "../core/characters.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { capital } from "../core/words.js";
import { conditionText, meaningsFor, UNTIL } from "./condition-tags.js";

const COMMON = ["prone", "stunned", "poisoned", "blinded", "frightened", "grappled"];
const AT_MOST = 20;
const ON_THE_CLOCK = ["minutes", "hours"];

/** @typedef {{tapped?: string, condition?: string, lasts?: string, amount?: number, level?: number, secret?: boolean}} Draft */

/** What its time is counted in, if anything. @param {Draft} draft */
const unitOf = ({ lasts = "" }) =>
  ON_THE_CLOCK.includes(lasts) ? lasts : !lasts && shown.state.encounter ? "rounds" : undefined;

/** @param {Draft} draft */
function durationOf(draft) {
  const unit = unitOf(draft);
  return unit ? { [unit]: draft.amount } : { until: shown.state.encounter && draft.lasts };
}

/** @param {Draft} draft */
function durationFields(draft) {
  const { encounter } = shown.state;
  const unit = unitOf(draft);
  /** @type {Choice[]} */
  const choices = [...Object.entries(encounter ? UNTIL : {}), ...ON_THE_CLOCK.map((each) => [each, `for ${each}`])].map(
    ([value, words]) => [value, capital(words)],
  );
  const props = unit === "rounds" ? { placeholder: "Until ended" } : { required: true };
  return [
    field(
      "Lasts",
      select(draft, "lasts", choices, { blank: encounter ? "For rounds, or until ended" : "Until ended" }),
    ),
    unit && field(capital(unit), numberInput(draft, "amount", { min: 1, ...props })),
  ];
}

/** @param {string} character */
export function openConditions(character) {
  /** @type {Draft} */
  const draft = {};
  /** @param {string} [name] */
  const levelsOf = (name = "") => meaningsFor(character).get(name.trim().toLowerCase())?.levels;
  const add = (condition = draft.tapped ?? draft.condition) =>
    send({
      type: "add_condition",
      character,
      condition,
      secret: draft.secret,
      level: levelsOf(condition) ? draft.level : undefined,
      ...durationOf(draft),
    });
  openDialog(`Conditions of ${nameOf(character)}`, (dialog) => {
    const { characters, encounter } = shown.state;
    const held = characters[character]?.conditions ?? {};
    const inPlay = Object.values(characters).flatMap(({ conditions }) => Object.keys(conditions));
    const meanings = meaningsFor(character);
    const common = [...meanings.values()].every(({ isOwn }) => isOwn) ? COMMON : [];
    const others = [...new Set(inPlay)].slice(0, AT_MOST);
    const names = [...new Set([...Object.keys(held), ...common, ...meanings.keys(), ...others])];
    const levels = levelsOf(draft.tapped ?? draft.condition);
    /** @param {string} condition */
    const toggle = (condition) => () => {
      if (held[condition]) dialog.attempt(() => send({ type: "remove_condition", character, condition }));
      else if (draft.tapped === condition) draft.tapped = undefined;
      else if (draft.tapped || levelsOf(condition) || (unitOf(draft) && !draft.amount)) draft.tapped = condition;
      else dialog.attempt(() => add(condition));
    };
    /** @param {string} name */
    const meaning = (name) => {
      const text = meanings.get(name)?.text;
      return text && h("p.hint.meaning", { key: name }, `${capital(name)}: ${text}`);
    };
    const fields = [
      // These come before what a tap may send at once.
      shown.isGm && checkbox(draft, "secret", "Keep it from the table"),
      !encounter && h("div.fields", durationFields(draft)),
      h(
        "div.chips",
        names.map((name) =>
          button(conditionText(name, held[name] ?? {}), toggle(name), {
            key: name,
            look: "toggle",
            "aria-pressed": name in held || (name === draft.tapped && "mixed"),
            title: meanings.get(name)?.text || undefined,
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
      (draft.tapped ? [draft.tapped] : Object.keys(held)).map(meaning),
      draft.tapped &&
        h("p", { role: "status" }, `${capital(draft.tapped)}, ${levels ? "at what level" : "for how long"}?`),
      h(
        "div.fields",
        { key: draft.tapped, mounted: (node) => draft.tapped && node.scrollIntoView({ block: "nearest" }) },
        !draft.tapped && field("Another", textInput(draft, "condition", { required: true })),
        Boolean(levels) && field("Level", numberInput(draft, "level", { min: 1, max: levels, placeholder: "1" })),
        encounter && durationFields(draft),
      ),
    ];
    return dialogForm(dialog, fields, "Add", add, { labels: { condition: "Another", until: "Lasts" } });
  });
}
