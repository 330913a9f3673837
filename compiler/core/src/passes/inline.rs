//! Replaces a call with the callee's body.
//!
//! Guarantees: tracebacks stay the same, and so does the depth at which recursion fails.
//! Gives up: on recursive callees, on error paths, and when the caller has grown large.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::{Context, blocks};
use crate::ir::{Block, BlockId, Effects, FuncId, Function, Inline, Inst, Loc, Module, Op, Target, Term, Value};

/// No larger than the call itself.
const TINY: usize = 2;
const SMALL: usize = 10;
/// In a loop, or if it lets an object stay in variables.
const MEDIUM: usize = 70;
const MARKED: usize = 150;
const MAX_CALLER: usize = 6000;
/// A recursive function's frame counts against the stack budget.
const MAX_RECURSIVE_CALLER: usize = 500;

/// What a caller needs to know of an optimised function.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// `None` until it is optimised, or if it must not be inlined.
    size: Option<usize>,
    returns_new: bool,
    has_loop: bool,
}

/// Roughly the code that a function takes: error paths are shared, so they count little.
pub fn size(function: &Function) -> usize {
    let of_block = |block: &Block| {
        let insts = block.insts.iter().filter(|inst| !matches!(inst.op, Op::Constant | Op::Cast | Op::Not)).count();
        if block.cold { insts.min(1 + insts / 2) } else { insts + usize::from(matches!(block.term, Term::Branch(..))) }
    };
    function.blocks.values().map(of_block).sum()
}

fn is_new(inst: &Inst) -> bool {
    matches!(inst.op, Op::ObjectNew | Op::MakeTuple | Op::MakeDict)
}

pub fn summarize(func: FuncId, function: &Function, context: &Context) -> Summary {
    let calls_itself = function.insts().any(|inst| inst.func() == Some(func));
    let is_barred = calls_itself || function.traits.generator || context.counts_depth.contains(func);
    let hot = function.blocks.values().filter(|block| !block.cold);
    let makes_new = hot.flat_map(|block| &block.insts).any(is_new);
    let gives_object = function
        .results
        .first()
        .is_some_and(|ty| ty.kinds().intersects(crate::ir::Kinds::TUPLE | crate::ir::Kinds::OTHER));
    Summary {
        size: (!is_barred && function.results.len() == 1).then(|| size(function)),
        returns_new: makes_new && gives_object,
        has_loop: function.insts().any(|inst| inst.op == Op::Poll),
    }
}

struct Inliner<'a> {
    function: &'a mut Function,
    module: &'a mut Module,
    context: &'a Context,
    in_loop: Vec<bool>,
    new_objects: EntitySet<Value>,
    room: usize,
}

pub fn run(func: FuncId, function: &mut Function, module: &mut Module, context: &Context) -> bool {
    blocks::mark_cold(function, module);
    let limit = if context.is_recursive.contains(func) { MAX_RECURSIVE_CALLER } else { MAX_CALLER };
    let mut new_objects = EntitySet::new();
    new_objects.extend(function.insts().filter(|inst| is_new(inst)).map(Inst::result));
    let (in_loop, room) = (blocks::in_loops(function), limit.saturating_sub(size(function)));
    let mut inliner = Inliner { function, module, context, in_loop, new_objects, room };
    let mut changed = false;
    // Loops have the first claim on the room. What is inlined now is looked at in the next round.
    let mut order: Vec<BlockId> = inliner.function.blocks.keys().collect();
    order.sort_by_key(|block| !inliner.in_loop[block.index()]);
    for block in order {
        for index in (0..inliner.function.blocks[block].insts.len()).rev() {
            if let Some(callee) = inliner.choose(block, index).filter(|&callee| callee != func) {
                inliner.expand(block, index, callee);
                changed = true;
            }
        }
    }
    changed
}

