/** A field for any JSON Schema that a command may have. */

import { button, field, iconButton, numberInput, select, suggesting, textInput, tick } from "../components/controls.js";
import { picker } from "../components/picker.js";
import { facesInput } from "../components/real-dice.js";
import { isPrecondition } from "../core/preconditions.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { titled } from "../core/words.js";
import { isOffered, solid } from "./catalog.js";
import { adviceOn, choicesFor, dropStaleChoices, suggestionsFor } from "./choices.js";
import { Rows } from "./draft.js";
import { maySend } from "./permissions.js";
import { plain } from "./wording.js";
import { gameWounds, reworded } from "./wound-wording.js";

const LONGEST_LINE = 1000;
/** Fields that start folded: seldom used, and so large that they would bury those around them. */
const FOLDED = ["dice", "rerolls"];
const FOR_PROGRAMS = ["type", "id", "replace", "former_name"];

/** The fields that this seat has a use for. @param {Schema} schema */
export function offeredFields({ properties }) {
  return Object.keys(properties).filter(
    (name) =>
      !FOR_PROGRAMS.includes(name) &&
      !isPrecondition(name, properties.type?.const) &&
      isOffered(solid(properties[name])) &&
      maySend(solid(properties[name])) &&
      (shown.isGm || !adviceOn(name, properties.type?.const).isForGm),
  );
}

/** The offered fields that rule sets have added to a common command. @param {Schema} schema */
export const addedFields = (schema) =>
  offeredFields(schema).filter((name) => solid(schema.properties[name])["x-ruleset"]);

/** @param {Json} draft @param {Schema} schema An object's. @param {string[]} names @param {boolean} [takesFocus] */
export function schemaFields(draft, schema, names, takesFocus = false) {
  const command = schema.properties.type?.const;
  const offered = offeredFields(schema);
  const fields = names
    .filter((name) => offered.includes(name))
    .map((name, index) => {
      // A browser would insist on the required fields of a part that was left out altogether.
      const required = Boolean(command) && (schema.required.includes(name) || adviceOn(name, command).isRequired?.());
      const props = { required, autofocus: takesFocus && !index };
      const view = schemaField(draft, name, { ...schema.properties[name], command }, props);
      return { ...view, props: { ...view.props, key: name } };
    });
  return fields.length > 0 && h("div.fields", fields);
}

/** @param {Json} draft @param {Schema} schema @param {string[]} names */
export function moreFields(draft, schema, names) {
  const fields = schemaFields(draft, schema, names);
  return fields && h("details", h("summary", "More"), fields);
}

/** @param {Json} draft @param {string} name @param {Schema} whole @param {Props} props @param {string} [label] @returns {View} */
function schemaField(draft, name, whole, props, label = labelOf(name, whole)) {
  const schema = solid(whole);
  dropStaleChoices(draft, name, schema.command);
  const { control: own, rows } = { ...adviceOn(schema.title ?? ""), ...adviceOn(name, schema.command) };
  if (own) return own(draft, { name, label, schema, isRequired: Boolean(props.required) });
  const hint = schema.description && plain(schema.description, schema.command);
  if (schema.type === "array") return listField(draft, name, schema, label, hint, rows);
  if (schema.properties) {
    draft[name] ??= {};
    const fields = schemaFields(draft[name], schema, offeredFields(schema));
    return FOLDED.includes(name) ? h("details.folded", h("summary", label), fields) : group(label, fields);
  }
  if (schema.type === "object") return mapField(draft, name, schema, label, rows);
  if (schema.type === "boolean" && typeof (draft[name] ?? schema.default) === "boolean" && name !== "hidden") {
    return h(
      "div.field.flag",
      tick(label, draft[name] ?? schema.default, (isOn) => (draft[name] = isOn)),
      hint && h("small.hint", hint),
    );
  }
  return field(label, control(draft, name, schema, props, choicesFor(draft, name, schema)), hint);
}

/** @param {string} name @param {Schema} schema */
function labelOf(name, { command, "x-label": label = "" }) {
  // Only here do hit points mean what is left, and not the maximum.
  return reworded(gameWounds() && command === "overrule" && name === "hp" ? "Current hit points" : label);
}

/** A record in a list or a map. @param {Json} draft @param {Schema} schema @param {FieldAdvice["rows"]} [layout] */
function recordFields(draft, schema, layout) {
  const names = offeredFields(schema);
  const first = layout?.first ?? names;
  const rest = names.filter((name) => !first.includes(name));
  return [schemaFields(draft, schema, first), moreFields(draft, schema, rest)];
}

