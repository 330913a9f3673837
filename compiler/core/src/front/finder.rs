//! Finds the modules that imports name: beside the main file first, then in the library.

use std::rc::Rc;

use indexmap::IndexMap;
use rustpython_parser::ast::Stmt;

use super::library::Core;
use super::syntax::{self, File};
use crate::{Diagnostic, Source, Sources};

/// A module's source.
pub struct Parsed {
    pub name: String,
    pub file: File,
    pub body: Vec<Stmt>,
    pub is_package: bool,
}

pub struct Finder<'a> {
    /// `None` for library code, which never imports the user's.
    sources: Option<&'a dyn Sources>,
    core: &'a Core,
    siblings: IndexMap<String, Rc<Parsed>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Finder<'a> {
    pub fn new(sources: Option<&'a dyn Sources>, core: &'a Core) -> Self {
        Self { sources, core, siblings: IndexMap::new(), diagnostics: Vec::new() }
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
            return parent.flatten().is_none() && self.core.module(name).is_some();
        };
        let parsed = File::decode(&source).and_then(|file| Ok((file.parse()?, file)));
        let (body, file) = parsed.unwrap_or_else(|error| {
            self.diagnostics.push(error);
            (Vec::new(), File::new(&source.name, ""))
        });
        self.siblings.insert(name.into(), Rc::new(Parsed { name: name.into(), file, body, is_package }));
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
                let package = Parsed { name: folder.into(), file, body: Vec::new(), is_package: true };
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

    fn source(&self, name: &str) -> Option<(Source, bool)> {
        let (sources, path) = (self.sources?, name.replace('.', "/"));
        let package = sources.sibling(&format!("{path}/__init__.py")).map(|source| (source, true));
        package.or_else(|| Some((sources.sibling(&format!("{path}.py"))?, false)))
    }
}
