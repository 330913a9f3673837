//! Keeps each variable's value alive until the variable is assigned again or its function returns, as CPython does.
//!
//! Otherwise a value dies at its last use. Only a program that can see objects die needs this.

use smallvec::smallvec;

use crate::ir::{Attr, Function, Inst, Module, Op, Term, Text, Type, Value, ssa};

pub const KEEP: &str = "keep_until_here";

/// This comes before linking, while the module holds only the user's functions.
pub(super) fn extend(module: &mut Module) {
    let keep = module.heap.intern(KEEP);
    let defined = module.funcs.values_mut().filter(|function| !function.is_declaration());
    defined.for_each(|function| keep_variables(function, keep));
}

fn keep_variables(function: &mut Function, name: Text) {
    let holders =
        function.blocks[Function::ENTRY].insts.iter().filter(|inst| matches!(inst.op, Op::AllocVar | Op::CellNew));
    let holders: Vec<Value> = holders.map(Inst::result).collect();
    let Function { blocks, values, .. } = function;
    for block in blocks.values_mut() {
        let mut keep = |insts: &mut Vec<Inst>, mut value: Value, loc| {
            if values[value] == Type::Var {
                let variable = std::mem::replace(&mut value, values.push(Type::OBJECT));
                insts.push(ssa::load(variable, value, loc));
            }
            insts.push(Inst {
                op: Op::Runtime,
                attr: Attr::Name(name),
                args: smallvec![value],
                results: smallvec![],
                loc,
            });
        };
        for inst in std::mem::take(&mut block.insts) {
            if inst.op == Op::StoreVar && holders.contains(&inst.args[0]) {
                keep(&mut block.insts, inst.args[0], inst.loc);
            }
            block.insts.push(inst);
        }
        if matches!(block.term, Term::Return(_)) {
            holders.iter().for_each(|&holder| keep(&mut block.insts, holder, block.term_loc));
        }
    }
}
