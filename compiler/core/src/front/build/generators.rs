//! Generator expressions, `yield` and `await`.

use rustpython_parser::ast;

use super::Builder;
use super::names::Slot;
use super::unwinding::Exit;
use crate::front::scopes::Kind;
use crate::ir::{Attr, FuncId, Op, Traits, Value};

impl<'a> Builder<'a, '_> {
    pub(super) fn new_generator(&mut self, class: &str, qualname: &str, body: FuncId, arguments: &[Value]) -> Value {
        let head = [self.named(Op::Builtin, class, &[]), self.string(qualname)];
        self.op_with(Op::GeneratorNew, Attr::Func(body), &[&head, arguments].concat())
    }

    /// Its body takes the first iterator and the captured cells, so it needs no function object.
    pub(super) fn generator_expression(&mut self, node: &'a ast::ExprGeneratorExp) -> Value {
        let id = self.scope_of(node.range, Kind::GeneratorExpression);
        let scope = &self.scopes.all[id];
        let mut arguments = vec![self.iterator(&node.generators[0].iter, node.generators[0].is_async)];
        arguments.extend(self.cells(id));
        let body = self.once(id, |this, func| {
            let traits = Traits { generator: true, counted: true, ..Traits::default() };
            this.build(func, id, Some("<genexpr>"), traits, |this| {
                let iterator = this.new_parameter();
                for &variable in &scope.free {
                    let cell = this.new_parameter();
                    this.frame.slots.insert(variable, Slot::Captured(cell));
                }
                this.open_scope(id);
                this.frame.is_async = scope.awaits;
                this.clauses(&node.generators, iterator, &|this| {
                    let item = this.expression(&node.elt);
                    this.yield_item(item);
                });
            });
        });
        self.new_generator(if scope.awaits { "AsyncGenerator" } else { "Generator" }, &scope.qualname, body, &arguments)
    }

    /// Yields, and gives what was sent. Meanwhile, no exception counts as being handled here.
    fn suspend(&mut self, value: Value) -> Value {
        let mut handling = self.frame.regions.iter().filter_map(|region| match region.exit {
            Exit::Handling { exception, previous } => Some((exception, previous)),
            _ => None,
        });
        let Some(outermost @ (_, previous)) = handling.next() else { return self.op(Op::Yield, &[value]) };
        let (exception, _) = handling.next_back().unwrap_or(outermost);
        self.leave_handler(previous);
        let sent = self.op(Op::Yield, &[value]);
        self.enter_handler(exception, previous);
        self.library("resumed_in_handler", &[sent]);
        sent
    }

    /// Runs an iterator to its end, passing its items out and sent values in. `start` makes it from the value.
    pub(super) fn delegate(&mut self, start: &str, value: Value) -> Value {
        let (iterator, sent, none) = (self.library(start, &[value]), self.new_variable("sent"), self.none());
        self.run(Op::StoreVar, &[sent, none]);
        let (head, done) = (self.loop_head(), self.new_block());
        let message = self.op(Op::LoadVar, &[sent]);
        let item = self.library("delegate_step", &[iterator, message]);
        self.require_bound(item, done);
        let message = self.suspend(item);
        self.run(Op::StoreVar, &[sent, message]);
        self.jump(head);
        self.enter(done);
        self.library("delegate_result", &[iterator])
    }

    fn check_yield(&mut self) {
        let title = match self.scopes.all[self.frame.scope].kind {
            Kind::Function => return,
            Kind::GeneratorExpression => "'yield' inside generator expression",
            Kind::Comprehension => "'yield' inside a comprehension",
            Kind::Lazy | Kind::TypeParameters => "yield expression cannot be used within an annotation",
            Kind::Module | Kind::Class => "'yield' outside function",
        };
        self.invalid(title);
    }

    pub(super) fn check_async(&mut self, keyword: &str) {
        let in_function = self.scopes.all[self.scopes.frame(self.frame.scope)].kind == Kind::Function;
        match self.scopes.all[self.frame.scope].kind {
            _ if self.frame.is_async => {}
            Kind::Comprehension => _ = self.invalid("asynchronous comprehension outside of an asynchronous function"),
            _ if keyword == "await" && !in_function => _ = self.invalid("'await' outside function"),
            _ => _ = self.invalid(format!("'{keyword}' outside async function")),
        }
    }

    pub(super) fn yield_expression(&mut self, node: &'a ast::ExprYield) -> Value {
        self.check_yield();
        let value = self.expression_or_none(node.value.as_deref());
        self.yield_item(value)
    }

    fn yield_item(&mut self, value: Value) -> Value {
        let item = if self.frame.is_async { self.library("async_item", &[value]) } else { value };
        let sent = self.suspend(item);
        self.library("resumed", &[sent])
    }

    pub(super) fn yield_from(&mut self, node: &'a ast::ExprYieldFrom) -> Value {
        if self.frame.is_async {
            return self.invalid("'yield from' inside async function");
        }
        self.check_yield();
        let iterable = self.expression(&node.value);
        self.delegate(if self.frame.may_await { "delegate_or_await" } else { "delegate_start" }, iterable)
    }

    pub(super) fn await_expression(&mut self, node: &'a ast::ExprAwait) -> Value {
        self.check_async("await");
        let awaitable = self.expression(&node.value);
        self.delegate("await_start", awaitable)
    }
}
