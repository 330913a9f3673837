//! `import` and `from ... import`.

use std::collections::BTreeSet;

use rustpython_parser::ast::{self, Ranged, Stmt};

use super::Builder;
use crate::Diagnostic;
use crate::front::blockers::{Blocker, link};
use crate::front::finder::{Found, Parsed, lineage, resolve};
use crate::front::scopes::Scopes;
use crate::front::syntax::{self, bound_name, imports_core};
use crate::ir::{Op, Value, Values};

/// A longer string is not taken for the name of a module.
const MAX_NAME_BYTES: usize = 200;
const FUTURE_FEATURES: &str = "nested_scopes generators division absolute_import with_statement print_function \
    unicode_literals barry_as_FLUFL generator_stop annotations";

fn is_future(node: &ast::StmtImportFrom) -> bool {
    node.module.as_deref() == Some("__future__") && node.level.is_none_or(|level| level.to_usize() == 0)
}

impl Builder<'_, '_> {
    pub(super) fn bind_path(&mut self, unit: &Parsed) {
        let folder = self.string(unit.file.name.trim_end_matches("/__init__.py"));
        let path = self.op(Op::MakeList, &[folder]);
        self.run_named(Op::StoreGlobal, "__path__", &[path]);
    }

    pub(super) fn bind_spec(&mut self, unit: &Parsed) {
        let module = self.named(Op::ModuleRef, &unit.name, &[]);
        self.library("bind_spec", &[module]);
    }

    /// For a module that is run by name.
    pub(super) fn import_own_package(&mut self, unit: &Parsed) {
        self.hidden(|this| {
            this.import_path(&unit.package);
            let package = this.string(&unit.package);
            this.run_named(Op::StoreGlobal, "__package__", &[package]);
        });
    }

    pub(super) fn import_unicode_services(&mut self) {
        self.hidden(|this| {
            this.import_path("_unicode_services");
        });
    }

