/** Rolls that a game master or an effect asks for: asking, making them, and seeing who still owes one. */

import {
  act,
  action,
  button,
  capital,
  checkbox,
  controls,
  dialogForm,
  field,
  h,
  iconAction,
  live,
  living,
  named,
  nameOf,
  numberInput,
  openDialog,
  part,
  picker,
  refusal,
  remote,
  send,
  shown,
  tick,
  waitingCommands,
} from "campaign";
import { adjustments, handfulsOf, LABELS, realDice, resultChoice, rollControls } from "./adjusting.js";
import { countedEffects, ignored, oddsWithout } from "./counted.js";
import { actionCalled, game, inFull, nameKey, needsTarget, readsValue } from "./game.js";
import { labelOf } from "./labels.js";
import { assumptions, inDetail } from "./odds.js";

/** @typedef {{character: string, id: string, action: string, value?: string}} Owed */

const ASKS_SHOWN = 2;
const STEM = 3;
const NAMED_AT_MOST = 6;

/** What this seat could roll, oldest first for each character. @returns {Owed[]} */
const owed = () => waitingCommands().reduce(leftAfter, openAsks());

/** The asks that a command which waits to be sent will leave open. @param {Owed[]} asks @param {Command} command */
function leftAfter(asks, { type, character, ask, characters = [] }) {
  if (type === "answer_all") return asks.filter((each) => characters.length && !characters.includes(each.character));
  const answered = type === "answer" && asks.find((each) => each.character === character && (!ask || each.id === ask));
  return asks.filter((each) => each !== answered);
}

/** @returns {Owed[]} */
const openAsks = () =>
  living()
    .filter((id) => controls(id))
    .flatMap((character) =>
      (shown.state.characters[character].asks ?? []).map((/** @type {Json} */ ask) => ({ ...ask, character })),
    );

/** "DEX save" and "Stealth check", but not "DEX save saving throw". @param {{action: string, value?: string, damage?: number, difficulty?: number}} ask @returns {string} */
function rollName({ action: name, value, damage, difficulty }) {
  if (difficulty) return `${rollName({ action: name, value })} against ${difficulty}`;
  if (!value) return damage ? `${name} for ${damage} damage` : name;
  const [, ...rest] = nameKey(value).split(" ");
  const saysItself = rest.some((word) => nameKey(name).startsWith(word.slice(0, STEM)));
  return saysItself ? labelOf(value) : `${labelOf(value)} ${name}`;
}

/** @param {Owed} ask @returns {Command} */
const answer = ({ character, id }) => ({ type: "answer", character, ask: id });

/** @returns {View[]} */
export function askPrompts() {
  const all = owed();
  if (!all.length) return [];
  if (shown.isGm) return [whoOwes(all)];
  /** @param {Owed} ask */
  const row = (ask) =>
    h(
      "div.row",
      { key: `${ask.character} ${ask.id}` },
      action(
        `${shown.seat.characters.length > 1 ? `${nameOf(ask.character)}: ` : ""}Roll ${rollName(ask)}`,
        answer(ask),
        { look: "primary", icon: "die" },
      ),
      action("More…", () => openAnswer(ask), { "aria-label": `More for ${rollName(ask)}` }),
    );
  const rest =
    all.length > ASKS_SHOWN && action(`And ${all.length - ASKS_SHOWN} more…`, openOwed, { look: "quiet small" });
  return [
    card(
      h("p.said", all.length > 1 ? "You are asked for these rolls." : "You are asked for a roll."),
      all.slice(0, ASKS_SHOWN).map(row),
      rest,
    ),
  ];
}

/** @param {Child[]} content */
const card = (...content) =>
  h("div.prompt", { key: "asks", role: "group", "aria-label": "Rolls that are owed" }, content);

/** @param {Owed[]} all */
function whoOwes(all) {
  const ids = [...new Set(all.map(({ character }) => character))];
  const foes = ids.filter((id) => !shown.state.characters[id].party);
  const names = [
    ...ids.slice(0, NAMED_AT_MOST).map(nameOf),
    ids.length > NAMED_AT_MOST && `${ids.length - NAMED_AT_MOST} more`,
  ];
  const rolls = new Set(all.map(rollName));
  return card(
    h(
      "p.said",
      h("b", `Yet to roll${rolls.size === 1 ? ` ${[...rolls][0]}` : ""}: `),
      names.filter(Boolean).join(", "),
    ),
    h(
      "div.row.chips",
      foes.length > 0 && action("Roll for the foes", { type: "answer_all", characters: foes }, { look: "primary" }),
      foes.length < ids.length && action("Roll for all", { type: "answer_all" }),
      action("Each…", openOwed, { "aria-label": "Each roll that is owed" }),
    ),
  );
}

const foesAnswer = () =>
  tick("Foes roll by themselves from now on", Boolean(shown.state.house.foes_answer), (foes_answer) =>
    act({ type: "set_house_rules", foes_answer }),
  );

function openOwed() {
  /** @param {Owed} ask */
  const row = (ask) => {
    const what = `${rollName(ask)} for ${nameOf(ask.character)}`;
    return h(
      "li",
      { key: `${ask.character} ${ask.id}` },
      h("div.grow", h("strong", nameOf(ask.character)), h("p.hint", capital(rollName(ask)))),
      action("Roll", answer(ask), { "aria-label": `Roll ${what}` }),
      iconAction("more", `More for ${what}`, () => openAnswer(ask)),
      shown.isGm && iconAction("close", `Dismiss ${what}`, { ...answer(ask), dismiss: true }),
    );
  };
  /** @param {Parameters<typeof dialogForm>[0]} dialog */
  const body = (dialog) => {
    const all = owed();
    if (!all.length) queueMicrotask(dialog.close);
    return [
      h("ul.rows.tight", all.map(row)),
      shown.isGm && [
        foesAnswer(),
        h("div.buttons", action("Roll for all", { type: "answer_all" }, { look: "primary" })),
      ],
    ];
  };
  openDialog("Rolls that are owed", body, "prompted");
}

