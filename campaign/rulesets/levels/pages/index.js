/** What Levels adds to the pages. */

import { atHand, gearChoices, openAttack, openCheck, shown, titled } from "campaign";

/** @type {Contest[]} */
const ATTACKS = [
  { type: "fire", label: "Fire", arms: "gun", fields: ["skill"] },
  { type: "burst", label: "Burst", arms: "gun", fields: ["width_feet", "targets"] },
];

/** @type {Contest[]} */
const CHECKS = [{ type: "level_check", label: "Level check", fields: ["skill", "beat"] }];

const LADDER = ["Inept", "Novice", "Trained", "Skilled", "Expert", "Master"];

/** @param {number} level On the campaign's ladder, which may lack the lowest rung. */
function levelNamed(level) {
  const rung = level + LADDER.length - shown.state.house.ladder;
  return `${LADDER[rung - 1]}, d${2 * rung}`;
}

const armors = () => Object.entries(shown.state.house.armors ?? {});

/** @param {string} [id] */
const isStanding = (id = "") => shown.state.characters[id]?.status === "alive";

/** @param {Item} item */
const mayReload = ({ loaded, owner }) => loaded !== undefined && isStanding(owner);

/** @param {string} id */
const attack = (id) =>
  /** @type {const} */ ({ label: "Attack", icon: "sword", isQuick: true, run: () => openAttack(id, ATTACKS) });

/** @type {RuleSetPages} */
export default {
  facts: ({ levels = {}, armor = "none" }) => [
    ...Object.entries(levels).map(([name, level]) => ({
      path: `levels.${name}`,
      label: name,
      value: levelNamed(level),
    })),
    ...(armor === "none" ? [] : [{ path: "armor", label: "Armor", value: titled(armor) }]),
  ],
  deeds: (id) => [
    ...(isStanding(id) && atHand("gun")({ character: id }).length ? [attack(id)] : []),
    { label: "Check", icon: "die", run: () => openCheck(id, CHECKS) },
  ],

  itemKinds: { gun: { fields: ["rate", "damage", "ammunition"] } },
  itemTraits: { rate: (rate) => `rate ${rate}`, loaded: (rounds) => `${rounds} loaded` },
  rollsDamage: true,

  fields: {
    levels: { isRare: true },
    skill: { suggestions: ({ character }) => Object.keys(shown.state.characters[character]?.levels ?? {}) },
    armor: { suggestions: () => armors().map(([name]) => name) },
    gun: { choices: atHand("gun"), isDependent: true },
    "reload.item": { choices: () => gearChoices(mayReload) },
  },
  offers: {
    reload: { icon: "loop", when: mayReload },
    define_armor: {
      label: "Your own armors",
      defined: () => Object.fromEntries(armors().map(([name, soak]) => [name, { soak }])),
      describe: ({ soak }) => [`soaks with ${soak}`],
    },
  },
  verdict: ({ hits }) => hits && "Burst",
};
