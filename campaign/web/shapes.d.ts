/** The shapes that JSDoc comments name. The server's side of each is in campaign/wire/ and projections/views/. */

type Json = Record<string, any>;
type Schema = Json;
type Command = { type: string } & Json;
type Choice = [value: string | number | boolean, label: string];
type Entered = { target: HTMLInputElement };
type Answer<T> = { value?: T; problem?: Error; isStale: boolean };

type Props = Json & {
  key?: string | number;
  class?: unknown[];
  /** Custom properties for the style sheets. */
  vars?: Json;
  mounted?: (node: any) => unknown;
};
type View = { selector: string; props: Props; children: Child[]; inputs?: unknown[]; build?: () => View };
type Child = View | string | number | false | null | undefined | Child[];

type Pool = { current: number; max: number };

type Character = Json & {
  name: string;
  party: boolean;
  status: "alive" | "down" | "dead" | "at_rest";
  health: string;
  conditions: Record<string, Json>;
  hidden?: boolean;
  hp?: Pool;
  stamina?: Pool;
};

/** One with no owner is in the party's stash. */
type Item = Json & { name: string; kind: string; owner?: string; place: "carried" | "loosed" | "lost" };
type Held = [id: string, item: Item];
type Stack = { item: Item; ids: string[] };

type State = Json & {
  name: string;
  rules: string;
  session?: { number: number; open: boolean; title?: string };
  characters: Record<string, Character>;
  items: Record<string, Item>;
  party: Json & { members: string[]; fallen: string[] };
  /** Only for a game master, once the campaign has split. */
  parties?: Record<string, { name: string }>;
  encounter?: Json & {
    round: number;
    turn?: string;
    next?: string;
    order: string[];
    waiting: string[];
    place?: number;
  };
};

type Entry = {
  position: number;
  at: string;
  by: string;
  kind: string;
  text: string;
  events: Json[];
  outcome: Json;
  undone: boolean;
  secret?: boolean;
  to?: string[];
  party?: string;
  other_parties?: string[];
  everyone?: boolean;
  /** The text without its `working`, if it has any. */
  lead?: string;
  working?: { text: string; label?: string }[];
};

type Seat = {
  id: string;
  name: string;
  role: "gm" | "player" | "viewer";
  characters: string[];
  real_dice: boolean;
  connected?: boolean;
  party?: string;
  parties?: Record<string, string>;
};

type PartySummary = {
  id: string;
  name: string;
  members: Record<string, string>;
  others: Record<string, string>;
  date?: string;
  session?: number;
  round?: number;
  turn?: string;
  due?: string[];
  last?: Entry[];
};
type Overview = {
  parties: PartySummary[];
  timeline: { session: GameSession; party_name: string; dates?: string[] }[];
  names: Record<string, string>;
};

type Playback = { session: number; step: number; steps: number; entry: Entry; state: State };
type GameSession = {
  number: number;
  first: number;
  last: number;
  open: boolean;
  started_at: string;
  date?: string;
  title?: string;
  party?: string;
  branch_of?: number;
};
type ValueChange = { position: number; before: any; after: any; entry?: Entry };
type Distribution = {
  mean: number;
  min: number;
  max: number;
  distribution: Record<string, number>;
  open_above?: boolean;
  open_below?: boolean;
};

type IconName = import("./components/icons.js").IconName;
/** Makes a value open its own history, given its path on the sheet. */
type Trace = (path: string, title: string, value: Child) => Child;

