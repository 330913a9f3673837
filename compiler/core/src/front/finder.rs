//! Finds the modules that imports name: beside the main file, then in the library, then among installed packages.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use rustpython_parser::ast::{self, Stmt};

use super::blockers::Blockers;
use super::library::{ModuleFile, module_file};
use super::scopes::Scopes;
use super::syntax::{self, File};
use super::testing::{Doctests, Needs};
use crate::{Diagnostic, Source, Sources};

/// A module's source.
pub struct Parsed {
    pub name: String,
    pub file: File,
    pub body: Vec<Stmt>,
    pub is_package: bool,
    /// Where its relative imports start. Empty outside any package.
    pub package: String,
    pub home: Home,
    /// Why the body is empty, if the file could not be parsed.
    pub fault: Option<Diagnostic>,
}

/// Where a module of the program comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Project,
    Installed,
    /// A folder without `__init__.py`, whose modules may come from either.
    Namespace,
}

impl Parsed {
    pub fn new(name: &str, file: File, body: Vec<Stmt>, is_package: bool) -> Self {
        let package = if is_package { name } else { name.rsplit_once('.').map_or("", |parts| parts.0) };
        Self { name: name.into(), file, body, is_package, package: package.into(), home: Home::Project, fault: None }
    }

    /// The full name of a module that is this many dots away. `None` if that leaves the top-level package.
    pub fn resolve(&self, level: usize, module: Option<&str>) -> Option<String> {
        resolve(&self.package, level, module)
    }

    pub fn source_of(&self, import: &ast::StmtImportFrom) -> Option<String> {
        self.resolve(import.level.map_or(0, |level| level.to_usize()), import.module.as_deref())
    }
}

pub fn resolve(package: &str, level: usize, module: Option<&str>) -> Option<String> {
    if level == 0 {
        return module.map(String::from);
    }
    let mut parts: Vec<_> = package.split_terminator('.').collect();
    parts.truncate((parts.len() + 1).checked_sub(level).filter(|&kept| kept > 0)?);
    parts.extend(module);
    Some(parts.join("."))
}

/// `a`, `a.b` and `a.b.c`, for the last of these.
pub fn lineage(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(end, _)| &name[..end]).chain([name])
}

/// Bookkeeping that is done only for a program whose text names a way to see it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Wishes {
    pub closures: bool,
    /// `__spec__` and `__loader__`
    pub specs: bool,
    pub module_annotations: bool,
    /// `__firstlineno__` and `__static_attributes__`
    pub class_details: bool,
    /// Character names and `idna`, for codecs and `re`.
    pub unicode_services: bool,
    pub doctests: Doctests,
}

impl Wishes {
    pub fn add(&mut self, file: &File) {
        self.unicode_services |= file.text.contains("\\N{");
        self.doctests = self.doctests.max(Doctests::asked_by(file));
        for word in file.text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            match word {
                "namereplace" | "namereplace_errors" | "idna" => self.unicode_services = true,
                "__spec__" | "__loader__" => self.specs = true,
                "__closure__" => self.closures = true,
                "__annotations__" | "__annotate__" | "get_annotations" | "get_type_hints" => {
                    self.module_annotations = true
                }
                "__firstlineno__"
                | "__static_attributes__"
                | "__dict__"
                | "dir"
                | "vars"
                | "metaclass"
                | "getmembers" => self.class_details = true,
                _ => {}
            }
        }
    }
}

#[derive(Clone)]
pub enum Found {
    Source(Rc<Parsed>),
    Library,
    /// The file of a C extension.
    Extension(String),
    Missing,
}

pub struct Finder<'a> {
    /// `None` for the core, whose imports are taken on trust.
    sources: Option<&'a dyn Sources>,
    /// False for library code, which never imports the user's.
    is_users: bool,
    found: FxHashMap<String, Found>,
    /// The answers that `may_export` has given.
    exports: FxHashMap<(String, String), bool>,
    /// The modules that are part of the program, other than the library's.
    units: IndexMap<String, Rc<Parsed>>,
    pub blockers: Blockers,
    pub wishes: Wishes,
    /// Those of the module that is lowered next.
    pub needs: Needs,
}

