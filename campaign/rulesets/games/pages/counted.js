/** The odds of a roll and the effects that count for it, of which any can be left out. */

import { button, capital, explained, h, nameOf, oddsOf, shown } from "campaign";
import { LABELS } from "./adjusting.js";

/** @typedef {{name: string, character: string, does: string, through?: string}} Counted */

/**
 * What to send as `ignore`. The server refuses a name that nobody here bears, and what a left-out effect includes has
 * gone with it.
 * @param {Counted[]} effects @param {string[]} leftOut
 */
export const ignored = (effects, leftOut) =>
  leftOut.filter((name) => effects.some((each) => each.name === name && !leftOut.includes(each.through ?? "")));

/**
 * It first asks with nothing left out, so that an effect stays listed for as long as it is borne, and can come back.
 * @param {Command} command @param {string[]} leftOut @returns {Promise<Json>}
 */
export async function oddsWithout(command, leftOut) {
  /** @type {Counted[]} */
  const effects = [];
  for (let ignore = ignored(effects, leftOut); ; ) {
    const odds = await oddsOf({ ...command, ignore }).catch((problem) => refused(command, problem));
    effects.push(...(odds.effects ?? []).filter((/** @type {Counted} */ it) => !effects.some(sameAs(it))));
    const more = ignored(effects, leftOut);
    if (more.length === ignore.length) return { ...odds, effects };
    ignore = more;
  }
}

/** @param {Command} command @param {any} problem @returns {Json} */
function refused({ character }, problem) {
  const name = problem.body?.effect;
  // The action can wait for the server all the same.
  if (problem.body?.code === "unavailable") return { effects: [] };
  if (!name) return { refusal: explained(problem, LABELS) };
  return { forbiddenBy: name, effects: [{ name, character, does: "forbids this" }] };
}

/** @param {Counted} one */
export const sameAs = (one) => (/** @type {Counted} */ other) =>
  one.name === other.name && one.character === other.character;

/** @param {Json} draft @param {string} name */
function toggle(draft, name) {
  const others = draft.leftOut.filter((/** @type {string} */ each) => each !== name);
  draft.leftOut = others.length < draft.leftOut.length ? others : [...others, name];
}

/** @param {Json} draft @param {Counted[]} effects @param {string} label @param {string} [actor] Named, to tell theirs from a target's. */
export function effectChips(draft, effects, label, actor) {
  /** @param {Counted} effect */
  const chip = ({ name, character, does, through }) => {
    const wentWithIt = draft.leftOut.includes(through);
    const counts = !wentWithIt && !draft.leftOut.includes(name);
    const whose = [character === actor && nameOf(actor), through && `from ${through}`].filter(Boolean).join(", ");
    const words = h("span", h("b", capital(name)), `${whose && ` (${whose})`}: ${does}`);
    return button(words, () => toggle(draft, name), {
      key: `${character} ${name} ${through}`,
      look: "toggle small",
      icon: counts ? "check" : "close",
      disabled: wentWithIt,
      "aria-pressed": counts,
    });
  };
  return effects.length > 0 && h("div.chips.counted", { role: "group", "aria-label": label }, effects.map(chip));
}

/** A class, an ancestry, their features and their gear count in nearly every roll. @param {Counted} effect */
export function isPassing({ name, character }) {
  const { taken } = shown.state.characters[character] ?? {};
  const isWorn = (/** @type {Item} */ item) => item.owner === character && item.worn && item.name === name;
  return !taken || !(name in taken || Object.values(shown.state.items).some(isWorn));
}

/** They are folded away, or they would bury the targets. @param {Json} draft @param {Counted[]} effects @param {string} actor */
export function lastingEffects(draft, effects, actor) {
  const lasting = effects.filter((each) => !isPassing(each));
  const bearers = [...new Set([actor, ...lasting.map(({ character }) => character)])];
  /** @param {string} id */
  const theirs = (id) =>
    effectChips(
      draft,
      lasting.filter(({ character }) => character === id),
      `Of ${nameOf(id)}`,
      id,
    );
  return (
    lasting.length > 0 &&
    h("details", h("summary", "Features and gear that count"), h("div.stack", bearers.map(theirs)))
  );
}

/** Those that count whoever the target is. @param {Json} draft @param {Counted[]} effects @param {boolean} [areMore] */
export const countedEffects = (draft, effects, areMore = false) =>
  (effects.length > 0 || areMore) &&
  h(
    "div",
    h("span.label", "Tap an effect to leave it out of this roll"),
    effectChips(draft, effects, "Effects that count"),
  );

/** @param {Json} draft @param {string} character @param {string} name The effect's. */
export const forbidden = (draft, character, name) =>
  h(
    "div.forbidden",
    { role: "alert" },
    h("p", `${capital(name)} keeps ${nameOf(character)} from doing this.`),
    button(`Leave out ${name}, this once`, () => toggle(draft, name)),
  );
