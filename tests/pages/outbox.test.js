import "./address.js";
import assert from "node:assert/strict";
import test from "node:test";
import { Outbox } from "../../campaign/web/core/outbox.js";

const SPEND = { type: "spend", resource: "torches" };
const WOUND = { type: "wound", character: "mira", amount: 2 };

/** A page that has loaded, on a device that may hold an earlier page's commands. */
function load(disk = new Map()) {
  const store = {
    all: () => [...disk.values()].map((text) => JSON.parse(text)).reverse(),
    put: (envelope) => disk.set(envelope.id, JSON.stringify(envelope)),
    remove: (id) => disk.delete(id),
  };
  const [sent, reported] = [[], []];
  const outbox = new Outbox(store, "first", (problem) => reported.push(problem));
  const connect = (epoch = "first") => outbox.open(epoch, (frame) => sent.push(frame));
  const answer = (frame = { entry: {} }) => outbox.settle({ id: sent.at(-1).id, ...frame });
  return { outbox, disk, sent, reported, connect, answer, commands: () => sent.map(({ command }) => command) };
}

test("every tap counts, even the same one again", async () => {
  const { outbox, disk, sent, connect, answer } = load();
  const answers = [SPEND, SPEND, SPEND].map((command) => outbox.send(command));
  connect();
  for (const position of [5, 6, 7]) answer({ entry: position });
  assert.deepEqual(await Promise.all(answers), [5, 6, 7]);
  assert.equal(new Set(sent.map(({ id }) => id)).size, 3);
  assert.equal(disk.size, 0);
});

test("a tap names the party that it was made in, whichever page sends it", () => {
  const first = load();
  first.outbox.send(WOUND, "north");
  const { outbox, sent, connect } = load(first.disk);
  assert.deepEqual([outbox.lateIn("main").length, outbox.lateIn("north").length], [0, 1]);
  connect();
  assert.equal(sent[0].in_party, "north");
});

test("one that had no answer goes again with its key, and only once for each connection", () => {
  const { outbox, sent, connect } = load();
  connect();
  outbox.send(SPEND);
  outbox.close();
  connect();
  connect();
  assert.deepEqual(sent, [sent[0], sent[0]]);
});

test("a later command never overtakes one that the server asked to have again", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { outbox, commands, connect, answer } = load();
  connect();
  outbox.send(SPEND);
  outbox.send(WOUND);
  answer({ problem: { code: "unavailable" } });
  t.mock.timers.tick(1500);
  answer();
  assert.deepEqual(commands(), [SPEND, SPEND, WOUND]);
});

test("the next page sends what the last one left, in order and with the same keys", () => {
  const last = load();
  last.outbox.send(SPEND);
  last.outbox.send(WOUND);
  const { sent, connect, answer } = load(last.disk);
  connect();
  answer();
  assert.deepEqual(
    sent.map(({ id, command }) => [id, command]),
    last.outbox.waiting.map(({ envelope }) => [envelope.id, envelope.command]),
  );
});

test("what was left last week waits to be asked for, and holds nothing else up", (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  const last = load();
  last.outbox.send(WOUND);
  t.mock.timers.tick(7 * 24 * 3_600_000);
  const { outbox, commands, connect, answer } = load(last.disk);
  connect();
  outbox.send(SPEND);
  answer();
  assert.deepEqual(commands(), [SPEND]);
  outbox.release(outbox.waiting[0].envelope.id);
  assert.deepEqual(commands(), [SPEND, WOUND]);
});

test("a cancelled command is never sent, by this page or the next", async () => {
  const { outbox, disk, commands, connect } = load();
  const wound = outbox.send(WOUND);
  outbox.send(SPEND);
  outbox.cancel(outbox.waiting[0].envelope.id);
  await assert.rejects(wound, { code: "cancelled", message: "Cancelled." });
  connect();
  assert.deepEqual(commands(), [SPEND]);
  assert.equal(disk.size, 1);
});

test("cancelling one that has gone out says that it may have arrived", async () => {
  const { outbox, sent, connect } = load();
  connect();
  const wound = outbox.send(WOUND);
  outbox.close();
  outbox.cancel(sent[0].id);
  await assert.rejects(wound, /may have arrived/);
});

test("a refusal stays listed only if its command had to wait", async () => {
  const { outbox, connect, answer } = load();
  const late = outbox.send(SPEND);
  connect();
  answer({ problem: { code: "refused", detail: "No torches are left." } });
  const prompt = outbox.send(WOUND);
  answer({ problem: { code: "refused", detail: "Mira is dead." } });
  await Promise.all([assert.rejects(late, /torches/), assert.rejects(prompt, /dead/)]);
  assert.deepEqual(
    outbox.refused.map(({ envelope }) => envelope.command),
    [SPEND],
  );
  outbox.dismiss(outbox.refused[0].problem);
  assert.deepEqual(outbox.refused, []);
});

test("another tab's command is listed at once, and sent only if that tab doesn't", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const [first, second] = [new Map()].flatMap((disk) => [load(disk), load(disk)]);
  for (const tab of [first, second]) tab.connect();
  first.outbox.send(SPEND);
  second.outbox.keepUp();
  assert.equal(second.outbox.waiting.length, 1);
  first.answer();
  first.outbox.send(WOUND);
  second.outbox.keepUp();
  assert.deepEqual(second.sent, []);
  t.mock.timers.tick(3000);
  assert.deepEqual(second.sent, first.sent.slice(1));
});

test("what one tab sends of an old page's is no longer listed in another", (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  const last = load();
  last.outbox.send(WOUND);
  t.mock.timers.tick(2 * 3_600_000);
  const [first, second] = [load(last.disk), load(last.disk)];
  first.connect();
  first.outbox.release(first.outbox.waiting[0].envelope.id);
  first.answer();
  second.outbox.keepUp();
  assert.deepEqual(second.outbox.waiting, []);
});

test("nothing is sent into a campaign that was restored meanwhile", async () => {
  const last = load();
  last.outbox.send(WOUND);
  const { sent, reported, connect } = load(last.disk);
  connect("second");
  await Promise.resolve();
  assert.deepEqual(sent, []);
  assert.match(reported[0].message, /restored from a backup/);
});
