//! The rules for all of a module but its code.

use pydm_wasm_runtime::abi;
use rustc_hash::FxHashSet;

use super::require;
use crate::ir::text::reachable_objects;
use crate::ir::{Const, FuncId, Function, Module, ObjId, Object, Phase, Storage, Type};

pub fn check(module: &Module) -> Result<(), String> {
    let mut names = FxHashSet::default();
    for unit in &module.units {
        let unique = require(names.insert(&unit.name), "its name is taken");
        unique.and(check_root(module, unit.body)).map_err(|problem| format!("in unit `{}`: {problem}", unit.name))?;
    }
    names.clear();
    for (name, func) in &module.exports {
        let is_free = names.insert(name) && name != "memory" && name != abi::CONFIGURE_EXPORT;
        let unique = require(is_free, "its name is taken");
        unique.and(check_root(module, *func)).map_err(|problem| format!("in export `{name}`: {problem}"))?;
    }
    for entry in &module.entries {
        let count = entry.parameters.len();
        let function = module.find(&entry.name).map(|func| &module.funcs[func]);
        let is_callable = module.phase != Phase::Parsed
            || !module.units.is_empty()
            || function.is_some_and(|function| !function.is_declaration() && function.params().len() == count);
        require(entry.required as usize <= count, "it requires more parameters than it has")
            .and(require(is_callable, "no function has this name and these parameters"))
            .map_err(|problem| format!("in entry `{}`: {problem}", entry.name))?;
    }
    let is_defined = |&func: &FuncId| module.funcs.get(func).is_some_and(|function| !function.is_declaration());
    require(module.image.table.iter().all(is_defined), "in the table: a function has no body")?;
    check_heap(module)
}

/// Checks a function that is called from outside the IR.
fn check_root(module: &Module, func: FuncId) -> Result<(), String> {
    let function = module.funcs.get(func).filter(|function| !function.is_declaration());
    let takes_nothing = function.ok_or("its function has no body")?.params().is_empty();
    require(takes_nothing || module.phase == Phase::Lowered, "its function has parameters")
}

pub fn check_header(module: &Module, function: &Function) -> Result<(), String> {
    let is_lowered = module.phase == Phase::Lowered;
    let can_return = |ty: &Type| *ty != Type::Var && !(is_lowered && ty.is_python());
    require(function.is_declaration() || function.results.iter().all(can_return), "it cannot return such a type")?;
    let Some(signature) = &function.signature else { return Ok(()) };
    let counted = u64::from(signature.positional)
        + u64::from(signature.keyword_only)
        + u64::from(signature.var_positional)
        + u64::from(signature.var_keyword);
    let count = signature.parameters.len();
    let is_consistent = counted == count as u64 && signature.positional_only <= signature.positional;
    require(is_consistent, "the counts in its signature do not match its `arg_names`")?;
    // Later stages may drop parameters, and no longer read the signature.
    let is_exempt = function.is_declaration() || module.phase != Phase::Parsed;
    let fits = function.params().len() == count + usize::from(signature.captures);
    require(is_exempt || fits, "its signature does not match its parameters")
}

pub fn check_constant(module: &Module, value: Const) -> Result<(), String> {
    match value {
        Const::Obj(object) => require(module.heap.objects.is_valid(object), "it names an object that does not exist"),
        Const::Func(func) => require(module.funcs.is_valid(func), "it names a function that does not exist"),
        Const::Int(value) => {
            require((abi::variant::SMALL_MIN..=abi::variant::SMALL_MAX).contains(&value), "a small int has 63 bits")
        }
        _ => Ok(()),
    }
}

fn check_heap(module: &Module) -> Result<(), String> {
    let heap = &module.heap;
    let is_instance = |object: ObjId| matches!(heap.objects.get(object), Some(Object::Instance { .. }));
    require(heap.classes.iter().all(|&class| is_instance(class)), "in the list of classes: one is not a class")?;
    for (label, &object) in &heap.labels {
        check_constant(module, Const::Obj(object)).map_err(|problem| format!("in label `{label}`: {problem}"))?;
    }
    let check_all = |values: &[Const]| values.iter().try_for_each(|&value| check_constant(module, value));
    for (number, object) in reachable_objects(module).into_iter().enumerate() {
        match &heap.objects[object] {
            Object::Instance { class, words } => {
                require(is_instance(*class), "its class is not a class").and(check_all(words))
            }
            Object::Tuple(items) => check_all(items),
            Object::List(items, storage) => {
                let fits = |item: &Const| {
                    matches!(
                        (storage, item),
                        (Storage::Variants, _) | (Storage::Floats, Const::Float(_)) | (Storage::Bools, Const::Bool(_))
                    )
                };
                require(items.iter().all(fits), "an item does not fit the list's storage").and(check_all(items))
            }
            Object::Dict(entries) => entries.iter().try_for_each(|entry| check_all(&[entry.key, entry.value])),
        }
        .map_err(|problem| format!("in #obj{number}: {problem}"))?;
    }
    Ok(())
}
