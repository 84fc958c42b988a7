/** Wrong target and Overrule the result. Each undoes an entry, so each shows what would go with it. */

import { field, select } from "../components/controls.js";
import { dialogForm, openDialog } from "../components/dialogs.js";
import { answered } from "../components/layout.js";
import { C, call } from "../core/api.js";
import { named } from "../core/characters.js";
import { ruleSets } from "../core/rulesets.js";
import { send } from "../core/send.js";
import { h } from "../core/vdom.js";
import { commandLabel, isOffered } from "../forms/catalog.js";
import { adviceOn } from "../forms/choices.js";
import { filledIn, picked } from "../forms/draft.js";
import { addedFields, schemaFields } from "../forms/fields.js";
import { eligible } from "../forms/permissions.js";
import { schemas } from "../forms/schemas.js";
import { labelFor } from "../forms/wording.js";
import { resettles } from "./tries.js";
import { dependentList, previewing } from "./undo.js";

const RULINGS = ["force", "force_damage", "reason", "modifiers"];
const REACTIONS_GO = "Whoever is no longer a target takes back their reactions, and what those cost.";
const REACTIONS_STAY = "The reactions to it still count.";

/** @param {Entry} entry */
const isContest = ({ events }) => events.some((event) => event.request);

/** What was asked for, and against whom. @param {Entry} entry @returns {{request?: Json, targets: string[]}} */
function parties({ events, kind }) {
  const contest = events.find((event) => event.request);
  const request = contest && { type: contest.action, ...contest.request };
  if (request)
    return { request, targets: [...new Set([request.targets ?? request.target ?? request.against ?? []].flat())] };
  const changes = events.filter(({ type }) => type !== "undone");
  const isPlain = ["wound", "heal", "retarget"].includes(kind) && changes.length === 1;
  return { targets: isPlain ? [changes[0].character] : [] };
}

/** @type {Record<string, (entry: Entry) => boolean>} */
export const MAY_CORRECT = {
  retarget: (entry) =>
    !entry.undone && parties(entry).targets.length > 0 && !ruleSets.some((each) => each.hasFixedTarget?.(entry)),
  overrule_result: (entry) => !entry.undone && isContest(entry) && isOffered(schemas.overrule_result),
};

/** @param {string} type @param {Entry} entry */
export function openCorrection(type, entry) {
  const { position, text } = entry;
  const preview = previewing(() => call("POST", `${C}/undo-preview`, { position }));
  const label = commandLabel(type);
  const { request = {} } = parties(entry);
  // A ruling is asked as the entry's own command asks it, and only as far as that does.
  const asked = schemas[request.type];
  const names = [...(type === "retarget" ? [] : RULINGS), ...addedFields(schemas[type])].filter(
    (name) => asked?.properties[name],
  );
  // What was said of the first target is not said of the next.
  const before =
    type === "retarget"
      ? {}
      : picked(
          request,
          names.filter((name) => canBeEmptied(request[name])),
        );
  const ruling = structuredClone({ ...request, ...picked(before, names) });
  /** @type {Json} */
  const aim = {};
  openDialog(label, (dialog) =>
    answered(preview(dialog), (found) => {
      const cascade = found.dependent_count > 0;
      const body = [
        h("p.hint", `${text} It is done again now, after all later play, with the same dice.`),
        resettles(entry) && h("p.hint", type === "retarget" ? REACTIONS_GO : REACTIONS_STAY),
        type === "retarget" && targetFields(aim, entry),
        asked && schemaFields(ruling, asked, names),
        dependentList(found),
      ];
      const correct = () =>
        send({ type, position, ...aim, ...changes(before, picked(ruling, names)), cascade, seen: found.position });
      return dialogForm(dialog, body, cascade ? `${label}, and undo ${found.dependent_count} more` : label, correct);
    }),
  );
}

/** A correction keeps whatever it leaves out, so only a list or a tick can be shown and then taken away. @param {unknown} value */
const canBeEmptied = (value) => Array.isArray(value) || typeof value === "boolean";

/** @param {Json} before @param {Json} ruling */
function changes(before, ruling) {
  const changed = Object.keys(ruling).filter(
    (name) => JSON.stringify(filledIn(ruling[name])) !== JSON.stringify(filledIn(before[name])),
  );
  return Object.fromEntries(changed.map((name) => [name, filledIn(ruling[name]) ?? []]));
}

/** @param {Json} draft @param {Entry} entry */
function targetFields(draft, entry) {
  const { request, targets } = parties(entry);
  // A rule set knows which of its actions, such as a healing, may be turned on whoever takes it.
  const fitting = request && adviceOn("targets", request.type).choices?.(request);
  const others = (fitting ?? named(eligible(["living", "other"], request))).filter(
    ([id]) => !targets.includes(String(id)),
  );
  const required = { blank: "Choose…", required: true };
  return h(
    "div.fields",
    field("Target", select(draft, "target", others, required)),
    targets.length > 1 &&
      field(labelFor("instead_of", "retarget"), select(draft, "instead_of", named(targets), required)),
  );
}
