//! Turns on the parts of the data model that would cost every program something, if the user's code names them.

use super::spelled::Spelled;
use super::{Linker, lifetimes};
use crate::ir::{CORE_PREFIX, Const, Function, Module};

/// An attribute, and the core variable that is true in the programs that read it.
const ATTRIBUTES: [(&str, &str); 2] = [("__subclasses__", "lists_subclasses"), ("obj", "keeps_searched_object")];
/// Every part of the library that finds a module by its name and then assigns its variables, or lets the caller.
const WAYS_INTO_MODULES: [&str; 13] = [
    "__globals__",
    "__import__",
    "_testing",
    "doctest",
    "f_globals",
    "global_enum",
    "importlib",
    "inspect",
    "mock",
    "modules",
    "pkgutil",
    "pytest",
    "unittest",
];

/// This comes before linking, while the module holds only the user's functions.
pub(super) fn switch_on(linker: &mut Linker, module: &mut Module) {
    let spelled = Spelled::of(module);
    let mut variables: Vec<&str> =
        ATTRIBUTES.iter().filter(|watched| spelled.reads(watched.0)).map(|watched| watched.1).collect();
    // A mock claims the class of its `spec`.
    if spelled.imports("unittest.mock")
        || module.funcs.values().any(|function| defines_member(module, function, "__class__"))
    {
        variables.push("classes_may_lie");
    }
    linker.lists_globals = spelled.reads("__dict__");
    linker.patches_builtins = spelled.imports("builtins") || spelled.has_path_into("builtins");
    linker.patches_modules = spelled.has_any(&WAYS_INTO_MODULES);
    for variable in variables {
        if let Some(Const::Obj(cell)) = linker.library.resolve(module, variable) {
            module.heap.set_word(cell, 0, Const::Bool(true));
        }
    }
    if spelled.imports("gc") || spelled.imports("weakref") || spelled.has_any(&["__del__"]) {
        lifetimes::extend(module);
    }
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
