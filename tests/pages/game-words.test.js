import assert from "node:assert/strict";
import test from "node:test";
import { formulaInWords } from "../../campaign/rulesets/games/pages/formula-words.js";
import { verdict } from "../../campaign/rulesets/games/pages/verdict.js";

const wordsFor = (name) => (name === "hidden" ? undefined : name.replace("_", " "));

for (const [formula, words] of [
  [-2, "−2"],
  ["1d4+@str_mod*2", "1d4 + str mod × 2"],
  ["@{ki-points}/2", "ki-points ÷ 2"],
  ["2+(@level>=3)+(@level>=6)", "2, and 1 more at level 3 and 6"],
  ["floor((@STR-10)/2)", "(STR − 10) ÷ 2, rounded down"],
  ["max(@int,@wis)", "the highest of int and wis"],
  ["14+min(@dex,2)", "14 + dex (at most 2)"],
  ["max(1,@level+@int)", "level + int (at least 1)"],
  ["(@level>=3)*@wis*(1-@hidden)", "an amount that varies with level and wis"],
])
  test(`${formula} is read as ${words}`, () => assert.equal(formulaInWords(formula, wordsFor), words));

test("an action on several has its damage in all for a badge, or how most fared, or none", () => {
  const on = (...results) => verdict({ results: { ...results } });
  assert.equal(on({ result: "saved", damage: 7 }, { result: "failed", damage: 14 }), "−21");
  assert.equal(on({ result: "saved" }, { result: "failed" }, { result: "failed" }), "2 failed");
  assert.equal(on({ damage: 0, healed: 4 }, { damage: 0, healed: 4 }), undefined);
});
