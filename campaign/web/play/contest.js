/** Attacks and checks, with the odds shown before the dice fall. */

import { checkbox, field, segments, select, stepper } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { gearOf, living, named, nameOf } from "../core/characters.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { solid } from "../forms/catalog.js";
import { itemName } from "../forms/choices.js";
import { filledIn, picked } from "../forms/draft.js";
import { moreFields, offeredFields, schemaFields } from "../forms/fields.js";
import { schemas } from "../forms/schemas.js";
import { oddsPanel } from "./contest-odds.js";

const LAID_OUT_HERE = ["character", "target", "against", "modifiers", "against_modifiers", "dice"];
const ARMS = "With";
const LABELS = { modifiers: "Modifier", against_modifiers: "Opponent's modifier" };

/** Each character's last attack, so that the next takes two taps. @type {Map<string, Json>} */
const habits = new Map();

/** @param {string} character @param {string | undefined} kind */
const armsOf = (character, kind) =>
  gearOf(character).filter(([, item]) => item.kind === kind && item.place === "carried");

/**
 * What is hidden is only ever chosen by hand, since using it shows it to the table.
 * @param {string} character @param {Contest[]} contests The first that the character is armed for is chosen.
 */
export function openAttack(character, contests) {
  const habit = habits.get(character) ?? {};
  /** @type {Json} */
  const inHand = {};
  for (const contest of contests) if (contest.arms) inHand[contest.arms] = usualArms(character, contest, habit);
  const { type } = contests.find(({ arms, unarmed }) => !arms || unarmed || inHand[arms]) ?? contests[0];
  const draft = { character, type, ...habit, ...inHand, target: usualTarget(character, habit.target) };
  const kept = [
    "type",
    "target",
    "byHand",
    ...Object.keys(inHand),
    ...contests.flatMap((each) => each.remembered ?? []),
  ];
  openContest(`${nameOf(character)} attacks`, contests, draft, () => habits.set(character, picked(draft, kept)));
}

/** @param {string} character @param {Contest} contest @param {Json} habit */
function usualArms(character, { type, arms: kind = "", unarmed }, habit) {
  const held = armsOf(character, kind);
  const last = held.find(([id]) => id === habit[kind]);
  if (last) return last[1].hidden ? undefined : last[0];
  const choseNone = unarmed && habit.type === type && !habit[kind];
  return choseNone ? undefined : held.find(([, item]) => !item.hidden)?.[0];
}

/** @param {string} character @param {string | undefined} last */
function usualTarget(character, last) {
  const { characters } = shown.state;
  const ids = opponents(character);
  if (last && ids.includes(last)) return characters[last].hidden ? undefined : last;
  return ids.find((id) => characters[id].party !== characters[character].party && !characters[id].hidden);
}

/** @param {string} character @param {Contest[]} contests */
export const openCheck = (character, contests) =>
  openContest(`A check for ${nameOf(character)}`, contests, { character });

/** @param {string} title @param {Contest[]} contests @param {Json} draft @param {() => void} [remember] */
function openContest(title, contests, draft, remember) {
  const types = contests.map(({ type }) => type);
  if (!types.includes(draft.type)) [draft.type] = types;
  for (const [name, value] of contests.flatMap(({ preset = {} }) => Object.entries(preset))) draft[name] ??= value;
  const labels = { ...LABELS, ...Object.fromEntries(contests.flatMap(({ arms }) => (arms ? [[arms, ARMS]] : []))) };
  const odds = oddsPanel(labels);
  const ownControls = contests.map(({ control }) => control?.make(draft));
  openDialog(title, (dialog) => {
    const schema = schemas[draft.type];
    const chosen = types.indexOf(draft.type);
    const contest = contests[chosen];
    const { fields = [], control } = contest;
    const inView = [...LAID_OUT_HERE, contest.arms, ...fields, ...(control?.fields ?? [])];
    const offered = offeredFields(schema);
    const mayThrow = shown.seat.real_dice && offered.includes("dice");
    const awaited = () => (control && !control.isReady(draft) ? control.fields : []);
    const body = [
      types.length > 1 &&
        segments(
          draft,
          "type",
          "Kind",
          contests.map(({ type, label }) => [type, label]),
        ),
      h(
        "div.fields",
        opponent(draft, offered, schema),
        arms(draft, contest),
        schemaFields(draft, schema, fields),
        modifiers(draft, offered, contest),
      ),
      ownControls[chosen]?.(),
      schema["x-has-odds"] && odds(commandOf(draft, offered), [...schema.required, ...awaited()], dialog.isBusy),
      moreFields(
        draft,
        schema,
        offered.filter((name) => !inView.includes(name)),
      ),
    ];
    const roll = () => {
      const dice =
        mayThrow && draft.byHand
          ? filledIn(picked(draft.dice, offeredFields(solid(schema.properties.dice))))
          : undefined;
      remember?.();
      return send({ ...commandOf(draft, offered), dice });
    };
    const above = mayThrow && draft.byHand && realDice(draft, solid(schema.properties.dice));
    const beside = mayThrow && checkbox(draft, "byHand", "Real dice", { class: ["grow"] });
    const disabled = lacksArms(draft, contest) || (control && !control.isReady(draft));
    return dialogForm(dialog, body, "Roll", roll, { above, beside, disabled, labels });
  });
}

