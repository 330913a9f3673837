//! Finds what a program can reach, by name: an entry of a library class or module counts only if some code spells
//! its name, or if its table is open to names that are computed.

use cranelift_entity::EntitySet;
use pydm_wasm_runtime::abi::{class, signature};
use rustc_hash::FxHashMap;

use super::{Linker, Result};
use crate::eval::Environment;
use crate::ir::classes::module_word;
use crate::ir::{CORE_PREFIX, Const, FuncId, Heap, Module, ObjId, Object, Text};
use crate::passes::prune;

/// The core's functions that read globals whose names nothing spells.
const READING_GLOBALS: [&str; 2] = ["import_star", "variable_named"];

/// The dict of a library class, or the variables of a module.
struct Table {
    dict: ObjId,
    /// The module's name, or the class's `__module__`.
    home: String,
    is_module: bool,
    is_builtin: bool,
    is_open: bool,
}

#[derive(Default)]
pub(super) struct Reached {
    pub objects: EntitySet<ObjId>,
    funcs: EntitySet<FuncId>,
    names: EntitySet<Text>,
    tables: Vec<Table>,
    /// Entries of the tables whose names have not been seen yet.
    waiting: FxHashMap<Text, Vec<Const>>,
    pending: Vec<Const>,
}

/// A module that is still to be evaluated is not looked into: evaluating it leaves much less.
pub(super) fn find(linker: &mut Linker, module: &mut Module) -> Result<Reached> {
    let mut reached = Reached::default();
    reached.pending.extend(linker.known.all().chain(linker.modules.values().copied().take(1)).map(Const::Obj));
    reached.pending.extend(module.exports.iter().map(|export| Const::Func(export.1)));
    while !reached.pending.is_empty() {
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
        reached.open_tables(linker, module);
    }
    Ok(reached)
}

impl Reached {
    fn open_tables(&mut self, linker: &Linker, module: &Module) {
        let is_reached =
            |name: &&str| module.find(&format!("{CORE_PREFIX}{name}")).is_some_and(|func| self.funcs.contains(func));
        let computes_names = linker.names.are_computed || is_reached(&"builtin_dir");
        let lists_globals = computes_names || linker.lists_globals || READING_GLOBALS.iter().any(is_reached);
        for table in self.tables.iter_mut().filter(|table| !table.is_open) {
            let is_in_sight = table.is_builtin || linker.names.is_in_sight(&table.home);
            table.is_open = is_in_sight && if table.is_module { lists_globals } else { computes_names }
                || linker.names.computes_own(&table.home);
            for entry in module.heap.entries(Const::Obj(table.dict)) {
                // `pickle` finds a class by its name, which costs nothing once the class is there.
                let holds_reached = || {
                    let held = entry.value.as_obj().and_then(|cell| module.heap.word(cell, 0).as_obj());
                    table.is_module && held.is_some_and(|held| self.objects.contains(held))
                };
                if entry.value.as_obj().is_none_or(|value| !self.objects.contains(value)) && table.is_open
                    || entry.value.as_obj().is_some_and(|value| !self.objects.contains(value)) && holds_reached()
                {
                    self.pending.push(entry.value);
                }
            }
        }
    }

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
        let is_module = *class == linker.known.module;
        if is_module && linker.unevaluated.contains(&object) {
            return;
        }
        if is_module {
            self.add_table(heap, object, [module_word::CELLS, module_word::NAME], true);
        } else if heap.is_subtype(*class, linker.known.type_) && heap.has_flag(object, class::BUILTIN | class::LIBRARY)
        {
            self.add_table(heap, object, [class::DICT, class::MODULE], false);
        }
        self.pending.extend(words);
    }

    fn add_table(&mut self, heap: &Heap, owner: ObjId, words: [u32; 2], is_module: bool) {
        let [table, home] = words.map(|index| heap.word(owner, index));
        let Some(dict) = table.as_obj().filter(|&dict| self.objects.insert(dict)) else { return };
        let home = home.as_str().map(|home| heap.string(home)).unwrap_or_default();
        let is_builtin = !is_module && heap.has_flag(owner, class::BUILTIN);
        self.tables.push(Table { dict, home, is_module, is_builtin, is_open: false });
        for entry in heap.entries(table) {
            match entry.key {
                Const::Str(name) if !self.names.contains(name) => {
                    self.waiting.entry(name).or_default().push(entry.value)
                }
                _ => self.pending.push(entry.value),
            }
        }
    }
}

pub(super) fn keep(module: &mut Module, reached: Reached) {
    for table in reached.tables.iter().filter(|table| !table.is_open) {
        if let Object::Dict(entries) = &mut module.heap.objects[table.dict] {
            entries.retain(|entry| {
                entry.key.as_str().is_some_and(|name| reached.names.contains(name))
                    || table.is_module && entry.value.as_obj().is_some_and(|cell| reached.objects.contains(cell))
            });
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
