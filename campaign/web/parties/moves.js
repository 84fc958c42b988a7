/** Splitting the party, sending some to another, and coming together. Each says first what it would cost. */

import { act } from "../components/command-buttons.js";
import { button, checkbox, field, numberInput, select, textInput } from "../components/controls.js";
import { closeDialogs, dialogForm, openDialog } from "../components/dialogs.js";
import { empty } from "../components/layout.js";
import { picker } from "../components/picker.js";
import { C, call } from "../core/api.js";
import { gearOf, named, nameOf, others } from "../core/characters.js";
import { likeness, stacked } from "../core/item-stacks.js";
import { live } from "../core/live.js";
import { MAIN, partyIn } from "../core/party.js";
import { remote } from "../core/remote.js";
import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { choice, h } from "../core/vdom.js";
import { listed, spoken, titled } from "../core/words.js";
import { itemName } from "../forms/choices.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { filledIn } from "../forms/draft.js";
import { otherParties, parties, partyName } from "./overview.js";

const LONGEST_NAME = 80;

/**
 * Makes a preview of a move. Each dialog needs its own.
 * @returns {(move: Command, dialog: {isBusy: boolean}) => Child}
 */
function forecasting() {
  const ask = remote((/** @type {Command} */ move, /** @type {number} */ _position) =>
    call("POST", `${C}/move-preview`, move),
  );
  let position = live.position;
  return (move, { isBusy }) => {
    if (!isBusy) position = live.position;
    const { ending = [], dates = [], interrupted = [] } = ask(move, position).value ?? {};
    const ends = ending.map((/** @type {Json} */ { bearer, condition }) => `${spoken(condition)} on ${bearer}`);
    const lines = [
      ...(ends.length ? [`This ends ${listed(ends)}.`] : []),
      ...interrupted.map((/** @type {string} */ name) => `${name} loses the rest of this turn.`),
      ...dates.map(
        (/** @type {Json} */ { names, before, after }) => `The date moves for ${listed(names)}: ${before} → ${after}.`,
      ),
    ];
    return lines.length > 0 && h("p.warning", { role: "status" }, lines.join("\n"));
  };
}

/** Who goes, and what they take along. @param {string[]} going */
function travellers(going) {
  /** @type {Json} */
  const draft = { resources: {}, stacks: {} };
  const groups = () => {
    const { party, encounter } = shown.state;
    const fights = (/** @type {string} */ id) => encounter?.order.includes(id) || encounter?.awaited?.[id];
    return Object.entries({
      "Who goes": party.members,
      "Foes in the fight": others().filter(fights),
      Others: others().filter((id) => !fights(id)),
      "The fallen": party.fallen,
    });
  };
  const stash = () => stacked(gearOf());
  const singles = () =>
    stash().flatMap(({ item, ids }) => (ids[1] ? [] : [/** @type {Choice} */ ([ids[0], itemName(item)])]));
  const piles = () => stash().filter(({ ids }) => ids[1]);
  /** @param {Stack} stack */
  const howMany = ({ item, ids }) =>
    field(itemName(item), numberInput(draft.stacks, likeness(item), { min: 0, max: ids.length }), `Of ${ids.length}`);
  const items = () => {
    const ticked = singles().flatMap(([id]) => (draft.items?.includes(id) ? [id] : []));
    return [...ticked, ...piles().flatMap(({ item, ids }) => ids.slice(0, draft.stacks[likeness(item)] ?? 0))];
  };
  /** @returns {[string, Json][]} */
  const purse = () =>
    Object.entries(shown.state.party.resources ?? {}).filter(([, it]) => it.current > 0 && !it.secret && !it.track);
  /** Whoever has left meanwhile is no longer on show, and isn't sent. */
  const characters = () => going.filter((id) => shown.state.characters[id]);
  /** A fight may begin or end meanwhile, so the groups share one list. @param {[string, string[]]} group */
  const among = ([label, ids]) => {
    draft[label] ??= {};
    Object.defineProperty(draft[label], "chosen", {
      configurable: true,
      get: () => going.filter((id) => ids.includes(id)),
      set: (chosen) => (going = [...going.filter((id) => !ids.includes(id)), ...chosen]),
    });
    return ids.length > 0 && h("div", { key: label }, picker(draft[label], "chosen", label, named(ids)));
  };
  /** @param {[string, Json]} coins */
  const amount = ([name, { current }]) =>
    field(titled(name), numberInput(draft.resources, name, { min: 0, max: current }), `Of ${current}`);
  return {
    characters,
    fields: () => [
      groups().map(among),
      stash().length + purse().length > 0 &&
        h(
          "details",
          h("summary", "Take along"),
          h(
            "div.fields",
            singles().length > 0 && picker(draft, "items", "From the stash", singles()),
            piles().map(howMany),
            purse().map(amount),
          ),
        ),
    ],
    filled: () =>
      filledIn({
        characters: characters(),
        items: items(),
        resources: Object.fromEntries(purse().map(([name]) => [name, draft.resources[name] || undefined])),
      }),
  };
}

