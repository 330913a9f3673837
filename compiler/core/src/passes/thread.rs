//! Sends an edge straight to where a test of the values that it passes would send it.
//!
//! An inlined `iter_next` ends in a merge of its item and "unbound", which the loop then tests. After this
//! pass the end of the iterator jumps out of the loop, and the item keeps its own type.
//!
//! Gives up: at a loop header, which would gain a second entry.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::fold::{self, Folded, Knowledge};
use super::{Context, blocks};
use crate::ir::cfg::Cfg;
use crate::ir::{Block, BlockId, Const, Effects, Function, Inst, Kinds, Module, Op, Target, Term, Value, ssa};

const MAX_COPIED: usize = 5;

/// Each edge as its source and its index there.
type Edges = Vec<(BlockId, usize)>;

/// What is known in a block on one edge.
struct Edge<'a> {
    function: &'a Function,
    definitions: &'a SecondaryMap<Value, Option<&'a Inst>>,
    local: FxHashMap<Value, Folded>,
}

impl Edge<'_> {
    fn resolve(&self, mut value: Value) -> Folded {
        loop {
            match self.local.get(&value) {
                Some(&Folded::Same(same)) => value = same,
                Some(&constant) => return constant,
                None => {
                    return self.definitions[value]
                        .and_then(Inst::constant)
                        .map_or(Folded::Same(value), Folded::Constant);
                }
            }
        }
    }

    fn origin(&self, mut value: Value) -> Value {
        while let Some(&Folded::Same(same)) = self.local.get(&value) {
            value = same;
        }
        value
    }
}

impl Knowledge for Edge<'_> {
    fn kinds(&self, value: Value) -> Kinds {
        self.function.values[self.origin(value)].kinds()
    }

    fn constant(&self, value: Value) -> Option<Const> {
        let is_python = self.function.values[value].is_python();
        if let (Folded::Constant(constant), true) = (self.resolve(value), is_python) { Some(constant) } else { None }
    }

    fn definition(&self, value: Value) -> Option<(Op, &[Value])> {
        self.definitions[self.origin(value)]
            .filter(|inst| inst.op == Op::ObjectNew)
            .map(|inst| (inst.op, &inst.args[..]))
    }
}

pub fn run(function: &mut Function, module: &mut Module, context: &Context) -> bool {
    let cfg = Cfg::new(function);
    let mut definitions = SecondaryMap::new();
    function.insts().for_each(|inst| inst.results.iter().for_each(|&result| definitions[result] = Some(inst)));
    // For each block and outcome, the edges that have it.
    let mut decided: Vec<(BlockId, usize, Edges)> = Vec::new();
    for &id in cfg.order.iter().skip(1) {
        let block = &function.blocks[id];
        let Term::Branch(condition, _) = block.term else { continue };
        let is_cheap = block.insts.len() <= MAX_COPIED
            && block
                .insts
                .iter()
                .all(|inst| inst.op != Op::Call && !module.effects(inst).has(Effects::RAISES | Effects::CREATES));
        if block.params.is_empty() || !is_cheap || cfg.is_loop_header(id) {
            continue;
        }
        let mut sides = [Vec::new(), Vec::new()];
        for &pred in &cfg.preds[id] {
            for (index, target) in
                function.blocks[pred].term.targets().iter().enumerate().filter(|edge| edge.1.block == id)
            {
                let local =
                    block.params.iter().zip(&target.args).map(|(&param, &arg)| (param, Folded::Same(arg))).collect();
                let mut edge = Edge { function, definitions: &definitions, local };
                for inst in block.insts.iter().filter(|inst| inst.results.len() == 1) {
                    let folded =
                        fold::inst(inst, function.values[inst.result()], &edge, &mut module.heap, &context.known);
                    edge.local.extend(folded.map(|folded| (inst.result(), folded)));
                }
                if let Some(Const::Bool(holds)) = edge.constant(condition) {
                    sides[usize::from(!holds)].push((pred, index));
                }
            }
        }
        decided.extend(
            sides.into_iter().enumerate().filter(|side| !side.1.is_empty()).map(|(side, edges)| (id, side, edges)),
        );
    }
    if decided.is_empty() {
        return false;
    }
    let mut copied: Vec<BlockId> = decided.iter().map(|found| found.0).collect();
    copied.dedup();
    let defined: Vec<Value> = copied.iter().flat_map(|&id| function.blocks[id].definitions()).collect();
    ssa::demote(function, defined);
    // Later blocks go first, so that a copy of an earlier one takes the edge that was already redirected.
    for (id, side, edges) in decided.into_iter().rev() {
        let original = &function.blocks[id];
        let term = Term::Jump(original.term.targets()[side].clone());
        let copy = blocks::renamed(function, Block { term, ..original.clone() });
        let copy = function.blocks.push(copy);
        for (pred, index) in edges {
            let target: &mut Target = &mut function.blocks[pred].term.targets_mut()[index];
            target.block = copy;
        }
    }
    ssa::promote(function);
    true
}
