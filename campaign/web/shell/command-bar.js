/** One line that reaches everything from the keyboard: "2d6+3", "mira 5", "rest", "history". */

import { act } from "../components/command-buttons.js";
import { textInput } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { Problem } from "../core/api.js";
import { everyone, living, named, nameOf } from "../core/characters.js";
import { live, switchParty } from "../core/live.js";
import { goTo } from "../core/navigation.js";
import { isSplit } from "../core/party.js";
import { declared } from "../core/rulesets.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { matcher } from "../core/words.js";
import { offeredCommands } from "../forms/catalog.js";
import { hasChoices } from "../forms/choices.js";
import { openCommand } from "../forms/command-form.js";
import { isPossible } from "../forms/menu-items.js";
import { controls, eligible, handlesGear } from "../forms/permissions.js";
import { schemas } from "../forms/schemas.js";
import { plain } from "../forms/wording.js";
import { MAY_CORRECT, openCorrection } from "../history/correction.js";
import { latestUndo, mayUndo, undoLatest } from "../history/undo.js";
import { openHide, openJoin, openMerge, openRename, openSplit } from "../parties/moves.js";
import { hasOtherParties, otherParties } from "../parties/overview.js";
import { rollReader } from "../play/dice-tray.js";
import { openInitiative } from "../play/initiative.js";
import { openNewItem, openNewLoot } from "../play/item-form.js";
import { openRosterImport } from "../play/roster-import.js";
import { namedDeeds, openSheet } from "../play/sheet.js";
import { openEnding } from "../play/turns.js";
import { searchTheLog } from "../views/history.js";
import { findPages } from "../views/world.js";
import { edit } from "../world/editor.js";
import { campaignMenuItems } from "./campaign-menu.js";
import { tabs } from "./tabs.js";

/** @typedef {{label: string, hint?: string, run(): unknown}} Match */

