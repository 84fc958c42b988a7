/** Taking an action: each target shows its odds, and a tap on one rolls. */

import {
  button,
  C,
  call,
  capital,
  checkbox,
  dialogForm,
  explained,
  facesInput,
  filledIn,
  h,
  live,
  nameOf,
  openDialog,
  percent,
  remote,
  segments,
  send,
  shown,
  stepper,
} from "campaign";
import { actionsOf, inFull, needsTarget, possibleTargets, takesAdvantage, takesTarget } from "./game.js";

const FIRST_ODDS = 8;
/** A seat may have 50 reads unanswered. */
const MOST_ODDS = 48;
const NOBODY = "";
const LABELS = { modifiers: "Modifier", "dice.roll": "Roll", "dice.damage": "Damage", "dice.heals": "Healing" };

/** @type {Choice[]} */
export const EDGES = [
  ["", "Plain"],
  ["advantage", "Advantage"],
  ["disadvantage", "Disadvantage"],
];

/** Each character's last action, which is chosen again. @type {Map<string, string>} */
const habits = new Map();

/** @param {string} character @param {{name?: string, value?: string, edge?: string, above?: () => Child}} [options] */
export function openAction(character, { name, value, edge = "", above } = {}) {
  /** @type {Json} */
  const draft = { name: name ?? habits.get(character), edge, targets: [], dice: {} };
  const [firstOdds, laterOdds] = [remote(askOdds), remote(askOdds)];
  let position = live.position;
  openDialog(name ? `${nameOf(character)}: ${value ?? name}` : `${nameOf(character)} acts`, (dialog) => {
    const offered =
      value && name ? [{ name, action: inFull(shown.state.game?.actions?.[name] ?? {}) }] : actionsOf(character);
    const chosen = offered.find((each) => each.name === draft.name) ?? (name ? undefined : offered[0]);
    if (!chosen) return h("p.empty", `${nameOf(character)} can't do that now.`);
    const { action } = chosen;
    if (draft.setUpFor !== chosen.name)
      Object.assign(draft, { name: chosen.name, setUpFor: chosen.name, several: action.rolled_by === "target" });
    const ids = takesTarget(action) ? targetsFor(character, action) : [NOBODY];
    draft.targets = draft.targets.filter((/** @type {string} */ id) => ids.includes(id));
    if (!throwsDice(action)) draft.byHand = false;
    const isAtOnce = takesTarget(action) && !draft.several && !draft.byHand;
    const command = { type: "act", character, action: chosen.name, value, ...adjustments(draft, action) };
    /** @param {string[]} targets */
    const roll = (targets) => {
      habits.set(character, chosen.name);
      return send({ ...command, targets, ...manner(draft, action) });
    };
    /** @param {string} id */
    const tap = (id) => () => {
      if (isAtOnce) return dialog.attempt(() => roll([id]));
      const others = draft.targets.filter((/** @type {string} */ each) => each !== id);
      draft.targets = others.length < draft.targets.length ? others : [...(draft.several ? others : []), id];
    };
    if (!dialog.isBusy) position = live.position;
    const asked = [...new Set(ids.map(alike(ids)))];
    const answer = firstOdds(command, asked.slice(0, FIRST_ODDS), position);
    // The likeliest targets don't wait for the rest.
    const rest = answer.isStale ? [] : asked.slice(FIRST_ODDS, MOST_ODDS);
    const later = rest.length ? laterOdds(command, rest, position) : undefined;
    /** @type {Record<string, Json>} */
    const known = answer.isStale ? {} : { ...answer.value, ...(!later?.isStale && later?.value) };
    const body = [
      above?.(),
      !name && actionChoice(draft, offered),
      action.text && h("p.hint.written", action.text),
      action.roll && takesAdvantage(action) && segments(draft, "edge", "Advantage", EDGES),
      h(
        "div.adjustments",
        action.roll && stepper(draft, "modifier", LABELS.modifiers),
        options(draft, character, action),
      ),
      h(
        "div.stack",
        { role: "group", "aria-label": "The odds", "aria-busy": answer.isStale },
        takesTarget(action)
          ? h(
              "div.targets",
              ids.map((id) =>
                button([h("strong", targetName(id)), h("span.hint", inBrief(known[alike(ids)(id)], action))], tap(id), {
                  key: id,
                  look: "target toggle",
                  "aria-pressed": isAtOnce ? undefined : draft.targets.includes(id),
                }),
              ),
              !ids.length && h("p.empty", "There is nobody to use it on."),
            )
          : inDetail(known[NOBODY]),
        [...new Set(Object.values(known).map((each) => each.assumes))].map((text) => text && h("p.hint", text)),
      ),
    ];
    const disabled = takesTarget(action) && !draft.targets.length;
    const beside = isAtOnce && h("span.hint.grow", "Tap a target to roll.");
    return dialogForm(dialog, body, "Roll", () => roll(draft.targets), {
      disabled,
      above: draft.byHand && realDice(draft, action),
      beside,
      labels: LABELS,
      look: isAtOnce ? "gone" : undefined,
    });
  });
}

