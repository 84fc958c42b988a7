/** Looking things up in the compendium, and the lists that entries are picked from. */

import {
  answered,
  button,
  C,
  capital,
  empty,
  get,
  h,
  iconButton,
  openDialog,
  remote,
  select,
  shown,
  textInput,
  titled,
  topic,
} from "campaign";
import { inWords } from "./effect-words.js";
import { game } from "./game.js";

/** @typedef {{name: string, kind: string, level?: number, lists?: string[], own?: boolean, text?: string, value?: number}} Listed */
/** @typedef {{kind?: string, among?: string, least_level?: number, most_level?: number}} Narrowing */

const AT_FIRST = 40;
const compendium = topic(/^entr(y|ies)_/);

/** @type {Record<string, string>} */
export const KINDS = {
  spell: "Spells",
  gear: "Gear",
  feature: "Features",
  class: "Classes",
  subclass: "Subclasses",
  ancestry: "Ancestries",
};

/** No state holds the entries, so an answer about them depends on this. */
export const edition = () => [game().compendium, compendium.edition()];

/** @returns {(query: Json) => Answer<{entries: Listed[], count: number}>} */
export function searching() {
  const ask = remote((/** @type {Json} */ query, /** @type {unknown} */ _edition) => get(`${C}/compendium`, query));
  return (query) => ask(query, edition());
}

/** @returns {(kind: string, name: string) => Answer<Json>} */
export function reading() {
  const ask = remote((/** @type {string} */ path, /** @type {unknown} */ _edition) => get(`${C}/compendium/${path}`));
  return (kind, name) => ask(`${kind}/${encodeURIComponent(name)}`, edition());
}

const [askForClasses, askForAncestries] = [searching(), searching()];
export const classes = () => askForClasses({ kind: "class", with_text: true }).value?.entries ?? [];
export const ancestries = () => askForAncestries({ kind: "ancestry", with_text: true }).value?.entries ?? [];

export const hasClasses = () => Boolean(game().compendium || (shown.state.game && classes().length));

/** @param {number} level */
export const levelName = (level) => (level ? `Level ${level}` : "At will");

/** @param {Listed} entry @param {boolean} [withKind] */
export const entryFace = ({ name, kind, level, own, text }, withKind) => [
  h(
    "span.entry-name",
    h("strong", name),
    h("small", [withKind && kind, level !== undefined && levelName(level), own && "house"].filter(Boolean).join(" · ")),
  ),
  text && h("span.hint", text),
];

/**
 * A search box, lists to narrow by, and what they find.
 * @param {Json} [filter] What it starts with. @returns {(fixed: Narrowing, row: (entry: Listed) => Child) => Child}
 */
export function finder(filter = {}) {
  const [askForAll, askForSome] = [searching(), searching()];
  let limit = AT_FIRST;
  return (fixed, row) => {
    const all = fixed.kind ? (askForAll(fixed).value?.entries ?? []) : [];
    const lists = fixed.among ? [] : [...new Set(all.flatMap((each) => each.lists ?? []))].sort();
    const levels = [...new Set(all.flatMap((each) => each.level ?? []))].sort((a, b) => a - b);
    /** @type {Choice[]} */
    const ranges = levels.map((level) => [`${level} ${level}`, levelName(level)]);
    if (filter.upTo !== undefined) ranges.unshift([`0 ${filter.upTo}`, `Up to level ${filter.upTo}`]);
    const among = lists.includes(filter.among) ? { among: filter.among } : {};
    const isOffered = levels.length > 1 && ranges.some(([range]) => range === filter.levels);
    const [least_level, most_level] = isOffered ? filter.levels.split(" ") : [];
    const query = { ...fixed, ...among, ...(most_level && { least_level, most_level }), search: filter.search };
    const found = askForSome({ ...query, limit, with_text: true });
    /** @type {Choice[]} */
    const named = lists.map((each) => [each, capital(each)]);
    const range = isOffered && ranges.find(([each]) => each === filter.levels)?.[1];
    const within = [among.among, range].filter(Boolean).join(", ");
    const nothing = within ? `Nothing matches within: ${within}.` : "Nothing matches.";
    return [
      h(
        "div.narrowing",
        textInput(filter, "search", { type: "search", placeholder: "Find…", "aria-label": "Find in the compendium" }),
        lists.length > 1 && select(filter, "among", named, { blank: "On any list", "aria-label": "List" }),
        levels.length > 1 && select(filter, "levels", ranges, { blank: "Any level", "aria-label": "Level" }),
      ),
      answered(found, ({ entries, count }) => [
        count ? h("ul.listing", { "aria-busy": found.isStale }, entries.map(row)) : empty(nothing),
        count > entries.length && button(`Show more of the ${count}`, () => (limit *= 3), { look: "small" }),
      ]),
    ];
  };
}

