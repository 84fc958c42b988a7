/** The world has one of some things. Once there are several parties, a change to those says first who will see it. */

import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { listed } from "../core/words.js";
import { hasOtherParties, parties } from "./overview.js";

/** @param {string} [what] */
export function everyParty(what = "This counts for every party") {
  if (!hasOtherParties()) return undefined;
  return h("p.warning", shown.isGm ? `${what}: ${listed(parties().map(([, name]) => name))}.` : `${what}.`);
}

export const everyPartySees = () => everyParty("Every party will see this");

/** @type {Record<string, (draft: Json) => Child>} */
const NOTICES = {
  rename_campaign: everyPartySees,
  reveal_event: everyPartySees,
  schedule_event: ({ secret }) => !secret && everyPartySees(),
  close_event: ({ cancelled }) => cancelled && everyParty(),
  set_calendar: ({ months, preset }) => (months || preset) && everyParty("Every party gets these months and weeks"),
};
const RULES = ["set_house_rules", "remove_rest", "set_game", "update_game", "define_entries", "remove_entry"];

/** For a command's form. @param {Schema} schema @param {Json} draft */
export function worldwideNotice(schema, draft) {
  const type = schema.properties.type.const;
  return RULES.includes(type) || schema["x-offered"]?.includes("rules") ? everyParty() : NOTICES[type]?.(draft);
}
