//! Large displays that hold only data. They become constant tuples, and a few calls that arrange them.
//!
//! Code for each item would take far more time and space. Items at one depth are made together, by kind, so a
//! list of lists of ints still has that type. The values of a dict share one type, where code gives one to each key.

use rustpython_parser::ast::Expr;

use super::Builder;
use crate::front::literal::Literal;
use crate::ir::{Attr, Op, Value};

/// A display with fewer parts is built by code.
const LEAST_PARTS: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Literal,
    Tuple,
    List,
    Dict,
}

/// What a display holds, apart from a dict's keys.
fn items(display: &Expr) -> &[Expr] {
    match display {
        Expr::Tuple(node) => &node.elts,
        Expr::List(node) => &node.elts,
        Expr::Dict(node) => &node.values,
        _ => &[],
    }
}

fn keys(display: &Expr) -> impl Iterator<Item = Option<Literal>> {
    display.as_dict_expr().into_iter().flat_map(|node| &node.keys).map(|key| Literal::of(key.as_ref()?))
}

fn shape(expression: &Expr) -> Option<Shape> {
    match expression {
        _ if Literal::of(expression).is_some() => Some(Shape::Literal),
        Expr::Tuple(_) => Some(Shape::Tuple),
        Expr::List(_) => Some(Shape::List),
        Expr::Dict(_) => keys(expression).all(|key| key.is_some()).then_some(Shape::Dict),
        _ => None,
    }
}

/// `None` unless it is only data.
fn parts(expression: &Expr) -> Option<usize> {
    match shape(expression)? {
        Shape::Literal => Some(1),
        _ => Some(1 + items(expression).iter().map(parts).sum::<Option<usize>>()?),
    }
}

impl Builder<'_, '_> {
    /// The value of a display, if it is large and only data.
    pub(super) fn table(&mut self, display: &Expr) -> Option<Value> {
        parts(display).filter(|&parts| parts >= LEAST_PARTS)?;
        let operands = [self.column(&[display]), self.count(0)];
        Some(self.op(Op::GetItem, &operands))
    }

    fn constants(&mut self, items: impl Iterator<Item = Literal>) -> Value {
        self.literal(&Literal::Tuple(items.collect()))
    }

    /// A list of these values.
    fn column(&mut self, values: &[&Expr]) -> Value {
        let first = values.first().and_then(|value| shape(value)).unwrap_or(Shape::Literal);
        let is_alike = |value: &&Expr| shape(value) == Some(first);
        let (alike, others): (Vec<&Expr>, Vec<&Expr>) = values.iter().copied().partition(is_alike);
        if !others.is_empty() {
            let choices = self.constants(values.iter().map(|value| Literal::Bool(is_alike(value))));
            let operands = [choices, self.column(&alike), self.column(&others)];
            return self.library("table_merge", &operands);
        }
        if first == Shape::Literal {
            let list = self.op_with(Op::MakeList, Attr::None, &[]);
            let constants = self.constants(values.iter().filter_map(|value| Literal::of(value)));
            self.run_named(Op::Runtime, "list_extend_tuple", &[list, constants]);
            return list;
        }
        let lengths = self.constants(values.iter().map(|value| Literal::Int(items(value).len().into())));
        let inner = self.column(&values.iter().flat_map(|value| items(value)).collect::<Vec<_>>());
        match first {
            Shape::Dict => {
                let keys = self.constants(values.iter().flat_map(|value| keys(value)).flatten());
                self.library("table_dicts", &[lengths, keys, inner])
            }
            Shape::Tuple => self.library("table_tuples", &[lengths, inner]),
            _ => self.library("table_lists", &[lengths, inner]),
        }
    }
}
