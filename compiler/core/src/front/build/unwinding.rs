//! `try`, `with`, and the statements that leave them early.
//!
//! As in CPython, cleanup code is lowered again for each way out of its block.

use rustpython_parser::ast::{self, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::Builder;
use crate::front::scopes::Kind;
use crate::front::syntax::Try;
use crate::ir::{Attr, BlockId, Op, Value};

/// What has to be done on leaving a block.
#[derive(Clone, Copy)]
pub enum Exit<'a> {
    Plain,
    /// `release` is a generator to close.
    Loop {
        head: BlockId,
        end: BlockId,
        release: Option<Value>,
    },
    Finally(&'a [Stmt]),
    With {
        exit: Value,
        is_async: bool,
        range: TextRange,
    },
    /// `previous` is a variable that holds the exception that was being handled before.
    Handling {
        exception: Value,
        previous: Value,
    },
    /// The name in `except ... as name`.
    Clear(&'a str),
    /// The body of an `except*` clause, which nothing may leave early.
    Star,
}

#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub exit: Exit<'a>,
    /// The handler around the region.
    handler: Option<BlockId>,
}

impl<'a> Builder<'a, '_> {
    pub(super) fn region<T>(
        &mut self,
        exit: Exit<'a>,
        handler: Option<BlockId>,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.frame.handler != handler {
            // A block that ends in `Term::Try` holds nothing else that raises.
            let start = self.new_block();
            self.fall_into(start);
        }
        let outer = std::mem::replace(&mut self.frame.handler, handler);
        self.frame.regions.push(Region { exit, handler: outer });
        let outcome = lower(self);
        self.frame.regions.pop();
        self.frame.handler = outer;
        outcome
    }

    fn clean_up(&mut self, exit: Exit<'a>) {
        match exit {
            Exit::Plain | Exit::Star | Exit::Loop { release: None, .. } => {}
            Exit::Loop { release: Some(iterator), .. } => _ = self.library("release_iterator", &[iterator]),
            Exit::Finally(body) => self.block(body),
            Exit::With { exit, is_async, range } => self.at(range, |this| {
                let none = this.none();
                this.call_manager(&[exit, none, none, none], is_async);
            }),
            Exit::Handling { previous, .. } => self.leave_handler(previous),
            Exit::Clear(name) => self.clear_name(name),
        }
    }

    /// Cleans up all but the outermost `kept` regions, and ends the block with what `leave` lowers.
    fn leave_regions(&mut self, kept: usize, leave: impl FnOnce(&mut Self)) {
        let (left, handler) = (self.frame.regions[kept..].to_vec(), self.frame.handler);
        if left.iter().any(|region| matches!(region.exit, Exit::Star)) {
            self.invalid("'break', 'continue' and 'return' cannot appear in an except* block");
        }
        for region in left.iter().rev() {
            self.frame.regions.pop();
            self.frame.handler = region.handler;
            // After a `finally` that returns, nothing is reached; to go on would take exponential time.
            if self.frame.assigned.is_some() {
                self.clean_up(region.exit);
            }
        }
        leave(self);
        self.frame.regions.extend(left);
        self.frame.handler = handler;
    }

    pub(super) fn return_statement(&mut self, node: &'a ast::StmtReturn) {
        if self.scopes.all[self.frame.scope].kind != Kind::Function {
            self.invalid("'return' outside function");
        } else if node.value.is_some() && self.frame.is_async && self.scopes.all[self.frame.scope].yields {
            self.invalid("'return' with value in async generator");
        }
        let value = self.expression_or_none(node.value.as_deref());
        self.leave_regions(0, |this| this.give(value));
    }

    pub(super) fn leave_loop(&mut self, is_break: bool) {
        let innermost = self.frame.regions.iter().enumerate().rev().find_map(|(index, region)| match region.exit {
            Exit::Loop { head, end, .. } => Some(if is_break { (index, end) } else { (index + 1, head) }),
            _ => None,
        });
        match innermost {
            Some((kept, target)) => self.leave_regions(kept, |this| this.jump(target)),
            None => _ = self.invalid(if is_break { "'break' outside loop" } else { "'continue' not properly in loop" }),
        }
    }

    /// Enters a handler, and gives the exception.
    pub(super) fn catch(&mut self, handler: BlockId) -> Value {
        self.enter(handler);
        self.library("catch", &[])
    }

    pub(super) fn reraise(&mut self, exception: Value) {
        self.hidden(|this| this.library_raise("reraise", &[exception]));
    }

    pub(super) fn enter_handler(&mut self, exception: Value, previous: Value) {
        let handled = self.library("enter_handler", &[exception]);
        self.run(Op::StoreVar, &[previous, handled]);
    }

    pub(super) fn leave_handler(&mut self, previous: Value) {
        let previous = self.op(Op::LoadVar, &[previous]);
        self.library("leave_handler", &[previous]);
    }

    /// Lowers a block whose cleanup is the same when it raises as when it does not.
    fn guarded(&mut self, exit: Exit<'a>, lower: impl FnOnce(&mut Self)) {
        let (handler, end) = (self.new_block(), self.new_block());
        self.region(exit, Some(handler), lower);
        self.jump(end);
        let exception = self.catch(handler);
        self.clean_up(exit);
        self.reraise(exception);
        self.enter(end);
        self.clean_up(exit);
    }

    /// Lowers a block during which this exception is being handled.
    fn handling(&mut self, exception: Value, lower: impl FnOnce(&mut Self)) {
        let previous = self.new_variable("handled");
        self.enter_handler(exception, previous);
        self.guarded(Exit::Handling { exception, previous }, lower);
    }

    pub(super) fn try_statement(&mut self, node: Try<'a>) {
        if node.finalbody.is_empty() {
            return self.try_except(node);
        }
        let (handler, end) = (self.new_block(), self.new_block());
        self.region(Exit::Finally(node.finalbody), Some(handler), |this| this.try_except(node));
        self.jump(end);
        let exception = self.catch(handler);
        if self.frame.assigned.is_some() {
            self.handling(exception, |this| this.block(node.finalbody));
        }
        self.reraise(exception);
        self.enter(end);
        self.block(node.finalbody);
    }

    fn try_except(&mut self, node: Try<'a>) {
        if node.handlers.is_empty() {
            return self.block(node.body);
        }
        let (handler, end) = (self.new_block(), self.new_block());
        self.region(Exit::Plain, Some(handler), |this| this.block(node.body));
        self.block(node.orelse);
        self.jump(end);
        let exception = self.catch(handler);
        self.handling(exception, |this| {
            if node.is_star {
                return this.star_clauses(node.handlers, exception);
            }
            let handled = this.new_block();
            for (index, ast::ExceptHandler::ExceptHandler(clause)) in node.handlers.iter().enumerate() {
                let is_last = index + 1 == node.handlers.len();
                this.at(clause.range, |this| this.except_clause(clause, is_last, exception, handled));
            }
            this.leave_regions(this.frame.regions.len() - 1, |this| this.reraise(exception));
            this.enter(handled);
        });
        self.fall_into(end);
    }

    /// Jumps to `handled` after its body, and goes on if the exception does not match.
    fn except_clause(
        &mut self,
        clause: &'a ast::ExceptHandlerExceptHandler,
        is_last: bool,
        exception: Value,
        handled: BlockId,
    ) {
        let next = self.new_block();
        if let Some(class) = &clause.type_ {
            let class = self.expression(class);
            let matches = self.library_test("exception_matches", &[exception, class]);
            self.require(matches, next);
        } else if !is_last {
            self.invalid("default 'except:' must be last");
        }
        self.clause_body(clause, exception);
        self.jump(handled);
        self.enter(next);
    }

    fn clause_body(&mut self, clause: &'a ast::ExceptHandlerExceptHandler, exception: Value) {
        clause.name.iter().for_each(|name| self.store_name(name, exception));
        match clause.name.as_deref().filter(|_| !self.is_core()) {
            Some(name) => self.guarded(Exit::Clear(name), |this| this.block(&clause.body)),
            None => self.block(&clause.body),
        }
    }

    /// Each clause takes its part of the exception. What they raise, and what is left, is raised after the last.
    fn star_clauses(&mut self, clauses: &'a [ast::ExceptHandler], exception: Value) {
        let state = self.library("star_begin", &[exception]);
        for ast::ExceptHandler::ExceptHandler(clause) in clauses {
            self.at(clause.range, |this| {
                let (class, [handler, next]) =
                    (this.expression_or_none(clause.type_.as_deref()), [(); 2].map(|()| this.new_block()));
                let part = this.library("star_match", &[state, class]);
                this.require_bound(part, next);
                this.region(Exit::Star, Some(handler), |this| {
                    this.handling(part, |this| this.clause_body(clause, part))
                });
                this.jump(next);
                let raised = this.catch(handler);
                this.library("star_raised", &[state, raised]);
                this.fall_into(next);
            });
        }
        self.hidden(|this| _ = this.library("star_finish", &[state]));
    }

    /// Calls a context manager's method, which is the first operand.
    fn call_manager(&mut self, operands: &[Value], is_async: bool) -> Value {
        let result = self.op_with(Op::CallObject, Attr::Shape([].into()), operands);
        if is_async { self.delegate("await_start", result) } else { result }
    }

    pub(super) fn with_statement(&mut self, items: &'a [ast::WithItem], body: &'a [Stmt], is_async: bool) {
        let Some((item, inner)) = items.split_first() else { return self.block(body) };
        if is_async {
            self.check_async("async with");
        }
        let (manager, range) = (self.expression(&item.context_expr), item.context_expr.range());
        self.at(range, |this| {
            let [exit, enter] =
                if is_async { ["__aexit__", "__aenter__"] } else { ["__exit__", "__enter__"] }.map(|name| {
                    let name = this.string(name);
                    this.library("context_method", &[manager, name])
                });
            let entered = this.call_manager(&[enter], is_async);
            let (handler, unhandled, end) = (this.new_block(), this.new_block(), this.new_block());
            let cleanup = Exit::With { exit, is_async, range };
            this.region(cleanup, Some(handler), |this| {
                item.optional_vars.iter().for_each(|target| this.assign(target, entered));
                this.with_statement(inner, body, is_async);
            });
            this.clean_up(cleanup);
            this.jump(end);
            let (exception, mut swallows) = (this.catch(handler), None);
            this.handling(exception, |this| swallows = Some(this.exit_with_exception(exit, exception, is_async)));
            swallows.into_iter().for_each(|swallows| this.branch(swallows, end, unhandled));
            this.enter(unhandled);
            this.reraise(exception);
            this.enter(end);
        });
    }

    fn exit_with_exception(&mut self, exit: Value, exception: Value, is_async: bool) -> Value {
        if !is_async {
            return self.library_test("exit_with_exception", &[exit, exception]);
        }
        let (class, trace) =
            (self.op(Op::TypeOf, &[exception]), self.named(Op::GetAttr, "__traceback__", &[exception]));
        let outcome = self.call_manager(&[exit, class, exception, trace], true);
        self.truth(outcome)
    }
}