impl Inliner<'_> {
    fn choose(&mut self, id: BlockId, index: usize) -> Option<FuncId> {
        let block = &self.function.blocks[id];
        let inst = &block.insts[index];
        let callee = inst.func().filter(|_| inst.op == Op::Call)?;
        let (summary, marked) = (self.context.summaries[callee], self.module.funcs[callee].traits.inline);
        let size = summary.size?;
        let frees_object = summary.returns_new || inst.args.iter().any(|&arg| self.new_objects.contains(arg));
        let limit = match marked {
            _ if size <= TINY && !summary.has_loop && marked != Inline::Never => return Some(callee),
            Inline::Never => 0,
            _ if block.cold => 0,
            Inline::Always if self.in_loop[id.index()] || frees_object || self.function.traits.library => MARKED,
            Inline::Always => 3 * SMALL,
            _ if summary.has_loop => {
                if frees_object {
                    2 * SMALL
                } else {
                    0
                }
            }
            _ if self.in_loop[id.index()] || frees_object => MEDIUM,
            _ => SMALL,
        };
        let is_worth = size <= limit && size <= self.room && limit > 0;
        self.room -= if is_worth { size } else { 0 };
        is_worth.then_some(callee)
    }

    fn expand(&mut self, id: BlockId, index: usize, callee: FuncId) {
        let function = &mut *self.function;
        let block = &mut function.blocks[id];
        let tail = block.insts.split_off(index + 1);
        let Some(call) = block.insts.pop() else { return };
        let (mut term, term_loc, cold) = (std::mem::take(&mut block.term), block.term_loc, block.cold);
        let mut handler = None;
        if let (Term::Try([next, failed]), true) = (&term, tail.is_empty()) {
            handler = Some(failed.clone());
            term = Term::Jump(next.clone());
        }
        let after = function.blocks.push(Block { params: call.results.clone(), insts: tail, term, term_loc, cold });

        let source = &self.module.funcs[callee];
        let mut values: SecondaryMap<Value, Option<Value>> = SecondaryMap::with_capacity(source.values.len());
        for value in source.blocks.values().flat_map(Block::definitions) {
            values[value] = Some(function.values.push(source.values[value]));
        }
        let first = function.blocks.len();
        let mut copies: Vec<Block> = source.blocks.values().cloned().collect();
        let mut locs: FxHashMap<(Loc, bool), Loc> = FxHashMap::default();
        let mut relocate = |loc: &mut Loc, is_handler| {
            *loc = *locs
                .entry((*loc, is_handler))
                .or_insert_with(|| self.module.locations.inlined(*loc, call.loc, is_handler));
        };
        for copy in &mut copies {
            let rename = |value: &mut Value| *value = values[*value].unwrap_or(*value);
            copy.params.iter_mut().chain(copy.insts.iter_mut().flat_map(|inst| &mut inst.results)).for_each(rename);
            copy.uses_mut().for_each(rename);
            copy.term
                .targets_mut()
                .iter_mut()
                .for_each(|target| target.block = BlockId::new(first + target.block.index()));
            copy.insts.iter_mut().for_each(|inst| relocate(&mut inst.loc, false));
            relocate(&mut copy.term_loc, matches!(copy.term, Term::Try(_)));
            if let Term::Return(results) = &mut copy.term {
                copy.term = Term::Jump(Target { block: after, args: std::mem::take(results) });
            }
        }
        function.blocks[id].term = Term::Jump(Target { block: BlockId::new(first), args: call.args });
        let copies: Vec<BlockId> = copies.into_iter().map(|copy| function.blocks.push(copy)).collect();
        if let Some(handler) = handler {
            copies.into_iter().for_each(|copy| guard(function, self.module, copy, &handler, term_loc));
        }
    }
}

/// Sends whatever raises in a block, and has no handler of its own, to this one.
fn guard(function: &mut Function, module: &Module, id: BlockId, handler: &Target, loc: Loc) {
    if matches!(function.blocks[id].term, Term::Try(_)) {
        return;
    }
    let raises = |inst: &Inst| module.effects(inst).has(Effects::RAISES);
    let mut end = function.blocks[id].insts.len();
    while let Some(index) = function.blocks[id].insts[..end].iter().rposition(raises) {
        let block = &mut function.blocks[id];
        let insts = block.insts.split_off(index + 1);
        let rest = Block { params: smallvec![], insts, term: std::mem::take(&mut block.term), ..*block };
        let next = function.blocks.push(rest);
        (function.blocks[id].term, function.blocks[id].term_loc) = (Term::Try([next.into(), handler.clone()]), loc);
        end = index;
    }
}
