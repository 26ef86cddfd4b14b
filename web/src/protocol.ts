// The messages between the page and sprague. `src/playground/` is the other side. Places count units of UTF-16.

export interface Image {
  url: string;
  width: number;
  height: number;
}

export interface Grid {
  caption: string;
  header: string[];
  rows: { label: string; cells: [text: string, isPPosition: boolean][] }[];
}

export interface Offer {
  match: number;
  game: string;
  isPartizan: boolean;
  isMisere: boolean;
}

export interface Saved {
  name: string;
  base64: string;
  /** If it has one, the bytes are SVG, and the file is their PNG at this scale. */
  scale: number | null;
}

/** What arrives during a run. Its text is what the command would write, or a statement that has defined something. */
export type Result = { text: string } & (
  | { kind: "text" | "note" | "error" | "progress" | "definition" }
  | { kind: "table"; grids: Grid[] }
  | { kind: "picture"; image: Image; showsText: boolean }
  | ({ kind: "download" } & Saved)
  | ({ kind: "play" } & Offer)
);

export interface Problem {
  from: number;
  to: number;
  message: string;
  hint: string | null;
}

export interface Ending {
  /** The command's exit status. */
  status: number;
  problem: Problem | null;
}

export interface Spot {
  /** As in SVG, in the units of the picture. */
  points: string;
  /** Whether it is the line through them, and not what they enclose. */
  isLine: boolean;
  /** Its colour or symbol, if it has one. */
  look: string;
  name: string;
}

/** The clicks that make a move: all its spots in a fixed order or in any, or one spot and enough of its changes. */
export interface Gesture {
  move: number;
  part: number;
  spots: number[];
  changes: number[];
  order: "fixed" | "any" | "enough";
}

export interface Part {
  name: string;
  image: Image | null;
  spots: Spot[];
}

export interface Position {
  players: { name: string; about: string; isToMove: boolean }[];
  /** The last moves, and a hint. */
  said: string[];
  score: string | null;
  /** Whose turn it is, or who has won. */
  call: string;
  isOver: boolean;
  awaitsReply: boolean;
  parts: Part[];
  moves: string[];
  gestures: Gesture[];
  hint: number | null;
  canUndo: boolean;
}

export type Side = "Left" | "Right";

export type Action =
  | { action: "start"; program: Side | null; starter: Side }
  | { action: "move"; move: number }
  | { action: "reply" | "hint" | "undo" };

export interface Entry {
  topic: string;
  name: string;
  help: string;
}

type Text = { text: string };
type Place = Text & { at: number };

/** Each kind of request, with its fields and its answer. */
export interface Requests {
  run: [Text, Ending];
  enter: [Text, Ending];
  play: [{ match: number } & Action, Position];
  reference: [object, Entry[]];
  colours: [Text, [from: number, to: number, kind: string][]];
  incomplete: [Text, boolean];
  problems: [Text, Problem[]];
  hover: [Place, { from: number; to: number; help: string } | null];
  completions: [Place, { from: number; items: { name: string; kind: string; help: string }[] }];
}

export type ToWorker = { module: WebAssembly.Module } | { file: string; bytes?: Uint8Array } | { request: string };

export type FromWorker = { results: string[] } | { answer: string; memory: number } | { crash: string };
