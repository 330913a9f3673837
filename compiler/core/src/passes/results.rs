//! Returns the items of a tuple as results of their own, so that `a, b = f()` allocates nothing.
//!
//! Each caller makes the tuple again, and `simplify` drops it where only its items are used.
//!
//! Needs: no later inlining. Gives up: unless every return makes a short tuple of one length, only to return it.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::calls;
use crate::ir::{Attr, FuncId, Function, Inst, Kinds, Module, Op, Term, Type, Value, Values, cfg};

/// Engines return about this many values in registers.
const MAX_ITEMS: usize = 4;

pub fn run(module: &mut Module) {
    let mut is_fixed = calls::escaping(module);
    is_fixed.extend(module.exports.iter().map(|export| export.1));
    let generic = module.funcs.values().filter(|function| function.traits.generic);
    is_fixed.extend(generic.flat_map(Function::insts).filter_map(Inst::func));
    let mut spread: SecondaryMap<FuncId, Vec<Type>> = SecondaryMap::new();
    for (func, function) in module.funcs.iter_mut() {
        if !is_fixed.contains(func) && !function.traits.generator && spread_returns(function).is_some() {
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

fn spread_returns(function: &mut Function) -> Option<()> {
    if function.results != [Type::TUPLE] {
        return None;
    }
    let mut items: SecondaryMap<Value, Values> = SecondaryMap::new();
    function.insts().filter(|inst| inst.op == Op::MakeTuple).for_each(|inst| items[inst.result()] = inst.args.clone());
    let mut is_kept = EntitySet::new();
    let mut kinds: Vec<Kinds> = Vec::new();
    for block in function.blocks.values() {
        is_kept.extend(block.insts.iter().flat_map(|inst| &inst.args).copied());
        let Term::Return(values) = &block.term else {
            is_kept.extend(block.term.uses());
            continue;
        };
        let returned = &items[*values.first()?];
        if !(2..=MAX_ITEMS).contains(&returned.len()) || !kinds.is_empty() && kinds.len() != returned.len() {
            return None;
        }
        kinds.resize(returned.len(), Kinds::EMPTY);
        kinds.iter_mut().zip(returned).for_each(|(all, &item)| *all = *all | function.values[item].kinds());
    }
    let is_shared = |term: &Term| matches!(term, Term::Return(values) if is_kept.contains(values[0]));
    if kinds.is_empty() || function.blocks.values().any(|block| is_shared(&block.term)) {
        return None;
    }
    function.results = kinds.into_iter().map(Type::Py).collect();
    for block in function.blocks.values_mut() {
        if let Term::Return(values) = &mut block.term {
            *values = items[values[0]].clone();
        }
    }
    Some(())
}
