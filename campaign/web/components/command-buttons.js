/** Controls that change the campaign. They are disabled whenever the page is only looking. */

import { send } from "../core/send.js";
import { shown } from "../core/shown.js";
import { button, iconButton } from "./controls.js";
import { complain, superseding } from "./toasts.js";

/** @import { ButtonProps } from "./controls.js" */

/** Send a command, and show its refusal if there is one. @param {Command} command */
export const act = (command) => superseding(send(command)).catch((problem) => void complain(problem));

/** @param {Command | (() => unknown)} deed */
const doing = (deed) => (typeof deed === "function" ? () => deed() : () => act(deed));

/** @param {Child} label @param {Command | (() => unknown)} deed @param {ButtonProps} [options] */
export const action = (label, deed, options = {}) =>
  button(label, doing(deed), { ...options, disabled: !shown.canAct || options.disabled });

/** @param {import("./icons.js").IconName} name @param {string} label @param {Command | (() => unknown)} deed @param {ButtonProps} [options] */
export const iconAction = (name, label, deed, options = {}) =>
  iconButton(name, label, doing(deed), { ...options, disabled: !shown.canAct || options.disabled });
