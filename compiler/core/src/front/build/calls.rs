//! Calls, and the f-strings and t-strings that the tree spells as calls.

use rustpython_parser::ast::{self, Expr, Ranged};
use rustpython_parser::text_size::{TextRange, TextSize};

use super::{Builder, Origin};
use crate::front::literal::Literal;
use crate::front::scopes::Place;
use crate::front::syntax::{FIELD, FORMAT_STRING, TEMPLATE, code_points, name_of, string_of};
use crate::ir::{Attr, Op, Value, Values};

const CLASS_MAKERS: [&str; 5] =
    ["collections.namedtuple", "dataclasses.make_dataclass", "typing.NamedTuple", "typing.NewType", "typing.TypedDict"];

pub fn has_unpacking(call: &ast::ExprCall) -> bool {
    call.args.iter().any(Expr::is_starred_expr) || call.keywords.iter().any(|keyword| keyword.arg.is_none())
}

impl<'a> Builder<'a, '_> {
    pub(super) fn call(&mut self, call: &'a ast::ExprCall) -> Value {
        match name_of(&call.func).map(|name| (name, name.strip_prefix(FIELD))) {
            Some((FORMAT_STRING, _)) => return self.format_string(&call.args),
            Some((TEMPLATE, _)) => return self.template(&call.args),
            Some((_, Some(conversion))) => return self.format_field(conversion, &call.args),
            _ => {}
        }
        self.check_arguments(call);
        if let Some(result) = self.direct_call(call).or_else(|| self.special_call(call)) {
            return result;
        }
        let result = if has_unpacking(call) { self.unpacked_call(call) } else { self.plain_call(call) };
        self.adopt_class(call, result);
        result
    }

    /// A class that a function such as `namedtuple` makes belongs to the module that calls it.
    fn adopt_class(&mut self, call: &ast::ExprCall, made: Value) {
        let makes_class = match self.meaning(&call.func).as_deref() {
            Some("builtins.type") => call.args.len() == 3,
            Some(name) if name.starts_with("enum.") && (name.ends_with("Enum") || name.ends_with("Flag")) => true,
            Some(name) => CLASS_MAKERS.contains(&name),
            None => false,
        };
        if makes_class && self.unit.is_some_and(|unit| unit.name != "__main__") && !self.is_ours() {
            let module = self.named(Op::LoadGlobal, "__name__", &[]);
            self.library("adopt_class", &[made, module]);
        }
    }

    fn plain_call(&mut self, call: &'a ast::ExprCall) -> Value {
        let method = call.func.as_attribute_expr().filter(|method| self.field(&method.attr).is_none());
        let (op, range, mut operands) = match method {
            Some(method) => {
                let (object, name) = (self.expression(&method.value), self.attribute_name(&method.attr));
                let range = self.attribute_range(method);
                let found = self.at(range, |this| this.named(Op::LoadMethod, &name, &[object]));
                let range = if range == method.range { call.range } else { range.cover_offset(call.end()) };
                (Op::CallMethod, range, Values::from_slice(&[object, found]))
            }
            None => (Op::CallObject, call.range, self.expressions([&*call.func])),
        };
        if name_of(&call.func) == Some("super") && call.args.is_empty() && call.keywords.is_empty() {
            operands.extend(self.super_arguments().into_iter().flatten());
        }
        operands.extend(self.expressions(call.args.iter().chain(call.keywords.iter().map(|keyword| &keyword.value))));
        let shape = self.shape(&call.keywords);
        self.at(range, |this| this.op_with(op, shape, &operands))
    }

    /// Reports what the parser lets through.
    fn check_arguments(&mut self, call: &ast::ExprCall) {
        for generator in call.args.iter().filter_map(Expr::as_generator_exp_expr) {
            let last = generator.generators.last().map(|clause| clause.ifs.last().unwrap_or(&clause.iter).end());
            if call.args.len() + call.keywords.len() > 1 && last == Some(generator.end()) {
                self.at(generator.range, |this| this.invalid("Generator expression must be parenthesized"));
            }
        }
        for keyword in call.keywords.iter().filter(|keyword| keyword.arg.as_deref() == Some("__debug__")) {
            self.at(keyword.range, |this| this.invalid("cannot assign to __debug__"));
        }
    }

    /// In a chain that spans lines, CPython reports the line of the attribute's name.
    pub(super) fn attribute_range(&self, node: &ast::ExprAttribute) -> TextRange {
        let line = |offset: TextSize| self.file.position(offset.into()).0;
        if line(node.start()) == line(node.end()) {
            return node.range;
        }
        TextRange::new(node.end().checked_sub(TextSize::of(&*node.attr)).unwrap_or(node.start()), node.end())
    }

    pub(super) fn shape(&mut self, keywords: &[ast::Keyword]) -> Attr {
        let names = keywords.iter().filter_map(|keyword| keyword.arg.as_deref());
        Attr::Shape(names.map(|name| self.module.heap.intern(name)).collect())
    }

    fn super_arguments(&mut self) -> Option<[Value; 2]> {
        let first = self.frame.first_parameter.filter(|_| self.place("super") == Place::Global)?;
        let class = match (self.origin, self.place("__class__")) {
            (_, Place::Variable(class)) => self.load_variable(class),
            (Origin::Core(method), _) => self.named(Op::Builtin, &self.core.classes[method.class?].core_name, &[]),
            _ => return None,
        };
        Some([class, self.load_variable(first)])
    }

    fn unpacked_call(&mut self, call: &'a ast::ExprCall) -> Value {
        let callee = self.expression(&call.func);
        let (positional, keywords);
        if let [Expr::Starred(only)] = &call.args[..] {
            let iterable = self.expression(&only.value);
            keywords = self.keyword_dict(&call.keywords, callee);
            positional = self.library("spread_arguments", &[iterable, callee]);
        } else {
            positional = self.tuple(&call.args);
            keywords = self.keyword_dict(&call.keywords, callee);
        }
        self.library("call_unpacked", &[callee, positional, keywords])
    }

    /// A dict of a call's keyword arguments, or `None` if it has none.
    pub(super) fn keyword_dict(&mut self, keywords: &'a [ast::Keyword], callee: Value) -> Value {
        if let [ast::Keyword { arg: None, value, .. }] = keywords {
            let mapping = self.expression(value);
            return self.library("spread_keywords", &[mapping, callee]);
        }
        let mut all = None;
        for group in keywords.chunk_by(|a, b| a.arg.is_some() && b.arg.is_some()) {
            let items =
                group.iter().map(|item| (item.arg.as_deref().unwrap_or_default(), self.expression(&item.value)));
            let items: Vec<_> = items.collect();
            let is_named = group[0].arg.is_some();
            let more = if is_named { self.dict_of_names(&items) } else { items[0].1 };
            if is_named && all.is_none() {
                all = Some(more);
            } else {
                let all = *all.get_or_insert_with(|| self.op(Op::MakeDict, &[]));
                self.library("merge_keywords", &[all, more, callee]);
            }
        }
        all.unwrap_or_else(|| self.none())
    }

    pub(super) fn dict_of_names(&mut self, items: &[(impl AsRef<str>, Value)]) -> Value {
        let dict = self.op(Op::MakeDict, &[]);
        for (name, value) in items {
            let name = self.string(name.as_ref());
            self.run(Op::NameSet, &[dict, name, *value]);
        }
        dict
    }

    fn format_string(&mut self, parts: &'a [Expr]) -> Value {
        match &self.expressions(parts)[..] {
            [] => self.string(""),
            &[only] => only,
            parts => {
                let parts = self.op(Op::MakeTuple, parts);
                self.library("join_parts", &[parts])
            }
        }
    }

    fn template(&mut self, parts: &'a [Expr]) -> Value {
        let (mut strings, mut text, mut fields) = (Vec::new(), Vec::new(), Values::new());
        for part in parts {
            let Expr::Call(field) = part else {
                text.extend(code_points(string_of(part).unwrap_or_default()));
                continue;
            };
            strings.push(Literal::Str(std::mem::take(&mut text)));
            let mut arguments = self.expressions(&field.args);
            if arguments.len() == 2 {
                arguments.push(self.string(""));
            }
            let letter = name_of(&field.func).and_then(|name| name.strip_prefix(FIELD)).unwrap_or_default();
            arguments.insert(2, if letter.is_empty() { self.none() } else { self.string(letter) });
            fields.push(self.library("make_interpolation", &arguments));
        }
        strings.push(Literal::Str(text));
        let arguments = [self.literal(&Literal::Tuple(strings)), self.op(Op::MakeTuple, &fields)];
        self.library("make_template", &arguments)
    }

    /// The parts are the value, and the format spec if there is one.
    fn format_field(&mut self, conversion: &str, parts: &'a [Expr]) -> Value {
        let Some((value, spec)) = parts.split_first() else { return self.string("") };
        let value = self.expression(value);
        let converter = match conversion {
            "s" => Some("to_str"),
            "r" => Some("to_repr"),
            "a" => Some("to_ascii"),
            _ => None,
        };
        let converted = converter.map(|converter| self.library(converter, &[value]));
        match spec.first().map(|spec| self.expression(spec)) {
            Some(spec) => self.library("format_value", &[converted.unwrap_or(value), spec]),
            None => converted.unwrap_or_else(|| self.library("format_simple", &[value])),
        }
    }
}
