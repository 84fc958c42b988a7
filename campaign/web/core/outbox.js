/**
 * Commands that await an answer. They go one at a time, in order, and each keeps its key, so none acts twice.
 * The tabs of one seat share them: each lists the others', and sends any that its own tab doesn't.
 */

import { Problem } from "./api.js";
import { isPrecondition } from "./preconditions.js";

/** @typedef {{id: string, command: Command, party?: string, epoch: string, at: number, wasSent: boolean}} Envelope */
/** @typedef {{all(): Envelope[], put(letter: Envelope): void, remove(id: string): void}} Store Outlasts the tab. */
/**
 * @typedef {object} Waiting
 * @property {Envelope} envelope
 * @property {boolean} isLate Whether it has waited through an outage, so that whoever tapped has moved on.
 * @property {Promise<true>} late Settles when it becomes late.
 * @property {() => void} delay
 * @property {boolean} isHeld It was left so long ago that it goes only if it is asked for again.
 * @property {boolean} isOwn It was tapped on this page.
 * @property {boolean} mayGo Another tab's goes only once that tab has had its chance, since it has the form to bring back.
 * @property {(entry: Entry) => void} resolve
 * @property {(why: Problem) => void} reject
 */

const RETRY_MS = 1500;
const OTHER_TABS_CHANCE_MS = 3000;
const HELD_AFTER_MS = 3_600_000;
const RESTORED = "The campaign was restored from a backup, so an action that was waiting has been dropped.";
const MAY_HAVE_ARRIVED = "It won't be sent again, but it may have arrived already. The log will show.";

/**
 * A key for what a command asks, without its preconditions and item ids, by which a retry is recognized.
 * @param {Command} command
 */
function intentOf(command) {
  const items = (command.like ?? []).flatMap((/** @type {Json} */ { items }) => items);
  const fields = Object.entries(command).filter(([name]) => !isPrecondition(name, command.type));
  const names = command.like?.map((/** @type {Json} */ { looks }) => looks.name);
  return JSON.stringify([fields.sort(), names], (_, value) => (items.includes(value) ? null : value));
}

export class Outbox {
  /** Oldest first. @type {Waiting[]} */
  waiting = [];
  /**
   * Commands that were refused after an outage. They stay listed until they are dismissed.
   * @type {{envelope: Envelope, problem: Problem}[]}
   */
  refused = [];
  /** @type {((frame: Json) => void) | undefined} */
  #transmit;
  /** @type {Waiting | undefined} */
  #inFlight;
  #store;
  #epoch;
  #report;
  #chance = 0;

  /** @param {Store} store @param {string} epoch @param {(problem: Problem) => void} report Hears refusals of commands that another page left. */
  constructor(store, epoch, report) {
    this.#store = store;
    this.#epoch = epoch;
    this.#report = report;
    this.keepUp();
    for (const waiting of this.waiting) waiting.mayGo = true;
  }