/** After the first hero who goes in plain sight, since their players read it. @param {string[]} characters */
function suggestedName(characters) {
  const leader = characters.find((id) => shown.state.characters[id].party && !shown.state.characters[id].hidden);
  const stem = leader ? `${nameOf(leader).slice(0, LONGEST_NAME)}'s group` : "New party";
  const taken = parties().map(([, name]) => name.toLowerCase());
  let name = stem;
  for (let number = 2; taken.includes(name.toLowerCase()); number++) name = `${stem} ${number}`;
  return name;
}

/** @param {string[]} [going] */
export function openSplit(going = []) {
  const [who, forecast] = [travellers(going), forecasting()];
  const draft = { name: /** @type {string | undefined} */ (undefined), with_session: true };
  openDialog("Split the party", (dialog) => {
    const [characters, isInSession] = [who.characters(), Boolean(shown.state.session?.open)];
    const move = { type: "form_party", name: suggestedName(characters), characters };
    const fields = [
      who.fields(),
      field("Name of the new party", textInput(draft, "name", { placeholder: move.name })),
      isInSession && checkbox(draft, "with_session", "Open a game session for them"),
    ];
    const split = () =>
      send({ ...move, ...who.filled(), name: draft.name ?? move.name, with_session: draft.with_session });
    const above = characters.length > 0 && forecast(move, dialog);
    return dialogForm(dialog, fields, characters.length ? "Split" : "Start an empty party", split, { above });
  });
}

/** One of the other parties, the first until another is picked. @param {string} label */
function partyChoice(label) {
  const among = choice();
  return () => {
    const all = otherParties();
    const picked = among(all.map(([id]) => id));
    const control = all.length > 1 && field(label, select(picked, "value", all));
    return { id: /** @type {string | undefined} */ (picked.value), control };
  };
}

const noOther = () => empty("There is no other party now.");

/** @param {string[]} [going] */
export function openJoin(going = []) {
  const [who, forecast, destination] = [travellers(going), forecasting(), partyChoice("To")];
  openDialog("Send to another party", (dialog) => {
    const { id: to, control } = destination();
    if (!to) return noOther();
    const move = { type: "join_party", characters: who.characters(), to };
    const isReady = move.characters.length > 0;
    const join = () => send({ ...move, ...who.filled() });
    const options = { above: isReady && forecast(move, dialog), disabled: !isReady };
    return dialogForm(dialog, [control, who.fields()], `Send to ${partyName(to)}`, join, options);
  });
}

export function openMerge() {
  const [forecast, partner] = [forecasting(), partyChoice("With")];
  openDialog("Come together", (dialog) => {
    const { id: other, control } = partner();
    if (!other) return noOther();
    const here = partyIn(live.state);
    const [party, into] = other === MAIN ? [here, other] : [other, here];
    const move = { type: "merge_party", party, into, wrap_up: true };
    const what = `${partyName(party)} joins ${partyName(into)}, with all that it has.`;
    const fields = [control, h("p", what), h("p.hint", "Play goes on in one game session, and in one fight.")];
    const options = { above: forecast(move, dialog), takesFocus: !control };
    return dialogForm(dialog, fields, "Come together", () => send(move), options);
  });
}

export const openRename = () =>
  openEdit("rename_party", {}, { name: shown.state.party.name }, { title: "Rename the party" });

/** @param {string} [character] */
const playersOf = (character = "") =>
  live.seats.filter(({ role, characters }) => role === "player" && characters.includes(character));

/** A hidden character's own player loses the sheet too, which is seldom what is meant. @param {Json} draft */
function inPlaceOfHiding({ character }) {
  const [name, players] = [nameOf(character), playersOf(character).map((seat) => seat.name)];
  const sendOff = () => {
    closeDialogs();
    openSplit([character]);
  };
  const advice = `Hiding ${name} takes the sheet from ${listed(players)} too. Sent off alone, ${name} plays on unseen.`;
  return (
    players.length > 0 &&
    h("div.warning.part", h("p", advice), h("div.tools", button("Send off alone", sendOff, { icon: "fork" })))
  );
}

export const openHide = () => openCommand("hide", {}, { between: inPlaceOfHiding });

/** @param {string} character */
export function hide(character) {
  if (!playersOf(character).length) return act({ type: "hide", character });
  const layout = { title: `Hide ${nameOf(character)}?`, verb: "Hide anyway", help: "", only: [] };
  return openCommand("hide", { character }, { ...layout, between: inPlaceOfHiding });
}
