/** A sheet's features and its own conditions, and the form that writes one. */

import { action, button, capital, controls, h, iconAction, nameOf, openCommand, openMenu, part, shown } from "campaign";
import { inWords } from "./effect-words.js";
import { game } from "./game.js";
import { openEntry } from "./library.js";

/** @typedef {"feature" | "condition"} EffectKind */

const MOST_ROWS = 4;
const SMALL = /** @type {const} */ ({ look: "small quiet", icon: "plus" });
const HELP = {
  feature: "A feature always counts, in values, rolls and odds.",
  condition: "It counts for whoever is given it, by hand or by one of this sheet's actions.",
};

/** @param {string} id @param {EffectKind} [kind] @returns {Record<string, Json>} */
export const definedOn = (id, kind = "feature") =>
  shown.state.characters[id]?.[kind === "feature" ? "features" : "own_conditions"] ?? {};

/** @param {string} id @param {boolean} mayAdd */
export function featurePanels(id, mayAdd) {
  const [features, conditions] = [rows(id, "feature"), rows(id, "condition")];
  const common = Object.entries(game().features ?? {}).map(([name, effect]) => row(name, inWords(effect, true)));
  const tools =
    mayAdd &&
    h(
      "div.chips",
      action("Add a feature", () => openEffect(id, "feature"), SMALL),
      action("Make a condition", () => openEffect(id, "condition"), SMALL),
    );
  return [
    (features || tools || common.length > 0) &&
      part(
        "Features",
        features,
        common.length > 0 && h("details", h("summary", "What everyone has"), h("ul.rows.tight", common)),
        tools,
      ),
    conditions && part("Own conditions", conditions),
  ];
}

/** @param {string} name @param {string} does @param {Child} [beside] */
const row = (name, does, beside) =>
  h("li", { key: name }, h("div.grow", h("strong", capital(name)), h("p.hint.written", does)), beside);

/** Many are only named, and a tap says what each does. @param {string} character @param {EffectKind} kind */
function rows(character, kind) {
  const all = Object.entries(definedOn(character, kind));
  const isFolded = all.length > MOST_ROWS;
  const { taken = {} } = shown.state.characters[character];
  /** @param {string} name @param {Json} effect */
  const menu = (name, effect) => () => {
    const origin = kind === "feature" ? taken[name] : undefined;
    const layout = { only: [], title: `Remove ${name}`, verb: "Remove" };
    // One from the compendium takes its actions along. A class or an ancestry stays.
    const remove = () =>
      origin
        ? openCommand("remove_from_sheet", { character, kind, entry: name }, { ...layout, help: "" })
        : openCommand("remove_effect", { character, kind, name }, layout);
    const edits = shown.canAct && controls(character);
    openMenu(
      capital(name),
      [
        origin && { label: "Read it in the compendium", icon: "book", run: () => openEntry(origin, name) },
        edits && { label: "Change it", icon: "quill", run: () => openEffect(character, kind, name) },
        edits && (origin ?? kind) === kind && { label: "Remove it", icon: "close", look: "danger", run: remove },
      ],
      () => isFolded && h("p.written", inWords(effect)),
    );
  };
  if (isFolded)
    return h(
      "div.chips.features",
      all.map(([name, effect]) => button(capital(name), menu(name, effect), { key: name, look: "small quiet" })),
    );
  const listed = all.map(([name, effect]) =>
    row(
      name,
      inWords(effect),
      controls(character) && iconAction("more", `More for the ${kind} ${name}`, menu(name, effect)),
    ),
  );
  return listed.length > 0 && h("ul.rows.tight", listed);
}

/** One with no lines is a reminder, which the server takes as an empty effect. @param {Json} filled */
export const withAnEffect = (filled) => ({ effect: {}, ...filled });

/** @param {string} character @param {EffectKind} kind @param {string} [name] @param {(saved: Json) => unknown} [after] */
export function openEffect(character, kind, name, after) {
  openCommand(
    "define_effect",
    { character, kind, name, former_name: name, effect: name && definedOn(character, kind)[name] },
    {
      title: name ? `Change ${name}` : `A ${kind} for ${nameOf(character)}`,
      help: HELP[kind],
      only: ["name", "effect"],
      after,
    },
  );
}

/** @param {Character} character @returns {[string, string][]} */
export const printedFeatures = ({ features = {} }) =>
  Object.entries(features).map(([name, effect]) => [capital(name), inWords(effect)]);
