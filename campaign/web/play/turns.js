/** Initiative: whose turn it is, and who comes next. */

import { act, action, iconAction } from "../components/command-buttons.js";
import { button } from "../components/controls.js";
import { openMenu } from "../components/dialogs.js";
import { icon } from "../components/icons.js";
import { secretTag } from "../components/layout.js";
import { isDead, living, named, nameOf } from "../core/characters.js";
import { preconditionsOf } from "../core/preconditions.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { takesTurns } from "../core/turn-taking.js";
import { h } from "../core/vdom.js";
import { openCommand } from "../forms/command-form.js";
import { controls } from "../forms/permissions.js";
import { rollsAwaited } from "./initiative.js";
import { figuresOf, figureTag, stateTags, vitals } from "./meters.js";
import { atAGlance, resourceTag } from "./resources.js";
import { openSheet, quickDeeds, tracer } from "./sheet.js";
import { lines } from "./turn-order.js";

/** @param {string | undefined} turn */
export function whoseTurn(turn) {
  if (turn) return isDead(shown.state.characters[turn]) ? `${nameOf(turn)} has fallen` : `${nameOf(turn)}'s turn`;
  return shown.state.encounter?.awaited ? "Roll initiative" : "The game master's turn";
}

/** The head of an encounter, with what this seat can do about it. */
export function turnBar() {
  const { encounter } = shown.state;
  if (!encounter) return undefined;
  const { round, turn, next, purpose, awaited, waiting, folded = [], prepared } = encounter;
  const isMine = !shown.isGm && Boolean(turn && controls(turn));
  const hasDied = Boolean(turn) && isDead(shown.state.characters[turn ?? ""]);
  const isGathering = awaited && !turn;
  const facts = [
    `Round ${round}`,
    !isGathering && next && next !== turn && `${nameOf(next)} is next`,
    awaited && `Yet to roll: ${Object.keys(awaited).map(nameOf).join(", ")}`,
    purpose,
  ];
  const isInALine = folded.some((/** @type {string[]} */ run) => run.includes(turn ?? "") && run.includes(waiting[0]));
  const passing = isMine && !hasDied ? "End turn" : isGathering ? "Begin" : "Next turn";
  return h(
    "div.turn-bar",
    { class: [isMine && !hasDied && "mine"] },
    h(
      "div.grow",
      h("h2", isMine && !hasDied ? `Your turn, ${nameOf(turn)}` : whoseTurn(turn)),
      h("p.hint", facts.filter(Boolean).join(" · ")),
      prepared?.notes && h("p.cue", secretTag(prepared.name), " ", prepared.notes),
    ),
    h(
      "div.tools",
      shown.isGm && turn && !hasDied && quickDeeds(turn).map(({ label, icon, run }) => action(label, run, { icon })),
      rollsAwaited(),
      isMine && !hasDied && waiting.length > 0 && action("Delay", openDelay, { icon: "clock" }),
      shown.isGm && isInALine && action("All have gone", { type: "next_turn", whole_line: true }),
      (shown.isGm || isMine) && action(passing, { type: "next_turn" }, { look: "primary" }),
      shown.isGm && iconAction("more", "More for the encounter", openEncounterMenu),
    ),
  );
}

/** Whoever has the turn, open for the game master. */
export function combatant() {
  const id = shown.state.encounter?.turn ?? "";
  const character = shown.state.characters[id];
  if (!shown.isGm || !character || isDead(character)) return undefined;
  const trace = tracer(id);
  const figures = figuresOf(character).map(figureTag);
  return h(
    "section.combatant",
    { key: id, "aria-label": "Whoever has the turn" },
    h(
      "div.chips",
      vitals(character, trace),
      figures,
      stateTags(character),
      !character.party && atAGlance(character).map(resourceTag),
      button("Stat block", () => openSheet(id), { look: "small quiet", icon: "book" }),
    ),
    character.gm_notes && h("p.cue", character.gm_notes),
    ruleSets.map((each) => each.statBlock?.(id, character)),
  );
}

function openDelay() {
  const { encounter, characters } = shown.state;
  // The turn may move on while the menu is open.
  const delay = { type: "delay_turn", ...preconditionsOf("delay_turn", shown) };
  const later = [...new Set(encounter?.waiting)].map((after) => ({
    label: `After ${nameOf(after)}${characters[after].hidden ? " (hidden)" : ""}`,
    run: () => act({ ...delay, after }),
  }));
  openMenu(`${nameOf(encounter?.turn)} delays`, [
    { label: "To the end of the round", run: () => act(delay) },
    ...later,
  ]);
}

