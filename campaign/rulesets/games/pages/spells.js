/** A sheet's spells, by level, and preparing them. */

import {
  action,
  button,
  controls,
  dialogForm,
  gauge,
  h,
  iconAction,
  iconButton,
  isDead,
  nameOf,
  openDialog,
  part,
  send,
  shown,
  tick,
} from "campaign";
import { actionRow, summariesOf } from "./action-rows.js";
import { actionsOf, asARitual, game, levelsFrom, ownActions, supplyAt, valueIn } from "./game.js";
import { levelName, openEntry } from "./library.js";

/** @param {Json} character @returns {[number, [string, Json][]][]} */
function byLevel({ spells = {} }) {
  const named = Object.entries(spells).sort(([a], [b]) => a.localeCompare(b));
  const levels = [...new Set(named.map(([, { level }]) => level))].sort((a, b) => a - b);
  return levels.map((level) => [level, named.filter(([, spell]) => spell.level === level)]);
}

/** @param {Character} character @param {number} level */
const slotsAt = (character, level) => supplyAt(character, game().spells?.cost, level);

/** A list of spells starts with those of the character's class that they have slots for. @param {Character} character */
export function spellFilter(character) {
  const upTo = levelsFrom({ level: 1 }).findLast((level) => slotsAt(character, level));
  return upTo ? { among: Object.keys(character.classes ?? {})[0], upTo, levels: `0 ${upTo}` } : {};
}

/** How many are, and may be. @param {Json} character @param {Record<string, boolean>} [changes] */
function preparedOf(character, changes = {}) {
  const most = mostPrepared(character);
  const count = Object.entries(character.spells ?? {}).filter(
    ([name, { level, prepared, free }]) => level && !(most && free) && (changes[name] ?? prepared),
  ).length;
  return most ? `${count} of ${most} prepared` : `${count} prepared`;
}

/** @param {Json} character */
const mostPrepared = (character) => valueIn(/** @type {Character} */ (character), game().spells?.most_prepared) ?? 0;

/** An action goes without saying. @param {Json} spell @returns {string[]} */
const notesOn = ({ time, range, concentration }) =>
  [time !== "action" && time, range, concentration && "concentration"].filter(Boolean);

/** @param {string} id @param {Character} character @param {() => void} add */
export function spellPanel(id, character, add) {
  const levels = byLevel(character);
  if (!levels.length) return undefined;
  const isOwn = controls(id) && !isDead(character);
  const ready = new Map(isOwn ? actionsOf(id).map((each) => [each.name, each]) : []);
  const summaries = summariesOf(id);
  /** @param {[string, Json]} spell @param {string} [way] */
  const spellRow = ([name, spell], way = name) => {
    const deed = ready.get(way);
    return deed
      ? actionRow(id, deed, summaries[way], { label: name, notes: notesOn(spell) })
      : button(
          h("span.what", h("strong", name), h("small", notesOn(spell).join(" · "))),
          () => openEntry("spell", name),
          { key: name, look: "deed", "aria-label": name },
        );
  };
  /** @param {string} title @param {Json | undefined} slots @param {Child[]} rows */
  const row = (title, slots, rows) =>
    rows.length > 0 &&
    h(
      "div.spell-level",
      { key: title },
      h("p", h("strong", title), slots && gauge(/** @type {Pool} */ (slots))),
      h("div.action-rows", rows),
    );
  const all = levels.flatMap(([, spells]) => spells);
  const away = all.filter(([, { prepared }]) => !prepared).map(([name]) => name);
  return part(
    "Spells",
    levels.map(([level, spells]) =>
      row(
        levelName(level),
        slotsAt(character, level),
        spells.filter(([, { prepared }]) => prepared).map((each) => spellRow(each)),
      ),
    ),
    row(
      "Rituals",
      undefined,
      all.filter(([name]) => ready.has(asARitual(name))).map((each) => spellRow(each, asARitual(each[0]))),
    ),
    mostPrepared(character) > 0 && h("p.hint", preparedOf(character)),
    away.length > 0 && h("p.hint", `Put away: ${away.join(", ")}`),
    isOwn &&
      h(
        "div.chips",
        action("Prepare or remove", () => openPreparing(id), { look: "small quiet", icon: "check" }),
        action("Add spells", add, { look: "small quiet", icon: "plus" }),
      ),
  );
}

/** @param {string} id */
export function openPreparing(id) {
  /** @type {Record<string, boolean>} */
  const changes = {};
  openDialog(`Spells of ${nameOf(id)}`, (dialog) => {
    const levels = byLevel(shown.state.characters[id] ?? {});
    const all = levels.flatMap(([level, spells]) => (level ? spells : []));
    /** @param {boolean} to */
    const changed = (to) =>
      all.filter(([name, it]) => changes[name] === to && it.prepared !== to).map(([name]) => name);
    const [spells, put_away] = [changed(true), changed(false)];
    /** @param {[string, Json]} spell */
    const row = ([name, { level, prepared }]) => {
      const words = h("span", h("strong", name), h("span.hint", ownActions(id)[name]?.text));
      return h(
        "li",
        { key: name },
        level
          ? tick(words, changes[name] ?? prepared, (isOn) => (changes[name] = isOn), { class: ["grow"] })
          : h("div.grow", words),
        iconButton("book", `Read ${name}`, () => openEntry("spell", name)),
        iconAction("close", `Remove ${name}`, { type: "remove_from_sheet", character: id, entry: name, kind: "spell" }),
      );
    };
    const body = levels.map(([level, named]) => part(levelName(level), h("ul.listing", named.map(row))));
    return dialogForm(dialog, body, "Save", () => send({ type: "prepare_spells", character: id, spells, put_away }), {
      disabled: !spells.length && !put_away.length,
      beside: h("span.hint.grow", preparedOf(shown.state.characters[id] ?? {}, changes)),
    });
  });
}
