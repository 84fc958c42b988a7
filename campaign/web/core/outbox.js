/** Commands that await an answer. Each keeps its key through reconnects and reloads, so none acts twice. */

import { campaignId, Problem } from "./api.js";
import { kept } from "./kept.js";
import { DOUBLE_TAP_MS } from "./taps.js";

/** @typedef {{id: string, command: Command}} Letter */

const RETRY_MS = 1500;
const RESTORED = "The campaign was restored from a backup, so an action that was waiting has been dropped.";

export class Outbox {
  /** @type {Map<string, Letter & {answer: Promise<Entry>, resolve(entry: Entry): void, reject(why: Problem): void}>} */
  #waiting = new Map();
  /** @type {{text: string, at: number, answer: Promise<Entry>} | undefined} */
  #latest;
  /** @type {((frame: Json) => void) | undefined} */
  #transmit;
  #shelf;

  /** @param {string} seat @param {(problem: Problem) => void} report Hears refusals of commands from before a reload. */
  constructor(seat, report) {
    const empty = { epoch: "", letters: /** @type {Letter[]} */ ([]) };
    this.#shelf = kept(`outbox:${campaignId}:${seat}`, empty, "sessionStorage");
    for (const letter of this.#shelf.get().letters) this.#hold(letter).catch(report);
  }

  get size() {
    return this.#waiting.size;
  }

  /** The same command again, while the first is waiting or only just sent, is the same action. @param {Command} command */
  send(command) {
    const text = JSON.stringify(command);
    const latest = this.#latest;
    if (latest?.text === text && performance.now() - latest.at < DOUBLE_TAP_MS) return latest.answer;
    const twin = [...this.#waiting.values()].at(-1);
    if (twin && JSON.stringify(twin.command) === text) return twin.answer;
    // `crypto.randomUUID` is withheld over plain HTTP.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const answer = this.#hold({ id, command: JSON.parse(text) });
    this.#latest = { text, at: performance.now(), answer };
    this.#save();
    this.#post(id);
    return answer;
  }

  /** @param {string} epoch @param {(frame: Json) => void} transmit */
  open(epoch, transmit) {
    if (epoch !== this.#shelf.get().epoch) {
      for (const { reject } of this.#waiting.values()) reject(new Problem({ code: "refused", detail: RESTORED }));
      this.#waiting.clear();
      this.#save(epoch);
    }
    if (this.#transmit) return;
    this.#transmit = transmit;
    for (const id of this.#waiting.keys()) this.#post(id);
  }

  close() {
    this.#transmit = undefined;
  }

  /** @param {Json} frame A `done` or `refused` frame. */
  settle({ id, entry, problem }) {
    if (problem?.code === "unavailable" || problem?.code === "rate_limited") {
      setTimeout(() => this.#post(id), RETRY_MS);
      return;
    }
    if (problem) this.#waiting.get(id)?.reject(new Problem(problem));
    else this.#waiting.get(id)?.resolve(entry);
    this.#waiting.delete(id);
    this.#save();
  }

  /** @param {Letter} letter */
  #hold(letter) {
    const settlers = { resolve: (/** @type {Entry} */ _) => {}, reject: (/** @type {Problem} */ _) => {} };
    /** @type {Promise<Entry>} */
    const answer = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
    this.#waiting.set(letter.id, { ...letter, answer, ...settlers });
    return answer;
  }

  /** @param {string} id */
  #post(id) {
    const letter = this.#waiting.get(id);
    if (letter) this.#transmit?.({ type: "command", id, command: letter.command });
  }

  #save(epoch = this.#shelf.get().epoch) {
    this.#shelf.set({ epoch, letters: [...this.#waiting.values()].map(({ id, command }) => ({ id, command })) });
  }
}
