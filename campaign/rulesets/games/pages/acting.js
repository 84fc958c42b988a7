/** Taking an action: each target shows its odds and the effects that count against it, and a tap on one rolls. */

import {
  answered,
  askForOdds,
  button,
  capital,
  checkbox,
  dialogForm,
  h,
  iconButton,
  live,
  nameOf,
  openDialog,
  remote,
  select,
  send,
  shown,
} from "campaign";
import {
  adjustments,
  handfulsOf,
  LABELS,
  levelChoice,
  price,
  realDice,
  resultChoice,
  rollControls,
  usualLevel,
} from "./adjusting.js";
import {
  countedEffects,
  effectChips,
  forbidden,
  ignored,
  isPassing,
  lastingEffects,
  oddsWithout,
  sameAs,
} from "./counted.js";
import {
  actionCalled,
  actionsOf,
  beyondReach,
  canWaitForTarget,
  needsTarget,
  possibleTargets,
  takesTarget,
  waysToCast,
} from "./game.js";
import { labelOf } from "./labels.js";
import { assumptions, inBrief, inDetail } from "./odds.js";
import { walking } from "./walking.js";

/** @import { Counted } from "./counted.js" */

const FIRST_ODDS = 8;
const MOST_ODDS = 48;
const MOST_CHIPS = 12;
const NOBODY = "";

/** Each character's last action, which is chosen again. @type {Map<string, string>} */
const habits = new Map();

/** @param {string} character @param {{name?: string, value?: string, edge?: string, above?: () => Child}} [options] */
export function openAction(character, { name, value, edge = "", above } = {}) {
  /** @type {Json} */
  const draft = { name: name ?? habits.get(character), edge, targets: [], dice: {}, named: {} };
  const [forecast, walkThrough] = [forecasting(), walking(character)];
  openDialog(
    name ? `${nameOf(character)}: ${value ? labelOf(value) : name}` : `${nameOf(character)} acts`,
    (dialog) => {
      const isThere = shown.state.characters[character];
      const offered = value && name ? [{ name, action: actionCalled(character, name) }] : actionsOf(character);
      const kin = name ? offered.filter((each) => waysToCast(character, name).includes(each.name)) : offered;
      const whole = offered.find((each) => each.name === draft.name) ?? (name ? undefined : offered[0]);
      if (!whole || !isThere) return h("p.empty", `${nameOf(character)} can't do that now.`);
      draft.name = whole.name;
      const walk = whole.action.takes ? walkThrough(whole) : undefined;
      const choice = (!name || kin.length > 1) && !walk?.hasBegun && actionChoice(draft, kin);
      if (walk && !walk.step) return [choice, answered(walk.answer, () => h("p.empty", "It takes nothing just now."))];
      const chosen = walk ? { name: walk.step, action: actionCalled(character, walk.step) } : whole;
      const { action } = chosen;
      if (draft.setUpFor !== chosen.name) setUp(draft, character, chosen);
      const isAimed = takesTarget(character, action);
      const ids = isAimed ? targetsFor(character, action) : [NOBODY];
      draft.targets = draft.targets.filter((/** @type {string} */ id) => ids.includes(id));
      if (!draft.several) draft.targets = draft.targets.slice(-1);
      const command = {
        type: "act",
        character,
        action: chosen.name,
        value,
        level: draft.level,
        ...adjustments(draft, action),
      };
      const { oddsOf, all, isStale } = forecast(command, ids, draft.leftOut, dialog.isBusy);
      const common = commonTo(all, character);
      /** @param {string[]} targets @returns {Counted[]} */
      const effectsOn = (targets) =>
        [...common, ...targets.flatMap((id) => oddsOf(id)?.effects ?? [])].filter(
          (each, index, list) => list.findIndex(sameAs(each)) === index,
        );
      const handfuls = handfulsOf(character, action).filter(
        (each) => each !== "roll" || shown.isGm || action.rolled_by !== "target" || !isAimed,
      );
      const real = realDice(draft, action, handfuls, effectsOn(draft.targets));
      const isAtOnce = isAimed && !draft.several && !real;
      /** @param {string[]} targets */
      const roll = (targets) => {
        habits.set(character, whole.name);
        const ignore = ignored(effectsOn(targets), draft.leftOut);
        const { open, force_result } = draft;
        const manner = { dice: real?.faces(), open, secret: draft.secret && !isAimed, force_result };
        const once = () => send({ ...command, targets, ...(ignore.length > 0 && { ignore }), ...manner });
        // The next part has dice and a result of its own.
        const afresh = { dice: {}, named: {}, force_result: undefined };
        return walk ? walk.take(once).then((next) => Object.assign(draft, afresh) && next) : once();
      };
      /** @param {string} id */
      const target = (id) => {
        const theirs = (oddsOf(id)?.effects ?? []).filter((/** @type {Counted} */ each) => !common.some(sameAs(each)));
        const rollAtOnce = isAtOnce ? () => dialog.attempt(() => roll([id])) : undefined;
        return h(
          "div.aim",
          { key: id },
          targetButtons(draft, id, action, oddsOf(id), rollAtOnce),
          effectChips(
            draft,
            theirs.filter(isPassing),
            `Effects against ${nameOf(id)}`,
            id === character ? undefined : character,
          ),
        );
      };
      const forbiddenBy = all.find((each) => each.forbiddenBy)?.forbiddenBy;
      const body = [
        above?.(),
        choice,
        walk && !walk.hasBegun && whole.action.text && h("p.hint.written", whole.action.text),
        action.text && h("p.hint.written", action.text),
        levelChoice(draft, character, action),
        price(character, action, draft.level),
        rollControls(draft, action, options(draft, character, action, isAimed, handfuls)),
        forbiddenBy && forbidden(draft, character, forbiddenBy),
        countedEffects(
          draft,
          common.filter((each) => each.name !== forbiddenBy && isPassing(each)),
          !forbiddenBy && all.some((each) => each.effects.some(isPassing)),
        ),
        h(
          "div.stack",
          { role: "group", "aria-label": "The odds", "aria-busy": isStale },
          isAimed
            ? h("div.targets", ids.map(target), !ids.length && h("p.empty", "There is nobody to use it on."))
            : inDetail(oddsOf(NOBODY)),
          assumptions(all),
        ),
        lastingEffects(draft, effectsOn(ids), character),
        resultChoice(draft, "act", action),
        !name && outOfReach(character),
      ];
      const most = typeof action.most_targets === "number" ? ` of ${action.most_targets}` : "";
      const hint = isAtOnce
        ? "Tap a target to roll."
        : isAimed && draft.several && `${draft.targets.length}${most} chosen`;
      const targets = isAtOnce ? [] : draft.targets;
      const isOnNobody = isAimed && !targets.length && canWaitForTarget(action);
      return dialogForm(dialog, body, isOnNobody ? "Begin on nobody" : "Roll", () => roll(targets), {
        disabled: isAimed && !targets.length && !isOnNobody,
        // Each part of several brings the targets back into view.
        above: [walk?.view, real && h("div", { key: `dice ${walk?.taken}` }, real.view)],
        beside: hint && h("span.hint.grow", hint),
        labels: LABELS,
        look: isAtOnce && !isOnNobody ? "gone" : undefined,
      });
    },
  );
}

