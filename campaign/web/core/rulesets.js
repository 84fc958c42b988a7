/** The rule sets whose page modules are active in this campaign. `RuleSetPages`, in shapes.d.ts, lists what each may add. */

import { onceForEach } from "./vdom.js";

/** @type {(RuleSetPages & {name: string})[]} */
export const ruleSets = [];

/**
 * Look a name up in one table of each active rule set, and return the first hit.
 * @template T @param {(pages: RuleSetPages) => Record<string, T> | undefined} tableOf @param {string} name
 */
export const declared = (tableOf, name) =>
  ruleSets.map(tableOf).find((table) => table && Object.hasOwn(table, name))?.[name];

/**
 * The page lists each rule set's files in a template, where the browser leaves them alone until they are wanted.
 * @param {string} rules The campaign's. @returns {Promise<string[]>} The titles of any that failed to load.
 */
export async function loadRuleSets(rules) {
  const wanted = [...document.querySelectorAll("template")].filter(({ dataset }) =>
    dataset.activeIn?.split(" ").includes(rules),
  );
  const results = await Promise.allSettled(wanted.map(loaded));
  for (const result of results) {
    if (result.status === "fulfilled") ruleSets.push(result.value);
    else console.error(result.reason);
  }
  return wanted.filter((_, index) => results[index].status === "rejected").map(({ title }) => title);
}

/** Start loading the rule sets that every campaign uses, before the state is here. A failure is reported later. */
export function prepareRuleSets() {
  for (const template of document.querySelectorAll("template"))
    if ("anywhere" in template.dataset) loaded(template).catch(() => undefined);
}

const loaded = onceForEach(load);

/** @param {HTMLTemplateElement} template */
async function load(template) {
  const { content } = template;
  const { name = "", module = "" } = template.dataset;
  const styled = [...content.querySelectorAll("[rel=stylesheet]")].map(
    (link) =>
      new Promise((resolve, reject) => {
        link.addEventListener("load", resolve);
        link.addEventListener("error", reject);
      }),
  );
  // Style sheets keep the order of their templates, whichever is wanted first.
  template.before(content);
  const [{ default: pages }] = await Promise.all([import(module), ...styled]);
  return { ...pages, name };
}
