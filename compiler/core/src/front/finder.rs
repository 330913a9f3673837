//! Finds the modules that imports name: beside the main file first, then in the library.

use std::rc::Rc;

use indexmap::IndexMap;
use rustpython_parser::ast::Stmt;

use super::library::{ModuleFile, module_file};
use super::scopes::Scopes;
use super::syntax::{self, File};
use crate::{Diagnostic, Source, Sources};

/// A module's source.
pub struct Parsed {
    pub name: String,
    pub file: File,
    pub body: Vec<Stmt>,
    pub is_package: bool,
    /// Where its relative imports start. Empty outside any package.
    pub package: String,
}

impl Parsed {
    pub fn new(name: &str, file: File, body: Vec<Stmt>, is_package: bool) -> Self {
        let package = if is_package { name } else { name.rsplit_once('.').map_or("", |parts| parts.0) };
        Self { name: name.into(), file, body, is_package, package: package.into() }
    }
}

/// Bookkeeping that is done only for a program whose text names a way to see it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Wishes {
    /// `sys.modules`
    pub modules: bool,
    pub module_annotations: bool,
    /// `__firstlineno__` and `__static_attributes__`
    pub class_details: bool,
}

impl Wishes {
    pub fn add(&mut self, file: &File) {
        for word in file.text.split(|c: char| !c.is_alphanumeric() && c != '_') {
            match word {
                "modules" => self.modules = true,
                "__annotations__" | "__annotate__" | "get_annotations" | "get_type_hints" => {
                    self.module_annotations = true
                }
                "__firstlineno__" | "__static_attributes__" | "__dict__" | "dir" | "vars" | "metaclass" => {
                    self.class_details = true
                }
                _ => {}
            }
        }
    }
}

pub struct Finder<'a> {
    /// `None` for the core, whose imports are taken on trust.
    sources: Option<&'a dyn Sources>,
    /// False for library code, which never imports the user's.
    is_users: bool,
    siblings: IndexMap<String, Rc<Parsed>>,
    pub wishes: Wishes,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Finder<'a> {
    pub fn new(sources: Option<&'a dyn Sources>, is_users: bool) -> Self {
        Self { sources, is_users, siblings: IndexMap::new(), wishes: Wishes::default(), diagnostics: Vec::new() }
    }

    /// The user's modules, in the order in which they were found.
    pub fn sibling(&self, index: usize) -> Option<Rc<Parsed>> {
        self.siblings.get_index(index).map(|(_, sibling)| sibling.clone())
    }

    pub fn is_sibling(&self, name: &str) -> bool {
        self.siblings.contains_key(name)
    }

    /// Whether there is such a module. Its parent must have been looked for.
    pub fn find(&mut self, name: &str) -> bool {
        if name == "__main__" || self.is_sibling(name) {
            return true;
        }
        let parent = name.rsplit_once('.').map(|(parent, _)| self.siblings.get(parent));
        let in_user_package = parent.flatten().is_some_and(|parent| parent.is_package);
        // CPython finds `sys` before it looks at any folder.
        let may_be_sibling = in_user_package || (parent.is_none() && name != "sys");
        let Some((source, is_package)) = may_be_sibling.then(|| self.source(name)).flatten() else {
            return parent.flatten().is_none()
                && self.sources.is_none_or(|sources| module_file(sources, name).is_some());
        };
        let parsed = File::decode(&source).and_then(|file| Ok((file.parse()?, file)));
        let (body, file) = parsed.unwrap_or_else(|error| {
            self.diagnostics.push(error);
            (Vec::new(), File::new(&source.name, ""))
        });
        self.siblings.insert(name.into(), Rc::new(Parsed::new(name, file, body, is_package)));
        true
    }

    /// If `name` is a file, makes an empty package of each folder above it that is no module.
    pub fn find_folders(&mut self, name: &str) {
        if self.is_sibling(name) || !name.contains('.') || self.source(name).is_none() {
            return;
        }
        for folder in name.match_indices('.').map(|(end, _)| &name[..end]) {
            if !self.find(folder) {
                let file = File::new(&folder.replace('.', "/"), "");
                let package = Parsed::new(folder, file, Vec::new(), true);
                self.siblings.insert(folder.into(), Rc::new(package));
            } else if !self.is_sibling(folder) {
                return;
            }
        }
    }

    /// Whether a package gives the name of a submodule to something else, as `from .parse import parse` does.
    pub fn hides(&self, package: &str, child: &str) -> bool {
        let binds = |statement: &Stmt| match statement {
            Stmt::FunctionDef(node) => &*node.name == child,
            Stmt::ClassDef(node) => &*node.name == child,
            Stmt::Assign(node) => node.targets.iter().any(|target| syntax::name_of(target) == Some(child)),
            Stmt::ImportFrom(node) => {
                node.module.as_deref().is_some_and(|module| module != package)
                    && node.names.iter().any(|alias| syntax::bound_name(alias) == child)
            }
            _ => false,
        };
        self.siblings.get(package).is_some_and(|package| package.body.iter().any(binds))
    }

    /// The strings in the `__all__` of one of the user's packages.
    pub fn listed_names(&self, package: &str) -> Vec<String> {
        let body = self.siblings.get(package).filter(|found| found.is_package).map_or(&[][..], |found| &found.body);
        let lists = body.iter().filter_map(|statement| match statement {
            Stmt::Assign(node) => Some((node.targets.first()?, &*node.value)),
            Stmt::AugAssign(node) => Some((&*node.target, &*node.value)),
            Stmt::AnnAssign(node) => Some((&*node.target, node.value.as_deref()?)),
            _ => None,
        });
        let lists = lists.filter(|(target, _)| syntax::name_of(target) == Some("__all__"));
        lists.flat_map(|(_, list)| syntax::operands(list)).filter_map(syntax::string_of).map(String::from).collect()
    }

    /// Whether this is a module of the library, and surely has no such name.
    pub fn lacks(&self, module: &str, name: &str) -> bool {
        let found = self.sources.filter(|_| !self.is_sibling(module)).and_then(|sources| module_file(sources, module));
        let Some(ModuleFile { path, text }) = found else { return false };
        let is_plain = ["def ", "class ", ""]
            .iter()
            .zip(["(", "", " = "])
            .any(|(before, after)| text.contains(&format!("\n{before}{name}{after}")));
        // A module's `__getattr__` spells the names that it serves.
        if is_plain
            || name.starts_with("__")
            || text.contains(&format!("\"{name}\""))
            || (module, name) == ("sys", "modules")
        {
            return false;
        }
        let file = File::new(&path, &text);
        let Ok(body) = file.parse() else { return false };
        Scopes::of_module(&file, &body, true)
            .is_ok_and(|scopes| [name, "*"].iter().all(|name| scopes.all[Scopes::MODULE].bindings(name) == 0))
    }

    fn source(&self, name: &str) -> Option<(Source, bool)> {
        let (sources, path) = (self.sources.filter(|_| self.is_users)?, name.replace('.', "/"));
        let package = sources.sibling(&format!("{path}/__init__.py")).map(|source| (source, true));
        package.or_else(|| Some((sources.sibling(&format!("{path}.py"))?, false)))
    }
}