/** @param {Json} draft @param {string} character @param {import("./game.js").NamedAction} chosen */
function setUp(draft, character, { name, action }) {
  const several = action.most_targets === undefined ? action.rolled_by === "target" : action.most_targets !== 1;
  const targets = [...new Set(draft.targets)];
  Object.assign(draft, { setUpFor: name, several, targets, level: usualLevel(character, action), leftOut: [] });
  draft.force_result = undefined;
}

/** The last odds stay in view while new ones are on their way, so that no target moves from under a finger. */
function forecasting() {
  const [first, later] = [remote(askOdds), remote(askOdds)];
  let position = live.position;
  /** @param {Command} command @param {string[]} ids @param {string[]} leftOut @param {boolean} isBusy */
  return (command, ids, leftOut, isBusy) => {
    if (!isBusy) position = live.position;
    const standIn = alike(command.character, ids);
    const asked = [...new Set(ids.map(standIn))];
    const answer = first(command, asked.slice(0, FIRST_ODDS), leftOut, position);
    const rest = asked.slice(FIRST_ODDS, MOST_ODDS);
    // The likeliest targets don't wait for the rest.
    const more = rest.length && answer.value ? later(command, rest, leftOut, position) : undefined;
    const [known, knownLater] = [answer, more].map((each) =>
      each?.value?.action === command.action ? each?.value?.odds : {},
    );
    /** @param {string} id @returns {Json | undefined} */
    const oddsOf = (id) => known?.[standIn(id)] ?? knownLater?.[standIn(id)];
    /** @type {Json[]} */
    const all = asked.flatMap((id) => oddsOf(id) ?? []);
    return { oddsOf, all, isStale: answer.isStale };
  };
}

/**
 * To a player, foes with the same conditions have the same odds, so one stands for the rest. That fails once the actor
 * has a condition, which may count only against whoever gave it.
 * @param {string} actor @param {string[]} ids
 */
