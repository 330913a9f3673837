//! Builds IR functions from the tree.
//!
//! A mistake in the source is recorded and lowering goes on, so that one run reports several.

mod annotations;
mod calls;
mod classes;
mod conditions;
mod direct;
mod displays;
mod expressions;
mod foregone;
mod frame;
mod functions;
mod generators;
mod imports;
mod loops;
mod names;
mod patterns;
mod refusals;
mod statements;
mod tables;
mod targets;
mod testing;
mod type_parameters;
mod unwinding;

use rustc_hash::FxHashMap;
use rustpython_parser::ast::{Expr, Ranged, Stmt};
use rustpython_parser::text_size::{TextRange, TextSize};

use super::finder::{Finder, Parsed};
use super::library::{Core, Definition};
use super::scopes::{Kind, ScopeId, Scopes};
use super::syntax::{self, File};
use super::testing::Style;
use crate::Diagnostic;
use crate::ir::{self, Attr, Const, FileId, FuncId, Module, Op, Traits, Unit};
use frame::Frame;

pub use testing::examples_unit;

/// For one file. Each diagnostic holds a copy of it, so a large file has fewer.
const MAX_DIAGNOSTICS: usize = 500;
const MAX_DIAGNOSTIC_BYTES: usize = 32 << 20;

/// Whose code is being lowered.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    User,
    /// A package of the virtual environment: like the user's code, but what is refused raises only when it runs.
    Installed,
    /// One of CPython's own modules: ordinary Python that is part of the library.
    CPython,
    /// One of our modules, which can name the core.
    Module,
    Core(&'a Definition),
}