const AT_MOST = 40;
const HOLDS_A_DIE = /(?<!\p{L})d\s*([\d%(@]|f\b)/iu;
const OPENS_A_ROLL = /^[/!]\w+\s|^@/;

const readingOf = rollReader();

/** @type {Record<string, () => unknown>} */
const OWN_FORMS = {
  undo: undoLatest,
  start_encounter: () => openInitiative(),
  add_item: openNewItem,
  add_loot: openNewLoot,
  next_turn: () => act({ type: "next_turn" }),
  retarget: () => correctLatest("retarget"),
  overrule_result: () => correctLatest("overrule_result"),
  import_character: openRosterImport,
  import_roster: openRosterImport,
  spring_complication: () => goTo("story"),
  write_page: () => edit(),
  ...Object.fromEntries(
    ["reveal_page", "share_page", "reveal_passage", "hide_page", "open_page", "remove_page"].map((type) => [
      type,
      () => findPages({}),
    ]),
  ),
  import_creatures: () => goTo("bestiary"),
  end_encounter: openEnding,
  buy: () => goTo("table"),
  add_track: () => goTo("music"),
  hide: openHide,
  form_party: openSplit,
  join_party: openJoin,
  merge_party: openMerge,
  rename_party: openRename,
};

/** @param {string} type */
const correctable = (type) => shown.entries.findLast(MAY_CORRECT[type]);

/** @param {string} type */
function correctLatest(type) {
  const entry = correctable(type);
  if (entry) openCorrection(type, entry);
}

const inEncounter = () => shown.state.encounter;
const hasTheTurn = () => inEncounter()?.turn && controls(inEncounter()?.turn);

/**
 * When the bar offers a command, beyond there being something to choose for each of its fields.
 * @type {Record<string, () => unknown>}
 */
const NEEDS = {
  start_session: () => !shown.state.session?.open,
  end_session: () => shown.state.session?.open,
  start_encounter: () => !inEncounter(),
  join_encounter: inEncounter,
  end_encounter: inEncounter,
  ...Object.fromEntries(["stock_shop", "close_shop", "buy", "sell"].map((type) => [type, () => shown.state.shop])),
  next_turn: () => (shown.isGm ? inEncounter() : hasTheTurn()),
  delay_turn: () => hasTheTurn() && living().includes(inEncounter()?.turn ?? "") && inEncounter()?.waiting.length,
  join_party: hasOtherParties,
  merge_party: hasOtherParties,
  rename_party: isSplit,
  share_page: () => isSplit() && !shown.isGm,
  undo: mayUndo,
  redo: latestUndo,
  add_loot: () => handlesGear(),
  set_portrait: () => everyone().some(controls),
  retarget: () => correctable("retarget"),
  overrule_result: () => correctable("overrule_result"),
};

export function openCommandBar() {
  const draft = { text: "" };
  let chosen = 0;
  openDialog(
    "Do anything",
    (dialog) => {
      const text = (draft.text ?? "").trim();
      const found = offers(text).slice(0, AT_MOST);
      const fault = asRoll(text)?.fault;
      chosen = Math.min(chosen, found.length - 1);
      /** @param {Match} offer */
      const take = (offer) => {
        dialog.close();
        queueMicrotask(offer.run);
      };
      /** @param {KeyboardEvent} event */
      const onkeydown = (event) => {
        const move = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
        if (move === undefined || event.isComposing) return;
        event.preventDefault();
        if (!move) return take(found[chosen]);
        chosen = (chosen + move + found.length) % found.length;
        document.getElementById(`offer-${chosen}`)?.scrollIntoView({ block: "nearest" });
      };
      const options = found.map((offer, index) =>
        h(
          "li",
          { id: `offer-${index}`, role: "option", "aria-selected": index === chosen, onclick: () => take(offer) },
          h("span", offer.label),
          h("small.hint", offer.hint),
        ),
      );
      return [
        textInput(draft, "text", {
          role: "combobox",
          "aria-label": "What to do",
          "aria-expanded": true,
          "aria-controls": "offers",
          "aria-activedescendant": `offer-${chosen}`,
          placeholder: "2d6+3, mira 5, or a command",
          autofocus: true,
          onkeydown,
          onbeforeinput: () => (chosen = 0),
        }),
        fault && h("p.hint", { role: "status" }, plain(fault.message)),
        h("ul.offers", { id: "offers", role: "listbox", "aria-label": "Matches" }, options),
      ];
    },
    "command-bar",
  );
}

/** @param {string} text @returns {Match[]} */
function offers(text) {
  const matches = matcher(text);
  const startsSo = (/** @type {Match} */ { label }) => Number(label.toLowerCase().startsWith(text.toLowerCase()));
  const items = campaignMenuItems().filter((item) => item !== false);
  const all = [
    ...tabs().map((tab) => ({ label: tab.label, hint: "Go to", run: () => goTo(tab.id) })),
    ...(shown.seat === live.you && live.link === "live" ? otherParties() : []).map(([id, name]) => ({
      label: name,
      hint: "Cut to this party",
      run: () => switchParty(id),
    })),
    ...items,
    ...(shown.canAct ? commands() : []).filter(({ label }) => !items.some((item) => item.label === label)),
    ...everyone().map((id) => ({ label: nameOf(id), hint: "Open the sheet", run: () => openSheet(id) })),
    ...(shown.canAct ? living().filter(controls) : []).flatMap(namedDeeds),
  ];
  const found = all.filter(({ label }) => matches(label)).sort((a, b) => startsSo(b) - startsSo(a));
  if (!text) return found;
  const note = () => act({ type: "note", text, secret: shown.isGm });
  return [
    ...(shown.canAct ? wounds(text) : []),
    ...(found.length && !asRoll(text)?.reading ? [] : rolls(text)),
    ...found,
    { label: `Search the log for “${text}”`, run: () => searchTheLog(text) },
    { label: `Search the world for “${text}”`, run: () => findPages({ search: text }) },
    ...(shown.canAct ? [{ label: `Write “${text}”`, hint: shown.isGm ? "A secret note" : "A note", run: note }] : []),
  ];
}

/** @returns {Match[]} */
function commands() {
  return offeredCommands()
    .filter(({ type }) => (!NEEDS[type] || NEEDS[type]()) && isPossible(type) && hasChoices(schemas[type]))
    .map(({ type, label, summary }) => ({
      label,
      hint: plain(summary, type),
      run: () => (OWN_FORMS[type] ?? declared(({ offers }) => offers, type)?.open ?? openCommand.bind(null, type))(),
    }));
}

/** The server's reading of text that may be a roll. @param {string} text */
function asRoll(text) {
  if (!shown.canAct || !(HOLDS_A_DIE.test(text) || OPENS_A_ROLL.test(text))) return undefined;
  const { value, problem, isStale } = readingOf(text);
  const isFaulty = !isStale && problem instanceof Problem && problem.code === "invalid";
  return { reading: isStale ? undefined : value, fault: isFaulty ? problem : undefined };
}

/** A roll is on offer until the server finds fault with it, so Enter never waits. @param {string} expression @returns {Match[]} */
function rolls(expression) {
  const roll = asRoll(expression);
  if (!roll || roll.fault) return [];
  const hint = roll.reading?.reading;
  const readsASheet = expression.split("#")[0].includes("@");
  const turn = shown.state.encounter?.turn;
  const owners = eligible(["own", "sheet", "living"]).sort((a, b) => Number(b === turn) - Number(a === turn));
  /** @type {[string | undefined, string][]} */
  const rollers = readsASheet
    ? named(owners).map(([id, name]) => [String(id), `Roll ${expression} as ${name}`])
    : [[undefined, `Roll ${expression}`]];
  return rollers.flatMap(([character, label]) => [
    { label, hint, run: () => act({ type: "roll", expression, character }) },
    { label: `${label} in secret`, run: () => act({ type: "roll", expression, character, secret: true }) },
  ]);
}

/** "mira 5" offers a wound and a healing, unless the text ends a name such as "Orc 5". @param {string} text @returns {Match[]} */
function wounds(text) {
  const [, verb, name, amount] = text.match(/^(?:(wound|heal)\s+)?(.+?)\s+(\d+)$/i) ?? [];
  if (!name || (!verb && everyone().some((id) => nameOf(id).toLowerCase() === text.toLowerCase()))) return [];
  const matches = matcher(name);
  const targets = living().filter((id) => controls(id) && matches(nameOf(id)));
  const isHidden = (/** @type {string} */ id) => Number(Boolean(shown.state.characters[id].hidden));
  targets.sort((a, b) => isHidden(a) - isHidden(b) || nameOf(a).length - nameOf(b).length);
  return named(targets)
    .slice(0, 6)
    .flatMap(([character, who]) =>
      ["Wound", "Heal"]
        .filter((label) => !verb || label.toLowerCase() === verb.toLowerCase())
        .map((label) => ({
          label: `${label} ${who} for ${amount}`,
          run: () => act({ type: label.toLowerCase(), character, amount: Number(amount) }),
        })),
    );
}
