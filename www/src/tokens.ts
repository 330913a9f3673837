// Highlights a line of any stage: the tree, the IR or Wasm text.

import { element } from "./dom.ts";

/** The first rule that matches wins. */
const RULES = {
  string: /"(?:[^"\\]|\\.)*"/,
  comment: /\/\/.*|;;.*|\(;\d+;\)|loc\(#loc\d+\)|range: (?:\d+\.\.\d+|\(\))/,
  function: /@[\w$.]+|\$[^\s()]+/,
  value: /%[\w.]+|#\w+/,
  label: /\^bb\d+/,
  type: /![\w.]+(?:<[^>]*>)?|\b[if](?:32|64)\b(?!\.)|\b[A-Z]\w*/,
  number: /-?\b\d[\w.]*/,
  keyword: /(?<=^[+-]?\s*\(?|^[+-]?\s*%[^=]*= )[a-z][\w.]*\b(?!:)/,
  word: /[\w.]+/,
};

export type TokenKind = keyof typeof RULES;

const KINDS = Object.keys(RULES) as TokenKind[];
const PATTERN = new RegExp(KINDS.map((kind) => `(${RULES[kind].source})`).join("|"), "g");

export function* tokens(line: string): Generator<{ kind: TokenKind; from: number; to: number }> {
  for (const match of line.matchAll(PATTERN)) {
    const kind = KINDS.find((_, index) => match[index + 1] !== undefined) ?? "word";
    if (kind !== "word") yield { kind, from: match.index, to: match.index + match[0].length };
  }
}

export function highlight(line: string): (Node | string)[] {
  const parts: (Node | string)[] = [];
  let done = 0;
  for (const { kind, from, to } of tokens(line)) {
    parts.push(line.slice(done, from), element("span", `tok-${kind}`, line.slice(from, to)));
    done = to;
  }
  return [...parts, line.slice(done)];
}