struct Builder<'a, 'f> {
    module: &'a mut Module,
    core: &'a Core,
    finder: &'a mut Finder<'f>,
    file: &'a File,
    file_id: FileId,
    scopes: &'a Scopes<'a>,
    origin: Origin<'a>,
    /// `None` in the core.
    unit: Option<&'a Parsed>,
    frame: Frame<'a>,
    /// The node that new instructions belong to.
    range: TextRange,
    /// A `finally` block is lowered once for each way out, but the functions in it only once.
    built: FxHashMap<ScopeId, FuncId>,
    /// `from __future__ import annotations` is in force.
    textual_annotations: bool,
    /// Where the statements that may be future statements end.
    future_end: TextSize,
    /// The modules from which it has imported `*`.
    starred: Vec<String>,
    /// The current code can never run, so it imports nothing and nothing in it is refused.
    is_dead: bool,
    /// The top-level statement being lowered.
    outermost: TextRange,
    style: Style,
    /// See `Needs::is_subject`.
    is_subject: bool,
    /// The operands of the `assert` being lowered, each with the variable that keeps its value.
    watched: Vec<(&'a Expr, ir::Value)>,
    diagnostics: Vec<Diagnostic>,
}

pub fn unit(
    module: &mut Module,
    core: &Core,
    finder: &mut Finder,
    parsed: &Parsed,
    origin: Origin,
) -> Result<Unit, Vec<Diagnostic>> {
    let library = matches!(origin, Origin::Module);
    let scopes = Scopes::of_module(&parsed.file, &parsed.body, library).map_err(|error| vec![error])?;
    let mut builder = Builder::new(module, core, finder, &parsed.file, &scopes, origin);
    builder.unit = Some(parsed);
    let body = builder.module_body(parsed);
    builder.finish()?;
    Ok(Unit { name: parsed.name.clone(), file: parsed.file.name.clone(), is_package: parsed.is_package, body })
}

pub fn core_function(
    module: &mut Module,
    core: &Core,
    definition: &Definition,
    func: FuncId,
) -> Result<(), Vec<Diagnostic>> {
    let (file, def) = definition.whole(core).map_err(|error| vec![error])?;
    let class = definition.class.map_or("", |class| &core.classes[class].core_name);
    let scopes = Scopes::of_core_function(file, def, class).map_err(|error| vec![error])?;
    let mut finder = Finder::new(None, false);
    let mut builder = Builder::new(module, core, &mut finder, file, &scopes, Origin::Core(definition));
    builder.range = def.range;
    builder.define(func, def, builder.scope_of(def.range, Kind::Function), definition.traits.clone());
    builder.finish()
}

impl<'a, 'f> Builder<'a, 'f> {
    fn new(
        module: &'a mut Module,
        core: &'a Core,
        finder: &'a mut Finder<'f>,
        file: &'a File,
        scopes: &'a Scopes<'a>,
        origin: Origin<'a>,
    ) -> Self {
        let (files, is_user) = (&mut module.locations.files, matches!(origin, Origin::User | Origin::Installed));
        let known = files.iter().find(|(_, known)| !is_user && known.name == file.name).map(|(id, _)| id);
        let source = is_user.then(|| file.text.clone());
        let file_id = known.unwrap_or_else(|| files.push(ir::File { name: file.name.clone(), source }));
        Self {
            module,
            core,
            finder,
            file,
            file_id,
            scopes,
            origin,
            unit: None,
            frame: Frame::new(Scopes::MODULE, None),
            range: TextRange::default(),
            built: FxHashMap::default(),
            textual_annotations: false,
            future_end: TextSize::default(),
            starred: Vec::new(),
            is_dead: false,
            outermost: TextRange::default(),
            style: Style::Plain,
            is_subject: false,
            watched: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    fn finish(self) -> Result<(), Vec<Diagnostic>> {
        if self.diagnostics.is_empty() { Ok(()) } else { Err(self.diagnostics) }
    }

    /// Whether the code is outside the library, and so has frames.
    fn is_user(&self) -> bool {
        matches!(self.origin, Origin::User | Origin::Installed)
    }

    /// Whether the code is in the dialect of `docs/library.md`.
    fn is_ours(&self) -> bool {
        matches!(self.origin, Origin::Module | Origin::Core(_))
    }

    /// Whether something that is not supported stops the build, rather than raising if it runs.
    fn refuses(&self) -> bool {
        matches!(self.origin, Origin::User) && !self.is_subject && !self.is_dead && !self.is_lazy()
    }

    fn is_core(&self) -> bool {
        matches!(self.origin, Origin::Core(_))
    }

    fn scope_of(&self, node: TextRange, kind: Kind) -> ScopeId {
        self.scopes.of(node, kind).unwrap_or(Scopes::MODULE)
    }

    /// Lowers something as the node at `range`.
    fn at<T>(&mut self, range: TextRange, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.range, range);
        let outcome = lower(self);
        self.range = outer;
        outcome
    }

    /// Records a diagnostic about the current node.
    fn report(&mut self, diagnostic: Diagnostic, label: &str) {
        let count = self.diagnostics.len();
        if count < MAX_DIAGNOSTICS && count * self.file.text.len() < MAX_DIAGNOSTIC_BYTES {
            let diagnostic = diagnostic.at(&self.file.name, &self.file.text, self.range.into(), label);
            if !self.diagnostics.contains(&diagnostic) {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    /// Records a mistake in the current node, and gives a value to go on with.
    fn invalid(&mut self, title: impl Into<String>) -> ir::Value {
        self.report(Diagnostic::invalid(title), "");
        self.none()
    }

    fn unsupported(&mut self, title: &str, help: &str) -> ir::Value {
        self.report(Diagnostic::unsupported(title).help(help), "");
        self.none()
    }

    fn module_body(&mut self, parsed: &'a Parsed) -> FuncId {
        let body = self.module.add(ir::Function::new(format!("{}$body", parsed.name)));
        let doc = self.docstring(&parsed.body);
        self.read_future(&parsed.body);
        let mut steps = vec![self.step(parsed, 0, |this| {
            let doc = this.constant(doc.map_or(Const::None, Const::Str));
            this.run_named(Op::StoreGlobal, "__doc__", &[doc]);
            this.open_annotations();
        })];
        self.test_openings(parsed, &mut steps);
        if parsed.is_package && !self.is_ours() {
            steps.push(self.step(parsed, steps.len(), |this| this.bind_path(parsed)));
        }
        if self.is_user() && self.finder.wishes.specs {
            steps.push(self.step(parsed, steps.len(), |this| this.bind_spec(parsed)));
        }
        if parsed.name == "__main__" && self.finder.wishes.unicode_services {
            steps.push(self.step(parsed, steps.len(), |this| this.import_unicode_services()));
        }
        if parsed.name == "__main__" && !parsed.package.is_empty() {
            steps.push(self.step(parsed, steps.len(), |this| this.import_own_package(parsed)));
        }
        for statement in &parsed.body {
            let is_idle = match statement {
                Stmt::Expr(node) => node.value.is_constant_expr(),
                Stmt::ImportFrom(node) if syntax::imports_core(node) => self.is_ours(),
                _ => self.is_ours() && syntax::is_for_type_checker(statement),
            };
            if !is_idle {
                (self.outermost, self.range) = (statement.range(), statement.range());
                steps.push(self.step(parsed, steps.len(), |this| this.statement(statement)));
            }
        }
        self.range = TextRange::default();
        if parsed.name.contains('.') {
            steps.push(self.step(parsed, steps.len(), |this| this.join_package(parsed)));
        }
        self.build(body, Scopes::MODULE, None, Traits::default(), |this| {
            for step in steps {
                this.op_with(Op::Call, Attr::Func(step), &[]);
            }
        });
        body
    }

    fn step(&mut self, parsed: &Parsed, index: usize, lower: impl FnOnce(&mut Self)) -> FuncId {
        let func = self.module.add(ir::Function::new(format!("{}$statement{index}", parsed.name)));
        self.build(func, Scopes::MODULE, Some("<module>"), Traits::default(), lower);
        func
    }

    fn docstring(&mut self, body: &[Stmt]) -> Option<ir::Text> {
        let doc = syntax::docstring(body).filter(|_| !self.is_core())?;
        Some(self.module.heap.intern_units(&syntax::code_points(&doc)))
    }
}