impl<'a> Finder<'a> {
    pub fn new(sources: Option<&'a dyn Sources>, is_users: bool) -> Self {
        let (found, exports, units, blockers, wishes, needs) = Default::default();
        Self { sources, is_users, found, exports, units, blockers, wishes, needs }
    }

    /// The modules that have been included, in that order.
    pub fn unit(&self, index: usize) -> Option<Rc<Parsed>> {
        self.units.get_index(index).map(|(_, unit)| unit.clone())
    }

    /// Makes a module part of the program. False if there is no such module in Python.
    pub fn include(&mut self, name: &str) -> bool {
        match self.find(name) {
            Found::Source(parsed) => _ = self.units.insert(name.into(), parsed),
            Found::Library => {}
            Found::Extension(_) | Found::Missing => return false,
        }
        true
    }

    pub fn find(&mut self, name: &str) -> Found {
        if let Some(found) = self.found.get(name) {
            return found.clone();
        }
        let found = self.search(name);
        self.found.insert(name.into(), found.clone());
        found
    }

    fn search(&mut self, name: &str) -> Found {
        let Some(sources) = self.sources.filter(|_| name != "__main__") else { return Found::Library };
        let library = || module_file(sources, name).map(|_| Found::Library);
        let stem = name.replace('.', "/");
        let read = |home| {
            let read = |path: &str| if home == Home::Project { sources.sibling(path) } else { sources.installed(path) };
            let package = read(&format!("{stem}/__init__.py")).map(|source| parse(name, &source, true, home));
            package.or_else(|| Some(parse(name, &read(&format!("{stem}.py"))?, false, home)))
        };
        // CPython finds its built-in modules before it looks at any folder.
        if !self.is_users || matches!(name, "sys" | "builtins") {
            return library().unwrap_or(Found::Missing);
        }
        let found = match name.rsplit_once('.').map(|(parent, _)| self.find(parent)) {
            None => read(Home::Project).or_else(library).or_else(|| read(Home::Installed)),
            Some(Found::Source(parent)) if parent.is_package => match parent.home {
                Home::Namespace => read(Home::Project).or_else(|| read(Home::Installed)),
                home => read(home),
            },
            Some(Found::Library) => return library().unwrap_or(Found::Missing),
            Some(_) => return Found::Missing,
        };
        let namespace = || {
            let package = Parsed { home: Home::Namespace, ..Parsed::new(name, File::new(&stem, ""), Vec::new(), true) };
            sources.has_folder(&stem).then(|| Found::Source(Rc::new(package)))
        };
        found.or_else(|| sources.extension(&stem).map(Found::Extension)).or_else(namespace).unwrap_or(Found::Missing)
    }

    fn package(&mut self, name: &str) -> Option<Rc<Parsed>> {
        if let Found::Source(parsed) = self.find(name) { parsed.is_package.then_some(parsed) } else { None }
    }

    /// Whether `from package import child` names a submodule, rather than something that the package defines.
    pub fn has_child(&mut self, package: &str, child: &str, importer: &str) -> bool {
        let full = format!("{package}.{child}");
        let hides = |parsed: Rc<Parsed>| {
            parsed.body.iter().any(|statement| match statement {
                Stmt::FunctionDef(node) => &*node.name == child,
                Stmt::ClassDef(node) => &*node.name == child,
                Stmt::Assign(node) => node.targets.iter().any(|target| syntax::name_of(target) == Some(child)),
                Stmt::ImportFrom(node) => {
                    node.names.iter().any(|alias| syntax::bound_name(alias) == child)
                        && parsed.source_of(node).is_some_and(|source| source != package && source != full)
                }
                _ => false,
            })
        };
        (importer == package || !self.package(package).is_some_and(hides))
            && !matches!(self.find(&full), Found::Missing)
    }

