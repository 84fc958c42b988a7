import assert from "node:assert/strict";
import test from "node:test";
import { latestAction } from "../../campaign/web/core/entry-kinds.js";
import { preconditionsOf } from "../../campaign/web/core/preconditions.js";

const entry = (position, kind, outcome = {}, undone = false) => ({ position, kind, outcome, undone });

test("a command that means the present says which turn, round or game session it saw", () => {
  const shown = { state: { encounter: { turn: "mira", round: 3 }, session: { number: 2 } }, position: 40 };
  assert.deepEqual(preconditionsOf("next_turn", shown), { ending: "mira", round: 3 });
  assert.deepEqual(preconditionsOf("end_encounter", shown), { round: 3 });
  assert.deepEqual(preconditionsOf("end_session", shown), { number: 2 });
  assert.deepEqual(preconditionsOf("retarget", shown), { seen: 40 });
  assert.deepEqual(preconditionsOf("wound", shown), {});
});

test("a bare undo means the latest action in force", () => {
  const log = [entry(1, "create"), entry(2, "heal"), entry(3, "wound", {}, true), entry(4, "undo", { undone: [3] })];
  assert.equal(latestAction(log).position, 2);
  assert.equal(latestAction(log.slice(0, 1)), undefined);
});
