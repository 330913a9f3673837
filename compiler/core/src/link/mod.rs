//! From `parsed` to `linked`: dynamic ops become calls of the core library, and what they reach is added.
//!
//! Library modules are evaluated here, at `-O0` too, so that they arrive as static data.

mod dynamic;
mod exports;
mod lifetimes;
mod modules;
mod names;
mod reach;
mod spelled;
mod variadic;
mod watched;

use cranelift_entity::EntitySet;
use indexmap::IndexMap;
use pydm_wasm_runtime::abi::class;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::lifetimes::KEEP;
use crate::Diagnostic;
use crate::eval::{Environment, Evaluator, Stop};
use crate::front::{self, Library};
use crate::ir::classes::{Known, module_word};
use crate::ir::{CORE_PREFIX, Const, FuncId, Module, ObjId, Object, Op, Phase, Signature, Text, Unit};

/// Starts the label of a module's variables, if they are never assigned through `sys.modules`.
pub const SHIELDED: &str = "shielded.";
const LIBRARY_FUEL: u64 = 20_000_000;

type Result<T> = std::result::Result<T, Diagnostic>;

struct Linker<'a> {
    library: Library<'a>,
    known: Known,
    linked: EntitySet<FuncId>,
    modules: IndexMap<String, ObjId, FxBuildHasher>,
    /// The library's modules whose bodies have not been tried yet.
    unevaluated: Vec<ObjId>,
    /// The `pydmrtl$` functions that the input defines for itself.
    own: FxHashMap<String, FuncId>,
    names: names::Names,
    /// The user's code may list a module's globals.
    lists_globals: bool,
    /// It may assign to the variables of `builtins`.
    patches_builtins: bool,
    /// It may get at its own modules by name, to assign their variables.
    patches_modules: bool,
    /// The globals that their own modules assign.
    assigned: EntitySet<ObjId>,
}

/// With `strict`, a library module that cannot be evaluated is an error rather than left for run time.
pub fn link(mut module: Module, mut library: Library, strict: bool) -> Result<Module> {
    let mut own = FxHashMap::default();
    for func in module.funcs.keys() {
        let name = module.funcs[func].name.clone();
        if name.starts_with(CORE_PREFIX) && !module.funcs[func].is_declaration() {
            module.rename(func, format!("{name}$own"));
            own.insert(name, func);
        }
    }
    library.install(&mut module);
    let known = Known::find(&module.heap).map_err(|name| Diagnostic::internal(format!("no class `{name}`")))?;
    let (linked, modules, unevaluated, assigned) = Default::default();
    let [lists_globals, patches_builtins, patches_modules] = [false; 3];
    let mut linker = Linker {
        library,
        known,
        linked,
        modules,
        unevaluated,
        own,
        names: Default::default(),
        lists_globals,
        patches_builtins,
        patches_modules,
        assigned,
    };
    watched::switch_on(&mut linker, &mut module);
    let units = std::mem::take(&mut module.units);
    for unit in &units {
        let object = linker.add_module(&mut module, unit, true);
        let cells = module.heap.word(object, module_word::CELLS).as_obj().filter(|_| !linker.patches_modules);
        module.heap.labels.extend(cells.map(|cells| (format!("{SHIELDED}{}", unit.name), cells)));
    }
    if linker.patches_builtins {
        linker.find_module(&mut module, "builtins")?;
    }
    exports::add(&mut linker, &mut module, units.first())?;

    let mut evaluator = Evaluator::new(known);
    let reached = loop {
        let reached = reach::find(&mut linker, &mut module)?;
        let (wanted, others) = linker.unevaluated.iter().partition(|&&object| reached.objects.contains(object));
        linker.unevaluated = others;
        if Vec::is_empty(&wanted) {
            break reached;
        }
        for object in wanted {
            linker.evaluate(&mut module, &mut evaluator, object, strict)?;
        }
    };
    reach::keep(&mut module, reached);
    module.phase = Phase::Linked;
    Ok(module)
}

