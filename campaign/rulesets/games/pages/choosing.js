/** The choices that a class or an ancestry opens, and the sheet as they would leave it. */

import { button, C, call, capital, h, iconButton, live, redraw, remote } from "campaign";
import { valueIn } from "./game.js";
import { labelOf } from "./labels.js";
import { edition, openPicker, searching } from "./library.js";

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
      h("div.chips", kind ? entryPicks(id, opened, picks, character) : valuePicks(choice, picks[id], character)),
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

/** The lists that have been given their only option, which can then be dropped. @type {WeakSet<string[]>} */
const prefilled = new WeakSet();
/** @type {Map<string, ReturnType<typeof searching>>} */
const searches = new Map();

/** @param {Json} choice */
const narrowing = ({ kind, among, least_level, most_level }) => ({ kind, among, least_level, most_level });

/** The option of a choice that has no other. @param {Json} choice */
function onlyOption(choice) {
  const key = JSON.stringify(narrowing(choice));
  const ask = searches.get(key) ?? searching();
  searches.set(key, ask);
  const { value } = ask({ ...narrowing(choice), limit: 1 });
  return value?.count === 1 ? value.entries[0].name : undefined;
}

/** @param {string} id @param {Json} opened @param {Picks} all @param {Character} [character] */
function entryPicks(id, opened, all, character) {
  const [{ name, count = 1 }, picks] = [opened[id], all[id]];
  const only = !prefilled.has(picks) && onlyOption(opened[id]);
  if (only && !picks.length && !takenBy(character).includes(only)) {
    picks.push(only);
    queueMicrotask(redraw);
  }
  if (only) prefilled.add(picks);
  const open = () => pickInTurn(id, opened, all, character);
  return [
    pickChips(picks),
    picks.length < count && button("Choose…", open, { icon: "search", look: "small", "aria-label": `Choose ${name}` }),
  ];
}

/**
 * Several levels bring choices of one name, and a full one leads to the next. Each starts at the highest level that it
 * allows, which is what is new.
 * @param {string} id @param {Json} opened @param {Picks} all @param {Character} [character]
 */
function pickInTurn(id, opened, all, character) {
  const { name, count = 1, kind, most_level } = opened[id];
  const alike = Object.keys(opened).filter((each) => opened[each].name === name);
  const taken = kind === "gear" ? [] : [...takenBy(character), ...alike.flatMap((each) => all[each])];
  const had = taken.filter((each) => !all[id].includes(each));
  const after = () => {
    const next = alike.find((each) => all[each].length < (opened[each].count ?? 1));
    if (next) pickInTurn(next, opened, all, character);
  };
  const filter = most_level ? { levels: `${most_level} ${most_level}` } : {};
  openPicker(alike.length > 1 ? id : name, narrowing(opened[id]), all[id], { most: count, had, filter, after });
}

/** Without the last word that all of them share, as in "arcana training". @param {string[]} values */
function shortNames(values) {
  const words = values.map((name) => labelOf(name).split(" "));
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
