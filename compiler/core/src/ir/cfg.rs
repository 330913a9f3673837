//! Block order, predecessors and dominators (Cooper, Harvey and Kennedy's algorithm).

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Block, BlockId, Function, Target, Term};

const UNREACHED: u32 = u32::MAX;

pub struct Cfg {
    /// The reachable blocks in reverse postorder.
    pub order: Vec<BlockId>,
    /// A reachable predecessor stands once for each of its edges.
    pub preds: SecondaryMap<BlockId, SmallVec<[BlockId; 4]>>,
    position: SecondaryMap<BlockId, u32>,
}

impl Cfg {
    pub fn new(function: &Function) -> Self {
        let mut position = SecondaryMap::with_default(UNREACHED);
        position.resize(function.blocks.len());
        let mut preds: SecondaryMap<BlockId, SmallVec<_>> = SecondaryMap::with_capacity(function.blocks.len());
        preds.resize(function.blocks.len());
        let mut order = Vec::with_capacity(function.blocks.len());
        let mut stack: SmallVec<[_; 32]> = SmallVec::new();
        if !function.is_declaration() {
            position[Function::ENTRY] = 0;
            stack.push((Function::ENTRY, 0));
        }
        while let Some((block, visited)) = stack.pop() {
            // Visiting the last target first puts the first one first in the order.
            let Some(target) = function.blocks[block].term.targets().iter().rev().nth(visited) else {
                order.push(block);
                continue;
            };
            stack.push((block, visited + 1));
            preds[target.block].push(block);
            if position[target.block] == UNREACHED {
                position[target.block] = 0;
                stack.push((target.block, 0));
            }
        }
        order.reverse();
        for (index, &block) in order.iter().enumerate() {
            position[block] = index as u32;
        }
        Self { order, preds, position }
    }

    /// The block's index in `order`.
    pub fn position(&self, block: BlockId) -> usize {
        self.position[block] as usize
    }

    /// Whether an edge goes back to this block.
    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.preds[block].iter().any(|&pred| self.position[pred] >= self.position[block])
    }

    pub fn dominators(&self) -> Dominators {
        let count = self.order.len();
        let mut parent = vec![UNREACHED; count];
        if let Some(entry) = parent.first_mut() {
            *entry = 0;
        }
        // What one predecessor's walk has passed lies under the answer, so the next can stop there. Otherwise
        // a block that every step of a long chain can reach, as an error exit is, would take quadratic time.
        let (mut passed, mut visit) = (vec![0_usize; count], 0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, &block) in self.order.iter().enumerate().skip(1) {
                visit += 1;
                let known = self.preds[block].iter().rev().map(|&pred| self.position[pred]);
                let common = known.filter(|&pred| parent[pred as usize] != UNREACHED).reduce(|mut a, mut b| {
                    while a != b && passed[b as usize] != visit {
                        let later = if a > b { &mut a } else { &mut b };
                        passed[*later as usize] = visit;
                        *later = parent[*later as usize];
                    }
                    a
                });
                let common = common.unwrap_or(UNREACHED);
                changed |= std::mem::replace(&mut parent[index], common) != common;
            }
        }
        let mut size = vec![1; count];
        for index in (1..count).rev() {
            size[parent[index] as usize] += size[index];
        }
        let mut tree =
            Dominators { parent: SecondaryMap::new(), span: SecondaryMap::new(), preorder: self.order.clone() };
        let mut next = vec![1; count];
        for (index, &block) in self.order.iter().enumerate() {
            let mut start = 0;
            if index > 0 {
                let above = parent[index] as usize;
                tree.parent[block] = Some(self.order[above]);
                start = next[above];
                next[above] += size[index];
                next[index] = start + 1;
            }
            tree.span[block] = (start, start + size[index]);
            tree.preorder[start as usize] = block;
        }
        tree
    }
}

pub struct Dominators {
    parent: SecondaryMap<BlockId, Option<BlockId>>,
    span: SecondaryMap<BlockId, (u32, u32)>,
    /// The reachable blocks, each followed by those that it dominates, siblings in reverse postorder.
    pub preorder: Vec<BlockId>,
}

impl Dominators {
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parent[block]
    }

    /// A block dominates itself.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        (self.span[above].0..self.span[above].1).contains(&self.span[below].0)
    }
}

/// Drops unreachable blocks and numbers the others in reverse postorder.
pub fn compact(function: &mut Function) {
    compact_by(function, Cfg::new(function));
}