impl Linker<'_> {
    fn core(&self, module: &mut Module, name: &str) -> FuncId {
        module.declare(&format!("{CORE_PREFIX}{name}"))
    }

    fn function_object(&self, module: &mut Module, func: FuncId, signature: &Signature, unit: &str) -> Const {
        let code = front::code_object(module, func, signature, unit);
        module.heap.instance(self.known.function, &[code, Const::None, Const::None, Const::None])
    }

    fn labelled_cell(&self, module: &mut Module, label: String, value: Const) -> Const {
        let cell = module.heap.instance(self.known.cell, &[value]);
        module.heap.labels.extend(cell.as_obj().map(|cell| (label, cell)));
        cell
    }

    fn add_module(&mut self, module: &mut Module, unit: &Unit, is_users: bool) -> ObjId {
        let name = module.heap.str(&unit.name);
        let is_main = self.modules.is_empty() && is_users;
        let started = self.labelled_cell(module, format!("started.{}", unit.name), Const::Bool(is_main));
        let signature = Signature { name: "<module>".into(), qualname: "<module>".into(), ..Signature::default() };
        let body = self.function_object(module, unit.body, &signature, &unit.name);
        let cells = module.heap.add(Object::Dict(Vec::new()));
        let words = vec![name, cells, body, started];
        let object = module.heap.objects.push(Object::Instance { class: self.known.module, words });
        module.heap.labels.insert(format!("module.{}", unit.name), object);
        self.modules.insert(unit.name.clone(), object);
        self.list_module(module, &unit.name, object);
        if is_users {
            self.names.see(&unit.name);
        } else if unit.file.starts_with("cpython/") {
            self.names.cpythons.insert(unit.name.clone());
        }

        let package = if unit.is_package { &unit.name } else { unit.name.rsplit_once('.').map_or("", |parts| parts.0) };
        let package = if is_main { Const::None } else { module.heap.str(package) };
        let file =
            if is_users || unit.file.starts_with("cpython/") { module.heap.str(&unit.file) } else { Const::Unbound };
        for (name, value) in
            [("__name__", name), ("__doc__", Const::None), ("__package__", package), ("__file__", file)]
        {
            let name = module.heap.intern(name);
            self.global(module, &unit.name, name, value);
        }
        // Cells are made now, so that evaluation never sees a module gain one.
        let of_unit = module.funcs.values().filter(|function| function.unit.as_ref() == Some(&unit.name));
        let globals = of_unit.flat_map(|function| function.insts());
        let globals = globals.filter(|inst| matches!(inst.op, Op::LoadGlobal | Op::StoreGlobal | Op::DelGlobal));
        let mut globals: Vec<_> = globals.filter_map(|inst| Some((inst.op != Op::StoreGlobal, inst.name()?))).collect();
        // `globals()` lists them in the order in which they are assigned.
        globals.sort_by_key(|&(is_only_used, _)| is_only_used);
        for (is_only_used, name) in globals {
            let cell = self.global(module, &unit.name, name, Const::Unbound);
            self.assigned.extend(cell.as_obj().filter(|_| !is_only_used));
        }
        if unit.name == "builtins" {
            self.fill_builtins(module);
        }
        object
    }

    /// The cell of a global, made with `initial` if it is new.
    fn global(&mut self, module: &mut Module, unit: &str, name: Text, initial: Const) -> Const {
        let label = format!("global.{unit}:{}", module.heap.string(name));
        if let Some(&cell) = module.heap.labels.get(&label) {
            return Const::Obj(cell);
        }
        let cell = self.labelled_cell(module, label, initial);
        let entry = module.heap.named_entry(name, cell);
        let cells = self.modules.get(unit).and_then(|&object| module.heap.word(object, module_word::CELLS).as_obj());
        if let Some(Object::Dict(entries)) = cells.map(|cells| &mut module.heap.objects[cells]) {
            entries.push(entry);
        }
        cell
    }

    fn find_module(&mut self, module: &mut Module, name: &str) -> Result<Option<ObjId>> {
        if let Some(&object) = self.modules.get(name) {
            return Ok(Some(object));
        }
        let Some(unit) = self.library.import(module, name)? else { return Ok(None) };
        let object = self.add_module(module, &unit, false);
        self.unevaluated.push(object);
        Ok(Some(object))
    }

    fn evaluate(&mut self, module: &mut Module, evaluator: &mut Evaluator, object: ObjId, strict: bool) -> Result<()> {
        let import = self.core(module, "import_module");
        let older = module.heap.classes.len();
        match evaluator.run(module, self, (import, &[Const::Obj(object)]), &mut { LIBRARY_FUEL }, usize::MAX) {
            Ok(_) => {}
            Err(Stop::Broken(fault)) => return Err(*fault),
            Err(stop) if strict => {
                let name = self.modules.iter().find(|found| *found.1 == object).map_or("", |found| found.0);
                return Err(Diagnostic::internal(format!("module `{name}` was not evaluated: {stop:?}")));
            }
            Err(_) => module.heap.classes.truncate(older),
        }
        for index in older..module.heap.classes.len() {
            module.heap.set_word(module.heap.classes[index], class::FLAGS, Const::Int(class::LIBRARY));
        }
        // A module whose body has run needs it no more.
        for &object in self.modules.values() {
            let started = module.heap.word(object, module_word::STARTED).as_obj();
            if !self.is_users(module, object)
                && started.is_some_and(|cell| module.heap.word(cell, 0) != Const::Bool(false))
            {
                module.heap.set_word(object, module_word::BODY, Const::None);
            }
        }
        Ok(())
    }

    fn is_users(&self, module: &Module, object: ObjId) -> bool {
        let body = module.heap.body(module.heap.word(object, module_word::BODY));
        body.is_some_and(|body| !module.funcs[body].traits.library)
    }

    fn define(&mut self, module: &mut Module, func: FuncId) -> Result<()> {
        if module.funcs[func].is_declaration() && !self.library.define(module, func)? {
            return Err(Diagnostic::invalid(format!("`@{}` is called but not defined", module.funcs[func].name)));
        }
        Ok(())
    }
}

impl Environment for Linker<'_> {
    fn prepare(&mut self, module: &mut Module, func: FuncId) -> Result<()> {
        if !self.linked.insert(func) {
            return Ok(());
        }
        self.define(module, func)?;
        self.names.note(&module.funcs[func], &module.heap);
        module.edit(func, |function, module| dynamic::replace(self, module, function))
    }
}
