/** A link, with its QR code. The server shows a token only once, so this is the moment to pass it on. */

import { call } from "../core/api.js";
import { remote } from "../core/remote.js";
import { h } from "../core/vdom.js";
import { button } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { answered } from "./layout.js";
import { toast } from "./toasts.js";

/** @param {string} title @param {string} link @param {string} advice */
export function showInvitation(title, link, advice) {
  const code = remote(() => call("POST", "/api/qr", { link }));
  const { hostname, pathname, hash } = new URL(link);
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(hostname);
  openDialog(title, () =>
    h(
      "div.stack.invitation",
      answered(code(), ({ rows }) => qrCode(rows)),
      h("p", advice),
      isLocal &&
        h(
          "p.hint",
          "This link works only on this computer. For phones, start the server with ",
          h("kbd", "--lan"),
          ".",
        ),
      h("input", { readonly: true, value: link, "aria-label": "Link" }),
      h(
        "div.buttons",
        h("a.button", { href: pathname + hash, target: "_blank", rel: "noopener" }, "Open in a new tab"),
        button("Copy link", copyField, { look: "primary" }),
      ),
    ),
  );
}

/** @param {string[]} rows */
function qrCode(rows) {
  const runs = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}.5h${run[0].length}`));
  const picture = { viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img", "aria-label": "QR code of the link" };
  return h("svg.qr", picture, h("path", { d: runs.join("") }));
}

/** Copies the dialog's read-only field. `navigator.clipboard` is withheld over plain HTTP. @param {Event} event */
export function copyField({ target }) {
  const field = /** @type {Element} */ (target).closest("dialog")?.querySelector("[readonly]");
  /** @type {HTMLInputElement} */ (field).select();
  toast(document.execCommand("copy") ? "Copied." : "It is selected. Copy it from there.");
}
