//! Removes the seams that expanding one op at a time leaves.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::cfg::{self, Cfg};
use crate::ir::ssa::{self, Aliases};
use crate::ir::{BlockId, Const, Effects, Function, Op, Target, Term, Value, Values};

/// Keeps the entry block as the builder left it.
pub fn simplify(function: &mut Function) {
    thread_jumps(function);
    cfg::compact(function);
    ssa::remove_trivial_params(function);
    merge_blocks(function, false);
    remove_dead_code(function);
}

pub fn finish(function: &mut Function) {
    merge_blocks(function, true);
    remove_dead_code(function);
}

/// Removes unreachable blocks, and the instructions and block parameters that nothing needs.
pub fn remove_dead_code(function: &mut Function) {
    cfg::compact(function);
    let has_effect = |op: Op| op.effects().has(Effects::WRITES | Effects::RAISES);
    let mut inputs: SecondaryMap<Value, Values> = SecondaryMap::new();
    let mut open = function.params().to_vec();
    for block in function.blocks.values() {
        for inst in &block.insts {
            if has_effect(inst.op) {
                open.extend(&inst.args);
            } else {
                inst.results.iter().for_each(|&result| inputs[result].clone_from(&inst.args));
            }
        }
        open.extend(block.term.operands());
        for target in block.term.targets() {
            function.blocks[target.block].params.iter().zip(&target.args).for_each(|(&p, &arg)| inputs[p].push(arg));
        }
    }
    let mut needed = EntitySet::new();
    while let Some(value) = open.pop() {
        if needed.insert(value) {
            open.extend(&inputs[value]);
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| has_effect(inst.op) || inst.results.iter().any(|&result| needed.contains(result)));
    }
    ssa::remove_params(function, |param| !needed.contains(param));
}

/// Skips blocks that only jump, and moves a branch on a merged condition to the blocks that compute it.
/// Engines do neither, so a comparison with a slow path would be stored in a register and tested again.
fn thread_jumps(function: &mut Function) {
    let mut uses: SecondaryMap<Value, u32> = SecondaryMap::new();
    function.blocks.values().flat_map(|block| block.uses()).for_each(|value| uses[value] += 1);
    let mut constants: SecondaryMap<Value, Option<Const>> = SecondaryMap::new();
    function.blocks[Function::ENTRY].insts.iter().for_each(|inst| constants[inst.result()] = inst.constant());

    // Later blocks come first, so that one step reaches the end of a chain.
    for &id in Cfg::new(function).order[1..].iter().rev() {
        let mut term = std::mem::take(&mut function.blocks[id].term);
        let lone_branch = |target: &Target| {
            let block = &function.blocks[target.block];
            let Term::Branch(condition, targets) = &block.term else { return None };
            (block.insts.is_empty() && block.params[..] == [*condition] && uses[*condition] == 1).then_some(targets)
        };
        for target in term.targets_mut() {
            let block = &function.blocks[target.block];
            if let Term::Jump(next) = &block.term
                && block.insts.is_empty()
                && block.params.is_empty()
            {
                *target = next.clone();
            }
            if let Some(targets) = lone_branch(target)
                && let Some(Const::Int(known)) = constants[target.args[0]]
            {
                *target = targets[usize::from(known == 0)].clone();
            }
        }
        if let Term::Jump(target) = &term
            && let Some(targets) = lone_branch(target)
        {
            term = Term::Branch(target.args[0], targets.clone());
        }
        function.blocks[id].term = term;
    }
}

/// Appends each block that has one predecessor to it, if that ends with a jump.
fn merge_blocks(function: &mut Function, into_entry: bool) {
    let cfg = Cfg::new(function);
    let mut aliases = Aliases::default();
    for &id in &cfg.order[usize::from(!into_entry)..] {
        while let Some(next) = sole_successor(function, &cfg, id) {
            let mut absorbed = std::mem::take(&mut function.blocks[next]);
            let block = &mut function.blocks[id];
            absorbed.params.iter().zip(block.term.uses()).for_each(|(&param, arg)| aliases.set(param, arg));
            block.insts.append(&mut absorbed.insts);
            (block.term, block.term_loc) = (absorbed.term, absorbed.term_loc);
            block.cold |= absorbed.cold && id != Function::ENTRY;
        }
    }
    aliases.apply(function);
}

fn sole_successor(function: &Function, cfg: &Cfg, block: BlockId) -> Option<BlockId> {
    let Term::Jump(target) = &function.blocks[block].term else { return None };
    (cfg.preds[target.block].len() == 1 && target.block != block).then_some(target.block)
}
