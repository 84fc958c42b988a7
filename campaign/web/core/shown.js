/** What the page is looking at: the present, a past position, another seat's view or a playback. */

import { C, get } from "./api.js";
import { live } from "./live.js";
import { merge } from "./merge-patch.js";
import { predicted } from "./optimistic.js";
import { entriesOf, nearby, partyIn } from "./party.js";
import { forgetAnswers, remote } from "./remote.js";
import { lookThrough, THE_TABLE, viewpoint } from "./viewpoint.js";

export const lens = {
  /** A position in the past. */
  at: /** @type {number | undefined} */ (undefined),
  /** Whose past a game master looks at, if not that of the party at hand. */
  party: /** @type {string | undefined} */ (undefined),
  /** The id of the seat that a game master is looking through. */
  asSeat: /** @type {string | undefined} */ (undefined),
};

/** Everything that views draw from. `updateShown` fills it once before each drawing. */
export const shown = {
  state: /** @type {State} */ ({}),
  seat: /** @type {Seat} */ ({}),
  /** The latest entries, which may reach back into other parties. */
  log: /** @type {Entry[]} */ ([]),
  /** Those of them that belong at this party's table. */
  entries: /** @type {Entry[]} */ ([]),
  position: 0,
  isGm: false,
  isPresent: true,
  canAct: false,
  isStale: false,
  problem: /** @type {Error | undefined} */ (undefined),
};

const elsewhere = remote(
  /** @param {number} at @param {string} [party] */
  async (at, party) => {
    const [{ state }, { entries }] = await Promise.all([
      get(`${C}/state`, { at, of_party: party }),
      get(`${C}/log`, { before: at + 1, limit: 40, ...(!party && nearby()) }),
    ]);
    return { state: /** @type {State} */ (merge({}, state)), log: entries, position: at };
  },
);

let lastParty = "";

/** @returns {boolean} Whether there is anything to show yet. */
export function updateShown() {
  const { you, state, playback } = live;
  if (!you || !state) return false;
  const other = live.seats.find((seat) => seat.id === lens.asSeat);
  if (lens.asSeat && !other) lookAs(undefined);
  if (partyIn(state) !== lastParty) lens.party = undefined;
  lastParty = partyIn(state);
  if (lens.at && lens.at > live.position) lens.at = undefined;
  const seat = playback ? THE_TABLE : (other ?? you);
  const through = seat === you ? undefined : seat.id;
  const isElsewhere = seat === other && !isAtHand(other, state);
  if (through !== viewpoint.seat || isElsewhere !== viewpoint.isElsewhere) {
    viewpoint.isElsewhere = isElsewhere;
    lookThrough(through);
    forgetAnswers();
  }
  const isPresent = !lens.at && !other && !playback;
  const canAct = isPresent && you.role !== "viewer" && !live.archived;
  const present = { state: isPresent ? expected(state) : state, log: live.recent, position: live.position };
  Object.assign(shown, present, {
    seat,
    isPresent,
    canAct,
    isGm: seat.role === "gm",
    isStale: live.isSwitchingParty || Boolean(live.asOf && live.link !== "reconnecting"),
    problem: undefined,
  });
  if (playback) {
    Object.assign(shown, { state: playback.state, log: [playback.entry], position: playback.entry.position });
  } else if (!isPresent) {
    const { value, isStale, problem } = elsewhere(lens.at ?? live.position, lens.at ? lens.party : undefined);
    Object.assign(shown, value, { isStale, problem });
    // Until the server's filter has answered, another seat's view holds nothing of the game master's.
    if (other && !value) Object.assign(shown, { state: blank(state), log: [] });
  }
  shown.entries = playback ? shown.log : entriesOf(shown.log, partyIn(shown.state), shown.isGm);
  return true;
}

/** @param {Seat} seat @param {State} state */
const isAtHand = ({ party, characters }, state) =>
  !party || party === partyIn(state) || characters.some((id) => state.characters[id]);

/** @type {{inputs: unknown[], state?: State}} */
let guess = { inputs: [] };

/**
 * The state with the waiting commands' expected effects. It is the same object until something changes, for `memo`.
 * @param {State} state
 */
function expected(state) {
  const commands = live.outbox?.lateIn(partyIn(state)).map(({ command }) => command) ?? [];
  const inputs = [state, ...commands];
  if (inputs.length !== guess.inputs.length || inputs.some((input, index) => input !== guess.inputs[index]))
    guess = { inputs, state: predicted(state, commands) };
  return guess.state;
}

/** @param {State} state @returns {State} */
function blank({ name, rules }) {
  const house = { rests: {} };
  return merge({}, { name, rules, house, characters: {}, items: {}, party: { members: [], fallen: [] } });
}

/** @param {number | undefined} position Nothing, or the head of the log, means the present. @param {string} [party] */
export function lookAt(position, party) {
  lens.party = shown.isGm && party !== partyIn(live.state) ? party : undefined;
  lens.at = position && position < live.position ? position : undefined;
}

/** @param {string | undefined} seat */
export function lookAs(seat) {
  lens.asSeat = seat;
}
