// An op's entry in the reference, which comes from the same table as `docs/ir.md`.

import { ask } from "./compiler.ts";
import { element } from "./dom.ts";
import type { OpEntry } from "./protocol.ts";

let entries: OpEntry[] | null = null;

export async function opCard(name: string): Promise<HTMLElement | null> {
  entries ??= await ask("ops").catch(() => null);
  const entry = entries?.find((entry) => entry.name === name);
  if (!entry) return null;
  const doc = entry.doc.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
  return element(
    "div",
    "card",
    element("code", "", element("b", "tok-keyword", entry.name), " ", entry.signature),
    element("p", "", ...doc),
    element("p", "muted", `Effects: ${entry.effects}`),
  );
}

const tip = element("div", "tip");
tip.role = "tooltip";
let anchor: Element | null = null;

/** Shows the entry for the op that this element names, or hides it. */
export async function showOpTip(op: Element | null): Promise<void> {
  if (op === anchor) return;
  anchor = op;
  tip.remove();
  const card = op && (await opCard(op.textContent));
  if (!card || anchor !== op || !op.isConnected) return;
  tip.replaceChildren(card);
  document.body.append(tip);
  const { left, top, bottom } = op.getBoundingClientRect();
  const fitsBelow = bottom + tip.offsetHeight + 8 < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${fitsBelow ? bottom + 4 : top - tip.offsetHeight - 4}px`;
}