/** @param {Json} draft @param {string[]} offered @returns {Command} */
function commandOf(draft, offered) {
  const listed = {
    ...draft,
    dice: undefined,
    modifiers: [draft.fromSheet, draft.mine || undefined],
    against_modifiers: [draft.theirs || undefined],
  };
  return { type: draft.type, ...filledIn(picked(listed, offered)) };
}

/** The possible targets, with the other side first, and those who are still standing. @param {string} character */
function opponents(character) {
  const { characters, encounter } = shown.state;
  const side = characters[character]?.party;
  /** @param {string} id */
  const remoteness = (id) =>
    4 * Number(characters[id].party === side) +
    2 * Number(characters[id].status !== "alive") +
    Number(!encounter?.order.includes(id));
  return living()
    .filter((id) => id !== character)
    .sort((a, b) => remoteness(a) - remoteness(b));
}

/** @param {Json} draft @param {string[]} offered @param {Schema} schema */
function opponent(draft, offered, { required }) {
  const ids = opponents(draft.character);
  // One who falls while the dialog is open is never swapped for another unasked.
  for (const name of ["target", "against"]) if (!ids.includes(draft[name])) draft[name] = undefined;
  if (offered.includes("against")) return field("Against", select(draft, "against", named(ids), { blank: "Nobody" }));
  const props = { blank: "Choose…", required: required.includes("target") };
  return offered.includes("target") && field("Target", select(draft, "target", named(ids), props));
}

/** @param {Json} draft @param {Contest} contest */
function arms(draft, { arms: kind, unarmed }) {
  if (!kind) return undefined;
  /** @type {Choice[]} */
  const choices = armsOf(draft.character, kind).map(([id, item]) => [id, itemName(item)]);
  if (!choices.some(([id]) => id === draft[kind])) draft[kind] = undefined;
  const blank = unarmed ?? (draft[kind] ? undefined : "Choose…");
  return choices.length > 0 && field(ARMS, select(draft, kind, choices, { blank }));
}

/** Left out, the arms would be the server's choice, which the form doesn't show. @param {Json} draft @param {Contest} contest */
const lacksArms = (draft, { arms: kind, unarmed }) =>
  kind !== undefined && !unarmed && !draft[kind] && armsOf(draft.character, kind).length > 0;

/** @param {Json} draft @param {string[]} offered @param {Contest} contest */
function modifiers(draft, offered, contest) {
  const character = shown.state.characters[draft.character];
  const values = (character && contest.modifiers?.(character)) ?? [];
  if (!values.some(([value]) => value === draft.fromSheet)) draft.fromSheet = undefined;
  return [
    values.length > 0 && field("From the sheet", select(draft, "fromSheet", values, { blank: "Nothing" })),
    offered.includes("modifiers") && stepper(draft, "mine", LABELS.modifiers),
    offered.includes("against_modifiers") && stepper(draft, "theirs", LABELS.against_modifiers),
  ];
}

/** @param {Json} draft @param {Schema} schema */
function realDice(draft, schema) {
  draft.dice ??= {};
  return h(
    "div.handfuls",
    schemaFields(draft.dice, schema, offeredFields(schema)),
    h("p.hint", "The server rolls any that you leave empty."),
  );
}
