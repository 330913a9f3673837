// What the editor shows under the pointer: a variable's inferred type, or an op's entry.

import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { hoverTooltip, tooltips } from "@codemirror/view";

import { ask } from "./compiler.ts";
import { element } from "./dom.ts";
import { opCard } from "./ops.ts";
import type { Variable } from "./protocol.ts";
import { tokens } from "./tokens.ts";

/** The editor's panel would clip them. */
const overPage = tooltips({ parent: document.body });

/** Of the reads and writes that cover the line, the narrowest say most. */
function inferredAt(variables: Variable[], line: number): string | undefined {
  const covering = variables.filter(({ first, last }) => first <= line && line <= last);
  const narrowest = Math.min(...covering.map(({ first, last }) => last - first));
  const types = covering.filter(({ first, last }) => last - first === narrowest).map((use) => use.inferred);
  return types.sort((a, b) => b.length - a.length)[0];
}

export function typeHover(file: string): Extension {
  const hover = hoverTooltip(async ({ state }, offset, side) => {
    const { name: kind, from, to } = syntaxTree(state).resolveInner(offset, side);
    if (kind !== "VariableName") return null;
    const name = state.sliceDoc(from, to);
    const variables = (await ask("variables").catch(() => null)) ?? [];
    const uses = variables.filter((use) => use.file === file && use.name === name);
    const inferred = inferredAt(uses, state.doc.lineAt(from).number);
    if (inferred === undefined) return null;
    const dom = inferred
      ? element("div", "card", element("code", "", `${name}: `, element("span", "tok-type", inferred)))
      : element("div", "card muted", "No type here: this ran at build time, or is never reached.");
    return { pos: from, end: to, above: true, create: () => ({ dom }) };
  });
  return [hover, overPage];
}

export const opHover: Extension = [
  overPage,
  hoverTooltip(async ({ state }, offset) => {
    const { text, from: start } = state.doc.lineAt(offset);
    const op = [...tokens(text)].find(({ from, to }) => start + from <= offset && offset <= start + to);
    const dom = op?.kind === "keyword" && (await opCard(text.slice(op.from, op.to)));
    return op && dom ? { pos: start + op.from, end: start + op.to, above: true, create: () => ({ dom }) } : null;
  }),
];
