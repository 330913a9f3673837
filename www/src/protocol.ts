// What the page and its workers say to each other.

export interface Problem {
  title: string;
  /** As the command line prints it. */
  report: string;
  isFault: boolean;
  place: { file: string; line: number; from: number; to: number } | null;
}

export interface Compiled {
  problems: Problem[];
  /** Read by the app, in `playground/app/src/reports.rs`. */
  summary?: object;
  milliseconds: number;
}

/** A function's lines in a listing, counted from 0 and without `end`. */
export interface Region {
  name: string;
  start: number;
  end: number;
  isLibrary: boolean;
}

export interface Listing {
  text: string;
  files: string[];
  /** For each line: the file's index times 2^24, plus the source line. Zero for none. */
  origins: Uint32Array;
  functions: Region[];
}

export interface SourceLine {
  file: string;
  line: number;
}

export function sourceLine(files: string[], origin: number | undefined): SourceLine | null {
  return origin ? { file: files[origin >>> 24] ?? "", line: origin & 0xffffff } : null;
}

export interface Variable {
  name: string;
  file: string;
  first: number;
  last: number;
  inferred: string;
}

/** What `explain` prints of a file. A note starts with `:` for types, `+` for a proof and `-` for work that stays. */
export interface Explained {
  name: string;
  source: string;
  lines: { line: number; notes: string[] }[];
}

export interface OpEntry {
  name: string;
  signature: string;
  effects: string;
  doc: string;
}

export interface PackageFile {
  name: string;
  bytes: Uint8Array;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Graph {
  width: number;
  height: number;
  blocks: (Box & { label: string; isCold: boolean; lines: { text: string; source: SourceLine | null }[] })[];
  edges: { kind: "plain" | "true" | "false" | "raise"; points: { x: number; y: number }[] }[];
}

/** The size of a character in a graph's blocks, and the space around them, in pixels. */
export const GRAPH_TEXT = { width: 6.7, height: 15, padding: 8 };

/** What the compiler's worker can be asked. All but `compile` are about the last compilation that succeeded. */
export interface CompilerCalls {
  compile(request: string): Compiled;
  module(): Uint8Array | undefined;
  /** What `build --lib` writes. A string says why it cannot. */
  package(): PackageFile[] | string;
  listing(stage: string): Listing | undefined;
  functions(stage: string): Region[];
  diff(pass: string): Listing | undefined;
  /** A string says why there is no graph. */
  graph(stage: string, name: string, withCold: boolean): Graph | string;
  variables(): Variable[];
  notes(): Explained[];
  ops(): OpEntry[];
}

export interface Question {
  method: keyof CompilerCalls;
  parameters: unknown[];
}

export type Answer = { value: unknown } | { fault: string };

export interface Job {
  module: Uint8Array;
  entry: string;
  argv: string[];
  stdin: string;
  /** The tabs, which the program finds in its working folder. */
  files: { name: string; text: string }[];
}

export type Channel = "stdout" | "stderr" | "notice";

export interface Ending {
  /** `null` if the program did not end by itself. */
  status: number | null;
  milliseconds: number;
}

export type RunEvent = { channel: Channel; text: string } | Ending;
