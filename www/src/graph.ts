// Draws a function's control-flow graph.

import { ask } from "./compiler.ts";
import { svg } from "./dom.ts";
import { isPointed, listeners, point, revealSource } from "./pointing.ts";
import { type Graph, GRAPH_TEXT, type SourceLine } from "./protocol.ts";

/** The names of a stage's functions as JSON, the user's longest first. */
export async function functionNames(stage: string, withLibrary: boolean): Promise<string> {
  const functions = (await ask("functions", stage).catch(() => null)) ?? [];
  const rank = ({ name, isLibrary }: (typeof functions)[number]) => (isLibrary ? 2 : +name.endsWith("__annotate__"));
  functions.sort((a, b) => rank(a) - rank(b) || b.end - b.start - (a.end - a.start));
  return JSON.stringify(functions.filter((region) => withLibrary || !region.isLibrary).map((region) => region.name));
}

/** Rounds the corners between the points. */
function curve(points: Graph["edges"][number]["points"]): string {
  const step = ({ x, y }: (typeof points)[number], index: number) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    return next ? `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}` : `L${x},${y}`;
  };
  return points.map(step).join(" ");
}

export class GraphView {
  private sources = new Map<Element, SourceLine | null>();
  private requests = 0;

  constructor(private readonly host: HTMLElement) {
    const sourceAt = (event: Event) => this.sources.get(event.target as Element) ?? null;
    host.addEventListener("mousemove", (event) => point(sourceAt(event), this));
    host.addEventListener("click", (event) => revealSource(sourceAt(event)));
    listeners.add(this.light);
  }

  destroy(): void {
    this.requests++;
    listeners.delete(this.light);
  }

  private readonly light = (): void => {
    for (const [text, source] of this.sources) text.classList.toggle("lit", isPointed(source));
  };

  async show(stage: string, name: string, withCold: boolean): Promise<void> {
    const request = ++this.requests;
    const graph = await ask("graph", stage, name, withCold).catch((error: Error) => error.message);
    if (request !== this.requests || graph === null) return;
    this.sources.clear();
    this.host.dataset.message = typeof graph === "string" ? graph : "";
    if (typeof graph === "string") return this.host.replaceChildren();

    const arrow = svg(
      "marker",
      { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" },
      svg("path", { d: "M0,0 L8,4 L0,8 z" }),
    );
    const edges = graph.edges.map(({ kind, points }) =>
      svg("path", { class: `edge ${kind}`, d: curve(points), "marker-end": "url(#arrow)" }, svg("title", {}, kind)),
    );
    const blocks = graph.blocks.map((block) => this.drawBlock(block));
    this.host.replaceChildren(svg("svg", { width: graph.width, height: graph.height }, arrow, ...edges, ...blocks));
    const entry = graph.blocks[0];
    if (entry) this.host.scrollLeft = entry.x + (entry.width - this.host.clientWidth) / 2;
    this.light();
  }

  private drawBlock({ x, y, width, height, label, isCold, lines }: Graph["blocks"][number]): SVGElement {
    const at = (row: number) => ({ x: GRAPH_TEXT.padding, y: GRAPH_TEXT.padding + (row + 0.75) * GRAPH_TEXT.height });
    const block = svg(
      "g",
      { class: isCold ? "block cold" : "block", transform: `translate(${x},${y})` },
      svg("rect", { width, height, rx: 6 }),
      svg("text", { class: "label", ...at(0) }, isCold ? `${label} cold` : label),
    );
    for (const [index, { text, source }] of lines.entries()) {
      this.sources.set(block.appendChild(svg("text", at(index + 1), text)), source);
    }
    return block;
  }
}
