//! Gives a tested value a new name on each side of the branch, so that inference can narrow its type.
//!
//! ```text
//! %t = is %x, %none; cond_br %t, ^a, ^b    =>    ^b: %y = refine is false %x, %none
//! ```
//!
//! Needs: SSA form. Guarantees: the blocks are in reverse postorder.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::smallvec;

use super::blocks;
use crate::ir::{Attr, CORE_PREFIX, FuncId, Function, Inst, Module, Op, Term, Test, Type, Value, Values, cfg, ssa};

/// The core functions whose results say something of an argument.
pub struct Tests {
    truth: Option<FuncId>,
    call: Option<FuncId>,
    matches: Option<FuncId>,
}

impl Tests {
    pub fn new(module: &Module) -> Self {
        let core = |name: &str| module.find(&format!("{CORE_PREFIX}{name}"));
        Self { truth: core("object_as_bool"), call: core("call$2"), matches: core("exception_matches") }
    }
}

/// What a true condition says: each test, with its operands and outcome.
fn facts(
    mut condition: Value,
    definitions: &SecondaryMap<Value, Option<&Inst>>,
    tests: &Tests,
) -> Vec<(Test, Values, bool)> {
    let (mut found, mut outcome) = (Vec::new(), true);
    while let Some(inst) = definitions[condition] {
        let mut note = |test, operands: Values| found.push((test, operands, outcome));
        match (inst.op, &inst.args[..]) {
            (Op::Not, _) => outcome = !outcome,
            (Op::Cast | Op::Box, _) => {}
            (Op::Call, &[value]) if inst.func() == tests.truth => note(Test::Truth, smallvec![value]),
            (op, args) => {
                match (op, args) {
                    (Op::Is, &[a, b]) => {
                        [smallvec![a, b], smallvec![b, a]].into_iter().for_each(|pair| note(Test::Is, pair))
                    }
                    (Op::HasType, _) => note(Test::HasType, args.into()),
                    (Op::IsInstance, _) => note(Test::IsInstance, args.into()),
                    (Op::IsFunction, _) => note(Test::IsFunction, args.into()),
                    (Op::Call, _) if inst.func() == tests.matches => note(Test::IsInstance, args.into()),
                    (Op::Call, &[callee, value, class]) if inst.func() == tests.call => {
                        note(Test::Call, smallvec![value, callee, class]);
                    }
                    _ => {}
                }
                break;
            }
        }
        condition = inst.args[0];
    }
    found
}

pub fn run(function: &mut Function, tests: &Tests) {
    let mut definitions = SecondaryMap::new();
    let mut uses: SecondaryMap<Value, u32> = SecondaryMap::new();
    for block in function.blocks.values() {
        block.uses().for_each(|value| uses[value] += 1);
        for inst in &block.insts {
            inst.results.iter().for_each(|&result| definitions[result] = Some(inst));
        }
    }
    let mut branches = Vec::new();
    for (id, block) in &function.blocks {
        if let Term::Branch(condition, _) = block.term {
            let mut found = facts(condition, &definitions, tests);
            found.retain(|(_, operands, _)| {
                uses[operands[0]] > 1 && definitions[operands[0]].is_none_or(|inst| inst.op != Op::Constant)
            });
            branches.extend((!found.is_empty()).then_some((id, found)));
        }
    }
    let mut tested: IndexSet<Value, FxBuildHasher> = IndexSet::default();
    let mut refined = Vec::new();
    for (block, found) in branches {
        let loc = function.blocks[block].term_loc;
        for edge in 0..2 {
            // The edge's own arguments must see the new names, so they get a block of their own.
            cfg::split_edge(function, block, edge);
            for (test, operands, outcome) in &found {
                let side = cfg::split_edge(function, block, edge);
                let attr = Attr::Refinement(*test, *outcome == (edge == 0));
                refined.push((side, operands[0], function.push1(side, Op::Refine, attr, operands, Type::OBJECT, loc)));
                tested.insert(operands[0]);
            }
        }
    }
    if !refined.is_empty() {
        let variables = ssa::demote(function, tested);
        for (side, original, renamed) in refined {
            let loc = function.blocks[side].term_loc;
            function.blocks[side].insts.push(ssa::store(variables[&original], renamed, loc));
        }
        ssa::promote(function);
        blocks::join(function, |inst| inst.op.effects());
    }
    cfg::compact(function);
}