function alike(actor, ids) {
  const { characters } = shown.state;
  const isUnaffected = !Object.keys(characters[actor].conditions).length;
  const firsts = new Map();
  /** @param {string} id */
  const looks = (id) =>
    isUnaffected && id !== NOBODY && !characters[id].hp
      ? JSON.stringify([characters[id].status, characters[id].conditions])
      : id;
  for (const id of ids) if (!firsts.has(looks(id))) firsts.set(looks(id), id);
  return (/** @type {string} */ id) => /** @type {string} */ (firsts.get(looks(id)));
}

/** @param {Command} command @param {string[]} ids @param {string[]} leftOut @param {number} _position */
async function askOdds(command, ids, leftOut, _position) {
  /** @param {string} id */
  const ask = async (id) => [id, await oddsWithout({ ...command, targets: id === NOBODY ? [] : [id] }, leftOut)];
  const asked = ids.map(ask);
  askForOdds();
  return { action: command.action, odds: /** @type {Json} */ (Object.fromEntries(await Promise.all(asked))) };
}

/** The actor's effects that count against every target. @param {Json[]} all @param {string} actor @returns {Counted[]} */
function commonTo(all, actor) {
  const lists = all.filter(({ refusal, effects }) => !refusal || effects.length).map(({ effects }) => effects);
  return (lists[0] ?? []).filter(
    (/** @type {Counted} */ each) => each.character === actor && lists.every((list) => list.some(sameAs(each))),
  );
}

/** Whoever it is likely to be meant for comes first. @param {string} character @param {Json} action */
function targetsFor(character, action) {
  const { characters, encounter } = shown.state;
  const isHostile = needsTarget(action, character);
  /** @param {string} id */
  const remoteness = (id) =>
    8 * Number((characters[id].party === characters[character].party) === isHostile) +
    4 * Number(Boolean(characters[id].hidden)) +
    2 * Number(isHostile && characters[id].status !== "alive") +
    Number(!encounter?.order.includes(id));
  return possibleTargets(character, action).sort((a, b) => remoteness(a) - remoteness(b));
}

/**
 * Where an action can be aimed at someone more than once, each tap adds one.
 * @param {Json} draft @param {string} id @param {Json} action @param {Json | undefined} odds @param {() => void} [rollAtOnce]
 */
function targetButtons(draft, id, action, odds, rollAtOnce) {
  const { name, hidden, status } = shown.state.characters[id];
  const times = rollAtOnce ? 0 : draft.targets.filter((/** @type {string} */ each) => each === id).length;
  const repeats = draft.several && action.for_each_target;
  const isFull = draft.several && draft.targets.length >= action.most_targets;
  const drop = () => (draft.targets = draft.targets.toSpliced(draft.targets.lastIndexOf(id), 1));
  const add = () => (draft.targets = [...(draft.several ? draft.targets : []), id]);
  const tap = times && !repeats ? drop : isFull ? () => undefined : add;
  const label =
    name + (hidden ? " (hidden)" : status === "down" ? " (down)" : "") + (repeats && times ? ` ×${times}` : "");
  return [
    button([h("strong", label), h("span.hint", inBrief(odds, action))], rollAtOnce ?? tap, {
      look: "target toggle",
      disabled: isFull && !times,
      "aria-pressed": rollAtOnce ? undefined : times > 0,
      "data-repeats": repeats,
    }),
    repeats && times > 0 && iconButton("minus", `One fewer at ${name}`, drop, { look: "square" }),
  ];
}

/** @param {Json} draft @param {import("./game.js").NamedAction[]} offered */
const actionChoice = (draft, offered) =>
  offered.length > MOST_CHIPS
    ? select(
        draft,
        "name",
        offered.map(({ name }) => [name, capital(name)]),
        { "aria-label": "Action" },
      )
    : h(
        "div.chips",
        offered.map(({ name }) =>
          button(capital(name), () => (draft.name = name), {
            key: name,
            look: "toggle",
            "aria-pressed": name === draft.name,
          }),
        ),
      );

/** @param {string} character */
function outOfReach(character) {
  const lines = beyondReach(character).map(({ name, resource }) => h("li.hint", `${capital(name)} needs ${resource}.`));
  return lines.length > 0 && h("details", h("summary", "Actions that this sheet can't pay for"), h("ul", lines));
}

/** @param {Json} draft @param {string} character @param {Json} action @param {boolean} isAimed @param {string[]} handfuls */
const options = (draft, character, action, isAimed, handfuls) => [
  isAimed && action.most_targets !== 1 && checkbox(draft, "several", "Several targets"),
  shown.seat.real_dice && handfuls.length > 0 && checkbox(draft, "byHand", "Real dice"),
  !isAimed && checkbox(draft, "secret", "Secret"),
  shown.isGm &&
    (!shown.state.characters[character].party || action.rolled_by === "target") &&
    checkbox(draft, "open", "In the open"),
];
