/** The house rules: the numbers that the published rules leave open. */

import { isEra } from "../core/cast.js";
import { shown } from "../core/lens.js";
import { h } from "../core/view.js";
import { counted, plain, titled } from "../core/words.js";
import { schemas } from "../forms/catalog.js";
import { openCommand, openEdit } from "../forms/command.js";
import { offeredFields, solid } from "../forms/fields.js";
import { isOffered } from "../forms/offers.js";
import { action, iconAction } from "../parts/acting.js";
import { answered, empty, section } from "../parts/layout.js";

export function rulesView() {
  const { spells, armors, rests } = shown.state.house;
  return [
    section(
      "House rules",
      action("Rename the campaign", () => openEdit("rename_campaign", {}, { name: shown.state.name }), {
        look: "small quiet",
      }),
      h("p.hint", "A change counts from now on. What has already happened stays as it was."),
      answered(schemas(), ({ set_house_rules }) =>
        h(
          "ul.rows.tight",
          offeredFields(set_house_rules).map((name) => setting(name, solid(set_house_rules.properties[name]))),
        ),
      ),
    ),
    h(
      "div.columns",
      defined("Kinds of rest", "define_rest", rests, ({ hours, heals, resources }) => [
        counted(hours, "hour"),
        heals && "heals fully",
        resources.length > 0 && `refills ${resources.join(", ")}`,
      ]),
      isEra() &&
        defined("Spells", "define_spell", spells, ({ bound, recall_cost, past_obstacles }) => [
          `binds ${bound}`,
          `recalls for ${recall_cost}`,
          past_obstacles && "past obstacles",
        ]),
      isOffered("armor") &&
        defined(
          "Your own armors",
          "define_armor",
          Object.fromEntries(Object.entries(armors).map(([name, soak]) => [name, { soak }])),
          ({ soak }) => [`soaks with ${soak}`],
        ),
    ),
  ];
}

/** @param {string} name @param {Schema} schema */
function setting(name, { description }) {
  const value = shown.state.house[name];
  return row(
    titled(name),
    description && plain(description),
    () => openEdit("set_house_rules", {}, { [name]: value }, { title: titled(name) }),
    typeof value === "boolean" ? (value ? "yes" : "no") : value,
  );
}

/** @param {string} title @param {string} type @param {Json} records @param {(record: Json) => (string | false)[]} describe */
function defined(title, type, records, describe) {
  const rows = Object.entries(records).map(([name, record]) =>
    row(titled(name), describe(record).filter(Boolean).join(" · "), () =>
      openCommand(type, { name, ...record }, { verb: "Save" }),
    ),
  );
  const add = action("Add", () => openCommand(type, {}, { verb: "Add" }), {
    icon: "plus",
    look: "small",
    "aria-label": `Add to: ${title}`,
  });
  return section(title, add, rows.length ? h("ul.rows.tight", rows) : empty("None yet."));
}

/** @param {string} name @param {Child} hint @param {() => void} edit @param {Child} [value] */
const row = (name, hint, edit, value) =>
  h(
    "li",
    { key: name },
    h("div.grow", h("strong", name), h("p.hint", hint)),
    h("span.count", value),
    iconAction("quill", `Change: ${name}`, edit),
  );
