//! Removes instructions and block parameters that no effect, branch or result depends on.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};

use crate::ir::{Effects, Function, Inst, Kinds, Module, Op, Type, Value, Values, ssa};

/// Making a list that is never used need not run out of memory.
fn is_needed(inst: &Inst, module: &Module, types: &PrimaryMap<Value, Type>) -> bool {
    // Nobody can see a number or a text die.
    if let (Op::Runtime, &[kept], Some(name)) = (inst.op, &inst.args[..], inst.name())
        && !types[kept].kinds().intersects(Kinds::OBJECTS)
        && module.heap.units(name).iter().copied().eq(crate::link::KEEP.bytes().map(u32::from))
    {
        return false;
    }
    let effects = module.effects(inst);
    effects.has(Effects::WRITES) || effects.has(Effects::RAISES) && inst.op != Op::MakeList
}

pub fn run(function: &mut Function, module: &Module) -> bool {
    let mut sources: SecondaryMap<Value, Values> = SecondaryMap::with_capacity(function.values.len());
    let mut pending = Vec::new();
    for block in function.blocks.values() {
        for inst in &block.insts {
            if is_needed(inst, module, &function.values) {
                pending.extend(&inst.args);
            } else {
                inst.results.iter().for_each(|&result| sources[result] = inst.args.clone());
            }
        }
        pending.extend(block.term.operands());
        for target in block.term.targets() {
            function.blocks[target.block]
                .params
                .iter()
                .zip(&target.args)
                .for_each(|(&param, &arg)| sources[param].push(arg));
        }
    }
    let mut live = EntitySet::new();
    while let Some(value) = pending.pop() {
        if live.insert(value) {
            pending.extend(&sources[value]);
        }
    }
    let mut changed = false;
    for block in function.blocks.values_mut() {
        let count = |insts: &[Inst]| insts.iter().filter(|inst| inst.op != Op::Constant).count();
        let before = count(&block.insts);
        block.insts.retain(|inst| {
            inst.results.iter().any(|&result| live.contains(result)) || is_needed(inst, module, &function.values)
        });
        changed |= count(&block.insts) != before;
    }
    if function.blocks.values().skip(1).flat_map(|block| &block.params).any(|&param| !live.contains(param)) {
        ssa::remove_params(function, |param| !live.contains(param));
        changed = true;
    }
    changed
}
