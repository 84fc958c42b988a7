/** All that a rule set's page modules may use. They import it as "campaign". */

export { send, waitingCommands } from "./core/actions.js";
export { C, call, download, get, request } from "./core/api.js";
export { everyone, gearOf, grouped, holderOf, isDead, living, named, nameOf } from "./core/cast.js";
export { keptBySeat, keptRecords } from "./core/kept.js";
export { keptAnswer } from "./core/kept-answers.js";
export { lens, shown } from "./core/lens.js";
export { live } from "./core/live.js";
export { askForOdds, oddsOf } from "./core/odds.js";
export { remote } from "./core/remote.js";
export { redraw } from "./core/screen.js";
export { likeness, stacked } from "./core/stacks.js";
export { topic } from "./core/topic.js";
export { choice, h, memo, onceForEach, versionOf } from "./core/view.js";
export { capital, counted, percent, signed, spoken, titled } from "./core/words.js";
export { solid } from "./forms/catalog.js";
export { atHand, castChoices, gearChoices, itemName } from "./forms/choices.js";
export { openCommand } from "./forms/command.js";
export { filledIn, picked } from "./forms/draft.js";
export { moreFields, schemaFields } from "./forms/fields.js";
export { controls, maySend } from "./forms/permissions.js";
export { schemas } from "./forms/schemas.js";
export { explained, plain } from "./forms/wording.js";
export { everyParty } from "./parties/worldwide.js";
export { act, action, iconAction } from "./parts/acting.js";
export { distributionChart, lineChart, picture } from "./parts/charts.js";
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
} from "./parts/controls.js";
export { dialogForm, openDialog, openForm, openMenu, STAY_OPEN } from "./parts/dialogs.js";
export { facesInput } from "./parts/faces.js";
export { answered, empty, part, refusal, section, table, tag } from "./parts/layout.js";
export { picker } from "./parts/picker.js";
export { complain, superseding, toast } from "./parts/toasts.js";
export { openAttack, openCheck } from "./play/contest.js";
export { gauge } from "./play/gauges.js";
export { itemRow } from "./play/gear.js";
export { meter } from "./play/meters.js";
