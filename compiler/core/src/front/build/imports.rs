//! `import` and `from ... import`.

use rustpython_parser::ast;

use super::Builder;
use crate::Diagnostic;
use crate::front::scopes::Scopes;
use crate::front::syntax::{bound_name, imports_core};
use crate::ir::{Op, Value};

impl Builder<'_, '_> {
    pub(super) fn import(&mut self, node: &ast::StmtImport) {
        for alias in &node.names {
            let [mut value, _] = self.import_path(&alias.name);
            if alias.asname.is_some() {
                value = alias.name.split('.').skip(1).fold(value, |package, name| self.import_member(package, name));
            }
            self.store_name(bound_name(alias), value);
        }
    }

    pub(super) fn import_from(&mut self, node: &ast::StmtImportFrom) {
        if !self.is_user() && imports_core(node) {
            return;
        }
        let Some(path) = self.absolute_name(node) else { return self.fail_relative_import() };
        if path == "__future__" {
            self.textual_annotations |= node.names.iter().any(|alias| &*alias.name == "annotations");
            return;
        }
        node.names.iter().for_each(|alias| self.finder.find_folders(&format!("{path}.{}", alias.name)));
        let [_, module] = self.import_path(&path);
        for alias in &node.names {
            if &*alias.name == "*" {
                self.import_star(&path, module);
                continue;
            }
            let child = format!("{path}.{}", alias.name);
            if !self.finder.hides(&path, &alias.name) && self.finder.find(&child) {
                self.import_module(&child, Some(module));
            }
            let value = self.import_member(module, &self.mangle(&alias.name));
            self.store_name(bound_name(alias), value);
        }
    }

    fn absolute_name(&self, node: &ast::StmtImportFrom) -> Option<String> {
        let level = node.level.map_or(0, |level| level.to_usize());
        if level == 0 {
            return node.module.as_deref().map(String::from);
        }
        let unit = self.unit?;
        let mut parts: Vec<_> = unit.name.split('.').collect();
        parts.truncate((parts.len() + usize::from(unit.is_package)).checked_sub(level).filter(|&kept| kept > 0)?);
        parts.extend(node.module.as_deref());
        Some(parts.join("."))
    }

    fn fail_relative_import(&mut self) {
        let in_package = self.unit.is_some_and(|unit| unit.is_package || unit.name.contains('.'));
        let place = if in_package { "beyond top-level package" } else { "with no known parent package" };
        let message = format!("attempted relative import {place}");
        if self.is_unconditional() {
            self.invalid(&message);
        }
        let (operands, shape) = ([self.public_class("ImportError"), self.string(&message)], self.shape(&[]));
        let error = self.op_with(Op::CallObject, shape, &operands);
        self.library_raise("raise_exception", &[error]);
    }

    /// Whether the current statement is one that the user's module always runs.
    fn is_unconditional(&self) -> bool {
        self.is_user() && self.range == self.outermost && self.frame.assigned.is_some()
    }

    /// Imports each module of a dotted name, and gives the first and the last.
    fn import_path(&mut self, path: &str) -> [Value; 2] {
        self.finder.find_folders(path);
        let mut ends = path.match_indices('.').map(|(end, _)| end).chain([path.len()]);
        let first = self.import_module(&path[..ends.next().unwrap_or_default()], None);
        [first, ends.fold(first, |parent, end| self.import_module(&path[..end], Some(parent)))]
    }

    fn import_module(&mut self, name: &str, parent: Option<Value>) -> Value {
        if !self.finder.find(name) {
            if self.is_unconditional() {
                let refusal = Diagnostic::unsupported(format!("the module `{name}` is not available"))
                    .help("a module must be a `.py` file beside the main one, or be listed in docs/compatibility.md");
                self.report(refusal, "not beside this program, and not in the library");
            }
            let name = self.string(name);
            self.library_raise("import_failed", &[name]);
            return self.none();
        }
        let module = self.named(Op::Import, name, &[]);
        if let (Some(parent), Some((package, child))) = (parent, name.rsplit_once('.'))
            && !self.finder.hides(package, child)
        {
            self.run_named(Op::SetAttr, child, &[parent, module]);
        }
        module
    }

    fn import_member(&mut self, module: Value, name: &str) -> Value {
        let name = self.string(name);
        self.library("import_from", &[module, name])
    }

    fn import_star(&mut self, path: &str, module: Value) {
        match self.unit.filter(|_| self.frame.scope == Scopes::MODULE) {
            Some(unit) => {
                self.imports_star |= self.finder.is_sibling(path);
                let importer = self.named(Op::Import, &unit.name, &[]);
                self.library("import_star", &[module, importer]);
            }
            None => _ = self.invalid("import * only allowed at module level"),
        }
    }
}
