//! Finds what a program can reach, by name: a class's entry counts only if some code spells its name.

use cranelift_entity::EntitySet;
use pydm_wasm_runtime::abi::{class, signature};
use rustc_hash::FxHashMap;

use super::{Linker, Result};
use crate::eval::Environment;
use crate::ir::classes::module_word;
use crate::ir::{CORE_PREFIX, Const, FuncId, Module, ObjId, Object, Text};
use crate::passes::prune;

/// The core's functions that read globals whose names nothing spells.
const COMPUTING_NAMES: [&str; 2] = ["import_star", "variable_named"];

#[derive(Default)]
pub(super) struct Reached {
    pub objects: EntitySet<ObjId>,
    funcs: EntitySet<FuncId>,
    names: EntitySet<Text>,
    /// The dicts of the library's classes and modules.
    tables: Vec<ObjId>,
    /// Entries of those dicts whose names have not been seen yet.
    waiting: FxHashMap<Text, Vec<Const>>,
    pending: Vec<Const>,
}

pub(super) fn find(linker: &mut Linker, module: &mut Module) -> Result<Reached> {
    let mut reached = Reached::default();
    reached.pending.extend(linker.known.all().chain(linker.modules.values().copied().take(1)).map(Const::Obj));
    reached.pending.extend(module.exports.iter().map(|export| Const::Func(export.1)));
    loop {
        while let Some(value) = reached.pending.pop() {
            match value {
                Const::Str(name) if reached.names.insert(name) => {
                    reached.pending.extend(reached.waiting.remove(&name).into_iter().flatten());
                }
                Const::Func(func) if reached.funcs.insert(func) => {
                    linker.prepare(module, func)?;
                    reached.add_code(module, func);
                }
                Const::Obj(object) if reached.objects.insert(object) => reached.add_object(linker, module, object),
                _ => {}
            }
        }
        let is_reached =
            |name: &&str| module.find(&format!("{CORE_PREFIX}{name}")).is_some_and(|func| reached.funcs.contains(func));
        // Evaluating a library module may leave nothing of its `import *`.
        let is_settled = !linker.unevaluated.iter().any(|&object| reached.objects.contains(object));
        let computes_names = linker.computes_names || is_settled && COMPUTING_NAMES.iter().any(is_reached);
        if reached.waiting.is_empty() || !computes_names {
            return Ok(reached);
        }
        let mut names: Vec<Text> = reached.waiting.keys().copied().collect();
        names.sort();
        reached.pending.extend(names.into_iter().map(Const::Str));
    }
}

impl Reached {
    fn add_code(&mut self, module: &mut Module, func: FuncId) {
        let start = self.pending.len();
        let function = &module.funcs[func];
        self.pending.extend(function.insts().filter_map(|inst| inst.constant().or(inst.func().map(Const::Func))));
        if function.traits.library {
            return;
        }
        // The library looks up the words of a format string, or of an `attrgetter`.
        let texts = self.pending[start..].iter().filter_map(|value| value.as_str());
        for text in texts.map(|text| module.heap.string(text)).filter(|text| text.contains('.')).collect::<Vec<_>>() {
            for word in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
                self.pending.push(module.heap.str(word));
            }
        }
    }

    fn add_object(&mut self, linker: &Linker, module: &Module, object: ObjId) {
        let heap = &module.heap;
        let Object::Instance { class, words } = &heap.objects[object] else {
            return self.pending.extend(heap.objects[object].contents());
        };
        self.pending.push(Const::Obj(*class));
        if *class == linker.known.code {
            // Its names are not ones that anything looks up.
            self.objects.extend(heap.word(object, signature::PARAMETERS).as_obj());
            return self.pending.push(heap.word(object, signature::ENTRY));
        }
        let table = match *class {
            _ if *class == linker.known.module && !linker.lists_globals => heap.word(object, module_word::CELLS),
            _ if *class == linker.known.type_ && heap.has_flag(object, class::BUILTIN) => {
                heap.word(object, class::DICT)
            }
            _ => Const::None,
        };
        if let Some(dict) = table.as_obj().filter(|&dict| self.objects.insert(dict)) {
            self.tables.push(dict);
            for entry in heap.entries(table) {
                match entry.key {
                    Const::Str(name) if !self.names.contains(name) => {
                        self.waiting.entry(name).or_default().push(entry.value);
                    }
                    _ => self.pending.push(entry.value),
                }
            }
        }
        self.pending.extend(words);
    }
}

pub(super) fn keep(module: &mut Module, reached: Reached) {
    for &table in &reached.tables {
        if let Object::Dict(entries) = &mut module.heap.objects[table] {
            entries.retain(|entry| entry.key.as_str().is_some_and(|name| reached.names.contains(name)));
        }
    }
    module.heap.classes.retain(|&class| reached.objects.contains(class));
    module.heap.labels.retain(|_, object| reached.objects.contains(*object));
    for function in module.funcs.values_mut() {
        (function.unit, function.signature) = (None, None);
    }
    let labelled: Vec<ObjId> = module.heap.labels.values().copied().collect();
    prune::keep_reachable(module, &labelled);
}
