/** Whether the page is connected and what was done here is on the server's disk, with a list of what is not. */

import { button } from "../components/controls.js";
import { openDialog } from "../components/dialogs.js";
import { empty, part, tag } from "../components/layout.js";
import { nameOf } from "../core/characters.js";
import { live } from "../core/live.js";
import { MAIN } from "../core/party.js";
import { latest } from "../core/send.js";
import { shown } from "../core/shown.js";
import { h } from "../core/vdom.js";
import { when } from "../core/words.js";
import { commandLabel } from "../forms/catalog.js";
import { explained } from "../forms/wording.js";
import { foreignName } from "../parties/overview.js";
import { showsCopyBanner } from "./offline-banner.js";

/** @import { Envelope, Outbox } from "../core/outbox.js" */

const SUMMARY_AT_MOST = 120;

export function connection() {
  const { outbox } = live;
  const [look, text] = standing();
  const hasList = outbox && shown.seat === live.you && outbox.waiting.length + outbox.refused.length > 0;
  return h(
    "p.connection",
    { role: "status", class: [look] },
    hasList ? h("button", { type: "button", onclick: () => openUnsaved(outbox) }, text) : text,
  );
}

/** @returns {[look: string, text: string]} */
function standing() {
  const { waiting = [], refused = [] } = live.outbox ?? {};
  const held = waiting.filter(({ isHeld }) => isHeld);
  if (live.asOf && live.link !== "reconnecting" && !showsCopyBanner()) return ["kept", `As of ${when(live.asOf)}`];
  if (live.link !== "live")
    return ["lost", waiting.length ? `Offline · ${waiting.length} not saved yet` : "Offline · reconnecting"];
  if (waiting.length > held.length) return ["saving", "Live · saving…"];
  if (held.length + refused.length) return ["lost", `Live · ${held.length + refused.length} not saved`];
  if (latest.wasRefused) return ["saving", "Live · not saved"];
  return ["live", shown.seat.role === "viewer" ? "Live" : "Live · saved"];
}

/** @param {Outbox} outbox */
function openUnsaved(outbox) {
  openDialog("Not saved", () => {
    const waiting = outbox.waiting.map(({ envelope, isHeld }) =>
      row(
        envelope,
        isHeld
          ? `Left here on ${new Date(envelope.at).toLocaleString()}`
          : envelope.wasSent && "Sent, with no answer yet",
        [
          isHeld && button("Send", () => outbox.release(envelope.id), { look: "small" }),
          button("Cancel", () => outbox.cancel(envelope.id), { look: "small danger" }),
        ],
      ),
    );
    const refused = outbox.refused.map(({ envelope, problem }) =>
      row(
        envelope,
        explained(problem),
        button("Dismiss", () => outbox.dismiss(problem), { look: "small" }),
      ),
    );
    return [
      waiting.length > 0 && part("Waiting for the server", h("ol.rows", waiting)),
      refused.length > 0 && part("Refused", h("ol.rows", refused)),
      !waiting.length && !refused.length && empty("Nothing is waiting."),
    ];
  });
}

/** @param {Envelope} envelope @param {Child} hint @param {Child} tools */
const row = ({ id, command, party = MAIN }, hint, tools) =>
  h(
    "li",
    { key: id },
    h(
      "div.grow",
      h("p.entry-text", summary(command)),
      foreignName(party) && tag(foreignName(party)),
      hint && h("p.hint", hint),
    ),
    tools,
  );

/** A short label for a waiting command, such as "Spend: Mira, 1, torches". @param {Command} command */
function summary({ type, character, characters = [], ending, target, item, items = [], ...rest }) {
  const details = [
    ...[character, ...characters, ending, target].map((id) => id && nameOf(id)),
    ...[item, ...items].map((id) => shown.state.items[id]?.name),
    ...["amount", "resource", "condition", "expression", "name", "title", "text"].map((name) => rest[name]),
  ].filter((detail) => detail !== undefined);
  return [commandLabel(type), details.join(", ").slice(0, SUMMARY_AT_MOST)].filter(Boolean).join(": ");
}
