/** The choices that a class or an ancestry opens, and the sheet as they would leave it. */

import { button, C, call, capital, h, iconButton, live, remote, titled } from "campaign";
import { valueIn } from "./game.js";
import { edition, openPicker } from "./library.js";

/** @typedef {Record<string, string[]>} Picks By each choice's id. */
/** @typedef {{character?: Character, items: Item[], opened: Json, picks: Picks, problem?: Error}} Preview */

/**
 * A pick may open another choice, and so the picks go to the server as their choices appear. Those for a choice that
 * has gone, as after a change of class, are left out.
 * @param {Command} command @param {Picks} wanted @param {Json} [open] Those that the sheet has already.
 * @returns {Promise<Preview>}
 */
export async function preview(command, wanted, open = {}) {
  /** @type {Preview} */
  let latest = { items: [], opened: open, picks: {} };
  for (let isFirst = !Object.keys(open).length; ; isFirst = false) {
    const ids = Object.keys(latest.opened).filter((id) => wanted[id]?.length);
    if (!isFirst && ids.length === Object.keys(latest.picks).length) return latest;
    const picks = Object.fromEntries(ids.map((id) => [id, wanted[id]]));
    try {
      const answer = await call("POST", `${C}/sheet-preview`, {
        ...command,
        choices: { ...command.choices, ...picks },
      });
      latest = { ...answer, opened: { ...open, ...answer.opened }, picks };
    } catch (problem) {
      if (/** @type {Json} */ (problem).code === "unavailable") throw problem;
      return { ...latest, picks, problem: /** @type {Error} */ (problem) };
    }
  }
}

/** @returns {(command: Command, picks: Picks, open?: Json) => Answer<Preview>} */
export function previewing() {
  const ask = remote((/** @type {Parameters<typeof preview>} */ asked, /** @type {unknown} */ _alsoOn) =>
    preview(...structuredClone(asked)),
  );
  return (command, picks, open) =>
    ask([command, picks, open], [edition(), live.state?.characters[command.character]?.classes]);
}

/** Whatever the sheet has from the compendium that can be taken only once. @param {Json} [character] */
export const takenBy = ({ spells, features } = {}) => Object.keys({ ...spells, ...features });

/** @param {Json} opened @param {Picks} picks @param {Character | undefined} character With the picks made. */
export const choiceFields = (opened, picks, character) =>
  Object.entries(opened).map(([id, choice]) => {
    picks[id] ??= [];
    const { name, count = 1, kind } = choice;
    const left = count - picks[id].length;
    return h(
      "div.choice",
      { key: id, role: "group", "aria-label": id },
      h(
        "div.choice-head",
        h("strong", name),
        h("span.hint.grow", id.slice(name.length)),
        h("span.tag", { class: [left ? "warm" : "good"] }, left ? `Choose ${left}` : "Done"),
      ),
      h("div.chips", kind ? entryPicks(choice, picks[id], character) : valuePicks(choice, picks[id], character)),
    );
  });

/** Each goes with a tap. @param {string[]} picks */
export const pickChips = (picks) =>
  picks.map((name, at) =>
    button(name, () => picks.splice(at, 1), {
      key: name,
      icon: "close",
      look: "toggle small picked",
      "aria-label": `Drop ${name}`,
    }),
  );

/** @param {Json} choice @param {string[]} picks @param {Character} [character] */
function entryPicks({ name, count = 1, kind, among, least_level, most_level }, picks, character) {
  const had = kind === "gear" ? [] : takenBy(character).filter((each) => !picks.includes(each));
  const open = () => openPicker(name, { kind, among, least_level, most_level }, picks, { most: count, had });
  return [
    pickChips(picks),
    picks.length < count && button("Choose…", open, { icon: "search", look: "small", "aria-label": `Choose ${name}` }),
  ];
}

/** Without the last word that all of them share, as in "arcana training". @param {string[]} values */
function shortNames(values) {
  const words = values.map((name) => titled(name).split(" "));
  const isShared = words.length > 1 && words.every((each) => each.length > 1 && each.at(-1) === words[0].at(-1));
  return words.map((each) => capital((isShared ? each.slice(0, -1) : each).join(" ")));
}

/** @param {Json} choice @param {string[]} picks @param {Character} [character] */
function valuePicks({ count = 1, values = [], to, least, most, distinct }, picks, character) {
  const labels = shortNames(values);
  return values.map((/** @type {string} */ name, /** @type {number} */ at) => {
    const times = picks.filter((each) => each === name).length;
    const now = (character && valueIn(character, name)) ?? 0;
    const isOut = now < least || now >= to || now >= most;
    if (!times && now < least) return undefined;
    const drop = () => picks.splice(picks.lastIndexOf(name), 1);
    const adds = to === undefined && picks.length < count && !isOut && !distinct;
    const label = to === undefined ? [`${labels[at]} ${now}`, times > 0 && h("small", `+${times}`)] : labels[at];
    return h(
      "span.row",
      { key: name },
      button(label, times && !adds ? drop : () => picks.push(name), {
        look: "toggle small",
        "aria-label": labels[at],
        "aria-pressed": times > 0,
        "data-repeats": adds,
        disabled: !times && (isOut || picks.length >= count),
      }),
      times > 0 && adds && iconButton("minus", `One fewer in ${labels[at]}`, drop, { look: "square small" }),
    );
  });
}
