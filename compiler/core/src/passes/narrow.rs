//! Narrows the types of block parameters and casts to what reaches them, and removes parameters that only
//! pass one value on under different casts.
//!
//! Needs: no unreachable blocks.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::smallvec;

use crate::ir::{Attr, Function, Inst, Kinds, Op, Type, Value, ssa};

/// Where a parameter's values come from, casts aside.
#[derive(Clone, Copy, Default, PartialEq)]
enum Root {
    /// Not yet seen.
    #[default]
    Open,
    Only(Value),
}

pub fn run(function: &mut Function) -> bool {
    let mut flows: Vec<(Value, Value)> = Vec::new();
    for block in function.blocks.values() {
        let casts = block.insts.iter().filter(|inst| inst.op == Op::Cast);
        flows.extend(casts.map(|inst| (inst.result(), inst.args[0])).filter(|cast| is_python(function, cast)));
        for target in block.term.targets() {
            flows.extend(function.blocks[target.block].params.iter().copied().zip(target.args.iter().copied()));
        }
    }
    narrow_types(function, &flows) | merge_roots(function, &flows)
}

fn is_python(function: &Function, &(to, from): &(Value, Value)) -> bool {
    function.values[to].is_python() && function.values[from].is_python()
}

fn narrow_types(function: &mut Function, flows: &[(Value, Value)]) -> bool {
    let flows: Vec<_> = flows.iter().copied().filter(|flow| function.values[flow.0].is_python()).collect();
    let mut found: SecondaryMap<Value, Option<Kinds>> = SecondaryMap::new();
    flows.iter().for_each(|flow| found[flow.0] = Some(Kinds::EMPTY));
    let mut grew = true;
    while std::mem::take(&mut grew) {
        for &(to, from) in &flows {
            let arriving = found[from].unwrap_or(function.values[from].kinds()) & function.values[to].kinds();
            let all = found[to].map(|kinds| kinds | arriving);
            grew |= std::mem::replace(&mut found[to], all) != all;
        }
    }
    let mut changed = false;
    for (value, _) in flows {
        // Nothing reaches dead code, which keeps its types until it goes.
        if let Some(kinds) = found[value].filter(|&kinds| kinds != Kinds::EMPTY) {
            changed |= std::mem::replace(&mut function.values[value], Type::Py(kinds)) != Type::Py(kinds);
        }
    }
    changed
}

fn merge_roots(function: &mut Function, flows: &[(Value, Value)]) -> bool {
    let mut incoming: SecondaryMap<Value, smallvec::SmallVec<[Value; 2]>> = SecondaryMap::new();
    flows.iter().for_each(|&(to, from)| incoming[to].push(from));
    let mut order = Vec::new();
    for block in function.blocks.values() {
        order.extend(block.definitions().filter(|&value| !incoming[value].is_empty()));
    }
    // Optimistic, as in value numbering: a loop's parameter is its first value until shown otherwise.
    let mut roots: SecondaryMap<Value, Root> = SecondaryMap::new();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &value in &order {
            if roots[value] == Root::Only(value) {
                continue;
            }
            let root_of = |from: Value| if incoming[from].is_empty() { Root::Only(from) } else { roots[from] };
            let mut seen = incoming[value].iter().map(|&from| root_of(from)).filter(|&root| root != Root::Open);
            let first = seen.next().unwrap_or(Root::Open);
            let root = if seen.all(|root| root == first) { first } else { Root::Only(value) };
            changed |= std::mem::replace(&mut roots[value], root) != root;
        }
    }
    let (mut removed, mut aliases) = (EntitySet::new(), ssa::Aliases::default());
    for block in function.blocks.values_mut().skip(1) {
        for &param in &block.params {
            let Root::Only(root) = roots[param] else { continue };
            if root == param {
                continue;
            }
            removed.insert(param);
            if function.values[root].kinds().within(function.values[param].kinds()) {
                aliases.set(param, root);
            } else {
                let (args, results) = (smallvec![root], smallvec![param]);
                // A loop's poll stays first, where later passes look for it.
                let at = usize::from(block.insts.len() > 1 && block.insts[0].op == Op::Poll);
                block.insts.insert(at, Inst { op: Op::Cast, attr: Attr::None, args, results, loc: block.term_loc });
            }
        }
    }
    if removed.is_empty() {
        return false;
    }
    ssa::remove_params(function, |param| removed.contains(param));
    aliases.apply(function);
    true
}
