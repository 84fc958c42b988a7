/** An effect as a list of lines that each do one thing, and back again. */

/**
 * How a key of an effect becomes lines: one for `each` of its names, one for each of its `parts`, or else one in all.
 * @typedef {object} Shape
 * @property {boolean} [each]
 * @property {Record<string, Shape>} [parts] The keys of each part.
 * @property {boolean} [holdsRecords] Each of its names has keys of its own.
 * @property {boolean} [isFlag] The line is all there is to say.
 */
/** @typedef {{id: number, key?: string, name?: string, value?: any}} Line */

const [ONE, EACH, FLAG] = [{}, { each: true }, { isFlag: true }];
const TO_DAMAGE = { damage_taken: EACH, resistance: EACH, weakness: EACH };

/** @type {Record<string, Shape>} */
const ROLL_CHANGE = {
  add: ONE,
  advantage: FLAG,
  disadvantage: FLAG,
  no_advantage: FLAG,
  damage: EACH,
  after: ONE,
  heals: ONE,
  heals_most: FLAG,
  times: ONE,
  negates: FLAG,
  total: ONE,
  result: ONE,
  turns: EACH,
  deals: EACH,
  ...TO_DAMAGE,
  unless: ONE,
  when: ONE,
  from_source: FLAG,
  imposed: FLAG,
  once: FLAG,
};

/** @type {Record<string, Shape>} */
export const BASE_EFFECT = {
  add: EACH,
  set: EACH,
  at_least: EACH,
  rolls: { parts: ROLL_CHANGE },
  against: { parts: ROLL_CHANGE },
  ...TO_DAMAGE,
  wounds_source: FLAG,
  immune: ONE,
  forbids: ONE,
  on: EACH,
  grants: ONE,
  resources: { each: true, holdsRecords: true },
  includes: ONE,
  ends: ONE,
  text: ONE,
};

/** @type {Record<string, Shape>} */
export const EFFECT = { ...BASE_EFFECT, levels: { parts: BASE_EFFECT }, max_level: ONE };

let made = 0;

/** @param {any} value */
const sent = (value) => (typeof value?.toSend === "function" ? value.toSend() : value);

export class Lines {
  /** @param {Record<string, Shape>} shapes @param {Json} [effect] */
  constructor(shapes, effect = {}) {
    this.shapes = shapes;
    /** @type {Line[]} */
    this.lines = [];
    /** The keys that no line stands for, such as the tags of a change to rolls. @type {Json} */
    this.rest = {};
    for (const [key, value] of Object.entries(effect)) {
      const shape = Object.hasOwn(shapes, key) && shapes[key];
      if (!shape) this.rest[key] = value;
      else if (shape.parts) for (const part of value) this.add({ key, value: new Lines(shape.parts, part) });
      else if (shape.holdsRecords)
        for (const [name, each] of Object.entries(value)) this.add({ key, name, value: new Lines({}, each) });
      else if (shape.each) for (const [name, each] of Object.entries(value)) this.add({ key, name, value: each });
      else if (value || !shape.isFlag) this.add({ key, value });
    }
  }

  /** @param {Omit<Line, "id">} [line] */
  add(line) {
    this.lines.push({ id: ++made, ...line });
  }

  /** Make a line do something else, from a fresh start. @param {Line} line @param {string | undefined} key */
  turn(line, key) {
    const { parts, holdsRecords } = key ? this.shapes[key] : {};
    Object.assign(line, { key, name: undefined, value: parts || holdsRecords ? new Lines(parts ?? {}) : undefined });
    if (parts) line.value.add();
  }

  /** The keys that a line may have. Most can be said only once. @param {Line} line */
  keysFor(line) {
    const isTaken = (/** @type {string} */ key) => this.lines.some((each) => each !== line && each.key === key);
    return Object.keys(this.shapes).filter((key) => this.shapes[key].each || this.shapes[key].parts || !isTaken(key));
  }

  /** @returns {Json | undefined} */
  toSend() {
    const effect = Object.fromEntries(Object.entries(this.rest).map(([key, value]) => [key, sent(value)]));
    for (const { key, name = "", value } of this.lines) {
      if (!key) continue;
      const { parts, each, isFlag, holdsRecords } = this.shapes[key];
      // A level that does nothing still holds its place.
      if (parts) effect[key] = [...(effect[key] ?? []), sent(value) ?? {}];
      else if (!each) effect[key] = isFlag || sent(value);
      else if (Object.hasOwn(effect[key] ?? {}, name))
        throw new Error(`Two lines of one kind are both about “${name.replace("_", " ")}”. Make them one.`);
      else effect[key] = { ...effect[key], [name]: holdsRecords ? (sent(value) ?? {}) : value };
    }
    const said = Object.entries(effect).filter(([, value]) => value !== undefined);
    return said.length ? Object.fromEntries(said) : undefined;
  }
}
