//! Tidies the control-flow graph, and marks the blocks that rarely run.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::ir::cfg::{self, Cfg};
use crate::ir::ssa::Aliases;
use crate::ir::{Block, BlockId, Effects, Function, Inline, Inst, Module, Op, Term};

/// Skips empty blocks, appends each block to a predecessor that only jumps to it, and drops needless handlers.
/// It gives whether that may let other passes do more, and the graph that is left.
pub fn join(function: &mut Function, effects: impl Fn(&Inst) -> Effects) -> (bool, Cfg) {
    let raises = |inst: &Inst| effects(inst).has(Effects::RAISES);
    let mut changed = false;
    for id in function.blocks.keys() {
        let mut term = std::mem::take(&mut function.blocks[id].term);
        for target in term.targets_mut() {
            // The bound ends a cycle of empty blocks.
            for _ in 0..16 {
                let next = &function.blocks[target.block];
                let (Term::Jump(onward), true) = (&next.term, next.insts.is_empty() && next.params.is_empty()) else {
                    break;
                };
                *target = onward.clone();
            }
        }
        let is_needless = match &term {
            Term::Try(_) => !function.blocks[id].insts.last().is_some_and(raises),
            Term::Branch(_, [yes, no]) => yes == no,
            _ => false,
        };
        changed |= is_needless;
        function.blocks[id].term = if is_needless { Term::Jump(term.targets()[0].clone()) } else { term };
    }
    let cfg = Cfg::new(function);
    let mut aliases = Aliases::default();
    for &id in &cfg.order {
        let mut may_raise = function.blocks[id].insts.iter().any(raises);
        while let Term::Jump(target) = function.blocks[id].term.clone() {
            let is_guarded = matches!(function.blocks[target.block].term, Term::Try(_));
            if cfg.preds[target.block].len() != 1 || target.block == id || is_guarded && may_raise {
                break;
            }
            let next = std::mem::take(&mut function.blocks[target.block]);
            for (&param, &arg) in next.params.iter().zip(&target.args) {
                if function.values[arg].kinds().within(function.values[param].kinds()) {
                    aliases.set(param, arg);
                } else {
                    let (args, results) = ([arg][..].into(), [param][..].into());
                    let cast = Inst { op: Op::Cast, attr: crate::ir::Attr::None, args, results, loc: next.term_loc };
                    function.blocks[id].insts.push(cast);
                }
            }
            may_raise |= next.insts.iter().any(raises);
            let block = &mut function.blocks[id];
            block.insts.extend(next.insts);
            (block.term, block.term_loc) = (next.term, next.term_loc);
            changed = true;
        }
    }
    aliases.apply(function);
    let cfg = if changed { Cfg::new(function) } else { cfg };
    (changed, cfg::compact_by(function, cfg))
}

/// A block is cold if it must end in an error, handles one, or is a branch to a slow path.
pub fn mark_cold(function: &mut Function, module: &Module) {
    let cfg = Cfg::new(function);
    let mut cold: SecondaryMap<BlockId, bool> = SecondaryMap::new();
    for &id in cfg.order.iter().rev() {
        cold[id] = match &function.blocks[id].term {
            Term::Return(_) => false,
            Term::Try([next, _]) => cold[next.block],
            term => term.targets().iter().all(|target| cold[target.block]),
        };
    }
    // A function that always fails is cold as a whole, which its callers see.
    cold[Function::ENTRY] = false;
    for &id in cfg.order.iter().skip(1) {
        let is_slow = |inst: &Inst| {
            inst.op == Op::Call && inst.func().is_some_and(|callee| module.funcs[callee].traits.inline == Inline::Never)
        };
        let is_rare_edge = |&pred: &BlockId| match &function.blocks[pred].term {
            Term::Try([next, _]) if next.block != id => true,
            Term::Branch(..) if function.blocks[id].insts.iter().any(is_slow) => true,
            _ => cold[pred] && cfg.position(pred) < cfg.position(id),
        };
        cold[id] |= cfg.preds[id].iter().all(is_rare_edge);
    }
    for (id, block) in function.blocks.iter_mut() {
        block.cold = cold[id];
    }
}

/// The loops that hold no other and are entered only at their first block. Needs reverse postorder.
pub fn innermost_loops(function: &Function) -> Vec<Vec<BlockId>> {
    let cfg = Cfg::new(function);
    let (mut open, mut found) = (cfg::loops(function, &cfg.order), Vec::new());
    while let Some(blocks) = open.pop() {
        let inner = cfg::loops(function, &blocks[1..]);
        let mut preds = blocks[1..].iter().flat_map(|&block| &cfg.preds[block]);
        if inner.is_empty() && preds.all(|pred| blocks.binary_search(pred).is_ok()) {
            found.push(blocks);
        }
        open.extend(inner);
    }
    found
}

/// A copy of a block that defines new values.
pub fn renamed(function: &mut Function, mut block: Block) -> Block {
    let mut renamed = FxHashMap::default();
    for value in block.params.iter_mut().chain(block.insts.iter_mut().flat_map(|inst| &mut inst.results)) {
        let fresh = function.values.push(function.values[*value]);
        renamed.insert(std::mem::replace(value, fresh), fresh);
    }
    block.uses_mut().for_each(|value| *value = renamed.get(value).copied().unwrap_or(*value));
    block
}
