//! Replaces a call with the callee's body.
//!
//! Guarantees: tracebacks stay the same, and so does the depth at which recursion fails.
//! Gives up: on recursive callees, on error paths, and when the caller has grown large.

use cranelift_entity::{EntityRef, EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::{Context, blocks, fuse};
use crate::ir::{
    Block, BlockId, Effects, FuncId, Function, Inline, Inst, Loc, Locations, Module, Op, Target, Term, Value, cfg,
};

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
    /// Like `size`, for the body of a generator.
    pub fused_size: Option<usize>,
    /// A bit for each parameter that it only consumes as a generator.
    consumed: u32,
}

/// Roughly the code that a function takes: error paths are shared, so they count little.
pub fn block_size(block: &Block) -> usize {
    let insts = block.insts.iter().filter(|inst| !matches!(inst.op, Op::Constant | Op::Cast | Op::Not)).count();
    if block.cold { insts.min(1 + insts / 2) } else { insts + usize::from(matches!(block.term, Term::Branch(..))) }
}

fn size(function: &Function) -> usize {
    function.blocks.values().map(block_size).sum()
}

/// How much a function may still grow.
pub fn room(func: FuncId, function: &Function, context: &Context) -> usize {
    let limit = if context.is_recursive.contains(func) { MAX_RECURSIVE_CALLER } else { MAX_CALLER };
    limit.saturating_sub(size(function))
}

/// The arguments that a call only consumes as generators.
fn consumed_by<'a>(call: &'a Inst, context: &Context) -> impl Iterator<Item = Value> + use<'a> {
    let bits = call.func().filter(|_| call.op == Op::Call).map_or(0, |callee| context.summaries[callee].consumed);
    (0..u32::BITS).zip(&call.args).filter(move |(index, _)| bits >> index & 1 == 1).map(|(_, &arg)| arg)
}

fn only_consumes(function: &Function, param: Value, context: &Context) -> bool {
    let passes_on = |inst: &Inst| consumed_by(inst, context).any(|arg| arg == param);
    function.insts().any(|inst| inst.op == Op::GeneratorResume && inst.args[0] == param || passes_on(inst))
        && function.insts().all(|inst| fuse::only_drives(inst, param) || passes_on(inst))
        && function.blocks.values().all(|block| block.term.uses().all(|value| value != param))
}

fn is_new(inst: &Inst) -> bool {
    matches!(inst.op, Op::ObjectNew | Op::MakeTuple | Op::MakeDict)
}

pub fn summarize(func: FuncId, function: &Function, context: &Context) -> Summary {
    let calls_itself = function.insts().any(|inst| inst.func() == Some(func));
    let is_barred = calls_itself || context.counts_depth.contains(func);
    let hot = function.blocks.values().filter(|block| !block.cold);
    let makes_new = hot.flat_map(|block| &block.insts).any(is_new);
    let gives_object = function
        .results
        .first()
        .is_some_and(|ty| ty.kinds().intersects(crate::ir::Kinds::TUPLE | crate::ir::Kinds::OTHER));
    let size = (!is_barred && function.results.len() == 1).then(|| size(function));
    let params = (0..u32::BITS).zip(function.params()).filter(|_| size.is_some_and(|size| size <= MARKED));
    Summary {
        size: size.filter(|_| !function.traits.generator),
        fused_size: size.filter(|_| function.traits.generator),
        consumed: params.map(|(index, &param)| u32::from(only_consumes(function, param, context)) << index).sum(),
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
    /// The generators that are made here, and could be fused.
    generators: EntitySet<Value>,
    room: usize,
}

pub fn run(func: FuncId, function: &mut Function, module: &mut Module, context: &Context) -> bool {
    blocks::mark_cold(function, module);
    let (mut new_objects, mut generators) = (EntitySet::new(), EntitySet::new());
    new_objects.extend(function.insts().filter(|inst| is_new(inst)).map(Inst::result));
    let is_small = |body| context.summaries[body].fused_size.is_some_and(|size| size <= MARKED);
    let makers = function.insts().filter(|inst| inst.op == Op::GeneratorNew && inst.func().is_some_and(is_small));
    generators.extend(makers.map(Inst::result));
    let (in_loop, room) = (cfg::in_loops(function), room(func, function, context));
    let mut inliner = Inliner { function, module, context, in_loop, new_objects, generators, room };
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
            _ if consumed_by(inst, self.context).any(|arg| self.generators.contains(arg)) => MARKED,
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

        let copies = append(function, &self.module.funcs[callee]);
        relocate(function.blocks.values_mut().skip(copies[0].index()), &mut self.module.locations, call.loc);
        function.blocks[id].term = Term::Jump(Target { block: copies[0], args: call.args });
        for copy in copies {
            if let Term::Return(results) = &mut function.blocks[copy].term {
                function.blocks[copy].term = Term::Jump(Target { block: after, args: std::mem::take(results) });
            }
            if let Some(handler) = &handler {
                guard(function, self.module, copy, handler, term_loc);
            }
        }
    }
}

/// Adds a copy of another function's blocks, with values of their own. The entry is the first.
pub fn append(function: &mut Function, source: &Function) -> Vec<BlockId> {
    let mut values: SecondaryMap<Value, Option<Value>> = SecondaryMap::with_capacity(source.values.len());
    for value in source.blocks.values().flat_map(Block::definitions) {
        values[value] = Some(function.values.push(source.values[value]));
    }
    let first = function.blocks.len();
    let add = |mut copy: Block| {
        let rename = |value: &mut Value| *value = values[*value].unwrap_or(*value);
        copy.params.iter_mut().chain(copy.insts.iter_mut().flat_map(|inst| &mut inst.results)).for_each(rename);
        copy.uses_mut().for_each(rename);
        copy.term.targets_mut().iter_mut().for_each(|target| target.block = BlockId::new(first + target.block.index()));
        function.blocks.push(copy)
    };
    source.blocks.values().cloned().map(add).collect()
}

/// Places the code of these blocks within a call.
pub fn relocate<'a>(blocks: impl IntoIterator<Item = &'a mut Block>, locations: &mut Locations, call: Loc) {
    let mut known: FxHashMap<(Loc, bool), Loc> = FxHashMap::default();
    let mut place = |loc: &mut Loc, is_handler| {
        *loc = *known.entry((*loc, is_handler)).or_insert_with(|| locations.inlined(*loc, call, is_handler));
    };
    for block in blocks {
        block.insts.iter_mut().for_each(|inst| place(&mut inst.loc, false));
        place(&mut block.term_loc, matches!(block.term, Term::Try(_)));
    }
}

/// Sends whatever raises in a block, and has no handler of its own, to this one.
pub fn guard(function: &mut Function, module: &Module, id: BlockId, handler: &Target, loc: Loc) {
    if matches!(function.blocks[id].term, Term::Try(_)) {
        return;
    }
    let raises = |inst: &Inst| module.effects(inst).has(Effects::RAISES);
    let mut end = function.blocks[id].insts.len();
    while let Some(index) = function.blocks[id].insts[..end].iter().rposition(raises) {
        let next = cfg::split(function, id, index + 1);
        (function.blocks[id].term, function.blocks[id].term_loc) = (Term::Try([next.into(), handler.clone()]), loc);
        end = index;
    }
}
