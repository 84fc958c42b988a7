/** A socket that comes back by itself: after a restart, a lost network or a phone's sleep. */

import { C, token } from "./api.js";

const WATCH_MS = 4000;
const QUIET_MS = 12_000;
const LONGEST_WAIT_MS = 3000;
const FINAL_CLOSE = 1008;

/**
 * @param {{hear(frame: Json): void, lost(isFinal: boolean): void, isOwedAnswer(): boolean}} listener
 * @returns {(frame: Json) => void} Sends a frame, if the socket is open.
 */
export function keepConnected(listener) {
  /** @type {WebSocket | undefined} */
  let socket;
  let failures = 0;
  let retry = 0;
  let isOver = false;
  let activeAt = 0;
  let watchedAt = Date.now();

  function connect() {
    if (isOver) return;
    drop();
    activeAt = Date.now();
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${C}/live`);
    socket.onopen = () => send({ type: "hello", token, notices: true });
    socket.onmessage = ({ data }) => {
      activeAt = Date.now();
      for (const frame of [JSON.parse(data)].flat()) {
        if (frame.type === "state") failures = 0;
        listener.hear(frame);
      }
    };
    socket.onclose = ({ code }) => {
      isOver = code === FINAL_CLOSE;
      drop();
      retry = setTimeout(connect, Math.min(LONGEST_WAIT_MS, 200 * 2 ** failures++) * (0.5 + Math.random() / 2));
    };
  }

  function drop() {
    clearTimeout(retry);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = undefined;
    listener.lost(isOver);
  }

  /** @param {Json} frame */
  function send(frame) {
    if (socket?.readyState !== WebSocket.OPEN) return;
    socket.send(JSON.stringify(frame));
    activeAt = Date.now();
  }

  /** A dead socket can look open for minutes, and a page can't see pings. */
  function watch() {
    const hasSlept = Date.now() - watchedAt > WATCH_MS * 3 && !document.hidden;
    watchedAt = Date.now();
    if (hasSlept) return connect();
    if (!socket || Date.now() - activeAt < QUIET_MS) return;
    if (listener.isOwedAnswer() || socket.readyState !== WebSocket.OPEN) return connect();
    activeAt = Date.now();
    fetch("/healthz", { signal: AbortSignal.timeout(WATCH_MS * 2) }).catch(connect);
  }

  setInterval(watch, WATCH_MS);
  addEventListener("online", connect);
  addEventListener("offline", connect);
  document.addEventListener("visibilitychange", () => document.hidden || (socket ? watch() : connect()));
  connect();
  return send;
}
