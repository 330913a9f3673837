//! Keeps the fields of an object that never leaves its function in variables, and does not make it.
//!
//! This is what turns `for i in range(n)` into a counter.
//! Gives up: if the object is passed, stored, returned or merged with another.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use crate::ir::{Attr, Const, Function, Inst, Kinds, Op, Type, Value, ssa};

pub fn run(function: &mut Function) -> bool {
    let mut is_local: SecondaryMap<Value, bool> = SecondaryMap::new();
    function.insts().filter(|inst| inst.op == Op::ObjectNew).for_each(|inst| is_local[inst.result()] = true);
    let mut fields: FxHashMap<Value, Vec<u32>> = FxHashMap::default();
    for block in function.blocks.values() {
        for inst in &block.insts {
            let is_access = matches!(inst.op, Op::FieldGet | Op::FieldSet);
            inst.args.iter().skip(usize::from(is_access)).for_each(|&arg| is_local[arg] = false);
            if is_access && is_local[inst.args[0]] {
                fields.entry(inst.args[0]).or_default().extend(inst.index());
            }
        }
        block.term.uses().for_each(|value| is_local[value] = false);
    }
    let mut variables = FxHashMap::default();
    for object in function.values.keys().filter(|&value| is_local[value]) {
        let indices = fields.entry(object).or_default();
        indices.sort();
        indices.dedup();
        variables.extend(indices.iter().map(|&index| ((object, index), ssa::new_variable(function))));
    }
    if variables.is_empty() {
        return false;
    }
    for id in function.blocks.keys() {
        for inst in std::mem::take(&mut function.blocks[id].insts) {
            let variable = inst.index().and_then(|index| variables.get(&(*inst.args.first()?, index))).copied();
            match (inst.op, variable) {
                (Op::ObjectNew, _) if is_local[inst.result()] => {
                    let unbound = Attr::Const(Const::Unbound);
                    let unbound = function.push1(id, Op::Constant, unbound, &[], Type::Py(Kinds::UNBOUND), inst.loc);
                    for &index in &fields[&inst.result()] {
                        let first = inst.args.get(index as usize + 1).copied().unwrap_or(unbound);
                        function.blocks[id].insts.push(ssa::store(variables[&(inst.result(), index)], first, inst.loc));
                    }
                }
                (Op::FieldSet, Some(variable)) => {
                    function.blocks[id].insts.push(ssa::store(variable, inst.args[1], inst.loc))
                }
                (Op::FieldGet, Some(variable)) => {
                    let loaded = function.push1(id, Op::LoadVar, Attr::None, &[variable], Type::OBJECT, inst.loc);
                    function.blocks[id].insts.push(Inst {
                        op: Op::Cast,
                        attr: Attr::None,
                        args: smallvec![loaded],
                        ..inst
                    });
                }
                _ => function.blocks[id].insts.push(inst),
            }
        }
    }
    ssa::promote(function);
    true
}
