//! Imports that cannot succeed: which of them stop a build, and the chain of imports that leads to a C extension.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use rustpython_parser::ast::{ExceptHandler, Ranged, Stmt};
use rustpython_parser::text_size::TextSize;

use super::finder::{Finder, Found, Home, Parsed, lineage};
use super::syntax;
use crate::Diagnostic;

/// A module without which another cannot be imported.
#[derive(Clone)]
pub struct Blocker {
    pub name: String,
    /// The file of a C extension. `None` for a module that is missing.
    pub extension: Option<String>,
    /// The imports that lead from the module to it.
    pub chain: Vec<String>,
}

/// A refusal that counts only if the program cannot do without the module that it is in.
struct Refusal {
    importer: String,
    diagnostic: Diagnostic,
    /// For a blocker: the imports that lead from the importer to it.
    chain: Vec<String>,
}

#[derive(Default)]
pub struct Blockers {
    /// Whether a module that an installed package needs counts if it is missing. Otherwise its import raises.
    pub counts_missing: bool,
    known: FxHashMap<String, Option<Blocker>>,
    /// What each module imports outside any `try`, and where.
    imports: FxHashMap<String, Vec<(String, String)>>,
    refusals: Vec<Refusal>,
}

/// One line of a chain of imports.
pub fn link(importer: &Parsed, at: TextSize, imported: &str) -> String {
    format!("{}:{} imports {imported}", importer.file.name, importer.file.position(at.into()).0)
}

impl Blockers {
    pub fn note_import(&mut self, importer: &Parsed, at: TextSize, imported: &str) {
        self.imports.entry(importer.name.clone()).or_default().push((imported.into(), link(importer, at, imported)));
    }

    pub fn refuse(&mut self, importer: &Parsed, diagnostic: Diagnostic, chain: Vec<String>) {
        if !self.refusals.last().is_some_and(|last| last.diagnostic == diagnostic) {
            self.refusals.push(Refusal { importer: importer.name.clone(), diagnostic, chain });
        }
    }

    /// The refusals in the modules that the main one reaches without passing through a `try`.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut routes = FxHashMap::from_iter([("__main__", None)]);
        let mut pending = VecDeque::from(["__main__"]);
        while let Some(importer) = pending.pop_front() {
            for (imported, link) in self.imports.get(importer).into_iter().flatten() {
                routes.entry(imported).or_insert_with(|| {
                    pending.push_back(imported);
                    Some((importer, link))
                });
            }
        }
        let explain = |refusal: &Refusal| {
            let route = std::iter::successors(*routes.get(&*refusal.importer)?, |(importer, _)| routes[importer]);
            if refusal.chain.is_empty() {
                return Some(refusal.diagnostic.clone());
            }
            let mut chain: Vec<&str> = route.map(|(_, link)| link.as_str()).collect();
            chain.reverse();
            chain.extend(refusal.chain.iter().map(String::as_str));
            let advice = refusal.diagnostic.help.as_deref().unwrap_or_default();
            Some(refusal.diagnostic.clone().help(format!("{advice}\n{}", chain.join("\n"))))
        };
        self.refusals.iter().filter_map(explain).collect()
    }
}

impl Finder<'_> {
    /// The C extension that this module is or, for an installed module, what it cannot do without.
    pub fn blocker(&mut self, name: &str) -> Option<Blocker> {
        let parsed = match self.find(name) {
            Found::Extension(file) => {
                return Some(Blocker { name: name.into(), extension: Some(file), chain: Vec::new() });
            }
            Found::Source(parsed) if parsed.home == Home::Installed => parsed,
            _ => return None,
        };
        if let Some(known) = self.blockers.known.get(name) {
            return known.clone();
        }
        // This ends a cycle of imports.
        self.blockers.known.insert(name.into(), None);
        let found = needed_imports(&parsed.body).into_iter().find_map(|statement| {
            self.modules_of(&parsed, statement).iter().find_map(|imported| {
                let mut blocker = self.blocker(imported).or_else(|| self.missing(imported))?;
                blocker.chain.insert(0, link(&parsed, statement.start(), imported));
                Some(blocker)
            })
        });
        self.blockers.known.insert(name.into(), found.clone());
        found
    }

    fn missing(&mut self, name: &str) -> Option<Blocker> {
        let is_missing = matches!(self.find(name), Found::Missing) && !self.may_be_supplied(name);
        (is_missing && self.blockers.counts_missing).then(|| Blocker {
            name: name.into(),
            extension: None,
            chain: Vec::new(),
        })
    }

    fn modules_of(&mut self, importer: &Parsed, statement: &Stmt) -> Vec<String> {
        match statement {
            Stmt::Import(node) => node.names.iter().flat_map(|alias| lineage(&alias.name)).map(String::from).collect(),
            Stmt::ImportFrom(node) => {
                let Some(path) = importer.source_of(node) else { return Vec::new() };
                let children = node.names.iter().filter(|alias| self.has_child(&path, &alias.name, &importer.name));
                lineage(&path).map(String::from).chain(children.map(|alias| format!("{path}.{}", alias.name))).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The imports whose failure is that of the module: those at its top level, in a `try` whose handlers all raise,
/// or in an `else` that no other branch has an alternative to.
fn needed_imports(body: &[Stmt]) -> Vec<&Stmt> {
    let gives_up =
        |ExceptHandler::ExceptHandler(handler): &ExceptHandler| handler.body.last().is_some_and(Stmt::is_raise_stmt);
    let within = |statement| match statement {
        &Stmt::Import(_) | &Stmt::ImportFrom(_) => vec![statement],
        Stmt::Try(node) if node.handlers.iter().all(gives_up) => needed_imports(&node.body),
        Stmt::If(node) => {
            let (clauses, otherwise) = syntax::if_chain(node);
            if clauses.iter().any(|clause| has_import(&clause.body)) { Vec::new() } else { needed_imports(otherwise) }
        }
        _ => Vec::new(),
    };
    body.iter().flat_map(within).collect()
}

fn has_import(body: &[Stmt]) -> bool {
    body.iter().any(|statement| {
        matches!(statement, Stmt::Import(_) | Stmt::ImportFrom(_))
            || syntax::blocks(statement).into_iter().any(has_import)
    })
}
