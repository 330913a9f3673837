//! Where each value is live, found by walking back from its uses. The cost is the size of the answer.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Op, Type, Value};

/// The position of a block's parameters.
pub const START: u32 = 0;
/// Where the range of a value ends if a later block needs it.
pub const BEYOND: u32 = u32::MAX;

/// The position of an instruction in its block. The odd positions lie between instructions.
pub fn position(index: usize) -> u32 {
    2 * index as u32 + 2
}

/// A value is live across the positions strictly between `start` and `end`.
#[derive(Clone, Copy)]
pub struct Range {
    pub block: BlockId,
    pub start: u32,
    pub end: u32,
}

pub struct Liveness<'a> {
    cfg: &'a Cfg,
    /// The values of the wanted types, other than constants; a definition comes before those that it dominates.
    pub values: Vec<Value>,
    /// For each value, its definition and then its uses.
    mentions: SecondaryMap<Value, SmallVec<[(BlockId, u32); 3]>>,
    ranges: Vec<Range>,
    /// Indices into `ranges`, of which stale ones point at another block's range.
    index: SecondaryMap<BlockId, usize>,
}

impl<'a> Liveness<'a> {
    pub fn new(function: &Function, cfg: &'a Cfg, wanted: impl Fn(Type) -> bool) -> Self {
        let mut mentions: SecondaryMap<Value, SmallVec<_>> = SecondaryMap::new();
        let mut values = Vec::new();
        for &id in &cfg.order {
            let block = &function.blocks[id];
            let insts = block.insts.iter().enumerate().filter(|(_, inst)| inst.op != Op::Constant);
            let results = insts.clone().flat_map(|(at, inst)| inst.results.iter().map(move |&v| (v, position(at))));
            for (value, at) in block.params.iter().map(|&param| (param, START)).chain(results) {
                if wanted(function.values[value]) {
                    values.push(value);
                    mentions[value].push((id, at));
                }
            }
            let args = insts.flat_map(|(at, inst)| inst.args.iter().map(move |&arg| (arg, position(at))));
            for (value, at) in args.chain(block.term.uses().map(|value| (value, position(block.insts.len())))) {
                if mentions.get(value).is_some_and(|known| !known.is_empty()) {
                    mentions[value].push((id, at));
                }
            }
        }
        Self { cfg, values, mentions, ranges: Vec::new(), index: SecondaryMap::new() }
    }

    /// One range for each block in which a value is live. The first starts at its definition.
    pub fn ranges(&mut self, value: Value) -> &[Range] {
        self.ranges.clear();
        for mention in 0..self.mentions[value].len() {
            let (block, at) = self.mentions[value][mention];
            self.extend(block, if mention == 0 { at } else { START }, at);
        }
        let mut next = 1;
        while let Some(range) = self.ranges.get(next) {
            for &pred in &self.cfg.preds[range.block] {
                self.extend(pred, START, BEYOND);
            }
            next += 1;
        }
        &self.ranges
    }

    fn extend(&mut self, block: BlockId, start: u32, end: u32) {
        match self.ranges.get_mut(self.index[block]).filter(|range| range.block == block) {
            Some(range) => range.end = range.end.max(end),
            None => {
                self.index[block] = self.ranges.len();
                self.ranges.push(Range { block, start, end });
            }
        }
    }
}
