// Decides which lines of a listing are shown. Runs of library functions fold to a row, and so does each of them.

import type { Region } from "./protocol.ts";

export interface Fold {
  /** Names it across edits. */
  key: string;
  label: string;
  isOpen: boolean;
  isNested: boolean;
}

/** A line's index, or the row that opens and closes a fold. */
export type Row = number | Fold;

/** Text between functions that is longer than this is tables and data. */
const MOST_LOOSE_LINES = 12;

const count = (number: number, noun: string) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** `opened` is `null` to show every line. */
export function rowsOf(lineCount: number, functions: Region[], opened: Set<string> | null): Row[] {
  const rows: Row[] = [];
  function show(start: number, end: number): void {
    for (let line = start; line < end; line++) rows.push(line);
  }
  function fold(key: string, label: string, isNested = false): boolean {
    const isOpen = opened?.has(key) ?? true;
    rows.push({ key, label, isOpen, isNested });
    return isOpen;
  }
  function showLoose(start: number, end: number): void {
    const label = `${count(end - start, "line")} of tables and data`;
    if (end - start <= MOST_LOOSE_LINES || fold(start === 0 ? "head" : "tail", label)) show(start, end);
  }
  if (!opened || functions.length === 0) {
    show(0, lineCount);
    return rows;
  }

  const runs: Region[][] = [];
  for (const region of functions) {
    const run = runs.at(-1);
    if (region.isLibrary && run?.[0]?.isLibrary) run.push(region);
    else runs.push([region]);
  }
  showLoose(0, functions[0]?.start ?? 0);
  for (const run of runs) {
    if (run.length > 1 && !fold(`run ${run[0]?.name}`, count(run.length, "library function"))) continue;
    for (const { name, start, end, isLibrary } of run) {
      const label = `${name} · ${count(end - start, "line")}`;
      if (!isLibrary || fold(`function ${name}`, label, run.length > 1)) show(start, end);
    }
  }
  showLoose(functions.at(-1)?.end ?? 0, lineCount);
  return rows;
}
