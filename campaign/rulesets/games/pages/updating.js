/** The offer of a game's newer edition, and its preview. */

import {
  action,
  answered,
  button,
  C,
  dialogForm,
  get,
  h,
  openDialog,
  part,
  redraw,
  remote,
  send,
  shown,
  storedBySeat,
} from "campaign";

/** The edition that this seat has put off. Rules still offers it. */
const putOff = storedBySeat("edition", () => "");

export const hasUpdate = () => Boolean(shown.isGm && shown.canAct && shown.state.game?.newer_edition);

/** @param {Child} [beside] */
export const updateOffer = (beside) =>
  hasUpdate() &&
  h(
    "div.warning.stack",
    { role: "group", "aria-label": "A newer edition" },
    h("p", `There is a newer edition of ${shown.state.game?.name}.`),
    h("div.chips", action("See what changes", openUpdate, { look: "small primary" }), beside),
  );

export function updateNotice() {
  const edition = shown.state.game?.newer_edition;
  const later = () => {
    putOff(shown.seat.id).set(edition);
    redraw();
  };
  const beside = button("Leave it under Rules", later, { look: "small quiet" });
  return hasUpdate() && putOff(shown.seat.id).get() !== edition && updateOffer(beside);
}

/** @param {string[]} lines */
const bullets = (lines) => h("ul.changes", ...lines.map((line) => h("li", line)));

/** @param {Json} update */
const changes = ({ news, details, sheets }) => [
  part("In the game", bullets(news), h("details.folded", h("summary", "Every change, by name"), bullets(details))),
  part(
    "On the sheets",
    sheets.map((/** @type {Json} */ each) =>
      h("div", { key: each.character }, h("strong", each.name), bullets(each.changes)),
    ),
    h("p.hint", sheets.length ? "What was spent or lost stays so." : "No number on any sheet changes."),
  ),
];

export function openUpdate() {
  const preview = remote((/** @type {unknown} */ _characters) => get(`${C}/game/update`));
  openDialog("A newer edition", (dialog) => {
    const answer = preview(shown.state.characters);
    const above = h("p.hint", "It is one entry in the log, which you can undo.");
    const update = () => send({ type: "update_game" });
    return dialogForm(dialog, answered(answer, changes), "Update the game", update, { above, disabled: !answer.value });
  });
}
