/** The house rules: the numbers that the published rules leave open. */

import { action, iconAction } from "../components/command-buttons.js";
import { empty, section } from "../components/layout.js";
import { ruleSets } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { counted, titled } from "../core/words.js";
import { solid } from "../forms/catalog.js";
import { openCommand, openEdit } from "../forms/command-form.js";
import { offeredFields } from "../forms/fields.js";
import { offeredIn } from "../forms/menu-items.js";
import { schemas } from "../forms/schemas.js";
import { labelFor, phraseFor, plain } from "../forms/wording.js";
import { everyParty } from "../parties/world-notice.js";

const QUIET = { look: "small quiet" };

/** @type {Record<string, Offer>} */
const OFFERS = {
  define_rest: {
    label: "Kinds of rest",
    defined: () => shown.state.house.rests,
    removedBy: "remove_rest",
    describe: ({ hours, heals, resources }) => [
      counted(hours, "hour"),
      heals && "heals fully",
      resources.length > 0 && `refills ${resources.join(", ")}`,
    ],
  },
};

export function rulesView() {
  const { set_house_rules } = schemas;
  const offered = offeredIn("rules").map((offer) => ({ ...offer, ...OFFERS[offer.type] }));
  return [
    everyParty("The rules count for every party"),
    ruleSets.map((each) => each.rules?.()),
    section(
      "House rules",
      [
        offered.map(({ type, label, defined }) => !defined && action(label, () => openCommand(type), QUIET)),
        action("Rename the campaign", () => openEdit("rename_campaign", {}, { name: shown.state.name }), QUIET),
      ],
      h("p.hint", "A change counts from now on. What has already happened stays as it was."),
      h(
        "ul.rows.tight",
        offeredFields(set_house_rules).map((name) => setting(name, solid(set_house_rules.properties[name]))),
      ),
    ),
    h(
      "div.columns",
      offered.map(
        ({ type, label, defined, describe = () => [], removedBy }) =>
          defined && definitions(label, type, defined(), describe, removedBy),
      ),
    ),
  ];
}

/** @param {string} name @param {Schema} schema */
function setting(name, schema) {
  const value = shown.state.house[name];
  const label = labelFor(name, "set_house_rules");
  return row(
    label,
    schema.description && plain(schema.description, "set_house_rules"),
    () => openEdit("set_house_rules", {}, { [name]: value }, { title: label }),
    typeof value === "boolean" ? (value ? "yes" : "no") : schema.enum ? phraseFor(value, schema) : value,
  );
}

/** @param {string} title @param {string} type @param {Json} records @param {(record: Json) => (string | false)[]} describe @param {string} [removedBy] */
function definitions(title, type, records, describe, removedBy) {
  const rows = Object.entries(records).map(([name, record]) =>
    row(
      titled(name),
      describe(record).filter(Boolean).join(" · "),
      () => openChange(type, name, record),
      removedBy && iconAction("close", `Remove: ${titled(name)}`, { type: removedBy, name }),
    ),
  );
  const add = action("Add", () => openCommand(type, {}, { verb: "Add" }), {
    icon: "plus",
    look: "small",
    "aria-label": `Add to: ${title}`,
  });
  return section(title, add, rows.length ? h("ul.rows.tight", rows) : empty("None yet."));
}

/** What can't be renamed doesn't show its name in a box. @param {string} type @param {string} name @param {Json} record */
function openChange(type, name, record) {
  const layout = { title: `Change: ${titled(name)}`, verb: "Save", help: "" };
  if (schemas[type].properties.former_name) return openCommand(type, { name, former_name: name, ...record }, layout);
  const only = offeredFields(schemas[type]).filter((each) => each !== "name");
  return openCommand(type, { name, ...record }, { ...layout, only, replaces: true });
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