  /** Take in what other tabs have left, and let go of what they have since settled. */
  keepUp() {
    const stored = new Map(this.#store.all().map((envelope) => [envelope.id, envelope]));
    for (const waiting of this.waiting) {
      const envelope = stored.get(waiting.envelope.id);
      stored.delete(waiting.envelope.id);
      if (envelope) waiting.envelope.wasSent ||= envelope.wasSent;
      else if (!waiting.isOwn) this.#remove(waiting);
    }
    for (const envelope of stored.values()) this.#hold(envelope, false).catch(this.#report);
    this.waiting.sort((a, b) => a.envelope.at - b.envelope.at);
    this.#postNext();
  }

  /** A party's commands that have waited through an outage, and will still be sent. @param {string} party */
  lateIn(party) {
    const late = this.waiting.filter(({ isLate, isHeld }) => isLate && !isHeld);
    return late.map(({ envelope }) => envelope).filter((envelope) => (envelope.party ?? party) === party);
  }

  get isOwedAnswer() {
    return this.#inFlight !== undefined;
  }

  /** @param {Command} command @param {string} [party] Where it was tapped. It lands there or nowhere. @returns {Promise<Entry>} */
  send(command, party) {
    // `crypto.randomUUID` is withheld over plain HTTP.
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const at = Math.max(Date.now(), (this.waiting.at(-1)?.envelope.at ?? 0) + 1);
    const envelope = {
      id,
      command: JSON.parse(JSON.stringify(command)),
      party,
      epoch: this.#epoch,
      at,
      wasSent: false,
    };
    this.#store.put(envelope);
    const again = this.refused.find((each) => intentOf(each.envelope.command) === intentOf(envelope.command));
    if (again) this.dismiss(again.problem);
    const answer = this.#hold(envelope, true);
    this.#postNext();
    return answer;
  }

  /** @param {string} id */
  cancel(id) {
    const waiting = this.#find(id);
    if (!waiting) return;
    this.#remove(waiting);
    waiting.reject(
      new Problem({ code: "cancelled", detail: waiting.envelope.wasSent ? MAY_HAVE_ARRIVED : "Cancelled." }),
    );
    this.#postNext();
  }

  /** Send a command that was held back for its age. @param {string} id */
  release(id) {
    const waiting = this.#find(id);
    if (waiting) Object.assign(waiting, { isHeld: false, mayGo: true });
    this.#postNext();
  }

  /** Take a refusal off the list, once it has been read or its command is sent again. @param {unknown} problem */
  dismiss(problem) {
    this.refused = this.refused.filter((each) => each.problem !== problem);
  }

  /** @param {string} epoch @param {(frame: Json) => void} transmit */
  open(epoch, transmit) {
    this.#epoch = epoch;
    this.#transmit = transmit;
    this.keepUp();
  }

  close() {
    this.#transmit = this.#inFlight = undefined;
    clearTimeout(this.#chance);
    for (const waiting of this.waiting) waiting.delay();
  }

  /** @param {Json} frame A `done` or `refused` frame. */
  settle({ id, entry, problem }) {
    const waiting = this.#find(id);
    if (!waiting) return;
    if (problem?.code === "unavailable" || problem?.code === "rate_limited") {
      for (const each of this.waiting) each.delay();
      setTimeout(() => this.#inFlight === waiting && this.#post(waiting), RETRY_MS);
      return;
    }
    if (problem) this.#refuse(waiting, problem);
    else {
      this.#remove(waiting);
      waiting.resolve(entry);
    }
    this.#postNext();
  }

  /** @param {string} id */
  #find(id) {
    return this.waiting.find(({ envelope }) => envelope.id === id);
  }

  /** @param {Envelope} envelope @param {boolean} isOwn @returns {Promise<Entry>} */
  #hold(envelope, isOwn) {
    const isHeld = Date.now() - envelope.at > HELD_AFTER_MS;
    return new Promise((resolve, reject) => {
      const waiting = /** @type {Waiting} */ ({
        envelope,
        isLate: false,
        isHeld,
        isOwn,
        mayGo: isOwn,
        resolve,
        reject,
      });
      waiting.late = new Promise((tell) => {
        waiting.delay = () => {
          waiting.isLate = true;
          tell(true);
        };
      });
      this.waiting.push(waiting);
      if (!this.#transmit || this.#inFlight?.isLate) waiting.delay();
    });
  }

  /** @param {Waiting} waiting */
  #remove(waiting) {
    this.waiting = this.waiting.filter((each) => each !== waiting);
    this.#store.remove(waiting.envelope.id);
    if (this.#inFlight === waiting) this.#inFlight = undefined;
  }

  /** @param {Waiting} waiting @param {{code: string, detail: string}} body */
  #refuse(waiting, body) {
    const problem = new Problem(body, waiting.envelope.command.type);
    this.#remove(waiting);
    if (waiting.isLate) this.refused.push({ envelope: waiting.envelope, problem });
    waiting.reject(problem);
  }

  #postNext() {
    if (this.#inFlight || !this.#transmit) return;
    for (const waiting of this.waiting.filter(({ envelope }) => envelope.epoch !== this.#epoch)) {
      this.#refuse(waiting, { code: "refused", detail: RESTORED });
    }
    const next = this.waiting.find(({ isHeld }) => !isHeld);
    clearTimeout(this.#chance);
    this.#inFlight = next?.mayGo ? next : undefined;
    if (this.#inFlight) this.#post(this.#inFlight);
    else if (next) this.#chance = setTimeout(() => this.#takeOver(), OTHER_TABS_CHANCE_MS);
  }

  /** Send the commands of another tab, which must have been closed or put to sleep. */
  #takeOver() {
    for (const waiting of this.waiting.filter(({ mayGo }) => !mayGo)) {
      waiting.mayGo = true;
      waiting.delay();
    }
    this.#postNext();
  }

  /** @param {Waiting} waiting */
  #post({ envelope }) {
    envelope.wasSent = true;
    this.#store.put(envelope);
    this.#transmit?.({ type: "command", id: envelope.id, command: envelope.command, in_party: envelope.party });
  }
}
