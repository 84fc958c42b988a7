/** All that a rule set's page modules may use. They import it as "campaign". */

export { distributionChart, lineChart, picture } from "./components/charts.js";
export { act, action, iconAction } from "./components/command-buttons.js";
export {
  button,
  checkbox,
  field,
  fileButton,
  iconButton,
  numberInput,
  segments,
  select,
  stepper,
  textInput,
  tick,
} from "./components/controls.js";
export { dialogForm, openDialog, openForm, openMenu, STAY_OPEN } from "./components/dialogs.js";
export { answered, empty, part, refusal, section, table, tag } from "./components/layout.js";
export { picker } from "./components/picker.js";
export { facesInput } from "./components/real-dice.js";
export { complain, superseding, toast } from "./components/toasts.js";
export { C, call, download, get, request } from "./core/api.js";
export { everyone, gearOf, grouped, holderOf, isDead, living, named, nameOf } from "./core/characters.js";
export { likeness, stacked } from "./core/item-stacks.js";
export { live } from "./core/live.js";
export { askForOdds, oddsOf } from "./core/odds.js";
export { keptAnswer } from "./core/offline-answers.js";
export { redraw } from "./core/redraw.js";
export { remote } from "./core/remote.js";
export { send, waitingCommands } from "./core/send.js";
export { lens, shown } from "./core/shown.js";
export { storedBySeat, storedRecords } from "./core/storage.js";
export { topic } from "./core/topic.js";
export { choice, h, memo, onceForEach, versionOf } from "./core/vdom.js";
export { capital, counted, listed, numeral, percent, signed, spoken, titled } from "./core/words.js";
export { solid } from "./forms/catalog.js";
export { atHand, castChoices, gearChoices, itemName } from "./forms/choices.js";
export { openCommand } from "./forms/command-form.js";
export { filledIn, picked } from "./forms/draft.js";
export { moreFields, schemaFields } from "./forms/fields.js";
export { controls, maySend } from "./forms/permissions.js";
export { schemas } from "./forms/schemas.js";
export { explained, plain } from "./forms/wording.js";
export { everyParty } from "./parties/world-notice.js";
export { openAttack, openCheck } from "./play/contest.js";
export { gauge } from "./play/gauges.js";
export { itemRow } from "./play/gear.js";
export { meter } from "./play/meters.js";
