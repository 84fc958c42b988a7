/** Who sits at the table, who is here now, and what each of them sees. */

import { button, checkbox, field, iconButton, segments, select, textInput } from "../components/controls.js";
import { openForm, openMenu } from "../components/dialogs.js";
import { showInvitation } from "../components/invitation.js";
import { section, tag } from "../components/layout.js";
import { picker } from "../components/picker.js";
import { C, call } from "../core/api.js";
import { everyone, named, nameOf } from "../core/characters.js";
import { live, switchParty } from "../core/live.js";
import { goTo } from "../core/navigation.js";
import { partyOf } from "../core/party.js";
import { lookAs, shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { hasOtherParties, otherSummaries, parties, partyName } from "../parties/overview.js";

const ROLES = { player: "Player", viewer: "Shared display", gm: "Game master" };
const ADVICE = {
  player: "Scan it with a phone, or send the link. Whoever has it sits in this seat.",
  viewer: "Open it on the screen that everyone can see. It is never sent a secret, and it can't act.",
  gm: "Whoever has this link sees every secret and can change anything.",
};

/** Seats are no part of the story, so they can be changed in an archived campaign too. */
const whenPresent = () => ({ disabled: !shown.isPresent });

export function seatsView() {
  return section(
    "Seats",
    [
      button("Add a display", () => openInvite("viewer"), { icon: "screen", look: "quiet", ...whenPresent() }),
      button("Invite", () => openInvite("player"), { icon: "plus", look: "primary", ...whenPresent() }),
    ],
    h("ul.rows", live.seats.map(seatRow)),
  );
}

/** @param {Seat} seat */
function seatRow(seat) {
  const isYou = seat.id === live.you?.id;
  const afar = Object.assign({}, ...otherSummaries().flatMap(({ members, others }) => [members, others]));
  const plays = seat.characters
    .map((id) => (shown.state.characters[id] ? nameOf(id) : Object.hasOwn(afar, id) && afar[id]))
    .filter(Boolean)
    .join(", ");
  const facts = [
    ROLES[seat.role],
    plays,
    hasOtherParties() && `with ${partyName(partyOf(seat))}`,
    seat.role === "player" && !seat.real_dice && "no real dice",
  ];
  return h(
    "li",
    { key: seat.id },
    h("div.grow", h("strong.name", seat.name, isYou && " (you)"), h("p.hint", facts.filter(Boolean).join(" · "))),
    h(
      "div.tools",
      seat.connected ? tag("Connected", "good") : tag("Away"),
      seat.role !== "gm" &&
        button("View as", () => viewAs(seat), { icon: "eye", look: "small", "aria-label": `View as ${seat.name}` }),
      iconButton("more", `More for ${seat.name}`, () => openSeatMenu(seat, isYou), whenPresent()),
    ),
  );
}

/** @param {Seat} seat */
export function viewAs(seat) {
  lookAs(seat.id);
  goTo(undefined);
}

/** @param {Seat["role"]} role */
export function openInvite(role) {
  const draft = {
    role,
    name: role === "viewer" ? `Shared display${hasOtherParties() ? `, ${shown.state.party.name}` : ""}` : undefined,
    characters: /** @type {string[]} */ ([]),
    real_dice: true,
    in_party: live.state?.party.id,
  };
  const fields = () => [segments(draft, "role", "Role", Object.entries(ROLES)), seatFields(draft, draft.role)];
  openForm("Invite", fields, "Make the link", async () => {
    const characters = draft.role === "player" ? draft.characters : [];
    const { link } = await call("POST", `${C}/seats`, { ...draft, characters });
    showInvitation(`A seat for ${draft.name}`, link, ADVICE[draft.role]);
  });
}

/** @param {Json} draft @param {Seat["role"]} role */
const seatFields = (draft, role) => [
  field("Name", textInput(draft, "name", { required: true, autofocus: true })),
  role === "player" && [
    picker(draft, "characters", "Plays", [...named(everyone()), ...heroesAfar()]),
    checkbox(draft, "real_dice", "May enter real dice"),
  ],
  // A player goes wherever their characters do.
  hasOtherParties() &&
    (role !== "player" || !draft.characters.length) &&
    field("Party", select(draft, "in_party", parties())),
];

/** @returns {Choice[]} */
const heroesAfar = () =>
  otherSummaries().flatMap((party) =>
    Object.entries(party.members).map(([id, name]) => /** @type {Choice} */ ([id, `${name} (${party.name})`])),
  );

/** @param {Seat} seat @param {boolean} isYou */
function openSeatMenu(seat, isYou) {
  const path = `${C}/seats/${seat.id}`;
  const warning = () => h("p", `The link that ${seat.name} has now stops working at once.`);
  const reissue = async () => {
    const { link, token } = await call("POST", `${path}/link`);
    if (!isYou) return showInvitation(`A new link for ${seat.name}`, link, ADVICE[seat.role]);
    history.replaceState({ ...history.state, newLink: link }, "", `#${token}`);
    location.reload();
  };
  openMenu(seat.name, [
    { label: "Change the name or characters", icon: "quill", run: () => openChange(seat) },
    hasOtherParties() &&
      !seat.characters.length && { label: "Move to another party", icon: "next", run: () => openMove(seat) },
    { label: "Make a new link", icon: "redo", run: () => openForm("Make a new link", warning, "Make it", reissue) },
    !isYou && {
      label: "Revoke the seat",
      icon: "close",
      look: "danger",
      run: () => openForm("Revoke the seat", warning, "Revoke", () => call("DELETE", path), "danger"),
    },
  ]);
}

/** It shows and sends the seat as it is now, but for what is changed here, so saving takes back nothing else. @param {Seat} seat */
function openChange(seat) {
  const now = () => (live.seats.find(({ id }) => id === seat.id) ?? seat).characters;
  /** @type {Map<string, boolean>} */
  const ticked = new Map();
  const draft = {
    name: seat.name,
    real_dice: seat.real_dice,
    in_party: seat.party,
    get characters() {
      return [...new Set([...now(), ...ticked.keys()])].filter((id) => ticked.get(id) !== false);
    },
    set characters(chosen) {
      const before = draft.characters;
      for (const id of chosen) if (!before.includes(id)) ticked.set(id, true);
      for (const id of before) if (!chosen.includes(id)) ticked.set(id, false);
    },
  };
  const save = () =>
    call("PATCH", `${C}/seats/${seat.id}`, {
      ...(draft.name !== seat.name && { name: draft.name }),
      ...(draft.real_dice !== seat.real_dice && { real_dice: draft.real_dice }),
      ...(draft.in_party !== seat.party && { in_party: draft.in_party }),
      ...(ticked.size > 0 && { characters: draft.characters }),
    });
  openForm("Change the seat", () => seatFields(draft, seat.role), "Save", save);
}

/** @param {Seat} seat */
function openMove(seat) {
  const others = () => parties().filter(([id]) => id !== partyOf(seat));
  const draft = { in_party: others()[0]?.[0] };
  const move = async () => {
    await call("PATCH", `${C}/seats/${seat.id}`, draft);
    if (seat.id === live.you?.id) switchParty(draft.in_party);
  };
  openForm(`Move ${seat.name}`, () => field("To", select(draft, "in_party", others())), "Move", move);
}

/** A game master who replaces their own link comes back under the new one, and is then shown it. */
export function showOwnNewLink() {
  const { newLink, ...place } = history.state ?? {};
  if (!newLink) return;
  history.replaceState(place, "");
  showInvitation("Your new link", newLink, `Put it in place of your bookmarks. ${ADVICE.gm}`);
}
