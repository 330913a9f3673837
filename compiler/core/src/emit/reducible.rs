//! Gives every loop one entry, as Wasm needs. A generator that resumes inside a loop has several.
//!
//! A loop with several entries gets a header that dispatches on a local. Only the edges that enter the
//! loop or go backward pass through it. Locals are already assigned, and every run still visits the same
//! blocks in the same order, so it does not matter that definitions cease to dominate their uses.
//! The cost is the size of the graph times the depth of its loops.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use wasm_encoder::{Instruction, ValType};

use super::locals::Locals;
use super::structure::Graph;
use crate::ir::cfg::{self, Cfg};
use crate::ir::{BlockId, Target, Term, Type};

pub fn make_reducible(graph: &mut Graph, locals: &mut Locals) {
    let cfg = Cfg::new(&graph.function);
    let dominators = cfg.dominators();
    let is_natural = |&block: &BlockId| {
        cfg.preds[block]
            .iter()
            .all(|&pred| cfg.position(pred) < cfg.position(block) || dominators.dominates(block, pred))
    };
    if cfg.order.iter().all(is_natural) {
        return;
    }
    let mut rewriter = Rewriter { graph, cfg: &cfg, label: locals.add(ValType::I32), incoming: SecondaryMap::new() };
    for &block in &cfg.order {
        for (edge, target) in rewriter.graph.function.blocks[block].term.targets().iter().enumerate() {
            rewriter.incoming[target.block].push((block, edge));
        }
    }
    let mut regions = vec![cfg.order.clone()];
    while let Some(region) = regions.pop() {
        for cycle in rewriter.cycles(&region) {
            regions.push(rewriter.give_header(cycle));
        }
    }
}

struct Rewriter<'a> {
    graph: &'a mut Graph,
    /// Of the graph as it was. Regions hold only its blocks.
    cfg: &'a Cfg,
    label: u32,
    /// Each edge, as its source and its index among that block's targets.
    incoming: SecondaryMap<BlockId, Vec<(BlockId, usize)>>,
}

impl Rewriter<'_> {
    /// The region's strongly connected components that have several blocks, each in reverse postorder.
    fn cycles(&self, region: &[BlockId]) -> Vec<Vec<BlockId>> {
        let numbers: FxHashMap<BlockId, usize> = region.iter().copied().zip(0..).collect();
        let successors = |&block: &BlockId| {
            let targets = self.graph.function.blocks[block].term.targets().iter();
            targets.filter_map(|target| numbers.get(&target.block).copied()).collect()
        };
        let components = cfg::components(&region.iter().map(successors).collect::<Vec<_>>());
        let to_blocks = |mut members: Vec<usize>| {
            members.sort_unstable();
            members.into_iter().map(|member| region[member]).collect()
        };
        components.into_iter().filter(|members| members.len() > 1).map(to_blocks).collect()
    }

    /// Returns the loop's blocks other than its header.
    fn give_header(&mut self, mut cycle: Vec<BlockId>) -> Vec<BlockId> {
        let mut members = EntitySet::new();
        members.extend(cycle.iter().copied());
        let is_entry = |&block: &BlockId| self.incoming[block].iter().any(|&(from, _)| !members.contains(from));
        let entries: Vec<BlockId> = cycle.iter().copied().filter(is_entry).collect();
        if let [header] = entries[..] {
            cycle.retain(|&block| block != header);
            return cycle;
        }
        let function = &mut self.graph.function;
        let dispatch = function.add_block();
        let targets = entries.iter().copied().map(Target::from).collect();
        function.blocks[dispatch].term = Term::Switch(function.values.push(Type::I32), targets);
        self.graph.code[dispatch] = vec![Instruction::LocalGet(self.label)];
        for (number, &entry) in entries.iter().enumerate() {
            for (from, edge) in std::mem::replace(&mut self.incoming[entry], vec![(dispatch, number)]) {
                if members.contains(from) && self.cfg.position(from) < self.cfg.position(entry) {
                    self.incoming[entry].push((from, edge));
                    continue;
                }
                let detour = cfg::split_edge(function, from, edge);
                function.blocks[detour].term = Term::Jump(dispatch.into());
                self.graph.code[detour] = vec![Instruction::I32Const(number as i32), Instruction::LocalSet(self.label)];
            }
        }
        cycle
    }
}
