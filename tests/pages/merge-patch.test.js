import assert from "node:assert/strict";
import test from "node:test";
import { merge, withoutPrototypes } from "../../campaign/web/core/merge-patch.js";

const plain = (value) => JSON.parse(JSON.stringify(value));

test("a patch adds, replaces and removes, at any depth", () => {
  const before = { mira: { hp: 9, prone: true }, tam: { hp: 1 } };
  const after = merge(before, { mira: { hp: 4, prone: null }, tam: null, orc: { hp: 7, notes: null } });
  assert.deepEqual(plain(after), { mira: { hp: 4 }, orc: { hp: 7 } });
  assert.deepEqual(before, { mira: { hp: 9, prone: true }, tam: { hp: 1 } });
});

test("a patch that names every key gives their order", () => {
  const before = merge({}, { a: { hp: 1 }, c: 3, d: 4 });
  assert.equal(JSON.stringify(merge(before, { a: {}, b: 2, c: 3, d: null })), '{"a":{"hp":1},"b":2,"c":3}');
  assert.deepEqual(Object.keys(merge(before, { b: 2, c: 5 })), ["a", "c", "d", "b"]);
});

test("lists and values of another type are replaced whole", () => {
  const after = merge({ order: ["a", "b"], x: 1, y: { z: 1 } }, { order: ["b"], x: { z: 2 }, y: 0 });
  assert.deepEqual(plain(after), { order: ["b"], x: { z: 2 }, y: 0 });
});

test("what a patch leaves alone stays the same object", () => {
  const before = merge({}, { mira: { hp: 9 }, tam: { hp: 1 } });
  const after = merge(before, { mira: { hp: 4 } });
  assert.equal(after.tam, before.tam);
  assert.notEqual(after.mira, before.mira);
});

test("users' names are only ever keys", () => {
  const after = merge({}, JSON.parse('{"__proto__": {"hp": 3}}'));
  assert.deepEqual(Object.keys(after), ["__proto__"]);
  assert.equal(after.hp, undefined);
  assert.equal(after.constructor, undefined);
});

test("a parsed state is adopted as it would be merged, so that no name finds what an object inherits", () => {
  const text = '{"characters": {"__proto__": {"conditions": {}}}, "order": [{"id": 1}]}';
  assert.deepEqual(withoutPrototypes(JSON.parse(text)), merge({}, JSON.parse(text)));
  assert.equal(withoutPrototypes(JSON.parse(text)).characters.constructor, undefined);
});
