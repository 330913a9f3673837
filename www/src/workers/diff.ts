// What a pass changed, function by function.

import { diffArrays } from "diff";

import type { Listing, Region } from "../protocol.ts";

export interface FunctionText {
  name: string;
  isLibrary: boolean;
  text: string;
}

/** Past this many edits, a function is shown as replaced whole. */
const MOST_EDITS = 1500;

/** One new op renumbers all that follow it, which is no change to a reader. */
const withoutNumbers = (line: string) => line.replace(/%[\w.]+|\^bb\d+|#obj\d+/g, (name) => name.charAt(0));

const linesOf = (text = "") => text.split("\n").slice(0, -1);

function diffLines(before: string[], after: string[]): string[] {
  const changes = diffArrays(before.map(withoutNumbers), after.map(withoutNumbers), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  let [old, current] = [0, 0];
  return changes.flatMap(({ added, removed, count }) => {
    const lines = removed ? before.slice(old, old + count) : after.slice(current, current + count);
    old += added ? 0 : count;
    current += removed ? 0 : count;
    return lines.map((line) => (added ? "+" : removed ? "-" : " ") + line);
  });
}

/** Each line starts with `+`, `-` or a space. The user's functions come first, and unchanged ones are left out. */
export function diffListing(before: FunctionText[], after: FunctionText[]): Listing {
  const pairs = new Map<string, { old?: FunctionText; current?: FunctionText }>();
  for (const current of after) pairs.set(current.name, { current });
  for (const old of before) pairs.set(old.name, { ...pairs.get(old.name), old });
  const changed = [...pairs].map(([name, { old, current }]) => ({
    name,
    isLibrary: (old?.isLibrary ?? true) && (current?.isLibrary ?? true),
    lines: old?.text === current?.text ? [] : diffLines(linesOf(old?.text), linesOf(current?.text)),
  }));
  changed.sort((a, b) => Number(a.isLibrary) - Number(b.isLibrary));
  const functions: Region[] = [];
  let [text, start] = ["", 0];
  for (const { name, isLibrary, lines } of changed.filter(({ lines }) => lines.some((line) => line[0] !== " "))) {
    functions.push({ name, isLibrary, start, end: start + lines.length });
    text += lines.join("\n") + "\n";
    start += lines.length;
  }
  return { text, files: [], origins: new Uint32Array(), functions };
}
