//! Brings a copy of a function close to Wasm.
//!
//! Guarantees: no variables, dead code, unreachable blocks, or conversions that change no bits; operands
//! are in Wasm's order; only a `Jump` passes block arguments; a block that only cold ones lead to is cold.

use cranelift_entity::{EntitySet, SecondaryMap};
use pydm_wasm_runtime::abi;
use smallvec::smallvec;

use super::wasm_type;
use crate::ir::cfg::{self, Cfg};
use crate::ir::ssa::{self, Aliases};
use crate::ir::{Attr, BlockId, Const, Effects, Function, Inst, Op, Predicate, Term, Type, Value, Values};

pub fn prepare(original: &Function) -> Function {
    let mut function = original.clone();
    cfg::compact(&mut function);
    if function.insts().any(|inst| inst.op == Op::AllocVar) {
        ssa::promote(&mut function);
    }
    rewrite_ops(&mut function);
    remove_dead_code(&mut function);
    spread_cold(&mut function);
    for block in function.blocks.keys() {
        let term = &function.blocks[block].term;
        if !matches!(term, Term::Jump(_)) {
            for edge in 0..term.targets().len() {
                if !function.blocks[block].term.targets()[edge].args.is_empty() {
                    cfg::split_edge(&mut function, block, edge);
                }
            }
        }
    }
    function
}

/// Whatever its Python effects, a call may move the shadow stack or collect.
pub fn writes(inst: &Inst) -> bool {
    inst.op.effects().has(Effects::WRITES | Effects::CREATES)
}

fn rewrite_ops(function: &mut Function) {
    let mut aliases = Aliases::default();
    let mut constants = EntitySet::new();
    for block in function.blocks.keys() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            let type_of = |value: Value| wasm_type(function.values[value]);
            match (inst.op, &inst.attr) {
                (Op::Constant, _) => drop(constants.insert(inst.result())),
                (Op::Box | Op::Cast | Op::Bitcast, _) if type_of(inst.args[0]) == type_of(inst.result()) => {
                    aliases.set(inst.result(), inst.args[0]);
                    continue;
                }
                // A zero on the right becomes `eqz`.
                (Op::CmpI, Attr::Predicate(Predicate::Eq | Predicate::Ne)) if constants.contains(inst.args[0]) => {
                    inst.args.swap(0, 1);
                }
                (Op::Select, _) => inst.args.rotate_left(1),
                (Op::VariantListSize | Op::VariantListGet | Op::VariantListSet, _) => {
                    expand_list_access(function, block, &mut inst);
                }
                _ => {}
            }
            function.blocks[block].insts.push(inst);
        }
        if let Term::Switch(_, targets) = &mut function.blocks[block].term
            && targets.len() == 1
        {
            function.blocks[block].term = Term::Jump(targets.remove(0));
        }
    }
    aliases.apply(function);
}

/// Appends the computation of an address, and turns `inst` into a load or store there.
fn expand_list_access(function: &mut Function, block: BlockId, inst: &mut Inst) {
    let loc = inst.loc;
    let mut push = |op, attr, args: &[Value], ty| function.push1(block, op, attr, args, ty, loc);
    let half = push(Op::Constant, Attr::Const(Const::Int(32)), &[], Type::I64);
    let payload = push(Op::ShrU, Attr::None, &[inst.args[0], half], Type::I64);
    let list = push(Op::Wrap, Attr::None, &[payload], Type::I32);
    if inst.op == Op::VariantListSize {
        (inst.op, inst.attr) = (Op::Load, Attr::Memory { bytes: 4, offset: abi::header::LENGTH });
        inst.args = smallvec![list];
        return;
    }
    let items = push(Op::Load, Attr::Memory { bytes: 4, offset: abi::list::ITEMS }, &[list], Type::I32);
    let scale = push(Op::Constant, Attr::Const(Const::Int(3)), &[], Type::I32);
    let distance = push(Op::Shl, Attr::None, &[inst.args[1], scale], Type::I32);
    inst.args[1] = push(Op::AddI, Attr::None, &[items, distance], Type::I32);
    inst.args.remove(0);
    inst.op = if inst.op == Op::VariantListGet { Op::Load } else { Op::Store };
    inst.attr = Attr::Memory { bytes: 8, offset: 0 };
}

fn remove_dead_code(function: &mut Function) {
    let mut sources: SecondaryMap<Value, Values> = SecondaryMap::with_capacity(function.values.len());
    let mut pending = Vec::new();
    for block in function.blocks.values() {
        for inst in &block.insts {
            if writes(inst) {
                pending.extend(&inst.args);
            } else {
                sources[inst.result()].clone_from(&inst.args);
            }
        }
        pending.extend(block.term.operands());
        for target in block.term.targets() {
            for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
                sources[param].push(arg);
            }
        }
    }
    let mut live = EntitySet::with_capacity(function.values.len());
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(&sources[value]);
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| writes(inst) || live.contains(inst.result()));
    }
    ssa::remove_params(function, |param| !live.contains(param));
}

fn spread_cold(function: &mut Function) {
    let cfg = Cfg::new(function);
    function.blocks[Function::ENTRY].cold = false;
    for &block in &cfg.order[1..] {
        let mut earlier = cfg.preds[block].iter().filter(|&&pred| cfg.position(pred) < cfg.position(block));
        let is_cold = earlier.all(|&pred| function.blocks[pred].cold);
        function.blocks[block].cold |= is_cold || function.blocks[block].term == Term::Unreachable;
    }
}
