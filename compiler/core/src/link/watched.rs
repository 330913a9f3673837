//! Turns on the parts of the data model that would cost every program something, if the user's code names them.

use super::Linker;
use crate::ir::{CORE_PREFIX, Const, Function, Module, Op};

/// An attribute, and the core variable that is true in the programs that read it.
const ATTRIBUTES: [(&str, &str); 2] = [("__subclasses__", "lists_subclasses"), ("obj", "keeps_searched_object")];

/// This comes before linking, while the module holds only the user's functions.
pub(super) fn switch_on(linker: &mut Linker, module: &mut Module) {
    let mut variables: Vec<&str> =
        ATTRIBUTES.iter().filter(|watched| reads_attribute(module, watched.0)).map(|watched| watched.1).collect();
    // A mock claims the class of its `spec`.
    if imports(module, "unittest.mock")
        || module.funcs.values().any(|function| defines_member(module, function, "__class__"))
    {
        variables.push("classes_may_lie");
    }
    linker.lists_globals = reads_attribute(module, "__dict__");
    linker.patches_builtins = names_builtins(module);
    for variable in variables {
        if let Some(Const::Obj(cell)) = linker.library.resolve(module, variable) {
            module.heap.set_word(cell, 0, Const::Bool(true));
        }
    }
}

/// Whether the program can get at its own modules by name, to assign their variables.
pub(super) fn may_patch_modules(module: &Module) -> bool {
    const WAYS: [&str; 10] = [
        "modules",
        "importlib",
        "__import__",
        "inspect",
        "mock",
        "unittest",
        "pytest",
        "doctest",
        "global_enum",
        "_testing",
    ];
    let names = module
        .funcs
        .values()
        .flat_map(Function::insts)
        .filter_map(|inst| inst.name().or(inst.constant().and_then(Const::as_str)));
    names
        .collect::<rustc_hash::FxHashSet<_>>()
        .into_iter()
        .any(|name| module.heap.string(name).split('.').any(|word| WAYS.contains(&word)))
}

/// Whether the program imports `builtins`, or has a string such as `mock.patch` takes.
fn names_builtins(module: &Module) -> bool {
    module.funcs.values().flat_map(|function| function.insts()).any(|inst| match inst.op {
        Op::Import | Op::ModuleRef => inst.name().is_some_and(|name| module.heap.string(name) == "builtins"),
        _ => inst
            .constant()
            .and_then(Const::as_str)
            .is_some_and(|text| module.heap.string(text).starts_with("builtins.")),
    })
}

fn imports(module: &Module, name: &str) -> bool {
    let insts = module.funcs.values().flat_map(|function| function.insts()).filter(|inst| inst.op == Op::Import);
    insts.filter_map(|inst| inst.name()).any(|imported| module.heap.string(imported) == name)
}

/// A string counts too, since it may be on its way to `getattr`.
fn reads_attribute(module: &Module, name: &str) -> bool {
    let insts = module.funcs.values().flat_map(|function| function.insts());
    let mut reads = insts.filter_map(|inst| match inst.op {
        Op::GetAttr | Op::LoadMethod => inst.name(),
        _ => inst.constant()?.as_str(),
    });
    reads.any(|read| module.heap.string(read) == name)
}

/// Whether the function is a class body that binds this name.
fn defines_member(module: &Module, function: &Function, name: &str) -> bool {
    let spellings = function
        .insts()
        .filter(|inst| inst.constant().and_then(Const::as_str).is_some_and(|text| module.heap.string(text) == name));
    spellings.map(|inst| inst.result()).any(|spelling| {
        let store = module.find(&format!("{CORE_PREFIX}namespace_set"));
        function.insts().any(|inst| store.is_some() && inst.func() == store && inst.args.get(1) == Some(&spelling))
    })
}
