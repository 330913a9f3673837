//! Returns the items of a tuple as results of their own, so that `a, b = f()` allocates nothing.
//!
//! Each caller makes the tuple again, and `simplify` drops it where only its items are used.
//!
//! Needs: no later inlining. Gives up: unless every return makes a short tuple of one length, and every caller only looks inside.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::calls;
use crate::ir::{Attr, FuncId, Function, Heap, Inst, Kinds, Module, Op, Term, Type, Value, Values, cfg};

/// Engines return about this many values in registers.
const MAX_ITEMS: usize = 4;

pub fn run(module: &mut Module) {
    let mut is_fixed = calls::escaping(module);
    is_fixed.extend(module.exports.iter().map(|export| export.1));
    let generic = module.funcs.values().filter(|function| function.traits.generic);
    is_fixed.extend(generic.flat_map(Function::insts).filter_map(Inst::func));
    for function in module.funcs.values().filter(|function| !function.traits.generic) {
        let mut is_kept = EntitySet::new();
        for block in function.blocks.values() {
            let looks_inside = |inst: &Inst| usize::from(matches!(inst.op, Op::TupleGet | Op::TupleLen));
            is_kept.extend(
                block.insts.iter().flat_map(|inst| &inst.args[looks_inside(inst)..]).copied().chain(block.term.uses()),
            );
        }
        let keeping = function.insts().filter(|inst| inst.results.iter().any(|&result| is_kept.contains(result)));
        is_fixed.extend(keeping.filter_map(Inst::func));
    }
    let mut spread: SecondaryMap<FuncId, Vec<Type>> = SecondaryMap::new();
    for (func, function) in module.funcs.iter_mut() {
        if !is_fixed.contains(func) && !function.traits.generator && spread_returns(function, &module.heap).is_some() {
            spread[func] = function.results.clone();
        }
    }
    for function in module.funcs.values_mut() {
        for id in function.blocks.keys() {
            for index in (0..function.blocks[id].insts.len()).rev() {
                let call = &function.blocks[id].insts[index];
                let Some(types) = call.func().map(|callee| &spread[callee]).filter(|types| !types.is_empty()) else {
                    continue;
                };
                let (results, loc) = (call.results.clone(), call.loc);
                let args: Values = types.iter().map(|&ty| function.values.push(ty)).collect();
                let block = &mut function.blocks[id];
                block.insts[index].results = args.clone();
                let is_guarded = index + 1 == block.insts.len() && matches!(block.term, Term::Try(_));
                let (after, at) = if is_guarded { (cfg::split_edge(function, id, 0), 0) } else { (id, index + 1) };
                function.blocks[after]
                    .insts
                    .insert(at, Inst { op: Op::MakeTuple, attr: Attr::None, args, results, loc });
            }
        }
    }
}

fn spread_returns(function: &mut Function, heap: &Heap) -> Option<()> {
    if function.results != [Type::TUPLE] {
        return None;
    }
    let makers = function.insts().filter(|inst| matches!(inst.op, Op::MakeTuple | Op::Constant));
    let makers: FxHashMap<Value, Inst> = makers.map(|inst| (inst.result(), inst.clone())).collect();
    let mut returns = Vec::new();
    for (id, block) in &function.blocks {
        if let Term::Return(values) = &block.term {
            returns.push((id, makers.get(values.first()?)?));
        }
    }
    let length = |maker: &Inst| maker.constant().map_or(maker.args.len(), |tuple| heap.items(tuple).len());
    let count = length(returns.first()?.1);
    if !(2..=MAX_ITEMS).contains(&count) || returns.iter().any(|found| length(found.1) != count) {
        return None;
    }
    let mut kinds = vec![Kinds::EMPTY; count];
    for (id, maker) in returns {
        let mut items = maker.args.clone();
        for &item in maker.constant().map_or(&[][..], |tuple| heap.items(tuple)) {
            items.push(function.push1(id, Op::Constant, Attr::Const(item), &[], Type::Py(heap.kinds(item)), maker.loc));
        }
        kinds.iter_mut().zip(&items).for_each(|(all, &item)| *all = *all | function.values[item].kinds());
        function.blocks[id].term = Term::Return(items);
    }
    function.results = kinds.into_iter().map(Type::Py).collect();
    Some(())
}
