// What the page is given: `Data` in ../mod.rs, around the cast of src/cast.rs.

interface Data {
  cast: Cast;
  setting: string;
  about: string;
  seed: string | null;
  goals: Goal[];
  progress: Progress[];
  archetypes: Record<string, string>;
  quests: Quest[];
  /** The size of the whole cast, if this is only part of it. */
  abridged?: { lives: number; living: number };
  /** The secrets have been taken out. */
  redacted?: boolean;
}

interface Cast {
  title: string;
  today: StoryDate;
  characters: Character[];
  featured: string[];
  houses: { id: string; name: string }[];
  groups?: Group[];
  threads: Thread[];
  timeline: number[];
  evidence: Record<number, Evidence>;
}

interface StoryDate {
  day: number;
  text: string;
}

interface Character {
  id: string;
  name: string;
  pronouns: string;
  born: number;
  died?: number;
  age: number;
  dates: string;
  alive: boolean;
  player?: boolean;
  featured: boolean;
  archetypes: string[];
  secret_archetypes?: string[];
  part_of?: string[];
  house?: string;
  trade?: string;
  standings?: { kind: string; title: string; group?: string; secret?: boolean }[];
  parents?: string[];
  spouses?: string[];
  epithet?: Sentence;
  summary?: Sentence;
  public_summary?: Sentence;
  backstory?: Sentence[];
  public_backstory?: Sentence[];
  look?: Sentence;
  manner?: Sentence;
  want?: Sentence;
  public_want?: Sentence;
  fear?: Sentence;
  public_fear?: Sentence;
  speech?: string;
  voice?: Sentence[];
  rumours?: Rumour[];
  record?: number[];
  relationships?: Relationship[];
  secrets?: { event: number; known_by: string[] }[];
  notes?: string;
}

interface Wording {
  text: string;
  links?: [start: number, end: number, character: string][];
}

interface Sentence extends Wording {
  id?: string;
  events: number[];
  facts?: string[];
  paragraph?: boolean;
  secret?: boolean;
  public?: Wording;
  edited?: boolean;
  locked?: boolean;
  polished?: string;
  /** It is a relationship's reason, which can be neither locked nor cut. */
  isPlain?: boolean;
}

interface Rumour extends Sentence {
  /** Left out once the secrets are. */
  true?: boolean;
}

type Tone = "kin" | "love" | "warm" | "uneasy" | "hostile";

interface Relationship {
  with: string;
  kind: string;
  tone: Tone;
  reason: Wording;
  events: number[];
  secret?: boolean;
}

interface Group {
  id: string;
  kind: string;
  name: string;
  about: string;
  members: Member[];
  rivals: string[];
  events: number[];
}

interface Member {
  character: string;
  title: string;
  since: StoryDate;
  until?: StoryDate;
  secret?: boolean;
}

interface Thread {
  id: string;
  kind: string;
  title: string;
  events: number[];
  secret?: boolean;
  conflict?: Conflict;
}

interface Conflict {
  first_blow: number;
  causes: number[];
  last_blow: number;
  peace?: number;
  starters: Record<string, string>;
}

interface Evidence extends Wording {
  date: StoryDate;
  action: string;
  characters: string[];
  causes?: number[];
  secret?: boolean;
  authored?: boolean;
}

type Regiment = "diurnal" | "synthetic" | "nocturnal";

interface Quest {
  id: string;
  name: string;
  kind: string;
  giver: string;
  objective: string;
  description: string;
  first_tasks: string[];
  rewards: string[];
  involves: string[];
  events: number[];
  secret: boolean;
  regiments: Record<Regiment, number>;
  prerequisites: string[];
  exclusions: string[];
  choices: { id: string; text: string; outcome: string; regiments: Record<Regiment, number> }[];
}

interface Goal {
  archetype: string;
  asked: string;
  got: string;
  met: boolean;
  advice: string | null;
}

interface Progress {
  worlds: number;
  best: number;
  mean: number;
}

/** A text that the writer can change, under its id in `sentences.csv`. */
interface EditedText {
  id: string;
  text: string;
  /** What a button calls it, such as "the summary". */
  label: string;
  /** It can be locked and cut. */
  isSentence?: boolean;
}

/** What the studio adds to the pages. */
interface Editor {
  /** A form in which to rewrite the text. It calls `done` if that is cancelled. */
  box(text: EditedText, done: () => void): HTMLElement;
  /** Hears that such a form has gone. */
  closed(): void;
  /** `content`, with a button that opens such a form. */
  text(text: EditedText, content: Content): Content;
  life(character: Character): Content;
  town(): Content;
}

/** What an element may hold. Anything empty or false is left out. */
type Content = Node | string | false | null | undefined | Content[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;

interface View {
  title: string;
  content: Content;
}

interface Point {
  x: number;
  y: number;
}
