//! Explained `assert`s, and the modules that hold doctests. `front::testing` plans both.

use std::collections::BTreeSet;

use rustpython_parser::ast::{self, CmpOp, Expr, Ranged, Stmt};
use rustpython_parser::text_size::TextSize;

use super::{Builder, Origin};
use crate::Diagnostic;
use crate::front::finder::{Finder, Found, Parsed, lineage};
use crate::front::library::Core;
use crate::front::literal::Literal;
use crate::front::scopes::Scopes;
use crate::front::syntax::{self, code_points};
use crate::front::testing::{Docstring, Examples, Explanation, Style, mentions};
use crate::ir::{self, Attr, Const, FuncId, Module, Op, Signature, Traits, Type, Unit, Value, Values};

/// A module whose body hands `doctest` a function for each example, and one that sets up their globals.
pub fn examples_unit(
    module: &mut Module,
    core: &Core,
    finder: &mut Finder,
    examples: &Examples,
) -> Result<Unit, Vec<Diagnostic>> {
    let parsed = &examples.parsed;
    let scopes = Scopes::of_module(&parsed.file, &parsed.body, false).map_err(|error| vec![error])?;
    let mut builder = Builder::new(module, core, finder, &parsed.file, &scopes, Origin::User);
    (builder.unit, builder.style) = (Some(parsed), Style::Interactive);
    builder.future_end = TextSize::of(&parsed.file.text);
    let body = builder.examples_body(examples);
    builder.finish()?;
    Ok(Unit { name: parsed.name.clone(), file: parsed.file.name.clone(), is_package: false, body })
}

fn text(text: &str) -> Literal {
    Literal::Str(code_points(text))
}

fn number(number: usize) -> Literal {
    Literal::Int(number.into())
}

/// What `_testing.examples.record` takes before the functions.
fn description(docstring: &Docstring) -> [Literal; 5] {
    let flaw = docstring
        .flaw
        .as_ref()
        .map_or(Literal::None, |flaw| Literal::Tuple(vec![number(flaw.line), text(&flaw.complaint), text(&flaw.text)]));
    let examples = docstring.examples.iter().map(|example| {
        Literal::Tuple(vec![text(&example.source), text(&example.want), number(example.line), number(example.indent)])
    });
    let path = docstring.path.as_deref().map_or(Literal::None, text);
    [text(&docstring.text), path, number(docstring.line), flaw, Literal::Tuple(examples.collect())]
}

