//! The features that need an interpreter. In the user's code they stop the build; elsewhere they raise if they run.

use rustpython_parser::ast::{self, Expr};

use super::Builder;
use super::calls::has_unpacking;
use crate::Diagnostic;
use crate::front::finder::resolve;
use crate::front::refusals::{self, CHOOSES_MODULE, NAME_THE_MODULE, NAME_THE_VARIABLES, READS_FRAME};
use crate::front::scopes::{Kind, Scopes};
use crate::front::syntax::{name_of, operands, string_of};
use crate::ir::{Const, Op, Value, Values};

/// The argument at this position, or of this name.
fn argument<'a>(call: &'a ast::ExprCall, index: usize, name: &str) -> Option<&'a Expr> {
    let keyword = || call.keywords.iter().find(|keyword| keyword.arg.as_deref() == Some(name));
    call.args.get(index).or_else(|| Some(&keyword()?.value))
}

impl<'a> Builder<'a, '_> {
    fn refuse(&mut self, title: &str, label: &str, help: &str) {
        if self.refuses() {
            self.report(Diagnostic::unsupported(title).help(help), label);
        }
    }

    /// Before a read of a global that may turn out to be a built-in name.
    pub(super) fn check_builtin(&mut self, name: &str) {
        let is_defined = self.core.public.contains_key(name);
        let Some((refusal, label)) = refusals::of_builtin(name, is_defined) else { return };
        if self.scopes.all[Scopes::MODULE].bindings(name) > 0 || self.may_be_starred(name) {
            return;
        }
        if self.refuses() {
            self.report(refusal, label);
        } else if !is_defined {
            let message = self.string(&refusal.title);
            self.library_raise("not_implemented", &[message]);
        }
    }

    pub(super) fn check_attribute(&mut self, node: &ast::ExprAttribute) {
        if &*node.attr == "f_locals" && !self.file.text.contains(".f_locals =") {
            self.refuse("`f_locals` is not supported", READS_FRAME, NAME_THE_VARIABLES);
        }
    }

    /// Checks a call of something in the library, and lowers it if it is not an ordinary call.
    pub(super) fn special_call(&mut self, call: &'a ast::ExprCall) -> Option<Value> {
        let has_arguments = !call.args.is_empty() || !call.keywords.is_empty();
        match self.meaning(&call.func)?.as_str() {
            "builtins.locals" | "builtins.vars" if !has_arguments && !self.refuses() => return self.locals(),
            name @ ("builtins.vars" | "builtins.dir") if !has_arguments => {
                let title = format!("`{}()` without an argument is not supported", &name["builtins.".len()..]);
                self.refuse(&title, READS_FRAME, NAME_THE_VARIABLES);
            }
            "builtins.__import__" => return self.builtin_import(call),
            "importlib.import_module" => match self.imported_name(call) {
                Some(name) => self.link_module(&name),
                None if self.refuses() => {
                    self.refuse("a computed import is not supported", CHOOSES_MODULE, NAME_THE_MODULE);
                }
                None => self.link_spelled_modules(),
            },
            "pytest.importorskip" => self.import_or_skip(argument(call, 0, "modname").and_then(string_of)?),
            "pkgutil.get_data" => return self.package_data(call),
            "importlib.util.find_spec" => self.imported_name(call).iter().for_each(|name| self.link_module(name)),
            name @ ("threading.Thread" | "threading.Timer" | "_thread.start_new_thread")
                if name.starts_with('_') || self.file.text.contains(".start(") =>
            {
                let help = "call the function directly, or use `asyncio` to interleave tasks";
                self.refuse("starting a thread is not supported", "a module has only one thread", help);
            }
            _ => {}
        }
        None
    }

    /// The module that a call such as `import_module(".name", __package__)` names, if that is known.
    fn imported_name(&self, call: &'a ast::ExprCall) -> Option<String> {
        let written = string_of(argument(call, 0, "name")?)?;
        let name = written.trim_start_matches('.');
        let package = if name == written { "" } else { self.module_name(argument(call, 1, "package")?)? };
        resolve(package, written.len() - name.len(), Some(name).filter(|name| !name.is_empty()))
    }

    fn module_name(&self, expression: &'a Expr) -> Option<&'a str> {
        match name_of(expression) {
            Some("__package__") => Some(&self.unit?.package),
            Some("__name__") => Some(&self.unit?.name),
            _ => string_of(expression),
        }
    }

    /// A package's files are not there when the program runs, so one that it names plainly is embedded.
    fn package_data(&mut self, call: &'a ast::ExprCall) -> Option<Value> {
        let package = self.module_name(argument(call, 0, "package")?)?;
        let bytes = self.finder.data(package, string_of(argument(call, 1, "resource")?)?)?;
        let bytes = self.module.heap.intern_units(&bytes.into_iter().map(u32::from).collect::<Vec<_>>());
        Some(self.constant(Const::Bytes(bytes)))
    }

    /// `__import__` of a string literal is as good as an `import` statement.
    fn builtin_import(&mut self, call: &'a ast::ExprCall) -> Option<Value> {
        let Some(name) = string_of(call.args.first()?) else {
            self.link_spelled_modules();
            return None;
        };
        if has_unpacking(call) || argument(call, 4, "level").is_some() {
            return None;
        }
        self.link_module(name);
        let children = argument(call, 3, "fromlist").map(operands).unwrap_or_default();
        children.into_iter().filter_map(string_of).for_each(|child| self.link_module(&format!("{name}.{child}")));
        let mut operands = Values::from_slice(&[self.public_class("__import__")]);
        operands.extend(self.expressions(call.args.iter().chain(call.keywords.iter().map(|keyword| &keyword.value))));
        let shape = self.shape(&call.keywords);
        Some(self.op_with(Op::CallObject, shape, &operands))
    }

    /// In a function, `locals()` is a snapshot. Libraries use it to fill in templates.
    fn locals(&mut self) -> Option<Value> {
        let scope = &self.scopes.all[self.frame.scope];
        match scope.kind {
            Kind::Module => {
                let (globals, shape) = (self.named(Op::LoadGlobal, "globals", &[]), self.shape(&[]));
                Some(self.op_with(Op::CallObject, shape, &[globals]))
            }
            Kind::Class => Some(self.peek(scope.variables[0])),
            Kind::Function => {
                let dict = self.op(Op::MakeDict, &[]);
                for &variable in scope.variables.iter().chain(&scope.free) {
                    let arguments = [dict, self.string(&self.scopes.variables[variable].name), self.peek(variable)];
                    self.library("note_local", &arguments);
                }
                Some(dict)
            }
            _ => None,
        }
    }
}
