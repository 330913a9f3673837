// The source line that is pointed at, shared by the editor and every view of a stage.

import type { SourceLine } from "./protocol.ts";

/** `from` is the view that did the pointing, which must not scroll under the pointer. */
type Listener = (from: object) => void;

export const listeners = new Set<Listener>();
export let pointed: SourceLine | null = null;

export function isPointed(line: SourceLine | null): boolean {
  return line !== null && line.line === pointed?.line && line.file === pointed.file;
}

export function point(line: SourceLine | null, from: object): void {
  if (isPointed(line) || line === pointed) return;
  pointed = line;
  for (const listener of listeners) listener(from);
}

let reveal: ((file: string, line: number) => void) | undefined;

/** Only the app can switch files, so it says how to show a line. */
export function onReveal(handler: (file: string, line: number) => void): void {
  reveal = handler;
}

export function revealSource(line: SourceLine | null): void {
  if (line) reveal?.(line.file, line.line);
}
