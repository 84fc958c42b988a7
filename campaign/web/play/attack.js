/** Attacks and checks, with the odds shown before the dice fall. */

import { send } from "../core/actions.js";
import { gearOf, isEra, living, named, nameOf } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { schemas } from "../forms/catalog.js";
import { moreFields } from "../forms/command.js";
import { filledIn, picked } from "../forms/draft.js";
import { offeredFields, schemaFields, solid } from "../forms/fields.js";
import { checkbox, field, segments, select, stepper } from "../parts/controls.js";
import { dialogForm, openDialog } from "../parts/dialogs.js";
import { answered } from "../parts/layout.js";
import { arrowChoice } from "./arrow-choice.js";
import { oddsPanel } from "./contest-odds.js";

/** The fields of each command that are in plain view. @type {Record<string, {label: string, fields: string[]}>} */
const CONTESTS = {
  shoot: { label: "Shoot", fields: ["yards"] },
  strike: { label: "Strike", fields: [] },
  maneuver: { label: "Maneuver", fields: ["move"] },
  fire: { label: "Fire", fields: ["skill"] },
  burst: { label: "Burst", fields: ["width_feet", "targets"] },
  check: { label: "Opposed check", fields: ["label"] },
  dog_throw: { label: "Dog throw", fields: ["skill", "difficulty", "label"] },
  level_check: { label: "Level check", fields: ["skill", "beat"] },
};
/** @type {Record<string, string>} */
const ARMS = { shoot: "bow", strike: "weapon", fire: "gun", burst: "gun" };
const LAID_OUT_HERE = [
  "character",
  "target",
  "against",
  "bow",
  "weapon",
  "gun",
  "arrow",
  "grains",
  "modifiers",
  "against_modifiers",
  "dice",
];
const REMEMBERED = ["type", "target", "yards", "bow", "weapon", "gun", "arrowName", "byHand"];

/** Each character's last attack, so that the next takes two taps. @type {Map<string, Json>} */
const habits = new Map();

/** @param {string} character @param {string} kind @returns {Choice[]} */
const armsOf = (character, kind) =>
  gearOf(character)
    .filter(([, item]) => item.kind === kind && item.place === "carried")
    .map(([id, { name }]) => [id, name]);

/** @param {string} character */
export function openAttack(character) {
  const types = isEra()
    ? [...(armsOf(character, "bow").length ? ["shoot"] : []), "strike", "maneuver"]
    : ["fire", "burst"];
  const weapon = armsOf(character, "weapon")[0]?.[0];
  const draft = { character, yards: 30, move: "push", weapon, ...habits.get(character) };
  openContest(`${nameOf(character)} attacks`, types, draft, () => habits.set(character, picked(draft, REMEMBERED)));
}

/** @param {string} character */
export const openCheck = (character) =>
  openContest(`A check for ${nameOf(character)}`, isEra() ? ["check", "dog_throw"] : ["level_check"], { character });

/** @param {string} title @param {string[]} types @param {Json} draft @param {() => void} [remember] */
function openContest(title, types, draft, remember) {
  if (!types.includes(draft.type)) [draft.type] = types;
  const [odds, arrows] = [oddsPanel(), arrowChoice(draft)];
  openDialog(title, (dialog) =>
    answered(schemas(), ({ [draft.type]: schema }) => {
      const { fields } = CONTESTS[draft.type];
      const offered = offeredFields(schema);
      const mayThrow = shown.seat.real_dice && offered.includes("dice");
      const body = [
        types.length > 1 &&
          segments(
            draft,
            "type",
            "Kind",
            types.map((type) => [type, CONTESTS[type].label]),
          ),
        h(
          "div.fields",
          opponent(draft, offered),
          arms(draft),
          schemaFields(draft, schema, fields),
          modifiers(draft, offered),
        ),
        draft.type === "shoot" && arrows(),
        draft.type !== "burst" && odds(commandOf(draft, offered), schema, dialog.isBusy),
        mayThrow && draft.byHand && realDice(draft, solid(schema.properties.dice)),
        moreFields(
          draft,
          schema,
          offered.filter((name) => !LAID_OUT_HERE.includes(name) && !fields.includes(name)),
        ),
      ];
      const roll = () => {
        const dice =
          mayThrow && draft.byHand
            ? filledIn(picked(draft.dice, offeredFields(solid(schema.properties.dice))))
            : undefined;
        return send({ ...commandOf(draft, offered), dice }).then(remember);
      };
      const beside = mayThrow && checkbox(draft, "byHand", "Real dice", { class: ["grow"] });
      return dialogForm(dialog, body, "Roll", roll, { beside, disabled: draft.type === "shoot" && !draft.arrow });
    }),
  );
}

/** @param {Json} draft @param {string[]} offered @returns {Command} */
function commandOf(draft, offered) {
  const listed = {
    ...draft,
    dice: undefined,
    modifiers: [draft.mine || undefined],
    against_modifiers: [draft.theirs || undefined],
  };
  return { type: draft.type, ...filledIn(picked(listed, offered)) };
}

/** The other side comes first, and those who are still standing. @param {Json} draft @param {string[]} offered */
function opponent(draft, offered) {
  const { characters, encounter } = shown.state;
  const side = characters[draft.character]?.party;
  /** @param {string} id */
  const remoteness = (id) =>
    4 * Number(characters[id].party === side) +
    2 * Number(characters[id].status !== "alive") +
    Number(!encounter?.order.includes(id));
  const ids = living()
    .filter((id) => id !== draft.character)
    .sort((a, b) => remoteness(a) - remoteness(b));
  if (offered.includes("against")) return field("Against", select(draft, "against", named(ids), { blank: "Nobody" }));
  // A target that falls while the dialog is open is never swapped for another unasked.
  if (!ids.includes(draft.target))
    draft.target = draft.hasAimed ? undefined : ids.find((id) => characters[id].party !== side);
  draft.hasAimed = true;
  return offered.includes("target") && field("Target", select(draft, "target", named(ids), { blank: "Choose…" }));
}

/** @param {Json} draft */
function arms(draft) {
  const kind = ARMS[draft.type];
  const choices = kind ? armsOf(draft.character, kind) : [];
  if (!choices.length) return undefined;
  const blank = kind === "weapon" ? "Fists" : undefined;
  if (!choices.some(([id]) => id === draft[kind])) draft[kind] = blank ? undefined : choices[0][0];
  return field("With", select(draft, kind, choices, { blank }));
}

/** @param {Json} draft @param {string[]} offered */
const modifiers = (draft, offered) => [
  offered.includes("modifiers") && stepper(draft, "mine", "Modifier"),
  offered.includes("against_modifiers") && stepper(draft, "theirs", "Opponent's modifier"),
];

/** @param {Json} draft @param {Schema} schema */
function realDice(draft, schema) {
  draft.dice ??= {};
  return h(
    "div.handfuls",
    { mounted: (node) => node.scrollIntoView({ block: "nearest" }) },
    schemaFields(draft.dice, schema, offeredFields(schema)),
    h("p.hint", "The server rolls any that you leave empty."),
  );
}
