//! `while`, `for`, and the clauses of comprehensions.

use rustpython_parser::ast::{self, Expr, Ranged, Stmt};

use super::Builder;
use super::unwinding::Exit;
use crate::front::scopes::{Place, Scopes};
use crate::front::syntax::name_of;
use crate::ir::{BlockId, Op, Value};

impl<'a> Builder<'a, '_> {
    /// Starts a loop, and gives its head.
    pub(super) fn loop_head(&mut self) -> BlockId {
        let head = self.new_block();
        self.fall_into(head);
        self.run(Op::Poll, &[]);
        head
    }

    fn loop_body(&mut self, head: BlockId, done: BlockId, release: Option<Value>, body: &'a [Stmt], other: &'a [Stmt]) {
        let end = self.new_block();
        // Closing a generator slows its loop, so that is done only if it can be seen.
        let release = release.filter(|_| self.scopes.generators_clean_up);
        let closing = release.map(|iterator| (self.new_block(), iterator));
        let handler = closing.map(|closing| closing.0).or(self.frame.handler);
        self.region(Exit::Loop { head, end, release }, handler, |this| this.block(body));
        self.jump(head);
        if let Some((handler, iterator)) = closing {
            let exception = self.catch(handler);
            self.library("release_iterator", &[iterator]);
            self.reraise(exception);
        }
        self.enter(done);
        self.block(other);
        self.fall_into(end);
    }

    pub(super) fn while_loop(&mut self, node: &'a ast::StmtWhile) {
        let (head, done) = (self.loop_head(), self.new_block());
        self.require_true(&node.test, done);
        self.loop_body(head, done, None, &node.body, &node.orelse);
    }

    pub(super) fn for_loop(&mut self, target: &'a Expr, iterable: &'a Expr, blocks: [&'a [Stmt]; 2], is_async: bool) {
        let iterator = self.iterator(iterable, is_async);
        let (head, done) = self.next_item(target, iterable, iterator, is_async);
        let release = self.is_fresh_generator(iterable).then_some(iterator);
        self.loop_body(head, done, release, blocks[0], blocks[1]);
    }

    /// Whether the expression surely makes a generator that nothing else holds.
    fn is_fresh_generator(&self, iterable: &Expr) -> bool {
        let is_generator_function = |name| {
            self.scopes.generators.contains(name)
                && self.scopes.all[Scopes::MODULE].bindings(name) == 1
                && self.place(name) == Place::Global
        };
        match iterable {
            Expr::Call(call) => name_of(&call.func).is_some_and(is_generator_function),
            _ => iterable.is_generator_exp_expr(),
        }
    }

    pub(super) fn iterator(&mut self, iterable: &'a Expr, is_async: bool) -> Value {
        let value = self.expression(iterable);
        self.at(iterable.range(), |this| match is_async {
            true => this.library("get_async_iter", &[value]),
            false => this.op(Op::GetIter, &[value]),
        })
    }

    /// Starts a loop that assigns each item to the target. Gives its head, and the block for when it runs out.
    fn next_item(&mut self, target: &'a Expr, iterable: &Expr, iterator: Value, is_async: bool) -> (BlockId, BlockId) {
        let (head, done) = (self.loop_head(), self.new_block());
        let item = self.at(iterable.range(), |this| {
            if is_async {
                this.check_async("async for");
                return this.await_item(iterator, done);
            }
            let item = this.op(Op::IterNext, &[iterator]);
            this.require_bound(item, done);
            item
        });
        self.assign(target, item);
        (head, done)
    }

    fn await_item(&mut self, iterator: Value, done: BlockId) -> Value {
        let (handler, next, other) = (self.new_block(), self.new_block(), self.new_block());
        let item = self.region(Exit::Plain, Some(handler), |this| this.delegate("async_next", iterator));
        self.jump(next);
        let exception = self.catch(handler);
        let class = self.public_class("StopAsyncIteration");
        let is_end = self.op(Op::IsInstance, &[exception, class]);
        self.branch(is_end, done, other);
        self.enter(other);
        self.reraise(exception);
        self.enter(next);
        item
    }

    /// The loops of a comprehension, around what `body` lowers. The iterator is that of the first clause.
    pub(super) fn clauses(&mut self, clauses: &'a [ast::Comprehension], iterator: Value, body: &dyn Fn(&mut Self)) {
        let Some((clause, inner)) = clauses.split_first() else { return };
        let (head, done) = self.next_item(&clause.target, &clause.iter, iterator, clause.is_async);
        clause.ifs.iter().for_each(|test| self.require_true(test, head));
        match inner.first().map(|next| self.iterator(&next.iter, next.is_async)) {
            Some(iterator) => self.clauses(inner, iterator, body),
            None => body(self),
        }
        self.jump(head);
        self.enter(done);
    }
}