/** To a player, all foes have the same odds, so one stands for the rest. @param {string[]} ids */
const alike = (ids) => (/** @type {string} */ id) => {
  const isUnknown = (/** @type {string} */ each) => each !== NOBODY && !shown.state.characters[each].hp;
  return isUnknown(id) ? /** @type {string} */ (ids.find(isUnknown)) : id;
};

/** @param {Command} command @param {string[]} ids @param {number} _position @returns {Promise<Record<string, Json>>} */
async function askOdds(command, ids, _position) {
  /** @param {string} id */
  const ask = (id) =>
    call("POST", `${C}/odds`, { ...command, targets: id === NOBODY ? [] : [id] }).then(
      (odds) => [id, odds],
      (problem) => [id, { refusal: explained(problem, LABELS) }],
    );
  return Object.fromEntries(await Promise.all(ids.map(ask)));
}

/** Whoever it is likely to be meant for comes first. @param {string} character @param {Json} action */
function targetsFor(character, action) {
  const { characters, encounter } = shown.state;
  const isHostile = needsTarget(action);
  /** @param {string} id */
  const remoteness = (id) =>
    8 * Number((characters[id].party === characters[character].party) === isHostile) +
    4 * Number(Boolean(characters[id].hidden)) +
    2 * Number(isHostile && characters[id].status !== "alive") +
    Number(!encounter?.order.includes(id));
  return possibleTargets(character, action).sort((a, b) => remoteness(a) - remoteness(b));
}

/** @param {string} id */
function targetName(id) {
  const { name, hidden, status } = shown.state.characters[id];
  return name + (hidden ? " (hidden)" : status === "down" ? " (down)" : "");
}

/** @param {Json} draft @param {import("./game.js").NamedAction[]} offered */
const actionChoice = (draft, offered) =>
  h(
    "div.chips",
    offered.map(({ name }) =>
      button(capital(name), () => (draft.name = name), {
        key: name,
        look: "toggle",
        "aria-pressed": name === draft.name,
      }),
    ),
  );

/** @param {Json} action */
const throwsDice = ({ roll, damage, heals }) => Boolean(roll || damage || heals);

/** What changes the odds. @param {Json} draft @param {Json} action */
const adjustments = ({ edge, modifier }, action) => ({
  ...(edge && takesAdvantage(action) && { [edge]: true }),
  ...(modifier && action.roll && { modifiers: [modifier] }),
});

/** What doesn't. @param {Json} draft @param {Json} action */
function manner({ byHand, dice, open, secret }, action) {
  const real = Object.entries(dice).filter(([name]) => byHand && action[name] !== undefined);
  return { dice: filledIn(Object.fromEntries(real)), open, secret: secret && !takesTarget(action) };
}

/** @param {Json} draft @param {string} character @param {Json} action */
const options = (draft, character, action) =>
  h(
    "div.chips",
    takesTarget(action) && checkbox(draft, "several", "Several targets"),
    shown.seat.real_dice && throwsDice(action) && checkbox(draft, "byHand", "Real dice"),
    !takesTarget(action) && checkbox(draft, "secret", "Secret"),
    shown.isGm &&
      (!shown.state.characters[character].party || action.rolled_by === "target") &&
      checkbox(draft, "open", "In the open"),
  );

/** @param {Json} draft @param {Json} action */
const realDice = ({ dice }, { roll, rolled_by, damage, heals }) =>
  h(
    "div.handfuls",
    roll && (shown.isGm || rolled_by !== "target") && facesInput(dice, "roll", LABELS["dice.roll"]),
    damage && facesInput(dice, "damage", LABELS["dice.damage"]),
    heals !== undefined && facesInput(dice, "heals", LABELS["dice.heals"]),
    h("p.hint", "The server rolls any that you leave empty."),
  );

/** A save's dice are the target's, whose failure is the action's success. @param {Json} action */
const aim = ({ rolled_by, damage }) => (rolled_by === "target" ? "fail the save" : damage ? "hit" : "succeed");

/** @param {Json | undefined} odds @param {Json} action */
function inBrief(odds, action) {
  const { chance, on_hit, distribution, drop, refusal } = odds ?? {};
  const parts = [
    chance !== undefined && action.roll && `${percent(chance)} to ${aim(action)}`,
    on_hit && `${on_hit.mean.toFixed(1)} damage`,
    !action.roll && !action.damage && distribution && `heals ${distribution.mean.toFixed(1)}`,
    drop > 0 && `${percent(drop)} to drop`,
  ];
  return refusal ?? (parts.filter(Boolean).join(" · ") || "\u00a0");
}

/** @param {Json | undefined} odds */
function inDetail({ results, distribution, refusal } = {}) {
  /** @param {string} number @param {string} meaning */
  const odd = (number, meaning) => h("p.odd", h("strong", number), h("span.hint", meaning));
  return h(
    "div.odds",
    refusal && h("p.hint", refusal),
    results
      ? Object.entries(results).map(([name, chance]) => odd(percent(chance), name))
      : distribution && odd(distribution.mean.toFixed(1), "on average"),
  );
}
