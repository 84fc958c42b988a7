/** A field for any JSON Schema that a command may have. */

import { h } from "../core/view.js";
import { plain, titled } from "../core/words.js";
import { button, field, iconButton, numberInput, select, textInput, tick } from "../parts/controls.js";
import { facesInput } from "../parts/faces.js";
import { picker } from "../parts/picker.js";
import { choicesFor, labelFor } from "./choices.js";
import { Rows } from "./draft.js";

const LONGEST_LINE = 1000;

/** An optional field's schema without its null. @param {Schema} schema @returns {Schema} */
export function solid({ anyOf, ...rest }) {
  /** @type {Schema[]} */
  const kinds = anyOf?.filter((/** @type {Schema} */ kind) => kind.type !== "null") ?? [];
  return kinds.length > 1 ? { ...rest, type: "either" } : { ...kinds[0], ...rest };
}

/** @param {Json} draft @param {string} name @param {Schema} whole @param {Props} [props] @param {string} [label] @returns {Child} */
export function schemaField(draft, name, whole, props = {}, label = labelFor(name)) {
  const schema = solid(whole);
  const hint = schema.description && plain(schema.description);
  if (schema.type === "array") return listField(draft, name, solid(schema.items), label, hint);
  if (schema.properties) {
    draft[name] ??= {};
    return group(label, h("div.fields", objectFields(draft[name], schema)));
  }
  if (schema.type === "object") return mapField(draft, name, solid(schema.additionalProperties ?? {}), label);
  if (schema.type === "boolean" && typeof schema.default === "boolean") {
    return h(
      "div.field.flag",
      tick(label, draft[name] ?? schema.default, (isOn) => (draft[name] = isOn)),
    );
  }
  return field(label, control(draft, name, schema, props), hint);
}

/** @param {Json} draft @param {Schema} schema */
const objectFields = (draft, schema) =>
  Object.entries(schema.properties).map(([name, part]) => schemaField(draft, name, part));

/** @param {string} label @param {Child[]} content */
const group = (label, ...content) => h("fieldset.group", h("legend.label", label), content);

/** @param {Json} draft @param {string} name @param {Schema} schema @param {Props} props */
function control(draft, name, schema, props) {
  const choices = choicesFor(name, schema);
  const preset = schema.default ?? undefined;
  if (choices) {
    const blank = choices.find(([value]) => value === preset)?.[1] ?? (props.required ? "Choose…" : "—");
    const others = choices.filter(([value]) => value !== preset);
    return select(draft, name, others, { blank, ...props });
  }
  const placeholder = preset ?? schema.examples?.[0];
  if (schema.type === "integer" || schema.type === "number") {
    const step = schema.type === "number" ? "any" : undefined;
    return numberInput(draft, name, { min: schema.minimum, max: schema.maximum, step, placeholder, ...props });
  }
  if (schema.type === "string") {
    return textInput(draft, name, { placeholder, ...props }, schema.maxLength > LONGEST_LINE ? "textarea" : "input");
  }
  /** @param {Entered} event */
  const oninput = ({ target: { value } }) =>
    (draft[name] = /^(0|-?[1-9]\d*)$/.test(value) ? +value : value || undefined);
  return h("input", { value: draft[name], oninput, placeholder, ...props });
}

/** @param {Json} draft @param {string} name @param {Schema} item @param {string} label @param {Child} hint */
function listField(draft, name, item, label, hint) {
  const choices = choicesFor(name, item);
  if (choices) return picker(draft, name, label, choices, hint);
  if (item.type === "integer") return facesInput(draft, name, label);
  draft[name] ??= [item.properties ? {} : undefined];
  /** @type {any[]} */
  const list = draft[name];
  const rows = list.map((value, index) =>
    h(
      "div.row",
      item.properties
        ? h("div.fields", objectFields(value, item))
        : control(list, String(index), item, { "aria-label": `${label} ${index + 1}` }),
      iconButton("close", `Remove row ${index + 1}`, () => list.splice(index, 1)),
    ),
  );
  return group(
    label,
    rows,
    another(label, () => list.push(item.properties ? {} : undefined)),
  );
}

/** @param {Json} draft @param {string} name @param {Schema} value @param {string} label */
function mapField(draft, name, value, label) {
  if (!(draft[name] instanceof Rows)) draft[name] = new Rows(draft[name], structuredClone);
  const { rows } = /** @type {Rows} */ (draft[name]);
  const lines = rows.map((row, index) =>
    h(
      "div.row",
      h(
        "div.fields",
        field("Name", textInput(row, "name")),
        schemaField(row, "value", value, {}, row.name ? titled(row.name) : "Value"),
      ),
      iconButton("close", `Remove ${row.name ?? "this row"}`, () => rows.splice(index, 1)),
    ),
  );
  return group(
    label,
    lines,
    another(label, () => rows.push({})),
  );
}

/** @param {string} label @param {() => unknown} add */
const another = (label, add) => button("Add", add, { icon: "plus", look: "small", "aria-label": `Add to: ${label}` });
