/** How each player's dice have fallen, against how fair dice would. */

import { picture } from "../components/charts.js";
import { select } from "../components/controls.js";
import { answered, empty, part } from "../components/layout.js";
import { C, get } from "../core/api.js";
import { live } from "../core/live.js";
import { remote } from "../core/remote.js";
import { choice, h } from "../core/vdom.js";
import { counted } from "../core/words.js";
import { gameSessions, sessionChoice } from "../history/sessions.js";

const LABELS_AT_MOST = 10;
const ALL_TIME = 0;

const spanAmong = choice();
const luck = remote((/** @type {number} */ session, /** @type {unknown[]} */ ..._changes) =>
  get(`${C}/luck`, { session: session || undefined }),
);

export function luckPicture() {
  const latest = live.state?.session;
  /** @type {Choice[]} */
  const spans = [[ALL_TIME, "All time"], ...gameSessions().toReversed().map(sessionChoice)];
  const span = spanAmong(
    spans.map(([number]) => number),
    latest?.number,
  );
  const session = span.value;
  const isGrowing =
    session === ALL_TIME ||
    session === latest?.number ||
    gameSessions().some(({ number, open }) => open && number === session);
  const answer = luck(session, latest, isGrowing && live.position);
  return picture(
    "Luck",
    select(span, "value", spans, { "aria-label": "Luck in" }),
    answered(answer, ({ players, unread }) => [
      players.map((/** @type {Json} */ { name, dice }) => part(name, dice.map(die))),
      !players.length && empty("No dice have fallen in the open."),
      h(
        "p.hint",
        "The line is what fair dice would give. Secret dice are left out.",
        unread > 0 && ` So are ${counted(unread, "die", "dice")} whose size came from a sheet.`,
      ),
    ]),
  );
}

/** @param {Json} fallen */
function die({ die, by_hand, count, mean, expected_mean, faces, expected_each, verdict }) {
  const name = by_hand ? `Real ${die}` : die;
  /** @type {[string, number][]} */
  const counts = Object.entries(faces).sort(([a], [b]) => Number(a) - Number(b));
  const tallest = Math.max(...counts.map(([, times]) => times));
  const labelEvery = Math.ceil(counts.length / LABELS_AT_MOST);
  const bars = counts.map(([face, times], index) =>
    h(
      "div.bar",
      { title: `${face}: ${counted(times, "time")}`, vars: { share: times / tallest } },
      h("i"),
      h("span", (index + 1) % labelEvery === 0 && face),
    ),
  );
  const tally = counts.map(([face, times]) => `${face}\u00a0×\u00a0${times}`).join(", ");
  return h(
    "figure.luck",
    { key: name },
    h("p", h("strong", name), ` ${verdict}`),
    h("p.hint", `${counted(count, "throw")}, averaging ${mean} where ${expected_mean} is expected`),
    bars.length > 0 && [
      h(
        "div.bars",
        { role: "img", "aria-label": `The faces of ${name}`, vars: { expected: expected_each / tallest } },
        bars,
      ),
      h(
        "details.working",
        h("summary", "How often each face fell"),
        h("p", tally),
        h("p", `${expected_each} of each expected`),
      ),
    ],
  );
}
