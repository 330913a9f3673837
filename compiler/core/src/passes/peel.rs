//! Runs the first iteration of an innermost loop before it.
//!
//! A load that the loop does not change, and any check on it, is then a repeat of one in the copy, which `loads`
//! and `simplify` remove. So it is hoisted, but still fails where and when it did.
//!
//! Gives up: on a loop that calls, is large, or has too little to gain.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::blocks;
use super::memory::{self, Memory};
use crate::ir::cfg::{self, Cfg};
use crate::ir::{BlockId, Effects, Function, Module, Value, ssa};

const MAX_LOOP: usize = 250;
/// Each loop costs a pass over its function.
const MAX_LOOPS: usize = 16;
const LEAST_HOISTED: usize = 2;

pub fn run(function: &mut Function, module: &Module, memory: &Memory) -> bool {
    cfg::compact(function);
    let mut loops = blocks::innermost_loops(function);
    loops.retain(|blocks| is_worth(function, module, memory, blocks));
    loops.truncate(MAX_LOOPS);
    for blocks in &loops {
        peel(function, blocks);
        ssa::promote_in_place(function);
    }
    !loops.is_empty()
}

fn is_worth(function: &Function, module: &Module, memory: &Memory, blocks: &[BlockId]) -> bool {
    let (mut members, mut varying): (EntitySet<BlockId>, EntitySet<Value>) = Default::default();
    members.extend(blocks.iter().copied());
    let writes = memory.in_blocks(module, function, &members);
    let (mut size, mut hoisted) = (0, 0);
    for block in blocks.iter().map(|&block| &function.blocks[block]) {
        varying.extend(block.params.iter().copied());
        for inst in &block.insts {
            if !block.cold && inst.op.is_call() {
                return false;
            }
            let is_kept = memory::load(function, inst).is_some_and(|access| !writes.hit(access));
            let is_pure = module.effects(inst).without(Effects::GUARDED) == Effects::PURE;
            if (is_kept || is_pure) && !inst.args.iter().any(|&arg| varying.contains(arg)) {
                hoisted += usize::from(is_kept && !block.cold);
            } else {
                varying.extend(inst.results.iter().copied());
            }
            size += 1;
        }
    }
    hoisted >= LEAST_HOISTED && size <= MAX_LOOP
}

fn peel(function: &mut Function, blocks: &[BlockId]) {
    let (head, preds) = (blocks[0], Cfg::new(function).preds);
    let defined: Vec<Value> = blocks.iter().flat_map(|&block| function.blocks[block].definitions()).collect();
    ssa::demote(function, defined);
    let copies: FxHashMap<BlockId, BlockId> = blocks.iter().map(|&block| (block, function.add_block())).collect();
    for &id in blocks {
        let original = function.blocks[id].clone();
        let mut copy = blocks::renamed(function, original);
        for target in copy.term.targets_mut().iter_mut().filter(|target| target.block != head) {
            target.block = copies.get(&target.block).copied().unwrap_or(target.block);
        }
        function.blocks[copies[&id]] = copy;
    }
    for &pred in preds[head].iter().filter(|pred| !copies.contains_key(pred)) {
        let targets = function.blocks[pred].term.targets_mut().iter_mut();
        targets.filter(|target| target.block == head).for_each(|target| target.block = copies[&head]);
    }
}
