/** What Era adds to the pages. */

import { gearOf, h, openAttack, openCheck, shown, signed, spoken, titled } from "campaign";
import { arrowChoice } from "./arrow-choice.js";
import { boundQort, damageByRange } from "./charts.js";
import { fields, offers } from "./forms.js";
import { boundElsewhere, partyQort, printedQort, qortMeter } from "./qort.js";
import { quiver } from "./quiver.js";

/** @param {Character} character @returns {Choice[]} */
const modifiers = ({ attributes = {} }) =>
  Object.entries(attributes).map(([name, value]) => [`@${name}`, `${name} ${signed(value)}`]);

/** @type {Contest} */
const SHOT = {
  type: "shoot",
  label: "Shoot",
  arms: "bow",
  fields: ["yards"],
  preset: { yards: 30 },
  modifiers,
  control: { fields: ["arrow", "grains"], make: arrowChoice, isReady: ({ arrow }) => arrow },
  remembered: ["yards", "arrowSort"],
};

/** @type {Contest[]} */
const MELEE = [
  { type: "strike", label: "Strike", arms: "weapon", unarmed: "Fists", modifiers },
  { type: "maneuver", label: "Maneuver", fields: ["move"], preset: { move: "push" }, modifiers },
];

/** @type {Contest[]} */
const CHECKS = [
  { type: "check", label: "Opposed check", fields: ["label"], modifiers },
  { type: "dog_throw", label: "Dog throw", fields: ["skill", "difficulty", "label"] },
];

/** @param {string} id */
const hasBow = (id) => gearOf(id).some(([, { kind, place }]) => kind === "bow" && place === "carried");

/** @param {string} id */
const attack = (id) =>
  /** @type {const} */ ({
    label: "Attack",
    icon: "sword",
    isQuick: true,
    run: () => openAttack(id, hasBow(id) ? [SHOT, ...MELEE] : MELEE),
  });

/** @type {RuleSetPages} */
export default {
  meters: qortMeter,
  printed: printedQort,
  facts: ({ armor = "none", fatigue }) => [
    ...(armor === "none" ? [] : [{ path: "armor", label: "Armor", value: titled(armor) }]),
    ...(fatigue ? [{ path: "fatigue", label: "Fatigue", value: fatigue }] : []),
  ],
  panels: (id) => [quiver(id), boundElsewhere(id)],
  deeds: (id) => [
    ...(shown.state.characters[id].status === "alive" ? [attack(id)] : []),
    { label: "Check", icon: "die", run: () => openCheck(id, CHECKS) },
  ],
  tally: partyQort,
  charted: ({ qort }) =>
    qort?.total > 0 ? { "qort.available": "Available Q'ort", "qort.bound": "Bound Q'ort" } : undefined,
  charts: () => [boundQort(), damageByRange()],

  itemKinds: {
    bow: { fields: ["draw", "thresholds"], magic: ["str_bonus", "aim_bonus", "range_bonus", "acts_as_draw"] },
    arrow: { fields: ["grains"], magic: ["acts_as_grains"], hasPanel: true },
    weapon: { fields: ["impact", "finds_gaps", "thresholds"] },
  },
  itemTraits: {
    draw: (pounds) => `${pounds} lb`,
    acts_as_draw: (pounds) => `acts as ${pounds} lb`,
    grains: (grains) => `${grains} grains`,
    acts_as_grains: (grains) => `acts as ${grains}`,
    str_bonus: (bonus) => `${signed(bonus)} STR`,
    aim_bonus: (bonus) => `${signed(bonus)} aim`,
    range_bonus: (bonus) => `${signed(bonus)} range`,
    impact: (impact) => `impact ${impact}`,
    finds_gaps: (does) => (does ? "finds gaps" : ""),
    thresholds: (needs) =>
      Object.entries(needs)
        .map((need) => need.join(" "))
        .join(", "),
    enchantment: ({ spell }) => spoken(spell),
  },
  itemMark: ({ enchantment }) => enchantment && spoken(enchantment.spell),
  itemNote: ({ enchantment }) => enchantment && h("p.hint", `Engraved: “${enchantment.phrase}”`),
  itemHelp: "A bow needs its draw, an arrow its grains, and a weapon its damage.",
  rollsDamage: true,

  fields,
  offers,
  spellings: { qort: "Q'ort", str: "STR", dyne: "DynE" },
  savedRolls: ["2d10"],
};
