//! Decides where each block of a reducible graph goes among Wasm's nested constructs.
//!
//! As in Ramsey's "Beyond Relooper", a block with one predecessor is placed inline at its branch, and any
//! other follows a Wasm `block` inside its dominator. Unlike there, a loop's exits follow the `loop`, so
//! that loops in sequence do not nest. A cold exit stays inline, where it needs no label.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Term};

#[derive(Default)]
pub struct Placement {
    pub inline: EntitySet<BlockId>,
    /// The labelled blocks that come after a block, in order, within its loop if it heads one.
    pub merges: SecondaryMap<BlockId, Vec<BlockId>>,
    /// The labelled blocks that come after the loop that a block heads.
    pub exits: SecondaryMap<BlockId, Vec<BlockId>>,
    /// The header of the innermost loop around a block; a header is in its own loop.
    pub header: SecondaryMap<BlockId, Option<BlockId>>,
    /// The number of blocks that a block dominates, besides itself.
    pub size: SecondaryMap<BlockId, u32>,
    /// The header of the loop around a header's own.
    outer: SecondaryMap<BlockId, Option<BlockId>>,
}

impl Placement {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut placement = Self::default();
        placement.find_loops(cfg);
        let dominators = cfg.dominators();
        for &block in &cfg.order {
            let Some(parent) = dominators.parent(block) else { continue };
            let forward_edges = cfg.preds[block].iter().filter(|&&pred| cfg.position(pred) < cfg.position(block));
            let needs_label = forward_edges.count() > 1 || matches!(function.blocks[parent].term, Term::Switch(..));
            let is_outside = |&header: &BlockId| !placement.loops_around(block).any(|around| around == header);
            match placement.loops_around(parent).take_while(is_outside).last() {
                Some(header) if needs_label || !function.blocks[block].cold => placement.exits[header].push(block),
                _ if needs_label => placement.merges[parent].push(block),
                _ => drop(placement.inline.insert(block)),
            }
        }
        for &block in cfg.order.iter().rev() {
            if let Some(parent) = dominators.parent(block) {
                placement.size[parent] += placement.size[block] + 1;
            }
        }
        placement
    }

    /// Their headers, innermost first.
    fn loops_around(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(self.header[block], |&header| self.outer[header])
    }

    /// Walks back from the edges that close each loop. Inner loops come first, and then count as one block.
    fn find_loops(&mut self, cfg: &Cfg) {
        for &header in cfg.order.iter().rev().filter(|&&block| cfg.is_loop_header(block)) {
            self.header[header] = Some(header);
            let latches = cfg.preds[header].iter().filter(|&&pred| cfg.position(pred) >= cfg.position(header));
            let mut pending: Vec<BlockId> = latches.copied().collect();
            while let Some(block) = pending.pop() {
                match self.loops_around(block).last() {
                    Some(outermost) if outermost == header => {}
                    Some(inner) => {
                        self.outer[inner] = Some(header);
                        pending.extend(&cfg.preds[inner]);
                    }
                    None => {
                        self.header[block] = Some(header);
                        pending.extend(&cfg.preds[block]);
                    }
                }
            }
        }
    }
}