/** What a rule set's `index.js` exports as its default. Every part may be left out. */
type RuleSetPages = {
  /** Bars on a character's sheet, their card and the display. A card is redrawn as its character or a house rule changes. */
  meters?(character: Character, trace: Trace): Child;
  /** A line under their name, such as their class. */
  calling?(character: Character): string;
  /** The few values that stand beside hit points, on the sheet and on their card. */
  figures?(character: Character): Figure[];
  /** Whether a resource is left off their card and the head of their sheet. */
  isBackstage?(character: Character, resource: string): boolean;
  /** What a game master needs at hand while it is their turn. */
  statBlock?(id: string, character: Character): Child;
  /** Named values, on the sheet and on paper. */
  facts?(character: Character): { path: string; label: string; value: string | number }[];
  /** What stands for the meters on paper. */
  printed?(character: Character): [label: string, value: Child][];
  /** Parts of the sheet that come right under the meters. */
  leads?(id: string, character: Character, trace: Trace): Child;
  /** Whether its own parts, and what it has `printed`, show the character's attributes. */
  drawsAttributes?(character: Character): boolean;
  /** Parts of the sheet, above the gear. */
  panels?(id: string, character: Character, trace: Trace): Child;
  /** Buttons on the sheet. One that `isQuick` is also on the card, the turn bar and the command bar. */
  deeds?(id: string): { label: string; icon: IconName; isQuick?: boolean; run(): unknown }[];
  /** Addresses whose answers their sheet needs while the server is off, each with the parts of the state that it rests on. */
  keeps?(id: string, state: State): Record<string, unknown[]>;
  /** Views of its own. */
  tabs?(): import("./shell/tabs.js").Tab[];
  /** News at the top of the Table view, and of a player's own page. */
  notice?(): Child;
  /** Buttons with which a game master stocks a shop. */
  shopTools?(): Child;
  /** A price, in the game's coins. */
  priced?(price: number): string | undefined;
  /** Which of some resources are coins, if the game has any. */
  purse?(resources: Json): string[] | undefined;
  /** For an item that is meant to be worn, the actions that wearing it gives. */
  whileWorn?(item: Item): string[] | undefined;
  /** A line under the party's cards. */
  tally?(party: State["party"]): Child;
  /** Names for the lines that join hit points in "Over time", by their paths on the sheet. */
  charted?(character: Character): Record<string, string> | undefined;
  charts?(): Child;
  /** A section of Rules. */
  rules?(): Child;
  /** Those to offer for a character, each with what it means. */
  conditions?(id: string): Record<string, string | ConditionMeaning> | undefined;

  itemKinds?: Record<string, ItemKind>;
  /** Words for an item's traits, by name. */
  itemTraits?: Record<string, (value: any) => string>;
  /** What sets an item apart from others of its name, in a list of choices. */
  itemMark?(item: Item): string | undefined;
  /** Shown above an item's menu. */
  itemNote?(item: Item): Child;
  /** Advice in the form that adds gear. */
  itemHelp?: string;
  /** Its own attacks roll an item's damage, so the item's menu doesn't offer to. */
  rollsDamage?: boolean;

  /** By a field's name, or by `command.field`. A `control` can also go by the title of the field's schema. */
  fields?: Record<string, FieldAdvice>;
  /** By a command's type. */
  offers?: Record<string, Offer>;
  /** How to write words of its names, where an underscore and a capital aren't enough. */
  spellings?: Record<string, string>;
  /** The dice tray's buttons, until a seat saves its own. */
  savedRolls?: string[];
  /** How an entry's dice came out, in a word, where its outcome has no `hit`, `success` or `total`. */
  verdict?(outcome: Json): string | undefined;
  /** Dice that mean something by themselves, each in a word and a number, for the log to show unfolded. */
  namedDice?(outcome: Json): string[];
  /** What waits for a tap from this seat. It is shown in every view, and over any dialog whose look isn't `prompted`. */
  prompts?(): View[];
  /** More for an entry's menu. */
  entryItems?(entry: Entry): import("./components/dialogs.js").MenuItem[];
  /** Its commands whose entries settle an earlier one again, and take its place. */
  resettling?: string[];
  /** Whether Wrong target would make no sense for an entry, though it names one. */
  hasFixedTarget?(entry: Entry): boolean;
};

/** One that `isOwn` is a sheet's, and joins the common ones in place of replacing them. */
type ConditionMeaning = { text: string; levels?: number; isOwn?: boolean };

type FieldNames = string[] | ((draft: Json, schema: Schema) => string[]);