impl<'a> Builder<'a, '_> {
    /// The steps that come before the first statement of a module that has to do with tests.
    pub(super) fn test_openings(&mut self, parsed: &Parsed, steps: &mut Vec<FuncId>) {
        let needs = std::mem::take(&mut self.finder.needs);
        (self.style, self.is_subject) = (needs.style, needs.is_subject);
        for name in &needs.imports {
            steps.push(self.step(parsed, steps.len(), |this| _ = this.named(Op::Import, name, &[])));
        }
        if needs.is_searched {
            // The linker keeps a global whose name some code spells.
            let names = self.scopes.all[Scopes::MODULE].bound_names();
            steps.push(self.step(parsed, steps.len(), |this| names.for_each(|name| _ = this.string(name))));
        }
    }

    fn call_member(&mut self, module: &str, name: &str, arguments: &[Value]) -> Value {
        let (module, shape) = (self.named(Op::Import, module, &[]), self.shape(&[]));
        let function = self.named(Op::GetAttr, name, &[module]);
        self.op_with(Op::CallObject, shape, &[&[function], arguments].concat())
    }

    /// Keeps the value of an expression, if an `assert` will show it.
    pub(super) fn watch(&mut self, expression: &Expr, value: Value) {
        let Some(&(_, slot)) = self.watched.iter().find(|watched| std::ptr::eq(watched.0, expression)) else { return };
        let value = if self.type_of(value) == Type::OBJECT { value } else { self.op(Op::Box, &[value]) };
        self.run(Op::StoreVar, &[slot, value]);
    }

    pub(super) fn explained_assertion(&mut self, node: &'a ast::StmtAssert) {
        let explanation = Explanation::of(self.file, &node.test);
        let sides = match &*node.test {
            Expr::Compare(test) if test.ops == [CmpOp::Eq] => vec![&*test.left, &test.comparators[0]],
            _ => Vec::new(),
        };
        for &operand in explanation.operands.iter().chain(&sides) {
            if !self.watched.iter().any(|watched| std::ptr::eq(watched.0, operand)) {
                let slot = self.new_variable("operand");
                let unbound = self.typed(Op::Constant, Attr::Const(Const::Unbound), &[], Type::OBJECT);
                self.run(Op::StoreVar, &[slot, unbound]);
                self.watched.push((operand, slot));
            }
        }
        let (holds, fails, outcome) = (self.new_block(), self.new_block(), self.expression(&node.test));
        let truth = self.at(node.test.range(), |this| this.truth(outcome));
        let watched = std::mem::take(&mut self.watched);
        self.branch(truth, holds, fails);
        self.enter(fails);
        let load = |this: &mut Self, operand: &Expr| match watched.iter().find(|found| std::ptr::eq(found.0, operand)) {
            Some(&(_, slot)) => this.op(Op::LoadVar, &[slot]),
            None => this.none(),
        };
        let message = match &node.msg {
            Some(message) => self.expression(message),
            None => self.constant(Const::Unbound),
        };
        // Each value becomes text on its own, so that inference never merges the values of different operands.
        let show = |operand: &&Expr| {
            let arguments = [load(self, operand), self.string(syntax::name_of(operand).unwrap_or_default())];
            self.library("operand_text", &arguments)
        };
        let shown: Values = explanation.operands.iter().map(show).collect();
        let (template, shown) = (self.string(&explanation.template()), self.op(Op::MakeTuple, &shown));
        let mut text = self.library("explain_assertion", &[template, shown, message]);
        if let [left, right] = sides[..] {
            let arguments = [text, load(self, left), load(self, right)];
            text = self.library("explain_inequality", &arguments);
        }
        self.at(node.test.range(), |this| this.library_raise("assertion_failed", &[text]));
        self.enter(holds);
    }

    /// Links what `pytest.importorskip` names. If that is missing at the top level, the rest of the file never runs.
    pub(super) fn import_or_skip(&mut self, name: &str) {
        if lineage(name).any(|name| matches!(self.finder.find(name), Found::Missing | Found::Extension(_))) {
            self.is_dead |= self.frame.scope == Scopes::MODULE;
        } else {
            self.link_module(name);
        }
    }

    pub(super) fn is_interactive(&self) -> bool {
        self.style == Style::Interactive && self.frame.scope == Scopes::MODULE
    }

    /// An expression statement at the interactive prompt.
    pub(super) fn display(&mut self, expression: &'a Expr) {
        let value = self.expression(expression);
        let (is_shown, done) = (self.library_test("display_result", &[value]), self.new_block());
        self.require(is_shown, done);
        if mentions(self.file, &["_"]) {
            self.run_named(Op::StoreGlobal, "_", &[value]);
        }
        self.fall_into(done);
    }

    /// A function that runs in the scope of the module.
    fn top_level_function(&mut self, name: String, parameters: &[&str], lower: impl FnOnce(&mut Self)) -> FuncId {
        let func = self.module.add(ir::Function::new(name));
        self.build(func, Scopes::MODULE, Some("<module>"), Traits::default(), lower);
        self.module.funcs[func].signature = Some(Signature {
            name: "<module>".into(),
            qualname: "<module>".into(),
            parameters: parameters.iter().map(|&parameter| parameter.into()).collect(),
            positional: parameters.len() as u32,
            ..Signature::default()
        });
        func
    }

    fn examples_body(&mut self, examples: &'a Examples) -> FuncId {
        let Examples { parsed, places, docstring } = examples;
        let body = self.module.add(ir::Function::new(format!("{}$body", parsed.name)));
        let mut funcs = Vec::new();
        for (index, place) in places.iter().enumerate() {
            let before = |end: usize| parsed.body.partition_point(|statement| statement.start().to_usize() < end);
            let statements: &[Stmt] = &parsed.body[before(place.start)..before(place.end)];
            let name = format!("{}$example{index}", parsed.name);
            funcs.push(self.top_level_function(name, &[], |this| this.block(statements)));
        }
        let lowered = self.module.funcs.iter().filter(|&(func, _)| func > body).flat_map(|(_, found)| found.insts());
        let globals = lowered.filter(|inst| matches!(inst.op, Op::LoadGlobal | Op::StoreGlobal | Op::DelGlobal));
        let names = globals.filter_map(|inst| inst.name()).map(|name| self.module.heap.string(name).to_string());
        let names: BTreeSet<String> = names.collect();
        let reset = self.top_level_function(format!("{}$reset", parsed.name), &["module", "given"], |this| {
            let (source, given) = (this.new_parameter(), this.new_parameter());
            for name in &names {
                let arguments = [source, given, this.string(name)];
                let (value, absent, done) =
                    (this.library("inherited_global", &arguments), this.new_block(), this.new_block());
                this.require_bound(value, absent);
                this.run_named(Op::StoreGlobal, name, &[value]);
                this.jump(done);
                this.enter(absent);
                let arguments = [this.named(Op::Import, &parsed.name, &[]), this.string(name)];
                this.library("forget_global", &arguments);
                this.fall_into(done);
            }
        });
        let record = self.step(parsed, 0, |this| {
            let mut arguments: Values = description(docstring).iter().map(|part| this.literal(part)).collect();
            let none = this.none();
            let mut function = |func| this.op_with(Op::MakeFunction, Attr::Func(func), &[none; 3]);
            arguments.push(function(reset));
            let functions: Values = funcs.into_iter().map(function).collect();
            arguments.push(this.op(Op::MakeList, &functions));
            this.call_member("_testing.examples", "record", &arguments);
        });
        self.build(body, Scopes::MODULE, None, Traits::default(), |this| {
            this.op_with(Op::Call, Attr::Func(record), &[]);
        });
        body
    }
}
