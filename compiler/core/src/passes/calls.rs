//! What calls can do, and the passes that change functions' signatures or merge functions.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::prune;
use crate::ir::call_graph::CallGraph;
use crate::ir::{Attr, Const, Effects, FuncId, Function, Inst, Loc, Module, Op, Term, Value};

/// The functions that the host or an indirect call can reach.
pub fn escaping(module: &Module) -> EntitySet<FuncId> {
    let constants = module.funcs.values().flat_map(Function::insts).filter_map(Inst::constant);
    let values = module.heap.objects.values().flat_map(|object| object.contents()).chain(constants);
    let mut escaping = EntitySet::new();
    escaping.extend(values.filter_map(|value| if let Const::Func(func) = value { Some(func) } else { None }));
    escaping
}

pub fn graph(module: &Module) -> CallGraph {
    let escaping = escaping(module);
    CallGraph::new(&module.funcs, |func| escaping.contains(func) || module.funcs[func].traits.generator)
}

/// The most that a call of this function can do, given what its callees can.
pub fn effects(function: &Function, module: &Module) -> Effects {
    let of_block = |block: &crate::ir::Block| {
        let all = block.insts.iter().fold(Effects::PURE, |all, inst| all | module.effects(inst));
        if matches!(block.term, Term::Try(_)) { all.without(Effects::RAISES) } else { all }
    };
    function.blocks.values().map(of_block).fold(Effects::GUARDED, |all, one| all | one)
}

/// Removes the parameters that a function does not use, and the arguments for them.
pub fn drop_parameters(module: &mut Module) -> EntitySet<FuncId> {
    let escaping = escaping(module);
    let mut kept: SecondaryMap<FuncId, Option<Vec<bool>>> = SecondaryMap::new();
    for (func, function) in module.funcs.iter_mut().filter(|found| !escaping.contains(found.0)) {
        let mut used: EntitySet<Value> = EntitySet::new();
        used.extend(function.blocks.values().flat_map(|block| block.uses()));
        if function.params().iter().any(|&param| !used.contains(param)) {
            kept[func] = Some(function.params().iter().map(|&param| used.contains(param)).collect());
            function.blocks[Function::ENTRY].params.retain(|param| used.contains(*param));
        }
    }
    let mut callers = EntitySet::new();
    for (caller, function) in module.funcs.iter_mut() {
        for inst in function.insts_mut().filter(|inst| matches!(inst.op, Op::Call | Op::GeneratorNew)) {
            if let Some(kept) = inst.func().and_then(|callee| kept[callee].as_ref()) {
                let mut keep = std::iter::repeat_n(&true, inst.args.len() - kept.len()).chain(kept);
                inst.args.retain(|_| keep.next() == Some(&true));
                callers.insert(caller);
            }
        }
    }
    callers
}

/// Numbers a function's values in order, and drops the unused numbers.
pub fn renumber(function: &mut Function) {
    let old = std::mem::take(&mut function.values);
    let mut numbers: SecondaryMap<Value, Option<Value>> = SecondaryMap::with_capacity(old.len());
    for block in function.blocks.values_mut() {
        for value in block.params.iter_mut().chain(block.insts.iter_mut().flat_map(|inst| &mut inst.results)) {
            let number = function.values.push(old[*value]);
            numbers[std::mem::replace(value, number)] = Some(number);
        }
    }
    function
        .blocks
        .values_mut()
        .flat_map(|block| block.uses_mut())
        .for_each(|value| *value = numbers[*value].unwrap_or(*value));
}

/// Lets one function serve for all that have the same code and would write the same traceback lines.
pub fn merge_twins(module: &mut Module) {
    use std::hash::{Hash, Hasher};
    let mut twins: SecondaryMap<FuncId, Option<FuncId>> = SecondaryMap::new();
    let mut seen: FxHashMap<u64, Vec<(FuncId, Function)>> = FxHashMap::default();
    let escaping = escaping(module);
    for func in graph(module).components.into_iter().flatten() {
        if module.funcs[func].traits.generic {
            continue;
        }
        renumber(&mut module.funcs[func]);
        let mut shape = Function { name: String::new(), ..module.funcs[func].clone() };
        let visible =
            |loc: Loc| if module.locations.chain(loc).any(|span| span.frame.is_some()) { loc } else { Loc::UNKNOWN };
        let mut hasher = rustc_hash::FxHasher::default();
        for block in shape.blocks.values_mut() {
            block.term_loc = if matches!(block.term, Term::Try(_)) { block.term_loc } else { Loc::UNKNOWN };
            for inst in &mut block.insts {
                inst.loc = if module.effects(inst).has(Effects::RAISES) { visible(inst.loc) } else { Loc::UNKNOWN };
                if let Attr::Func(callee) = inst.attr {
                    inst.attr = if callee == func { Attr::None } else { Attr::Func(twins[callee].unwrap_or(callee)) };
                }
                (inst.op, &inst.attr, &inst.args).hash(&mut hasher);
            }
        }
        shape.traits.inline = crate::ir::Inline::Auto;
        escaping.contains(func).hash(&mut hasher);
        let bucket = seen.entry(hasher.finish()).or_default();
        match bucket.iter().find(|other| other.1 == shape) {
            Some(&(twin, _)) => twins[func] = Some(twin),
            None => bucket.push((func, shape)),
        }
    }
    prune::redirect(module, |func| twins[func].unwrap_or(func));
    prune::run(module);
}
