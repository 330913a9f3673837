//! Expressions, for their values.

use rustpython_parser::ast::{self, Constant, Expr, Operator, Ranged, UnaryOp};

use super::Builder;
use super::displays::Display;
use crate::front::literal::Literal;
use crate::front::syntax::{name_of, operator_chain};
use crate::ir::{Attr, Const, Op, Type, Value, Values};

pub fn operator_name(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "add",
        Operator::Sub => "sub",
        Operator::Mult => "mul",
        Operator::MatMult => "matmul",
        Operator::Div => "truediv",
        Operator::Mod => "mod",
        Operator::Pow => "pow",
        Operator::LShift => "lshift",
        Operator::RShift => "rshift",
        Operator::BitOr => "or",
        Operator::BitXor => "xor",
        Operator::BitAnd => "and",
        Operator::FloorDiv => "floordiv",
    }
}

impl<'a> Builder<'a, '_> {
    pub(super) fn expressions(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Values {
        expressions.into_iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn expression_or_none(&mut self, expression: Option<&'a Expr>) -> Value {
        match expression {
            Some(expression) => self.expression(expression),
            None => self.none(),
        }
    }

    pub(super) fn expression(&mut self, expression: &'a Expr) -> Value {
        let value = self.at(expression.range(), |this| match Literal::of(expression) {
            Some(literal) => this.literal(&literal),
            None => this.computed(expression),
        });
        self.watch(expression, value);
        value
    }

    fn computed(&mut self, expression: &'a Expr) -> Value {
        match expression {
            Expr::Name(node) => self.load_name(&node.id),
            Expr::BinOp(node) => self.binary(node),
            Expr::UnaryOp(node) => self.unary(node),
            Expr::BoolOp(node) => self.short_circuit(node),
            Expr::Compare(node) => self.comparison(node),
            Expr::IfExp(node) => self.choice(node),
            Expr::Call(node) => self.call(node),
            Expr::Lambda(node) => self.function(node.into(), Default::default()),
            Expr::NamedExpr(node) => {
                let value = self.expression(&node.value);
                self.store_name(name_of(&node.target).unwrap_or_default(), value);
                value
            }
            Expr::Attribute(node) => {
                let object = self.expression(&node.value);
                self.load_attribute(node, object)
            }
            Expr::Subscript(node) => {
                let operands = self.subscript(node);
                self.op(Op::GetItem, &operands)
            }
            Expr::Slice(node) => {
                let parts = [&node.lower, &node.upper, &node.step].map(|part| self.expression_or_none(part.as_deref()));
                self.library("make_slice", &parts)
            }
            Expr::Tuple(node) => self.table(expression).unwrap_or_else(|| self.tuple(&node.elts)),
            Expr::List(node) => self.table(expression).unwrap_or_else(|| self.list(&node.elts)),
            Expr::Set(node) => self.set(&node.elts),
            Expr::Dict(node) => self.table(expression).unwrap_or_else(|| self.dict(node)),
            Expr::ListComp(node) => self.comprehension(&node.generators, Display::List(&node.elt)),
            Expr::SetComp(node) => self.comprehension(&node.generators, Display::Set(&node.elt)),
            Expr::DictComp(node) => self.comprehension(&node.generators, Display::Dict(&node.key, &node.value)),
            Expr::GeneratorExp(node) => self.generator_expression(node),
            Expr::Yield(node) => self.yield_expression(node),
            Expr::YieldFrom(node) => self.yield_from(node),
            Expr::Await(node) => self.await_expression(node),
            Expr::Constant(ast::ExprConstant { value: Constant::Complex { real, imag }, .. }) => {
                let parts = [real, imag].map(|&part| self.constant(Const::float(part)));
                self.library("make_complex", &parts)
            }
            Expr::Starred(_) => self.invalid("can't use starred expression here"),
            Expr::Constant(_) | Expr::JoinedStr(_) | Expr::FormattedValue(_) => self.invalid("invalid syntax"),
        }
    }

    fn binary(&mut self, node: &'a ast::ExprBinOp) -> Value {
        let (first, chain) = operator_chain(node);
        let first = self.expression(first);
        chain.into_iter().fold(first, |left, link| {
            let mut operands = Values::from_slice(&[left, self.expression(&link.right)]);
            self.at(link.range, |this| {
                if this.is_user() {
                    operands = this.emit(Op::Promote, Attr::None, &operands, &[Type::OBJECT; 2]);
                }
                this.named(Op::ApplyBinary, operator_name(link.op), &operands)
            })
        })
    }

    fn unary(&mut self, node: &'a ast::ExprUnaryOp) -> Value {
        let operand = self.expression(&node.operand);
        let name = match node.op {
            UnaryOp::USub => "neg",
            UnaryOp::UAdd => "pos",
            UnaryOp::Invert => "invert",
            UnaryOp::Not => {
                let truth = self.truth(operand);
                return self.op(Op::Not, &[truth]);
            }
        };
        self.named(Op::ApplyUnary, name, &[operand])
    }

    /// The object and the key.
    pub(super) fn subscript(&mut self, node: &'a ast::ExprSubscript) -> [Value; 2] {
        let (object, key) = (self.expression(&node.value), &*node.slice);
        [object, if key.is_starred_expr() { self.tuple(std::slice::from_ref(key)) } else { self.expression(key) }]
    }

    pub(super) fn load_attribute(&mut self, node: &ast::ExprAttribute, object: Value) -> Value {
        self.check_attribute(node);
        self.at(self.attribute_range(node), |this| match this.field(&node.attr) {
            Some(field) => this.op_with(Op::FieldGet, field, &[object]),
            None => this.named(Op::GetAttr, &this.attribute_name(&node.attr), &[object]),
        })
    }

    pub(super) fn store_attribute(&mut self, node: &ast::ExprAttribute, object: Value, value: Value) {
        if self.refuses() && &*node.attr == "__class__" {
            self.unsupported("assigning `__class__` is not supported", "make a new instance of the other class");
        }
        self.at(self.attribute_range(node), |this| match this.field(&node.attr) {
            Some(field) => _ = this.emit(Op::FieldSet, field, &[object, value], &[]),
            None => this.run_named(Op::SetAttr, &this.attribute_name(&node.attr), &[object, value]),
        });
    }
}