function openEncounterMenu() {
  const { turn = "", waiting = [], order = [] } = shown.state.encounter ?? {};
  openMenu("The encounter", [
    living().includes(turn) && waiting.length > 0 && { label: "Delay this turn", icon: "clock", run: openDelay },
    living().some((id) => !order.includes(id)) && {
      label: "Bring someone in",
      icon: "plus",
      run: () => openCommand("join_encounter"),
    },
    { label: "Move someone in the order", icon: "next", run: () => openCommand("move_in_order") },
    { label: "End the encounter", icon: "stop", run: openEnding },
  ]);
}

export function openEnding() {
  const { encounter, characters } = shown.state;
  const hasFallen = (/** @type {string} */ id) => !characters[id].party && characters[id].status !== "alive";
  const loot = encounter?.prepared?.loot;
  const offers = [...(encounter?.order.some(hasFallen) ? ["retire_fallen"] : []), ...(loot ? ["hand_out_loot"] : [])];
  openCommand(
    "end_encounter",
    {},
    { verb: "End it", help: loot ? `The loot: ${loot}` : "", only: ["led_to", ...offers] },
  );
}

export function turnOrder() {
  const { encounter, characters } = shown.state;
  if (!encounter) return undefined;
  /** @param {ReturnType<typeof lines>[number]} line */
  const place = ({ ids, nth, isNow }) => {
    const [id] = ids;
    // An effect may wait on the turn of a foe who is down, and then they get it.
    const isDue = (/** @type {string} */ each) => each === encounter.turn || encounter.waiting.includes(each);
    const standing = ids.filter((each) => takesTurns(characters[each]) || (isDue(each) && !isDead(characters[each])));
    const isHidden = ids.every((each) => characters[each].hidden);
    const name = ids.length > 1 ? `${nameOf(id).replace(/ \d+$/, "")} ×${standing.length}` : nameOf(id);
    return h(
      "li",
      {
        key: `${nth} ${id}`,
        "aria-current": isNow,
        class: [characters[id].party ? "ally" : "foe", isHidden && "secret", !standing.length && "dead"],
      },
      h(
        "button",
        { onclick: () => (ids.length > 1 ? openLineMenu(name, ids) : openPlaceMenu(id, nth)) },
        h("b", nth > 1 ? `Turn ${nth}` : encounter.initiative[id]),
        isHidden && icon("secret"),
        name,
      ),
      isNow && h("span", { mounted: slideIntoView }),
    );
  };
  return h("ol.order", { "aria-label": "Turn order" }, lines(encounter).map(place));
}

/** Scroll the current turn into view, sideways only, so that the page itself never moves. @param {HTMLElement} mark */
function slideIntoView(mark) {
  const place = /** @type {HTMLElement} */ (mark.parentElement);
  place.parentElement?.scrollTo({ left: place.offsetLeft - place.offsetWidth / 2 });
}

/** @param {string} title @param {string[]} ids */
function openLineMenu(title, ids) {
  openMenu(
    title,
    named(ids).map(([id, label]) => ({ label, run: () => openPlaceMenu(String(id), 1) })),
  );
}

/** @param {string} character @param {number} nth */
function openPlaceMenu(character, nth) {
  if (!shown.isGm || !shown.canAct) return openSheet(character);
  return openMenu(nameOf(character), [
    { label: "Open the sheet", icon: "shield", run: () => openSheet(character) },
    { label: "Move in the order", icon: "next", run: () => openCommand("move_in_order", { character, nth }) },
    { label: "Give them another turn", icon: "plus", run: () => openAnotherTurn(character) },
    { label: "Leave the encounter", icon: "close", run: () => act({ type: "leave_encounter", character }) },
  ]);
}

/** @param {string} character */
function openAnotherTurn(character) {
  const turns = (shown.state.encounter?.order.filter((id) => id === character).length ?? 0) + 1;
  const layout = { title: `Another turn for ${nameOf(character)}`, verb: "Add", help: "", only: ["initiative"] };
  openCommand("join_encounter", { character, turns }, layout);
}