/** @param {Owed} ask */
function openAnswer(ask) {
  const { character } = ask;
  /** @type {Json} */
  const draft = { edge: "", leftOut: [], dice: {}, named: {} };
  const forecast = remote(
    (/** @type {Command} */ command, /** @type {string[]} */ leftOut, /** @type {number} */ _position) =>
      oddsWithout(command, leftOut),
  );
  let position = live.position;
  /** @param {Parameters<typeof dialogForm>[0]} dialog */
  const body = (dialog) => {
    if (!dialog.isBusy && !owed().some((each) => each.character === character && each.id === ask.id))
      return h("p.empty", `${nameOf(character)} no longer owes this roll.`);
    if (!dialog.isBusy) position = live.position;
    const asked = actionCalled(character, ask.action);
    const command = { ...answer(ask), ...adjustments(draft, asked) };
    const { value: odds, isStale } = forecast(command, draft.leftOut, position);
    const effects = odds?.effects ?? [];
    const real = realDice(draft, asked, handfulsOf(character, asked), effects);
    const fields = [
      asked.text && h("p.hint.written", asked.text),
      rollControls(
        draft,
        asked,
        shown.seat.real_dice && checkbox(draft, "byHand", "Real dice"),
        checkbox(draft, "secret", "Secret"),
        shown.isGm && !shown.state.characters[character]?.party && checkbox(draft, "open", "In the open"),
      ),
      countedEffects(draft, effects),
      h(
        "div.stack",
        { role: "group", "aria-label": "The odds", "aria-busy": isStale },
        inDetail(odds),
        odds && assumptions([odds]),
      ),
      resultChoice(draft, "answer", asked),
    ];
    const roll = () =>
      send({
        ...command,
        ignore: ignored(effects, draft.leftOut),
        dice: real?.faces(),
        secret: draft.secret,
        open: draft.open,
        force_result: draft.force_result,
      });
    return dialogForm(dialog, fields, "Roll", roll, { above: real?.view, labels: LABELS });
  };
  openDialog(`${nameOf(character)}: ${rollName(ask)}`, body, "prompted");
}

/** The game's rolls that someone makes alone: by value, as its sheets group them, and then the rest. */
function askable() {
  /** @type {[string, Json][]} */
  const groups = Object.entries(game().groups ?? {}).filter(([, group]) => group.action);
  const alone = Object.entries(game().actions ?? {})
    .map(([name, each]) => ({ name, whole: inFull(each) }))
    .filter(
      ({ whole }) => whole.roll && !whole.template && !whole.reaction && !whole.only_while_down && !needsTarget(whole),
    );
  const everyValue = Object.keys({ ...game().values, ...game().derived });
  for (const { name, whole } of alone)
    if (readsValue(whole) && !groups.some(([, group]) => nameKey(group.action) === nameKey(name)))
      groups.push([capital(name), { action: name, values: everyValue, folded: true }]);
  return { groups, others: alone.filter(({ whole }) => !readsValue(whole)).map(({ name }) => name) };
}

export function mayAsk() {
  const { groups, others } = askable();
  return living().length > 0 && groups.length + others.length > 0;
}

/** The party starts ticked, so that one tap on a roll asks them all. */
export function openAsking() {
  /** @param {boolean} party */
  const side = (party) =>
    living().filter((id) => {
      const character = shown.state.characters[id];
      return Boolean(character.party) === party && (party || (character.status === "alive" && !character.hidden));
    });
  /** @type {{characters: string[], difficulty?: number}} */
  const draft = { characters: side(true) };
  /** @param {Parameters<typeof dialogForm>[0]} dialog */
  const body = (dialog) => {
    const { groups, others } = askable();
    draft.characters = draft.characters.filter((id) => living().includes(id));
    /** @param {string} name @param {string} [value] */
    const choice = (name, value) =>
      button(
        value ? labelOf(value) : capital(name),
        () => dialog.attempt(() => send({ type: "ask", ...draft, action: name, value })),
        {
          disabled: !draft.characters.length || dialog.isBusy,
          "aria-label": `Ask for ${rollName({ action: name, value })}`,
        },
      );
    /** @param {string} label @param {string[]} ids */
    const preset = (label, ids) => button(label, () => (draft.characters = ids), { look: "small quiet" });
    return [
      picker(draft, "characters", "Who rolls", named(living())),
      h(
        "div.chips",
        preset("The party", side(true)),
        side(false).length > 0 && preset("The foes", side(false)),
        preset("Nobody", []),
        h("span.hint", { role: "status" }, `${draft.characters.length} to roll`),
      ),
      [...groups.map(([, group]) => group.action), ...others].some((name) => !actionCalled("", name).results) &&
        field("Difficulty", numberInput(draft, "difficulty", { min: 1, placeholder: "None" }), "They are told it."),
      refusal(dialog.problem),
      groups.map(([title, group]) => {
        const choices = h(
          "div.chips",
          group.values.map((/** @type {string} */ value) => choice(group.action, value)),
        );
        return group.folded ? h("details", { key: title }, h("summary", title), choices) : part(title, choices);
      }),
      others.length > 0 &&
        part(
          groups.length ? "Other rolls" : "Rolls",
          h(
            "div.chips",
            others.map((name) => choice(name)),
          ),
        ),
    ];
  };
  openDialog("Ask for a roll", body, "prompted");
}