    /// Makes a module an attribute of its package, which happens once, when its body ends.
    pub(super) fn join_package(&mut self, unit: &Parsed) {
        let Some((package, child)) = unit.name.rsplit_once('.') else { return };
        self.hidden(|this| {
            let operands = [package, &unit.name].map(|name| this.named(Op::Import, name, &[]));
            this.run_named(Op::SetAttr, child, &operands);
        });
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
            let modules = self.import_path(&alias.name);
            let mut value = modules[0];
            if alias.asname.is_some() {
                for (name, &child) in alias.name.split('.').zip(&modules).skip(1) {
                    value = self.member_or_child(value, name, child);
                }
            }
            self.store_name(bound_name(alias), value);
        }
    }

    pub(super) fn import_from(&mut self, node: &ast::StmtImportFrom) {
        if self.is_ours() && imports_core(node) {
            return;
        }
        let (package, level) = (self.unit.map_or("", |unit| &unit.package), node.level.map(|level| level.to_usize()));
        let Some(path) = resolve(package, level.unwrap_or(0), node.module.as_deref()) else {
            return self.fail_relative_import();
        };
        if is_future(node) {
            return self.check_future(node);
        }
        let modules = self.import_path(&path);
        let module = modules[modules.len() - 1];
        for alias in &node.names {
            if &*alias.name == "*" {
                self.import_star(&path, module);
                continue;
            }
            let name = self.mangle(&alias.name);
            let value = match self.import_child(&path, &alias.name) {
                Some(child) => self.member_or_child(module, &name, child),
                None => {
                    self.check_member(&path, alias);
                    let name = self.string(&name);
                    self.library("import_from", &[module, name])
                }
            };
            self.store_name(bound_name(alias), value);
        }
    }

    fn check_member(&mut self, module: &str, alias: &ast::Alias) {
        if self.is_unconditional() && self.finder.lacks(module, &alias.name) {
            let refusal = Diagnostic::unsupported(format!("`{module}.{}` is not supported yet", alias.name))
                .help("check its spelling; docs/compatibility.md lists what the library has");
            let label = format!("not in this compiler's `{module}`");
            self.at(alias.range, |this| this.refuse_import(refusal, &label, Vec::new()));
        }
    }

    /// Imports a package's submodule of this name, if it has one.
    fn import_child(&mut self, path: &str, name: &str) -> Option<Value> {
        let exists = !self.is_dead && self.finder.has_child(path, name, self.unit.map_or("", |unit| &unit.name));
        exists.then(|| self.import_module(&format!("{path}.{name}")))
    }

    /// In a circular import, a submodule is not yet an attribute of its package.
    fn member_or_child(&mut self, package: Value, name: &str, child: Value) -> Value {
        let name = self.string(name);
        self.library("member_or_child", &[package, name, child])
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
        self.refuses() && self.range == self.outermost && self.frame.assigned.is_some()
    }

    fn refuse_import(&mut self, refusal: Diagnostic, label: &str, chain: Vec<String>) {
        let refusal = refusal.at(&self.file.name, &self.file.text, self.range.into(), label);
        if let Some(unit) = self.unit {
            self.finder.blockers.refuse(unit, refusal, chain);
        }
    }

    /// Imports each module of a dotted name.
    fn import_path(&mut self, path: &str) -> Values {
        let mut modules = Values::new();
        let mut is_refused = false;
        for name in lineage(path) {
            // One refusal is enough for a package and all that is in it.
            let outermost = if is_refused { std::mem::take(&mut self.outermost) } else { self.outermost };
            modules.push(self.import_module(name));
            self.outermost = outermost;
            is_refused |= !self.is_dead && matches!(self.finder.find(name), Found::Missing);
        }
        modules
    }

    fn import_module(&mut self, name: &str) -> Value {
        if self.is_dead || self.frame.assigned.is_none() {
            return self.none();
        }
        // `os` is no package: CPython's enters `posixpath` in `sys.modules` under this name.
        let is_alias = name == "os.path" && matches!(self.finder.find("os"), Found::Library);
        let name = if is_alias { "posixpath" } else { name };
        if let Some(blocker) = self.finder.blocker(name) {
            return self.import_blocked(name, blocker);
        }
        if self.finder.include(name) {
            if let Some(unit) = self.unit.filter(|_| self.frame.handler.is_none()) {
                self.finder.blockers.note_import(unit, self.range.start(), name);
            }
            return self.named(Op::Import, name, &[]);
        }
        if self.is_unconditional() && !self.finder.may_be_supplied(name) && !self.may_supply(name) {
            let refusal = Diagnostic::unsupported(format!("the module `{name}` is not available")).help(
                "a module must be a `.py` file beside the main one, in a folder given with -I or in the active \
                virtual environment, or be listed in docs/compatibility.md",
            );
            self.refuse_import(refusal, "not beside this program, not in the library, and not installed", Vec::new());
        }
        let name = self.string(name);
        if self.is_user() {
            return self.library("import_unlinked", &[name]);
        }
        self.library_raise("import_failed", &[name]);
        self.none()
    }

    /// Whether this file may put a stand-in for the module into `sys.modules`, as tests do.
    fn may_supply(&self, name: &str) -> bool {
        let text = &self.file.text;
        text.contains("sys.modules") && ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{name}{quote}")))
    }

    fn import_blocked(&mut self, name: &str, Blocker { name: needed, extension, mut chain }: Blocker) -> Value {
        let title = match extension {
            Some(_) if name == needed => format!("`{name}` is a C extension, which is not supported"),
            Some(_) => format!("`{name}` needs the C extension `{needed}`, which is not supported"),
            None => format!("`{name}` needs the module `{needed}`, which is not available"),
        };
        let arguments = [self.string(name), self.string(&title)];
        if let Some(unit) = self.unit.filter(|_| self.is_unconditional()) {
            chain.insert(0, link(unit, self.range.start(), name));
            let (label, help) = match extension {
                Some(file) => (format!("loads {file}"), "use a pure-Python package, or import this one inside a `try`"),
                None => ("raises ModuleNotFoundError".into(), "install it, unless it is one of CPython's own"),
            };
            self.refuse_import(Diagnostic::unsupported(title).help(help), &label, chain);
        }
        self.library_raise("import_refused", &arguments);
        self.none()
    }

    /// Makes a module part of the program without running it, so that a computed import finds it.
    pub(super) fn link_module(&mut self, path: &str) {
        for name in lineage(path) {
            if self.is_dead || self.finder.blocker(name).is_some() || !self.finder.include(name) {
                return;
            }
            self.named(Op::ModuleRef, name, &[]);
        }
    }

    /// A computed import usually takes its name from a table nearby, so this links each of the program's modules
    /// that a string in the file names: in full, or within the file's own package.
    pub(super) fn link_spelled_modules(&mut self) {
        let Some(unit) = self.unit.filter(|_| self.is_user() && !self.refuses()) else { return };
        let is_name = |text: &&str| {
            text.len() <= MAX_NAME_BYTES
                && text.split('.').all(|part| part.starts_with(char::is_alphabetic))
                && text.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.'))
        };
        let strings = unit.file.text.split(['"', '\'']).map(|text| text.trim_start_matches('.')).filter(is_name);
        for text in strings.collect::<BTreeSet<_>>() {
            let own = Some(&unit.package).filter(|package| !package.is_empty());
            for path in own.map(|package| format!("{package}.{text}")).into_iter().chain([text.into()]) {
                let is_sound = |name: &&str| matches!(self.finder.find(name), Found::Source(parsed) if parsed.fault.is_none() && parsed.home == unit.home);
                if let Some(name) = lineage(&path).take_while(is_sound).last() {
                    self.link_module(name);
                }
            }
        }
    }

    fn import_star(&mut self, path: &str, module: Value) {
        match self.unit.filter(|_| self.frame.scope == Scopes::MODULE) {
            Some(_) if self.is_dead => {}
            Some(unit) => {
                self.starred.push(path.into());
                self.finder.listed_names(path).iter().for_each(|name| _ = self.import_child(path, name));
                let importer = self.named(Op::ModuleRef, &unit.name, &[]);
                self.library("import_star", &[module, importer]);
            }
            None => _ = self.invalid("import * only allowed at module level"),
        }
    }
}
