//! `import` and `from ... import`.

use rustpython_parser::ast::{self, Ranged, Stmt};

use super::Builder;
use crate::Diagnostic;
use crate::front::finder::Parsed;
use crate::front::scopes::Scopes;
use crate::front::syntax::{self, bound_name, imports_core};
use crate::ir::{Op, Value};

const FUTURE_FEATURES: &str = "nested_scopes generators division absolute_import with_statement print_function \
    unicode_literals barry_as_FLUFL generator_stop annotations";

/// What the import system does for a module before its first statement.
#[derive(Clone, Copy)]
pub enum Opening {
    /// Enters it in `sys.modules`.
    Record,
    /// Gives a package its `__path__`.
    Path,
    /// Imports the package of a module that is run by name.
    Package,
}

fn is_future(node: &ast::StmtImportFrom) -> bool {
    node.module.as_deref() == Some("__future__") && node.level.is_none_or(|level| level.to_usize() == 0)
}

impl Builder<'_, '_> {
    pub(super) fn openings(&self, unit: &Parsed) -> Vec<Opening> {
        let wanted = [
            (Opening::Record, self.finder.wishes.modules),
            (Opening::Path, unit.is_package),
            (Opening::Package, unit.name == "__main__" && !unit.package.is_empty()),
        ];
        wanted.into_iter().filter(|wanted| wanted.1 && self.is_user()).map(|wanted| wanted.0).collect()
    }

    pub(super) fn open_module(&mut self, unit: &Parsed, opening: Opening) {
        match opening {
            Opening::Record => {
                let module = self.named(Op::Import, &unit.name, &[]);
                self.record_module(&unit.name, module);
            }
            Opening::Path => {
                let folder = self.string(unit.file.name.trim_end_matches("/__init__.py"));
                let path = self.op(Op::MakeList, &[folder]);
                self.run_named(Op::StoreGlobal, "__path__", &[path]);
            }
            Opening::Package => self.hidden(|this| {
                this.import_path(&unit.package);
                let package = this.string(&unit.package);
                this.run_named(Op::StoreGlobal, "__package__", &[package]);
            }),
        }
    }

    fn record_module(&mut self, name: &str, module: Value) {
        let table = self.named(Op::Import, "_imported", &[]);
        let (operands, shape) = ([self.import_member(table, "record"), self.string(name), module], self.shape(&[]));
        self.op_with(Op::CallObject, shape, &operands);
    }

    /// Acts on the future statements that start a module.
    pub(super) fn read_future(&mut self, body: &[Stmt]) {
        let rest = &body[usize::from(syntax::docstring(body).is_some())..];
        for node in rest.iter().map_while(|statement| statement.as_import_from_stmt().filter(|node| is_future(node))) {
            self.future_end = node.end();
            self.textual_annotations |= node.names.iter().any(|alias| &*alias.name == "annotations");
        }
    }

    fn check_future(&mut self, node: &ast::StmtImportFrom) {
        if node.end() > self.future_end {
            self.invalid("from __future__ imports must occur at the beginning of the file");
        }
        for alias in node.names.iter().filter(|alias| !FUTURE_FEATURES.split(' ').any(|known| known == &*alias.name)) {
            self.at(alias.range, |this| match &*alias.name {
                "braces" => this.invalid("not a chance"),
                name => this.invalid(format!("future feature {name} is not defined")),
            });
        }
    }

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
        if is_future(node) {
            return self.check_future(node);
        }
        node.names.iter().for_each(|alias| self.finder.find_folders(&format!("{path}.{}", alias.name)));
        let [_, module] = self.import_path(&path);
        for alias in &node.names {
            if &*alias.name == "*" {
                self.import_star(&path, module);
                continue;
            }
            if !self.import_child(&path, &alias.name, module)
                && self.is_unconditional()
                && self.finder.lacks(&path, &alias.name)
            {
                let refusal = Diagnostic::unsupported(format!("`{path}.{}` is not supported yet", alias.name))
                    .help("check its spelling; docs/compatibility.md lists what the library has");
                self.at(alias.range, |this| this.report(refusal, &format!("not in this compiler's `{path}`")));
            }
            let value = self.import_member(module, &self.mangle(&alias.name));
            self.store_name(bound_name(alias), value);
        }
    }

    /// Imports a package's submodule of this name, if it has one.
    fn import_child(&mut self, path: &str, name: &str, package: Value) -> bool {
        let child = format!("{path}.{name}");
        let exists = !self.finder.hides(path, name) && self.finder.find(&child);
        if exists {
            self.import_module(&child, Some(package));
        }
        exists
    }

    fn absolute_name(&self, node: &ast::StmtImportFrom) -> Option<String> {
        let level = node.level.map_or(0, |level| level.to_usize());
        if level == 0 {
            return node.module.as_deref().map(String::from);
        }
        let mut parts: Vec<_> = self.unit?.package.split_terminator('.').collect();
        parts.truncate((parts.len() + 1).checked_sub(level).filter(|&kept| kept > 0)?);
        parts.extend(node.module.as_deref());
        Some(parts.join("."))
    }

    fn fail_relative_import(&mut self) {
        let in_package = self.unit.is_some_and(|unit| !unit.package.is_empty());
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
                    .help("a module must be a `.py` file beside the main one or in a folder given with -I, or be listed in docs/compatibility.md");
                self.report(refusal, "not beside this program, and not in the library");
            }
            let name = self.string(name);
            self.library_raise("import_failed", &[name]);
            return self.none();
        }
        let module = self.named(Op::Import, name, &[]);
        if self.is_user() && self.finder.wishes.modules && !self.finder.is_sibling(name) {
            self.record_module(name, module);
        }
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
                self.finder.listed_names(path).iter().for_each(|name| _ = self.import_child(path, name, module));
                let importer = self.named(Op::Import, &unit.name, &[]);
                self.library("import_star", &[module, importer]);
            }
            None => _ = self.invalid("import * only allowed at module level"),
        }
    }
}
