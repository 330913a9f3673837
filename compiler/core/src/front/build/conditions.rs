//! Truth tests, comparisons and the operators that skip operands.

use rustpython_parser::ast::{self, BoolOp, CmpOp, Constant, Expr, Ranged, UnaryOp};
use smallvec::smallvec;

use super::Builder;
use crate::front::syntax::is_typing_name;
use crate::ir::{BlockId, Op, Target, Type, Value};

impl<'a> Builder<'a, '_> {
    pub(super) fn truth(&mut self, value: Value) -> Value {
        if self.type_of(value) == Type::BOOL { value } else { self.op(Op::AsBool, &[value]) }
    }

    /// Ends the block with a branch on an expression's truth.
    pub(super) fn condition(&mut self, test: &'a Expr, yes: BlockId, no: BlockId) {
        self.at(test.range(), |this| match test {
            Expr::Constant(ast::ExprConstant { value: Constant::Bool(holds), .. }) => {
                this.jump(if *holds { yes } else { no });
            }
            Expr::UnaryOp(node) if node.op == UnaryOp::Not => this.condition(&node.operand, no, yes),
            Expr::BoolOp(node) => {
                for operand in &node.values {
                    let next = this.new_block();
                    let is_last = node.values.last().is_some_and(|last| std::ptr::eq(last, operand));
                    match node.op {
                        _ if is_last => this.condition(operand, yes, no),
                        BoolOp::And => this.condition(operand, next, no),
                        BoolOp::Or => this.condition(operand, yes, next),
                    }
                    this.enter(next);
                }
            }
            Expr::IfExp(node) => {
                let sides = [this.new_block(), this.new_block()];
                this.condition(&node.test, sides[0], sides[1]);
                for (block, side) in sides.into_iter().zip([&node.body, &node.orelse]) {
                    this.enter(block);
                    this.condition(side, yes, no);
                }
            }
            _ => {
                let value = match test {
                    Expr::Compare(node) => this.compare_chain(node, |_| no.into()),
                    _ => this.expression(test),
                };
                let truth = this.truth(value);
                this.branch(truth, yes, no);
            }
        });
    }

    /// Goes on only if the expression is true.
    pub(super) fn require_true(&mut self, test: &'a Expr, otherwise: BlockId) {
        let next = self.new_block();
        self.condition(test, next, otherwise);
        self.enter(next);
    }

    pub(super) fn is_for_type_checker(&self, test: &Expr) -> bool {
        self.is_ours() && is_typing_name(test, "TYPE_CHECKING")
    }

    /// Enters the block that takes one of these values, and gives its parameter.
    fn merge(&mut self, (join, result): (BlockId, Value), values: &[Value]) -> Value {
        self.enter(join);
        if values.iter().all(|&value| self.type_of(value) == Type::BOOL) {
            self.frame.function.values[result] = Type::BOOL;
        }
        result
    }

    pub(super) fn choice(&mut self, node: &'a ast::ExprIfExp) -> Value {
        let (yes, no, join) = (self.new_block(), self.new_block(), self.new_join());
        self.condition(&node.test, yes, no);
        let values = [(yes, &node.body), (no, &node.orelse)].map(|(block, side)| {
            self.enter(block);
            let value = self.expression(side);
            self.jump_with(join.0, value);
            value
        });
        self.merge(join, &values)
    }

    pub(super) fn short_circuit(&mut self, node: &'a ast::ExprBoolOp) -> Value {
        let (join, mut values) = (self.new_join(), Vec::new());
        for operand in &node.values {
            let value = self.expression(operand);
            values.push(value);
            if values.len() == node.values.len() {
                self.jump_with(join.0, value);
                break;
            }
            let (truth, next) = (self.truth(value), self.new_block());
            let done = Target { block: join.0, args: smallvec![value] };
            match node.op {
                BoolOp::And => self.branch(truth, next, done),
                BoolOp::Or => self.branch(truth, done, next),
            }
            self.enter(next);
        }
        self.merge(join, &values)
    }

    pub(super) fn comparison(&mut self, node: &'a ast::ExprCompare) -> Value {
        let (join, mut values) = (self.new_join(), Vec::new());
        let last = self.compare_chain(node, |value| {
            values.push(value);
            Target { block: join.0, args: smallvec![value] }
        });
        if values.is_empty() {
            return last;
        }
        self.jump_with(join.0, last);
        values.push(last);
        self.merge(join, &values)
    }

    /// The result of the last comparison. An earlier one that is false goes where `failed` says.
    fn compare_chain(&mut self, node: &'a ast::ExprCompare, mut failed: impl FnMut(Value) -> Target) -> Value {
        let mut left = self.expression(&node.left);
        let mut outcome = None;
        for (&op, right) in node.ops.iter().zip(&node.comparators) {
            if let Some(earlier) = outcome {
                let (truth, next) = (self.truth(earlier), self.new_block());
                self.branch(truth, next, failed(earlier));
                self.enter(next);
            }
            let right = self.expression(right);
            outcome = Some(self.compare(op, [left, right]));
            left = right;
        }
        outcome.unwrap_or(left)
    }

    fn compare(&mut self, op: CmpOp, operands: [Value; 2]) -> Value {
        let name = match op {
            CmpOp::Eq => "eq",
            CmpOp::NotEq => "ne",
            CmpOp::Lt => "lt",
            CmpOp::LtE => "le",
            CmpOp::Gt => "gt",
            CmpOp::GtE => "ge",
            CmpOp::Is => return self.op(Op::Is, &operands),
            CmpOp::In => {
                let name = self.name("in");
                return self.typed(Op::ApplyCompare, name, &operands, Type::BOOL);
            }
            CmpOp::IsNot | CmpOp::NotIn => {
                let holds = self.compare(if op == CmpOp::IsNot { CmpOp::Is } else { CmpOp::In }, operands);
                return self.op(Op::Not, &[holds]);
            }
        };
        self.named(Op::ApplyCompare, name, &operands)
    }
}