/** How a command's generated form is laid out. */
type Layout = {
  title?: string;
  verb?: string;
  /** In place of the schema's, which also speaks to programs. */
  help?: string;
  /** The fields in view. Others that were preset are sent unseen. */
  only?: FieldNames;
  /** Controls that stand for no one field, and the fields that follow them. */
  between?(draft: Json): Child;
  below?: FieldNames;
  /** The fields under "More". */
  more?: FieldNames;
  /** Fields that must be filled in, beyond those that the schema requires. */
  required?: FieldNames;
  /** It is meant to take the place of the one with its name. Otherwise it asks first. */
  replaces?: boolean;
  /** What fields hold that weren't preset. */
  start?(): Json;
  /** Has the last word on what is sent, if anything is. */
  finish?(filled: Json): Json | undefined;
  /** Once the server has taken it. */
  after?(sent: Json): unknown;
};

type ItemKind = {
  /** Its traits in the forms. */
  fields?: string[];
  /** Traits that only a game master sets, and that stay off paper until the item is identified. */
  magic?: string[];
  /** A panel lists these, so the gear doesn't. */
  hasPanel?: boolean;
};

/** What a schema can't say about a field of the generated forms. */
type FieldAdvice = {
  choices?(draft: Json): Choice[];
  /** The choices follow from another field, and one that they no longer hold is dropped. */
  isDependent?: boolean;
  /** For a map, they are for its names. */
  suggestions?(draft: Json): string[];
  /** Only hides it from players. `gm_only` on the field does that, and refuses it too. */
  isForGm?: boolean;
  /** This seat must fill it in, though the schema lets some leave it out. */
  isRequired?(): boolean;
  /** For a list or a map of records: the fields of each that are in view, and what a new one starts as. */
  rows?: { first: string[]; start: Json };
  /** In place of the generated control. */
  control?(draft: Json, field: { name: string; label: string; schema: Schema; isRequired: boolean }): View;
  /** Under "More" when a character is added. */
  isRare?: boolean;
  /** The rule set's pages ask for it themselves, so a sheet's usual forms don't. */
  hasOwnForm?: boolean;
  /** Today's value for a sheet's forms, where it isn't on the sheet under the field's name. */
  current?(character: Character): unknown;
};

/** How a command looks in the place that its `x-offered` names. */
type Offer = {
  /** The command that removes one of those `defined`, by its `name`. */
  removedBy?: string;
  label?: string;
  icon?: IconName;
  look?: string;
  /** Whether this seat could send it at all just now. If not, no menu offers it, nor does the command bar. */
  isPossible?(): boolean;
  /** One for the party that brings a character into it is among a new campaign's first steps. */
  gathers?: boolean;
  /** Whether it suits this character or item. */
  when?(record: any): unknown;
  /** In place of the generated form. */
  run?(id: string, record: any): unknown;
  /** Of its generated form, wherever that is opened. */
  layout?(): Layout;
  /** In place of that form in the command bar. One that is offered for the party also gets a button, on a wide screen. */
  open?(): unknown;
  /** Among the house rules: what the command has defined, each as the command's fields, by name. */
  defined?(): Record<string, Json>;
  describe?(definition: Json): (string | false)[];
};

/** One kind of attack or check, in the dialog that shows the odds. */
type Contest = {
  type: string;
  label: string;
  /** Those in plain view, beside the opponent, the arms and the modifiers. */
  fields?: string[];
  preset?: Json;
  /** The values on a character's sheet that can be a modifier, beside a number. */
  modifiers?(character: Character): Choice[];
  /** The kind of item that it is made with, which is also the field's name. */
  arms?: string;
  /** What it is made with when it has no arms, if it can be. */
  unarmed?: string;
  /** A control of its own, made once for each dialog, and the fields that it stands for. */
  control?: { fields: string[]; make(draft: Json): () => Child; isReady(draft: Json): unknown };
  /** What else of the draft is kept for the character's next attack. */
  remembered?: string[];
};

type Figure = { label: string; short: string; value: string; explain(id: string, trace: Trace): unknown };

/** What `opening.js` has begun. `events` are those of the socket so far. */
declare var opening:
  | { line: { socket: WebSocket; events: Event[] }; seats: Promise<Json | undefined>; hasCookie: Promise<boolean> }
  | undefined;