    /// The strings in the `__all__` of a package that is not the library's.
    pub fn listed_names(&mut self, package: &str) -> Vec<String> {
        let Some(package) = self.package(package) else { return Vec::new() };
        let lists = package.body.iter().filter_map(|statement| match statement {
            Stmt::Assign(node) => Some((node.targets.first()?, &*node.value)),
            Stmt::AugAssign(node) => Some((&*node.target, &*node.value)),
            Stmt::AnnAssign(node) => Some((&*node.target, node.value.as_deref()?)),
            _ => None,
        });
        let lists = lists.filter(|(target, _)| syntax::name_of(target) == Some("__all__"));
        lists.flat_map(|(_, list)| syntax::operands(list)).filter_map(syntax::string_of).map(String::from).collect()
    }

    /// A data file of a package, or one that lies beside a module. It is never outside that folder.
    pub fn data(&mut self, module: &str, path: &str) -> Option<Vec<u8>> {
        let (Found::Source(parsed), Some(sources)) = (self.find(module), self.sources) else { return None };
        if path.contains(['\\', ':']) || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return None;
        }
        let folders = parsed.package.split_terminator('.');
        let path = folders.chain([path]).collect::<Vec<_>>().join("/");
        let source = if parsed.home == Home::Installed { sources.installed(&path) } else { sources.sibling(&path) };
        Some(source?.bytes)
    }

    /// Whether a module above this one may supply it while the program runs, as `six` does `six.moves`.
    pub fn may_be_supplied(&mut self, name: &str) -> bool {
        lineage(name).filter(|&above| above != name).any(|above| {
            let supplies = |text: &str| text.contains("sys.meta_path") || text.contains("sys.modules[");
            matches!(self.find(above), Found::Source(parsed) if supplies(&parsed.file.text))
        })
    }

    /// Whether `from module import *` may bind this name.
    pub fn may_export(&mut self, module: &str, name: &str) -> bool {
        let key = (module.to_owned(), name.to_owned());
        if let Some(&known) = self.exports.get(&key) {
            return known;
        }
        // This ends a cycle of imports.
        self.exports.insert(key.clone(), true);
        let may = match self.find(module) {
            Found::Source(parsed) => {
                let imports = parsed.body.iter().filter_map(Stmt::as_import_from_stmt);
                let starred = imports.filter(|node| node.names.iter().any(|alias| &*alias.name == "*"));
                let sources: Vec<String> = starred.filter_map(|node| parsed.source_of(node)).collect();
                !only_starred(&parsed.file, &parsed.body, false, name, sources.len())
                    || sources.iter().any(|source| self.may_export(source, name))
            }
            _ => !self.lacks(module, name),
        };
        self.exports.insert(key, may);
        may
    }

    /// Whether this is a module of the library, and surely has no such name.
    pub fn lacks(&mut self, module: &str, name: &str) -> bool {
        let sources = self.sources.filter(|_| matches!(self.find(module), Found::Library));
        let Some(ModuleFile { path, text }) = sources.and_then(|sources| module_file(sources, module)) else {
            return false;
        };
        let is_plain = ["def ", "class ", ""]
            .iter()
            .zip(["(", "", " = "])
            .any(|(before, after)| text.contains(&format!("\n{before}{name}{after}")));
        // A module's `__getattr__` spells the names that it serves, and the linker fills `builtins`.
        let is_spelled = ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")));
        if is_plain || is_spelled || name.starts_with("__") || text.contains("globals()") || module == "builtins" {
            return false;
        }
        let file = File::new(&path, &text);
        file.parse().is_ok_and(|body| only_starred(&file, &body, path.starts_with("modules/"), name, 0))
    }
}

/// Whether nothing in a module can bind the name but `import *`, which it has this many times.
fn only_starred(file: &File, body: &[Stmt], is_ours: bool, name: &str, stars: usize) -> bool {
    Scopes::of_module(file, body, is_ours).is_ok_and(|scopes| {
        let top = &scopes.all[Scopes::MODULE];
        top.bindings(name) == 0 && top.bindings("*") as usize == stars
    })
}

fn parse(name: &str, source: &Source, is_package: bool, home: Home) -> Found {
    let (body, file, fault) = match File::decode(source).and_then(|file| Ok((file.parse()?, file))) {
        Ok((body, file)) => (body, file, None),
        Err(fault) => (Vec::new(), File::new(&source.name, ""), Some(fault)),
    };
    Found::Source(Rc::new(Parsed { home, fault, ..Parsed::new(name, file, body, is_package) }))
}
