//! Simple statements, `if`, and assignment targets.

use rustpython_parser::ast::{self, Expr, Ranged, Stmt};

use super::Builder;
use super::expressions::operator_name;
use super::targets::{describe, looks_compared};
use crate::front::syntax;
use crate::front::testing::Style;
use crate::ir::{Attr, Const, Op, Type, Value, Values};

fn plain_items(expression: &Expr) -> Option<&[Expr]> {
    expression.as_tuple_expr().map(|tuple| &tuple.elts[..]).filter(|items| !items.iter().any(Expr::is_starred_expr))
}

impl<'a> Builder<'a, '_> {
    pub(super) fn block(&mut self, body: &'a [Stmt]) {
        body.iter().for_each(|statement| self.at(statement.range(), |this| this.statement(statement)));
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            _ if self.is_ours() && syntax::is_for_type_checker(statement) => {}
            Stmt::Expr(node) if self.is_interactive() => self.display(&node.value),
            Stmt::Expr(node) if node.value.is_constant_expr() => {}
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => {}
            Stmt::Expr(node) => _ = self.expression(&node.value),
            Stmt::Assign(node) => self.assignment(&node.targets, &node.value),
            Stmt::AugAssign(node) => self.augmented_assignment(node),
            Stmt::AnnAssign(node) => self.annotated_assignment(node),
            Stmt::Delete(node) => node.targets.iter().for_each(|target| self.delete(target)),
            Stmt::If(node) => self.if_statement(node),
            Stmt::While(node) => self.while_loop(node),
            Stmt::For(node) => self.for_loop(&node.target, &node.iter, [&node.body, &node.orelse], false),
            Stmt::AsyncFor(node) => self.for_loop(&node.target, &node.iter, [&node.body, &node.orelse], true),
            Stmt::Break(_) => self.leave_loop(true),
            Stmt::Continue(_) => self.leave_loop(false),
            Stmt::Return(node) => self.return_statement(node),
            Stmt::Try(_) | Stmt::TryStar(_) => {
                syntax::try_of(statement).into_iter().for_each(|node| self.try_statement(node))
            }
            Stmt::With(node) => self.with_statement(&node.items, &node.body, false),
            Stmt::AsyncWith(node) => self.with_statement(&node.items, &node.body, true),
            Stmt::Match(node) => self.match_statement(node),
            Stmt::Raise(node) => self.raise(node),
            Stmt::Assert(node) if self.style == Style::Explained => self.explained_assertion(node),
            Stmt::Assert(node) => self.assertion(node),
            Stmt::FunctionDef(node) => self.def_statement(node.into()),
            Stmt::AsyncFunctionDef(node) => self.def_statement(node.into()),
            Stmt::ClassDef(node) => self.class_statement(node),
            Stmt::TypeAlias(node) => self.type_alias(node),
            Stmt::Import(node) => self.import(node),
            Stmt::ImportFrom(node) => self.import_from(node),
        }
    }

    fn if_statement(&mut self, node: &'a ast::StmtIf) {
        let ((clauses, otherwise), end) = (syntax::if_chain(node), self.new_block());
        let was_dead = self.is_dead;
        for clause in clauses {
            if !self.is_for_type_checker(&clause.test) {
                let (body, next, is_dead) = (self.new_block(), self.new_block(), self.is_dead);
                let foregone = self.foregone(&clause.test);
                match foregone {
                    Some(holds) => self.jump(if holds { body } else { next }),
                    None => self.condition(&clause.test, body, next),
                }
                self.enter(body);
                self.is_dead = is_dead || foregone == Some(false);
                self.block(&clause.body);
                self.jump(end);
                self.enter(next);
                self.is_dead = is_dead || foregone == Some(true);
            }
        }
        self.block(otherwise);
        self.is_dead = was_dead;
        self.fall_into(end);
    }

    fn raise(&mut self, node: &'a ast::StmtRaise) {
        let operands = self.expressions(node.exc.as_deref().into_iter().chain(node.cause.as_deref()));
        match operands.len() {
            0 => self.hidden(|this| this.library_raise("raise_again", &[])),
            1 => self.library_raise("raise_exception", &operands),
            _ => self.library_raise("raise_from", &operands),
        }
    }

    fn assertion(&mut self, node: &'a ast::StmtAssert) {
        let (holds, fails) = (self.new_block(), self.new_block());
        self.condition(&node.test, holds, fails);
        self.enter(fails);
        let message = match &node.msg {
            Some(message) => self.expression(message),
            None => self.constant(Const::Unbound),
        };
        self.at(node.test.range(), |this| this.library_raise("assertion_failed", &[message]));
        self.enter(holds);
    }

    fn assignment(&mut self, targets: &'a [Expr], value: &'a Expr) {
        if let [target] = targets
            && looks_compared(target)
        {
            let title = format!("cannot assign to {} here. Maybe you meant '==' instead of '='?", describe(target));
            return self.at(target.range(), |this| _ = this.invalid(title));
        }
        if let [target] = targets
            && let (Some(targets), Some(values)) = (plain_items(target), plain_items(value))
            && targets.len() == values.len()
        {
            let values = self.expressions(values);
            return targets.iter().zip(values).for_each(|(target, value)| self.assign(target, value));
        }
        let value = self.expression(value);
        targets.iter().for_each(|target| self.assign(target, value));
    }

    fn annotated_assignment(&mut self, node: &'a ast::StmtAnnAssign) {
        match (&*node.target, &node.value) {
            (target @ (Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_)), Some(value)) => {
                self.assignment(std::slice::from_ref(target), value);
            }
            (Expr::Name(_), None) => {}
            (Expr::Attribute(target), None) => _ = self.expression(&target.value),
            (Expr::Subscript(target), None) => _ = self.subscript(target),
            (target @ (Expr::Tuple(_) | Expr::List(_)), _) => {
                self.invalid(format!("only single target (not {}) can be annotated", describe(target)));
            }
            _ => _ = self.invalid("illegal target for annotation"),
        }
        self.note_annotation(node);
    }

    fn augmented_assignment(&mut self, node: &'a ast::StmtAugAssign) {
        let update = |this: &mut Self, old| {
            let operand = this.expression(&node.value);
            this.at(node.range, |this| this.named(Op::ApplyInplace, operator_name(node.op), &[old, operand]))
        };
        self.at(node.target.range(), |this| match &*node.target {
            Expr::Name(target) => {
                let old = this.load_name(&target.id);
                let new = update(this, old);
                this.store_name(&target.id, new);
            }
            Expr::Attribute(target) => {
                let object = this.expression(&target.value);
                let old = this.load_attribute(target, object);
                let new = update(this, old);
                this.store_attribute(target, object, new);
            }
            Expr::Subscript(target) => {
                let [object, key] = this.subscript(target);
                let old = this.op(Op::GetItem, &[object, key]);
                let new = update(this, old);
                this.run(Op::SetItem, &[object, key, new]);
            }
            other => {
                _ = this.invalid(format!("'{}' is an illegal expression for augmented assignment", describe(other)))
            }
        });
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Value) {
        self.at(target.range(), |this| match target {
            Expr::Name(node) => this.store_name(&node.id, value),
            Expr::Attribute(node) => {
                let object = this.expression(&node.value);
                this.store_attribute(node, object, value);
            }
            Expr::Subscript(node) => {
                let [object, key] = this.subscript(node);
                this.run(Op::SetItem, &[object, key, value]);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let star = elts.iter().position(Expr::is_starred_expr);
                if star != elts.iter().rposition(Expr::is_starred_expr) {
                    this.invalid("multiple starred expressions in assignment");
                }
                for (target, item) in elts.iter().zip(this.unpack(value, elts.len(), star)) {
                    this.assign(target.as_starred_expr().map_or(target, |starred| &starred.value), item);
                }
            }
            Expr::Starred(_) => _ = this.invalid("starred assignment target must be in a list or tuple"),
            _ => _ = this.invalid(format!("cannot assign to {}", describe(target))),
        });
    }

    /// The values for `count` targets, of which the one at `star` takes a list.
    pub(super) fn unpack(&mut self, iterable: Value, count: usize, star: Option<usize>) -> Values {
        let Some(before) = star else {
            return self.emit(Op::Unpack, Attr::None, &[iterable], &vec![Type::OBJECT; count]);
        };
        let after = count - before - 1;
        let arguments = [iterable, self.count(before), self.count(after)];
        let parts = self.library("unpack_starred", &arguments);
        let mut item = |tuple, index| {
            let index = self.count(index);
            self.op(Op::TupleGet, &[tuple, index])
        };
        let [head, middle, tail] = [0, 1, 2].map(|index| item(parts, index));
        let mut items: Values = (0..before).map(|index| item(head, index)).collect();
        items.push(middle);
        items.extend((0..after).map(|index| item(tail, index)));
        items
    }

    fn delete(&mut self, target: &'a Expr) {
        self.at(target.range(), |this| match target {
            Expr::Name(node) => this.delete_name(&node.id),
            Expr::Attribute(node) => {
                let object = this.expression(&node.value);
                this.run_named(Op::DelAttr, &this.mangle(&node.attr), &[object]);
            }
            Expr::Subscript(node) => {
                let operands = this.subscript(node);
                this.run(Op::DelItem, &operands);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().for_each(|target| this.delete(target));
            }
            _ => _ = this.invalid(format!("cannot delete {}", describe(target))),
        });
    }
}
