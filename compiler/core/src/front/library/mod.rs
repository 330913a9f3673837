//! The library: the core's declarations and static objects, and lowering on demand. See `docs/library.md`.

mod classes;
mod constants;
mod declarations;
mod markers;
mod modules;
mod objects;
mod outline;
mod primitives;

use rustc_hash::FxHashMap;

pub use declarations::{Core, Definition, Symbol};
pub use markers::mark;
pub use modules::{ModuleFile, module_file};
pub use objects::code_object;
pub use primitives::declared_primitives;

use super::build::{self, Origin};
use super::finder::{Finder, Parsed};
use super::syntax::File;
use crate::ir::{CORE_PREFIX, Const, FuncId, Module, Unit};
use crate::{Diagnostic, Sources};
use objects::Objects;

/// It serves one module at a time: the one that `install` was last given.
pub struct Library<'s> {
    core: &'static Core,
    sources: &'s dyn Sources,
    /// The object that each core name has been given.
    made: FxHashMap<String, Const>,
}

impl<'s> Library<'s> {
    pub fn load(sources: &'s dyn Sources) -> Result<Self, Diagnostic> {
        Ok(Self { core: Core::shared()?, sources, made: FxHashMap::default() })
    }

    pub(super) fn core(&self) -> &'static Core {
        self.core
    }

    fn objects<'a>(&'a mut self, module: &'a mut Module) -> Objects<'a> {
        Objects { core: self.core, made: &mut self.made, module }
    }

    /// Adds every core class to the heap. This comes before `resolve`, `public` and `code_object`.
    pub fn install(&mut self, module: &mut Module) {
        self.made.clear();
        self.objects(module).install();
    }

    /// The class, function or constant of this core name. For a variable, its cell.
    pub fn resolve(&mut self, module: &mut Module, name: &str) -> Option<Const> {
        self.objects(module).resolve(name)
    }

    /// What `builtins` has under this name.
    pub fn public(&mut self, module: &mut Module, name: &str) -> Option<Const> {
        let name = self.core.public.get(name)?.clone();
        self.resolve(module, &name)
    }

    pub fn public_names(&self) -> Vec<String> {
        self.core.public.keys().cloned().collect()
    }

    /// Gives a declared function its body. False if the core has no function of its name.
    pub fn define(&mut self, module: &mut Module, func: FuncId) -> Result<bool, Diagnostic> {
        let name = module.funcs[func].name.strip_prefix(CORE_PREFIX);
        let Some(definition) = name.and_then(|name| self.core.functions.get(name)) else { return Ok(false) };
        build::core_function(module, self.core, definition, func).map_err(first)?;
        Ok(true)
    }

    /// Lowers a library module, if there is one of this name. The caller keeps the unit.
    pub fn import(&mut self, module: &mut Module, name: &str) -> Result<Option<Unit>, Diagnostic> {
        let Some(ModuleFile { path, text }) = module_file(self.sources, name) else { return Ok(None) };
        let file = File::new(&path, &text);
        let body = file.parse()?;
        let parsed = Parsed::new(name, file, body, path.ends_with("/__init__.py"));
        let mut finder = Finder::new(Some(self.sources), false);
        let origin = if path.starts_with("modules/") { Origin::Module } else { Origin::CPython };
        build::unit(module, self.core, &mut finder, &parsed, origin).map(Some).map_err(first)
    }
}

fn first(errors: Vec<Diagnostic>) -> Diagnostic {
    errors.into_iter().next().unwrap_or_else(|| Diagnostic::internal("lowering failed without a reason"))
}
