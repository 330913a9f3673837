//! Drops the functions and objects that nothing refers to.
//!
//! Guarantees: functions are numbered in their old order. Objects keep their numbers.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::ir::{Attr, Const, FuncId, Module, ObjId, Object};

pub fn run(module: &mut Module) {
    keep_reachable(module, &[]);
}

/// Keeps what the exports, the type table and `roots` reach.
pub fn keep_reachable(module: &mut Module, roots: &[ObjId]) {
    let (mut funcs, mut objects) = (EntitySet::new(), EntitySet::new());
    let mut pending: Vec<Const> = module.exports.iter().map(|export| Const::Func(export.1)).collect();
    pending.extend(roots.iter().chain(&module.heap.classes).copied().map(Const::Obj));
    while let Some(value) = pending.pop() {
        match value {
            Const::Func(func) if funcs.insert(func) => {
                let insts = module.funcs[func].insts();
                pending.extend(insts.filter_map(|inst| inst.constant().or(inst.func().map(Const::Func))));
            }
            Const::Obj(id) if objects.insert(id) => {
                let object = &module.heap.objects[id];
                pending.extend(object.contents());
                if let Object::Instance { class, .. } = object {
                    pending.push(Const::Obj(*class));
                }
            }
            _ => {}
        }
    }
    module.heap.labels.retain(|_, object| objects.contains(*object));
    for (id, object) in module.heap.objects.iter_mut() {
        if !objects.contains(id) {
            *object = Object::Tuple(Vec::new());
        }
    }
    let mut numbers: SecondaryMap<FuncId, Option<FuncId>> = SecondaryMap::new();
    for (old, function) in module.take_funcs().into_iter().filter(|found| funcs.contains(found.0)) {
        numbers[old] = Some(module.add(function));
    }
    redirect(module, |func| numbers[func].unwrap_or(func));
}

/// Changes every reference to a function.
pub fn redirect(module: &mut Module, to: impl Fn(FuncId) -> FuncId) {
    for inst in module.funcs.values_mut().flat_map(|function| function.insts_mut()) {
        if let Attr::Func(func) | Attr::Const(Const::Func(func)) = &mut inst.attr {
            *func = to(*func);
        }
    }
    for object in module.heap.objects.values_mut() {
        if let Object::Instance { words, .. } = object
            && let Some(Const::Func(func)) = words.first_mut()
        {
            *func = to(*func);
        }
    }
    for (_, func) in &mut module.exports {
        *func = to(*func);
    }
}
