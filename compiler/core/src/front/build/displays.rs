//! Tuples, lists, sets and dicts, written out or as comprehensions.

use rustpython_parser::ast::{self, Expr};

use super::Builder;
use crate::front::literal::Literal;
use crate::front::scopes::Kind;
use crate::ir::{Attr, Op, Type, Value};

/// Up to this many values are computed before any goes into its container, as in CPython.
const MAX_PENDING: usize = 30;

/// What a comprehension makes, and of what.
#[derive(Clone, Copy)]
pub enum Display<'a> {
    List(&'a Expr),
    Set(&'a Expr),
    Dict(&'a Expr, &'a Expr),
}

fn literals(items: &[Expr]) -> Option<Literal> {
    items.iter().map(Literal::of).collect::<Option<_>>().map(Literal::Tuple)
}

/// The items that are computed first, and those that are added one by one.
fn split(items: &[Expr]) -> (&[Expr], &[Expr]) {
    let plain = items.iter().take_while(|item| !item.is_starred_expr()).count();
    items.split_at(if items.len() > MAX_PENDING { 0 } else { plain })
}

impl<'a> Builder<'a, '_> {
    fn runtime(&mut self, name: &str, args: &[Value], result: Type) -> Value {
        let name = self.name(name);
        self.typed(Op::Runtime, name, args, result)
    }

    pub(super) fn tuple(&mut self, items: &'a [Expr]) -> Value {
        if items.iter().any(Expr::is_starred_expr) {
            let list = self.list(items);
            return self.runtime("tuple_from_list", &[list], Type::TUPLE);
        }
        let items = self.expressions(items);
        self.op(Op::MakeTuple, &items)
    }

    pub(super) fn list(&mut self, items: &'a [Expr]) -> Value {
        let (first, rest) = split(items);
        let first = self.expressions(first);
        let list = self.op(Op::MakeList, &first);
        if let Some(constants) = literals(rest).filter(|_| !rest.is_empty()) {
            let constants = self.literal(&constants);
            self.run_named(Op::Runtime, "list_extend_tuple", &[list, constants]);
        } else {
            rest.iter().for_each(|item| self.add(list, Display::List(item)));
        }
        list
    }

    pub(super) fn set(&mut self, items: &'a [Expr]) -> Value {
        if let Some(constants) = literals(items).filter(|_| items.len() >= 3) {
            let constants = self.literal(&constants);
            return self.library("set_from_constants", &[constants]);
        }
        let (first, rest) = split(items);
        let first = self.expressions(first);
        let set = self.runtime("set_new", &[], Type::OBJECT);
        for item in first {
            self.library("set_include", &[set, item]);
        }
        rest.iter().for_each(|item| self.add(set, Display::Set(item)));
        set
    }

    pub(super) fn dict(&mut self, node: &'a ast::ExprDict) -> Value {
        let dict = self.op(Op::MakeDict, &[]);
        let items: Vec<_> = node.keys.iter().map(Option::as_ref).zip(&node.values).collect();
        let is_small = 2 * items.len() <= MAX_PENDING;
        for group in items.chunk_by(|a, b| is_small && a.0.is_some() && b.0.is_some()) {
            let values = group.iter().map(|&(key, value)| self.expressions(key.into_iter().chain([value])));
            for item in values.collect::<Vec<_>>() {
                let adder = if item.len() == 2 { "dict_store" } else { "dict_merge" };
                self.library(adder, &[&[dict], &item[..]].concat());
            }
        }
        dict
    }

    fn add(&mut self, container: Value, item: Display<'a>) {
        let (adder, parts) = match item {
            Display::List(Expr::Starred(item)) => ("spread_into", [Some(&*item.value), None]),
            Display::Set(Expr::Starred(item)) => ("extend_set", [Some(&*item.value), None]),
            Display::Set(item) => ("set_include", [Some(item), None]),
            Display::Dict(key, value) => ("dict_store", [Some(key), Some(value)]),
            Display::List(item) => {
                let item = self.expression(item);
                return self.run(Op::ListAppend, &[container, item]);
            }
        };
        let mut arguments = self.expressions(parts.into_iter().flatten());
        arguments.insert(0, container);
        self.library(adder, &arguments);
    }

    pub(super) fn comprehension(&mut self, clauses: &'a [ast::Comprehension], item: Display<'a>) -> Value {
        if matches!(item, Display::List(Expr::Starred(_)) | Display::Set(Expr::Starred(_))) {
            return self.invalid("iterable unpacking cannot be used in comprehension");
        }
        let iterator = self.iterator(&clauses[0].iter, clauses[0].is_async);
        let container = match item {
            Display::List(_) => self.op_with(Op::MakeList, Attr::None, &[]),
            Display::Set(_) => self.runtime("set_new", &[], Type::OBJECT),
            Display::Dict(..) => self.op(Op::MakeDict, &[]),
        };
        let outer = self.frame.scope;
        self.open_scope(self.scope_of(self.range, Kind::Comprehension));
        self.clauses(clauses, iterator, &|this| this.add(container, item));
        self.frame.scope = outer;
        container
    }
}
