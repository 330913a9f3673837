// Reads a function's blocks from its text, and places them.

import dagre from "@dagrejs/dagre";

import { type Box, type Graph, GRAPH_TEXT, type Listing, sourceLine } from "../protocol.ts";

/** Layout time grows faster than the graph, and edits wait behind it. */
const MOST_BLOCKS = 300;
const MOST_COLUMNS = 46;

type Block = Omit<Graph["blocks"][number], keyof Box> & { terminator: string };
type Edge = Graph["edges"][number];

/** Types and locations would make every block as wide as the pane. */
function shorten(line: string): string {
  const text = line.trim().replace(/ loc\(#loc\d+\)| : [^)]*(?=\))(?<=\^bb\d+\([^(]*)/g, "");
  const bare = text.includes('"') ? text.replace(/ (:|->) [^"]*$/, "") : text.replace(/ (:|->) .*$/, "");
  return bare.length > MOST_COLUMNS ? bare.slice(0, MOST_COLUMNS - 1) + "…" : bare;
}

function readBlocks(listing: Listing, start: number, end: number): Block[] {
  const blocks: Block[] = [];
  const lines = listing.text.split("\n", end - 1).slice(start + 1);
  for (const [index, line] of lines.entries()) {
    const label = /^ {2}(\^bb\d+)/.exec(line)?.[1];
    if (label || index === 0) {
      blocks.push({ label: label ?? "^bb0", isCold: index > 0 && line.endsWith(" cold:"), lines: [], terminator: "" });
    }
    const block = blocks.at(-1);
    if (block && !label) {
      block.lines.push({ text: shorten(line), source: sourceLine(listing.files, listing.origins[start + 1 + index]) });
      block.terminator = line;
    }
  }
  return blocks;
}

function edgeKind(terminator: string, index: number): Edge["kind"] {
  if (terminator.includes("cond_br")) return index === 0 ? "true" : "false";
  return terminator.trim().startsWith("try") && index === 1 ? "raise" : "plain";
}

export function layOut(listing: Listing | undefined, name: string, withCold: boolean): Graph | string {
  const region = listing?.functions.find((region) => region.name === name);
  if (!listing || !region) return "There is no such function in this stage.";
  const blocks = readBlocks(listing, region.start, region.end).filter((block) => withCold || !block.isCold);
  if (blocks.length === 0) return "This function is only declared.";
  if (blocks.length > MOST_BLOCKS) return `This function has ${blocks.length} blocks; ${MOST_BLOCKS} can be drawn.`;

  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ nodesep: 24, ranksep: 34, marginx: 16, marginy: 16 });
  for (const { label, lines } of blocks) {
    const columns = lines.reduce((most, line) => Math.max(most, line.text.length), 12);
    const [width, height] = [columns * GRAPH_TEXT.width, (lines.length + 1) * GRAPH_TEXT.height];
    graph.setNode(label, { width: width + 2 * GRAPH_TEXT.padding, height: height + 2 * GRAPH_TEXT.padding });
  }
  // The layout writes the points into these.
  const edges: Edge[] = [];
  for (const { label, terminator } of blocks) {
    for (const [index, target] of (terminator.match(/\^bb\d+/g) ?? []).entries()) {
      if (!graph.hasNode(target)) continue;
      const edge: Edge = { kind: edgeKind(terminator, index), points: [] };
      graph.setEdge(label, target, edge, String(index));
      edges.push(edge);
    }
  }
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph() as Partial<Box>;
  const place = (block: Block) => {
    const { x, y, width, height } = graph.node(block.label) as Box;
    return { ...block, x: x - width / 2, y: y - height / 2, width, height };
  };
  return { width, height, blocks: blocks.map(place), edges };
}
