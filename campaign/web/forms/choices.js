/** What a field may hold, by name and never by id. */

import { creatureChoices, encounterChoices } from "../core/bestiary.js";
import { everyone, holderOf, named } from "../core/characters.js";
import { isAction, mayReveal } from "../core/entry-kinds.js";
import { live } from "../core/live.js";
import { declared, ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { titled } from "../core/words.js";
import { numbered } from "../history/entries.js";
import { retired } from "../history/retired-characters.js";
import { parties } from "../parties/overview.js";
import { isInPlay, solid } from "./catalog.js";
import { controls, eligible, handlesGear } from "./permissions.js";

import { phraseFor } from "./wording.js";

/** @type {Record<string, FieldAdvice>} */
const COMMON_ADVICE = {
  "set_calendar.months": { rows: { first: ["name", "days", "outside_week"], start: {} } },
  "set_calendar.more_leaps": { rows: { first: ["month", "every"], start: {} } },
};

/** What the rule sets say of a field. @param {string} name @param {string} [command] @returns {FieldAdvice} */
export const adviceOn = (name, command) => ({
  ...COMMON_ADVICE[`${command}.${name}`],
  ...declared(({ fields }) => fields, name),
  ...declared(({ fields }) => fields, `${command}.${name}`),
});

/** @param {string} collection @param {(record: Json) => string} label @returns {() => Choice[]} */
const among = (collection, label) => () =>
  Object.entries(shown.state[collection] ?? {}).map(([id, record]) => [id, label(record)]);

/** An item's name, with what sets it apart from others of that name. @param {Item} item */
export const itemName = (item) =>
  [
    item.name,
    ...ruleSets.map((each) => each.itemMark?.(item)),
    item.worn && "worn",
    item.true_name && "unidentified",
    item.hidden && "hidden",
  ]
    .filter(Boolean)
    .join(", ");

/** @param {(item: Item) => unknown} fits @returns {Choice[]} */
export const gearChoices = (fits) =>
  Object.entries(shown.state.items)
    .filter(([, item]) => handlesGear(item.owner) && fits(item))
    .map(([id, item]) => [id, `${itemName(item)} (${holderOf(item)})`]);

/** @param {(character: Character, id: string) => unknown} fits */
export const castChoices = (fits) => named(everyone().filter((id) => fits(shown.state.characters[id], id)));

/** @param {(entry: Entry) => unknown} fits @returns {Choice[]} */
const entryChoices = (fits) =>
  shown.entries
    .filter(fits)
    .reverse()
    .map(({ position, text }) => [position, text.slice(0, 80) + numbered(position)]);

/** @type {Record<string, (schema: Schema, draft: Json) => Choice[]>} */
const REFERENCES = {
  character: (schema, draft) => named(eligible(schema["x-among"], draft)),
  item: () => gearChoices(() => true),
  seat: () => live.seats.map((seat) => [seat.id, seat.name]),
  position: () => entryChoices((entry) => isAction(entry) && !entry.undone),
  party: () => parties(),
  creature: creatureChoices,
  encounter: encounterChoices,
  goal: among("goals", ({ title }) => title),
  coming_event: among("coming_events", ({ title }) => title),
  complication: among("complications", ({ text }) => text.slice(0, 80)),
  track: among("tracks", ({ name }) => name),
  playlist: among("playlists", ({ name }) => name),
};

/** The items of a kind that the form's character carries. @param {string} kind */
export const atHand =
  (kind) =>
  (/** @type {Json} */ { character }) =>
    gearChoices((item) => item.kind === kind && item.owner === character && item.place === "carried");

const inEncounter = (/** @type {Character} */ _, /** @type {string} */ id) => shown.state.encounter?.order.includes(id);

/** Choices that follow from another field of the same form. @type {Record<string, (draft: Json) => Choice[]>} */
const DEPENDENT = {
  grave_goods: ({ characters }) => gearChoices(({ owner }) => characters?.includes(owner)),
  "remove_condition.condition": ({ character }) =>
    Object.keys(shown.state.characters[character]?.conditions ?? {}).map((name) => [name, name]),
  "remove_resource.resource": ({ character }) =>
    Object.keys((shown.state.characters[character] ?? shown.state.party).resources ?? {}).map((name) => [name, name]),
  halved: ({ characters }) => castChoices((_, id) => characters?.includes(id)),
};

/** @param {string} name @param {string} [command] */
function dependentChoices(name, command) {
  const { isDependent, choices } = adviceOn(name, command);
  return isDependent
    ? choices
    : (DEPENDENT[`${command}.${name}`] ?? (Object.hasOwn(DEPENDENT, name) && DEPENDENT[name]));
}

/**
 * A choice that another field has taken out of view is not sent. Any other that has gone is left for the server to
 * refuse: without its hearer a whisper would be public.
 * @param {Json} draft @param {string} name @param {string} [command]
 */
export function dropStaleChoices(draft, name, command) {
  const dependent = dependentChoices(name, command);
  if (!dependent || draft[name] === undefined) return;
  const choices = dependent(draft);
  const isListed = (/** @type {unknown} */ chosen) => choices.some(([value]) => value === chosen);
  if (Array.isArray(draft[name])) draft[name] = draft[name].filter(isListed);
  else if (!isListed(draft[name])) draft[name] = undefined;
}

/**
 * Shorter lists, where most choices would make no sense. They go by command and field, or by field alone.
 * @type {Record<string, (draft: Json) => Choice[]>}
 */
const SHORTLISTS = {
  ...DEPENDENT,
  "bring_back.character": () => retired(),
  before: () => castChoices(inEncounter),
  alongside: () => castChoices((character, id) => !character.party && inEncounter(character, id)),
  "delay_turn.after": () => named([...new Set(shown.state.encounter?.waiting)]),
  "roll_initiative.character": () => named(Object.keys(shown.state.encounter?.awaited ?? {}).filter(controls)),
  "retire.characters": () => castChoices((character, id) => !inEncounter(character, id)),
  "leave_encounter.character": () =>
    castChoices((character, id) => inEncounter(character, id) || shown.state.encounter?.awaited?.[id]),
  "remove_condition.character": () =>
    named(eligible(["ally"]).filter((id) => Object.keys(shown.state.characters[id].conditions).length)),
  "move_item.owner": ({ item, like }) =>
    castChoices((_, id) => id !== (like?.[0].looks ?? shown.state.items[item])?.owner),
  "identify.characters": () => castChoices(({ true_name }) => true_name),
  "reveal_item.item": () => gearChoices(({ hidden }) => hidden),
  "identify_item.item": () => gearChoices(({ true_name }) => true_name),
  "wear.item": () => gearChoices(({ owner, place, worn }) => owner && place === "carried" && !worn),
  "take_off.item": () => gearChoices(({ worn }) => worn),
  "stash_item.item": () => gearChoices(({ owner, place }) => owner && place === "carried"),
  "reveal_roll.position": () => entryChoices((entry) => mayReveal(entry, shown.seat)),
  "remove_rest.name": () => Object.keys(shown.state.house.rests).map((name) => [name, titled(name)]),
  "rest.kind": () => Object.keys(shown.state.house.rests).map((name) => [name, titled(name)]),
  "move_in_order.character": () => castChoices(inEncounter),
  "join_encounter.character": ({ turns = 1 }) =>
    named(
      eligible(["living"]).filter(
        (id) => (shown.state.encounter?.order ?? []).filter((each) => each === id).length < turns,
      ),
    ),
};

/** @param {Json} draft @param {string} name @param {Schema} schema @returns {Choice[] | undefined} */
export function choicesFor(draft, name, schema) {
  const shortlist =
    adviceOn(name, schema.command).choices ?? SHORTLISTS[`${schema.command}.${name}`] ?? SHORTLISTS[name];
  if (shortlist) return shortlist(draft);
  if (schema.type === "boolean")
    return [
      [true, "Yes"],
      [false, "No"],
    ];
  /** @type {Choice[] | undefined} */
  const fixed = schema.enum?.map((/** @type {string | number} */ value) => [value, phraseFor(value, schema)]);
  return (
    fixed?.filter(([value]) => isInPlay(schema["x-choice-rulesets"]?.[String(value)])) ??
    REFERENCES[schema["x-ref"]]?.(schema, draft)
  );
}

/** Whether each field that must be filled in from a list has something to choose. @param {Schema} schema */
export function hasChoices({ required, properties }) {
  const command = properties.type.const;
  return required.every((/** @type {string} */ name) => {
    if (dependentChoices(name, command)) return true;
    const field = solid(properties[name]);
    return choicesFor({}, name, { ...solid(field.items ?? field), command })?.length !== 0;
  });
}

/** @param {string} name */
const usedOnTracks = (name) => () => Object.values(shown.state.tracks ?? {}).map((track) => track[name]);

/** @type {Record<string, (draft: Json) => string[]>} */
const SUGGESTIONS = {
  group: () => ["search", "battle", "triumph", "effects", ...usedOnTracks("group")()],
  scene: usedOnTracks("scene"),
  resource: () =>
    [shown.state.party, ...shown.state.party.members.map((id) => shown.state.characters[id])].flatMap(
      ({ resources = {} }) => Object.keys(resources),
    ),
};

/**
 * Words to suggest, for a field that also takes others.
 * @param {Json} draft @param {string} name @param {Schema} [schema] @returns {string[]}
 */
export function suggestionsFor(draft, name, { examples = [], words = [], command } = {}) {
  const suggest = adviceOn(name, command).suggestions ?? SUGGESTIONS[name];
  const known = [...(examples.length > 1 ? examples : []), ...words, ...(suggest?.(draft) ?? [])];
  return [...new Set(known.filter(Boolean).map(String))];
}
