/** A socket that comes back by itself: after a restart, a lost network or a phone's sleep. */

import { C, token } from "./api.js";
import { chosenParty } from "./party.js";

const WATCH_MS = 1000;
const ASLEEP_MS = 5000;
const QUIET_MS = 12_000;
const SHORTEST_PATIENCE_MS = 1000;
const LONGEST_PATIENCE_MS = 8000;
const KNOCK_MS = 700;
const LONGEST_WAIT_MS = 3000;
const FINAL_CLOSE = 1008;

/** @param {number} patience @returns {Promise<"up" | "down" | "silent">} */
const health = (patience) =>
  fetch("/healthz", { signal: AbortSignal.timeout(patience) }).then(
    ({ ok }) => (ok ? "up" : "down"),
    ({ name }) => (name === "TimeoutError" ? "silent" : "down"),
  );

/** @param {ArrayBuffer} data */
const gunzipped = (data) => new Response(new Response(data).body?.pipeThrough(new DecompressionStream("gzip"))).text();

/**
 * @param {{hear(frame: Json): void, lost(isFinal: boolean): void, isOwedAnswer(): boolean}} listener
 * @returns {((frame: Json) => void) & {renew(): void}} Sends a frame, if the socket is open.
 */
export function keepConnected(listener) {
  /** @type {WebSocket | undefined} */
  let socket;
  let failures = 0;
  let retry = 0;
  /** Counts fresh starts, so that the answer to a request from before one is ignored. */
  let round = 0;
  /** @type {Promise<unknown> | undefined} */
  let unpacking;
  let isOver = false;
  let activeAt = 0;
  let watchedAt = Date.now();

  /** @param {WebSocket} [begun] */
  function connect(begun) {
    if (isOver) return;
    drop();
    activeAt = Date.now();
    socket = begun ?? new WebSocket(`${location.origin.replace("http", "ws")}${C}/live`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      clearTimeout(retry);
      send({ type: "hello", token, notices: true, gzip: true, in_party: chosenParty.get() });
    };
    socket.onmessage = ({ data }) => {
      activeAt = Date.now();
      if (typeof data === "string") inTurn(() => hear(data));
      else inTurn(hear, gunzipped(data));
    };
    socket.onclose = ({ code }) => inTurn(() => closed(code));
  }

  /**
   * Take over the socket that `opening.js` opened. Its frames are passed on once the caller is ready, before any new
   * one.
   * @param {{socket: WebSocket, events: any[]}} line
   */
  function takeOver({ socket: begun, events }) {
    connect(begun);
    queueMicrotask(() => {
      for (const event of events.splice(0)) {
        if (event.type === "close") begun.onclose?.(event);
        else begun.onmessage?.(event);
      }
    });
  }

  /** What comes behind a compressed frame waits until that is unpacked. @param {(text: string) => void} take @param {Promise<string>} [text] */
  function inTurn(take, text) {
    if (!text && !unpacking) return take("");
    const asked = round;
    const turn = Promise.all([text, unpacking]).then(
      ([whole = ""]) => {
        if (unpacking === turn) unpacking = undefined;
        if (asked === round) take(whole);
      },
      () => asked === round && closed(),
    );
    unpacking = turn;
  }

  /** @param {string} text */
  function hear(text) {
    for (const frame of [JSON.parse(text)].flat()) {
      if (frame.type === "state") failures = 0;
      listener.hear(frame);
    }
  }

  /** @param {number} [code] */
  function closed(code) {
    isOver = code === FINAL_CLOSE;
    drop();
    knockAfter(Math.min(LONGEST_WAIT_MS, 200 * 2 ** failures++));
  }

  /** @param {number} wait @param {number} [patience] */
  function knockAfter(wait, patience) {
    retry = setTimeout(() => knock(patience), wait * (0.5 + Math.random() / 2));
  }

  /** Firefox holds back a socket for up to a minute after others have failed. So one is tried only if a request works. */
  async function knock(patience = SHORTEST_PATIENCE_MS) {
    if (isOver) return;
    drop();
    const asked = round;
    const answer = await health(patience);
    if (asked !== round) return;
    if (answer === "up") connect();
    else if (answer === "down") knockAfter(KNOCK_MS);
    else knockAfter(0, Math.min(LONGEST_PATIENCE_MS, patience * 2));
  }

  /** After a sleep or on another network, the old socket may be dead and look open. Asking takes as long as a new one. */
  function wake() {
    failures = 0;
    watchedAt = Date.now();
    connect();
    // The radio may have woken later than the page, and lost this try.
    retry = setTimeout(knock, SHORTEST_PATIENCE_MS);
  }

  /** Reconnect, to send a different hello. Nothing is wrong, so the listener hears of no loss. */
  function renew() {
    drop(true);
    connect();
  }

  function drop(isQuiet = false) {
    clearTimeout(retry);
    round += 1;
    unpacking = undefined;
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
    if (!isQuiet) listener.lost(isOver);
  }

  /** @param {Json} frame */
  function send(frame) {
    if (socket?.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(frame));
    activeAt = Date.now();
  }

  /** A dead socket can look open for minutes, and a page can't see pings. */
  async function watch() {
    if (Date.now() - watchedAt > ASLEEP_MS && !document.hidden) return wake();
    watchedAt = Date.now();
    if (!socket || Date.now() - activeAt < QUIET_MS) return;
    if (listener.isOwedAnswer() || socket.readyState !== WebSocket.OPEN) return knock();
    activeAt = Date.now();
    const asked = round;
    if ((await health(LONGEST_PATIENCE_MS)) !== "up" && asked === round) knock();
  }

  setInterval(watch, WATCH_MS);
  addEventListener("online", wake);
  addEventListener("offline", () => knock());
  addEventListener("pageshow", (event) => event.persisted && wake());
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  // From Wi-Fi to mobile data there is no moment offline. Only Android tells of it, among its guesses at the speed.
  const network = /** @type {{connection?: EventTarget & {type?: string}}} */ (globalThis.navigator)?.connection;
  let type = network?.type;
  network?.addEventListener("change", () => {
    if (type !== network.type) wake();
    type = network.type;
  });
  const line = globalThis.opening?.line;
  // Its hello names no party.
  if (line && !chosenParty.get()) takeOver(line);
  else {
    line?.socket.close();
    connect();
  }
  return Object.assign(send, { renew });
}