/// Like `compact`, for a caller that has the graph. It gives the graph with the new numbers.
pub fn compact_by(function: &mut Function, cfg: Cfg) -> Cfg {
    if cfg.order.iter().copied().eq(function.blocks.keys()) {
        return cfg;
    }
    let mut graph = Cfg {
        order: (0..cfg.order.len()).map(BlockId::new).collect(),
        preds: SecondaryMap::with_capacity(cfg.order.len()),
        position: SecondaryMap::with_default(UNREACHED),
    };
    for (&old, &new) in cfg.order.iter().zip(&graph.order) {
        graph.preds[new] = cfg.preds[old].iter().map(|&pred| BlockId::new(cfg.position(pred))).collect();
        graph.position[new] = new.index() as u32;
    }
    let mut blocks = PrimaryMap::with_capacity(cfg.order.len());
    for &block in &cfg.order {
        let mut block = std::mem::take(&mut function.blocks[block]);
        for target in block.term.targets_mut() {
            target.block = BlockId::new(cfg.position(target.block));
        }
        blocks.push(block);
    }
    function.blocks = blocks;
    graph
}

/// Moves a block's instructions from `index` on, and its end, to a new block.
pub fn split(function: &mut Function, id: BlockId, index: usize) -> BlockId {
    let next = function.blocks.next_key();
    let block = &mut function.blocks[id];
    let term = std::mem::replace(&mut block.term, Term::Jump(next.into()));
    let rest = Block { params: SmallVec::new(), insts: block.insts.split_off(index), term, ..*block };
    function.blocks.push(rest)
}

/// Ends a block after an instruction, and gives the block that follows, which has no other predecessor.
pub fn split_after(function: &mut Function, id: BlockId, index: usize) -> BlockId {
    let block = &function.blocks[id];
    let is_guarded = index + 1 == block.insts.len() && matches!(block.term, Term::Try(_));
    if is_guarded { split_edge(function, id, 0) } else { split(function, id, index + 1) }
}

/// Puts a new block on an edge, and returns it.
pub fn split_edge(function: &mut Function, from: BlockId, edge: usize) -> BlockId {
    let middle = function.add_block();
    let target = std::mem::replace(&mut function.blocks[from].term.targets_mut()[edge], Target::from(middle));
    function.blocks[middle].term_loc = function.blocks[from].term_loc;
    function.blocks[middle].cold = function.blocks[target.block].cold || function.blocks[from].cold;
    function.blocks[middle].term = Term::Jump(target);
    middle
}

/// The strongly connected components of a graph, each after all that it has edges to (Tarjan).
pub fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const DONE: usize = usize::MAX;
    let mut number = vec![0; edges.len()];
    let mut low = vec![0; edges.len()];
    let (mut open, mut found, mut counter) = (Vec::new(), Vec::new(), 0);
    for root in 0..edges.len() {
        let mut path = if number[root] == 0 { vec![(root, 0)] } else { Vec::new() };
        while let Some((node, visited)) = path.pop() {
            if visited == 0 {
                counter += 1;
                (number[node], low[node]) = (counter, counter);
                open.push(node);
            } else {
                low[node] = low[node].min(low[edges[node][visited - 1]]);
            }
            if let Some(&next) = edges[node].get(visited) {
                path.push((node, visited + 1));
                if number[next] == 0 {
                    path.push((next, 0));
                }
            } else if low[node] == number[node] {
                let component = open.split_off(open.iter().rposition(|&member| member == node).unwrap_or(0));
                for &member in &component {
                    low[member] = DONE;
                }
                found.push(component);
            }
        }
    }
    found
}

/// The outermost cycles among these blocks, each in ascending order.
pub fn loops(function: &Function, blocks: &[BlockId]) -> Vec<Vec<BlockId>> {
    let index: FxHashMap<BlockId, usize> = blocks.iter().copied().zip(0..).collect();
    let successors = |&block: &BlockId| {
        function.blocks[block].term.targets().iter().filter_map(|target| index.get(&target.block).copied()).collect()
    };
    let edges: Vec<Vec<usize>> = blocks.iter().map(successors).collect();
    let cycles = components(&edges).into_iter().filter(|nodes| is_cycle(nodes, &edges));
    cycles
        .map(|mut nodes| {
            nodes.sort_unstable();
            nodes.into_iter().map(|node| blocks[node]).collect()
        })
        .collect()
}

/// Whether each block is on a cycle.
pub fn in_loops(function: &Function) -> Vec<bool> {
    let mut in_loop = vec![false; function.blocks.len()];
    for block in loops(function, &function.blocks.keys().collect::<Vec<_>>()).into_iter().flatten() {
        in_loop[block.index()] = true;
    }
    in_loop
}

pub fn is_cycle(component: &[usize], edges: &[Vec<usize>]) -> bool {
    component.len() > 1 || component.iter().any(|node| edges[*node].contains(node))
}