/** @param {string} label @param {Child[]} content */
const group = (label, ...content) => h("fieldset.group", h("legend.label", label), content);

/**
 * @param {Json} draft @param {string} name @param {Schema} schema @param {Props} props @param {Choice[]} [choices]
 * @param {{name: string, words: string[]}} [ofTheList] What is suggested for the list that it is a row of.
 */
function control(draft, name, schema, props, choices, ofTheList) {
  const preset = schema.default ?? undefined;
  if (choices) {
    const blank = choices.find(([value]) => value === preset)?.[1] ?? (props.required ? "Choose…" : "—");
    return select(
      draft,
      name,
      choices.filter(([value]) => value !== preset),
      { blank, ...props },
    );
  }
  const placeholder = preset ?? (props.required ? schema.examples?.[0] : undefined);
  const words = ofTheList?.words ?? suggestionsFor(draft, name, schema);
  return suggesting(ofTheList ? `${ofTheList.name}-${name}` : name, words, (list) =>
    typed(draft, name, schema, { placeholder, list, ...props }),
  );
}

/** @param {Json} draft @param {string} name @param {Schema} schema @param {Props} props */
function typed(draft, name, schema, props) {
  if (schema.type === "integer" || schema.type === "number") {
    const step = schema.type === "number" ? "any" : undefined;
    return numberInput(draft, name, { min: schema.minimum, max: schema.maximum, step, ...props });
  }
  if (schema.format === "date") return textInput(draft, name, { type: "date", ...props });
  if (schema.type === "string")
    return textInput(draft, name, props, schema.maxLength > LONGEST_LINE ? "textarea" : "input");
  /** @param {Entered} event */
  const oninput = ({ target: { value } }) =>
    (draft[name] = /^(0|[-+]?[1-9]\d*)$/.test(value) ? +value : value || undefined);
  return h("input", { value: draft[name], oninput, ...props });
}

/** @param {Json} draft @param {string} name @param {Schema} schema @param {string} label @param {Child} hint @param {FieldAdvice["rows"]} [layout] */
function listField(draft, name, schema, label, hint, layout) {
  /** @type {Schema} */
  const item = { ...solid(schema.items), command: schema.command, "x-phrases": schema["x-phrases"] };
  const choices = choicesFor(draft, name, item);
  if (choices && schema.uniqueItems) return picker(draft, name, label, choices, hint);
  if (item.type === "integer") return facesInput(draft, name, label);
  const blank = () => (item.properties ? {} : undefined);
  draft[name] ??= [blank()];
  /** @type {any[]} */
  const list = draft[name];
  const suggested = { name, words: suggestionsFor(draft, name, item) };
  const rows = list.map((value, index) =>
    h(
      "div.row",
      item.properties
        ? h("div.fields", recordFields(value, item, layout))
        : control(list, String(index), item, { "aria-label": `${label} ${index + 1}` }, choices, suggested),
      iconButton("close", `Remove row ${index + 1}`, () => list.splice(index, 1)),
    ),
  );
  return group(
    label,
    rows,
    another(label, () => list.push(blank())),
  );
}

/** @param {Json} draft @param {string} name @param {Schema} schema @param {string} label @param {FieldAdvice["rows"]} [layout] */
function mapField(draft, name, schema, label, layout) {
  const value = solid(schema.additionalProperties ?? {});
  const names = suggestionsFor(draft, name, { command: schema.command });
  if (!(draft[name] instanceof Rows)) draft[name] = new Rows(draft[name], structuredClone);
  const { rows } = /** @type {Rows} */ (draft[name]);
  const lines = rows.map((row, index) =>
    h(
      "div.row",
      h(
        "div.fields",
        field(
          "Name",
          suggesting(`${name}-${index}`, names, (list) => textInput(row, "name", { list })),
        ),
        !layout && schemaField(row, "value", value, {}, row.name ? titled(row.name) : "Value"),
        layout && recordFields(row.value, value, layout),
      ),
      iconButton("close", `Remove ${row.name ?? "this row"}`, () => rows.splice(index, 1)),
    ),
  );
  return group(
    label,
    lines,
    another(label, () => rows.push({ value: structuredClone(layout?.start) })),
  );
}

/** @param {string} label @param {() => unknown} add */
const another = (label, add) => button("Add", add, { icon: "plus", look: "small", "aria-label": `Add to: ${label}` });
