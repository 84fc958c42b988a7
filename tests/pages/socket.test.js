import "./address.js";
import assert from "node:assert/strict";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { keepConnected } from "../../campaign/web/core/socket.js";

/** Connects, with the clock and the far end of each socket in the test's hands. */
function connect(t, isOwedAnswer = () => false) {
  t.mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"] });
  const [sockets, heard, losses] = [[], [], []];
  globalThis.WebSocket = class {
    static OPEN = 1;
    sent = [];
    constructor(url) {
      this.url = url;
      sockets.push(this);
    }
    send(text) {
      this.sent.push(JSON.parse(text));
    }
    close() {
      this.readyState = 3;
    }
    accept() {
      this.readyState = 1;
      this.onopen();
    }
  };
  globalThis.document = new EventTarget();
  globalThis.addEventListener = () => {};
  const send = keepConnected({ hear: (frame) => heard.push(frame), lost: (is) => losses.push(is), isOwedAnswer });
  const server = { isUp: true };
  globalThis.fetch = async () => ({ ok: server.isUp });
  const wait = async (seconds) => {
    for (let passed = 0; passed < seconds * 10; passed++) {
      t.mock.timers.tick(100);
      await new Promise(setImmediate);
    }
  };
  return { server, sockets, heard, losses, send, wait };
}

test("the token goes in the first frame and not in the address", (t) => {
  const { sockets, send } = connect(t);
  send({ type: "command" });
  sockets[0].accept();
  assert.equal(sockets[0].url, "ws://table.test/api/campaigns/orcs/live");
  assert.deepEqual(sockets[0].sent, [{ type: "hello", token: "secret", notices: true, gzip: true }]);
});

test("frames that come together are heard one by one", (t) => {
  const { sockets, heard } = connect(t);
  sockets[0].onmessage({ data: '[{"type": "entry"}, {"type": "done"}]' });
  assert.deepEqual(heard, [{ type: "entry" }, { type: "done" }]);
});

const until = async (isSo) => {
  while (!isSo()) await new Promise(setImmediate);
};

test("what follows a compressed frame waits for it, the socket's closing included", async (t) => {
  const { sockets, heard, losses } = connect(t);
  sockets[0].onmessage({ data: gzipSync('{"type": "state"}') });
  sockets[0].onmessage({ data: '{"type": "refused"}' });
  sockets[0].onclose({ code: 1008 });
  await until(() => losses.length);
  assert.deepEqual([heard, losses], [[{ type: "state" }, { type: "refused" }], [true]]);
});

test("a compressed frame of a socket that was given up is never heard", async (t) => {
  const { sockets, heard, send } = connect(t);
  sockets[0].onmessage({ data: gzipSync('{"type": "state", "position": 1}') });
  send.renew();
  sockets[1].onmessage({ data: gzipSync(`{"type": "state", "position": 2}${" ".repeat(1e6)}`) });
  await until(() => heard.length);
  assert.deepEqual(heard, [{ type: "state", position: 2 }]);
});

test("a frame that can't be unpacked ends its socket", async (t) => {
  const { sockets, heard, losses } = connect(t);
  sockets[0].onmessage({ data: new Uint8Array(40) });
  sockets[0].onmessage({ data: '{"type": "entry"}' });
  await until(() => losses.length);
  assert.deepEqual([heard, losses], [[], [false]]);
});

/** A socket as `opening.js` leaves it. */
function begun(t, ...events) {
  const socket = { readyState: 1, close: () => (socket.readyState = 3) };
  globalThis.opening = { line: { socket, events } };
  t.after(() => delete globalThis.opening);
  return socket;
}

test("the socket that the page opened first is taken over with all that it has heard", async (t) => {
  const socket = begun(t, { type: "message", data: '{"type": "state"}' });
  const { sockets, heard } = connect(t);
  assert.deepEqual(heard, []);
  await Promise.resolve();
  socket.onmessage({ data: '{"type": "entry"}' });
  assert.deepEqual([sockets, heard], [[], [{ type: "state" }, { type: "entry" }]]);
});

test("one that had already closed is replaced", async (t) => {
  begun(t, { type: "close", code: 1006 });
  const { sockets, losses, wait } = connect(t);
  await wait(1);
  assert.deepEqual([sockets.length, losses], [1, [false]]);
});

test("it keeps trying, and never waits more than three seconds", async (t) => {
  const { sockets, losses, wait } = connect(t);
  for (let failures = 1; failures <= 10; failures++) {
    sockets.at(-1).onclose({ code: 1006 });
    await wait(3);
    assert.equal(sockets.length, failures + 1);
  }
  assert.deepEqual(losses, Array(10).fill(false));
});

test("a link that was turned away is not tried again", async (t) => {
  const { sockets, losses, wait } = connect(t);
  sockets[0].onclose({ code: 1008 });
  await wait(60);
  assert.deepEqual([sockets.length, losses], [1, [true]]);
});

test("a socket that looks open but owes an answer is replaced", async (t) => {
  const { sockets, losses, wait } = connect(t, () => true);
  sockets[0].accept();
  await wait(8);
  assert.equal(sockets.length, 1);
  await wait(8);
  assert.deepEqual([sockets.length, losses], [2, [false]]);
});

test("a phone that slept connects afresh", (t) => {
  const { sockets } = connect(t);
  sockets[0].accept();
  t.mock.timers.setTime(Date.now() + 60_000);
  document.dispatchEvent(new Event("visibilitychange"));
  assert.equal(sockets.length, 2);
});

test("no socket is tried while the server is away, and one is within a second of its return", async (t) => {
  const { server, sockets, wait } = connect(t);
  server.isUp = false;
  sockets[0].onclose({ code: 1006 });
  await wait(120);
  assert.equal(sockets.length, 1);
  server.isUp = true;
  await wait(1);
  assert.equal(sockets.length, 2);
});

test("after the shortest sleep, a first try that is lost is followed by another within two seconds", async (t) => {
  const { sockets, wait } = connect(t);
  sockets[0].accept();
  document.dispatchEvent(new Event("visibilitychange"));
  await wait(1.5);
  assert.equal(sockets.length, 3);
});