/**
 * A row that a tap picks or drops. With room for one, a pick takes the place of the last.
 * @param {string[]} picks @param {{most?: number, had?: string[], whenFull?: () => void}} options
 */
export const pickable =
  (picks, { most = Number.POSITIVE_INFINITY, had = [], whenFull }) =>
  (/** @type {Listed} */ entry) => {
    const { name, kind } = entry;
    const isPicked = picks.includes(name);
    const isHad = !isPicked && had.includes(name);
    const tap = () => {
      if (isPicked) return picks.splice(picks.indexOf(name), 1);
      picks.splice(most === 1 ? 0 : picks.length, 1, name);
      if (picks.length === most) whenFull?.();
    };
    return h(
      "li",
      { key: `${kind} ${name}` },
      button(entryFace(isHad ? { ...entry, text: "On the sheet already." } : entry), tap, {
        look: "toggle listed",
        "aria-label": name,
        "aria-pressed": isPicked,
        disabled: isHad || (!isPicked && most > 1 && picks.length >= most),
      }),
      iconButton("book", `Read ${name}`, () => openEntry(kind, name)),
    );
  };

/**
 * It changes `picks` as they are tapped. Once they are full it closes, and calls `after`.
 * @param {string} title @param {Narrowing} fixed @param {string[]} picks @param {{most?: number, had?: string[], filter?: Json, after?: () => void}} options
 */
export function openPicker(title, fixed, picks, { most, had, filter, after }) {
  const find = finder(filter);
  /** @param {() => void} close */
  const whenFull = (close) => () => {
    close();
    after?.();
  };
  openDialog(
    title,
    (dialog) => [
      find(fixed, pickable(picks, { most, had, whenFull: whenFull(dialog.close) })),
      h("div.dialog-foot", h("div.buttons", tally(picks, most), button("Done", dialog.close, { look: "primary" }))),
    ],
    "tall",
  );
}

/** @param {string[]} picks @param {number} [most] */
export const tally = (picks, most) =>
  h("span.hint.grow", { role: "status" }, `${picks.length}${most ? ` of ${most}` : ""} chosen`);

/** @param {string} kind @param {string} name @param {(entry: Json, close: () => void) => Child} [tools] */
export function openEntry(kind, name, tools) {
  const read = reading();
  openDialog(name, (dialog) =>
    answered(read(kind, name), (entry) => [entryText(entry), h("div.buttons", tools?.(entry, dialog.close))]),
  );
}

/** @param {Json} [step] */
function stepInWords({ features = [], spells = [], gear = [], choose = [] } = {}) {
  const choices = choose.map((/** @type {Json} */ { name, count = 1 }) => `${name} (choose ${count})`);
  return [...features, ...spells, ...gear, ...choices].join(", ");
}

/** @param {Json} entry */
function entryText(entry) {
  const { kind, level, text, wording, lists = [], facts = {}, effect, levels = {} } = entry;
  const plain = ["concentration", "ritual", "slot", "value", "weight", "hit_die"].map((name) => [name, entry[name]]);
  const lines = [
    ...[...Object.entries(facts), ...plain].map(([name, value]) => [titled(name), value === true ? "Yes" : value]),
    ["Lists", lists.join(", ")],
    ["Effect", effect && inWords({ ...effect, text: effect.text === text ? undefined : effect.text })],
    ["Gives", [entry.gives, entry.first].map(stepInWords).filter(Boolean).join(", ")],
    ...Object.entries(levels).map(([at, step]) => [`Level ${at}`, stepInWords(step)]),
  ].filter(([, value]) => value);
  return [
    h("p.hint", capital(kind) + (level === undefined ? "" : ` · ${levelName(level)}`)),
    text && h("p.written", text),
    lines.length > 0 &&
      h(
        "dl.entry-facts",
        lines.map(([name, value]) => [h("dt", name), h("dd.written", String(value))]),
      ),
    wording && h("p.written", wording),
  ];
}
