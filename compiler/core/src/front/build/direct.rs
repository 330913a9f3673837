//! What only library code can do: name the core, call it directly, and reach hidden members.

use rustpython_parser::ast::{self, Expr};

use super::calls::has_unpacking;
use super::names::Slot;
use super::{Builder, Origin};
use crate::front::library::{Core, Definition, Symbol};
use crate::front::literal::Literal;
use crate::front::scopes::Place;
use crate::front::syntax::{is_typing_name, name_of};
use crate::ir::primitives::{Annotation, Primitive};
use crate::ir::{self, Attr, AttrKind, Kinds, Op, Term, Type, Value, Values};

impl<'a> Builder<'a, '_> {
    fn symbol(&self, name: &str) -> Option<(&'a str, &'a Symbol)> {
        let imported = self.scopes.core_names.get(name);
        match (imported, self.origin) {
            (Some(name), _) => self.core.symbol(name),
            (None, Origin::Core(definition)) => self.core.lookup(definition.file, name),
            (None, _) => None,
        }
    }

    pub(super) fn load_core(&mut self, name: &str) -> Value {
        match self.symbol(name) {
            Some((_, Symbol::Unbound)) => self.literal(&Literal::Unbound),
            Some((name, Symbol::Function | Symbol::Class(_))) => self.named(Op::Builtin, name, &[]),
            Some((name, Symbol::Constant { variable: true, .. })) => {
                let cell = self.named(Op::Builtin, name, &[]);
                self.op(Op::CellGet, &[cell])
            }
            Some((name, Symbol::Constant { file, value, .. })) => {
                let is_instance = self.core.instantiated(*file, value).is_some();
                match (!is_instance).then(|| self.core.evaluate(*file, value)) {
                    Some(Ok(literal)) if !matches!(literal, Literal::Tuple(_)) => self.literal(&literal),
                    _ => self.named(Op::Builtin, name, &[]),
                }
            }
            Some(_) => self.invalid(format!("`{name}` can only be called")),
            None => self.invalid(format!("the core does not define `{name}`")),
        }
    }

    /// A built-in class, whatever the program has bound to its name.
    pub(super) fn public_class(&mut self, name: &str) -> Value {
        self.named(Op::Builtin, self.core.public.get(name).map_or(name, String::as_str), &[])
    }

    pub(super) fn store_core(&mut self, name: &str, value: Value) {
        if let Some((name, Symbol::Constant { variable: true, .. })) = self.symbol(name) {
            let cell = self.named(Op::Builtin, name, &[]);
            self.run(Op::CellSet, &[cell, value]);
        } else {
            self.invalid(format!("`{name}` is not a variable of the core"));
        }
    }

    /// The hidden field that an attribute names, if this is the core.
    pub(super) fn field(&mut self, name: &str) -> Option<Attr> {
        let Origin::Core(definition) = self.origin else { return None };
        let key = Core::hidden(name)?;
        let own = definition.class.and_then(|class| self.core.classes[class].fields.iter().position(|own| own == name));
        let index = match (own, self.core.fields.get(name)) {
            (Some(index), _) => index as u32,
            (None, None) if self.core.has_member(&key) => return None,
            (None, Some(&Some(index))) => index,
            (None, known) => {
                let fault = if known.is_some() { "has different indices in the core's classes" } else { "is unknown" };
                self.invalid(format!("the field `{name}` {fault}"));
                0
            }
        };
        Some(Attr::Field { index, name: self.module.heap.intern(name) })
    }

    /// The name under which an attribute that is no field is looked up.
    pub(super) fn attribute_name(&self, name: &str) -> String {
        Core::hidden(name).filter(|_| self.is_core()).unwrap_or_else(|| self.mangle(name).into_owned())
    }

    /// Lowers a call that library code makes without a function object, if this is one.
    pub(super) fn direct_call(&mut self, call: &'a ast::ExprCall) -> Option<Value> {
        let name = name_of(&call.func);
        if !self.is_ours() || name.is_some_and(|name| self.place(name) != Place::Global) {
            return None;
        }
        if let (true, [_, value]) = (is_typing_name(&call.func, "cast"), &call.args[..]) {
            return Some(self.expression(value));
        }
        if let Some(point) = Core::character(call) {
            return Some(self.literal(&point));
        }
        let (name, symbol) = self.symbol(name?)?;
        Some(match symbol {
            Symbol::Function => {
                let definition = &self.core.functions[name];
                if has_unpacking(call) && !definition.traits.variadic {
                    return None;
                }
                let arguments = self.bind(definition, call);
                let result = self.library(name, &arguments);
                if definition.def().returns.and_then(name_of) == Some("NoReturn") {
                    self.terminate(Term::Unreachable);
                }
                result
            }
            Symbol::Intrinsic { op, never_returns } => self.intrinsic(*op, *never_returns, call),
            Symbol::Primitive(primitive) => self.primitive(primitive, call),
            Symbol::Positional => {
                let arguments = self.operands(call, true, false);
                self.op(Op::MakeTuple, &arguments)
            }
            Symbol::Keywords => {
                let arguments = self.operands(call, true, false);
                self.library("keywords", &arguments)
            }
            Symbol::Class(_) | Symbol::Constant { .. } | Symbol::Unbound => return None,
        })
    }

    /// The parameter that `*args` passes on, in a variadic function.
    fn forwarded(&self, argument: &Expr) -> Option<Value> {
        let Place::Variable(variable) = self.place(name_of(&argument.as_starred_expr()?.value)?) else { return None };
        if let Slot::Arguments(arguments) = self.frame.slots.get(&variable)? { Some(*arguments) } else { None }
    }

    fn operands(&mut self, call: &'a ast::ExprCall, may_forward: bool, may_name: bool) -> Values {
        let forwarded = call.args.last().and_then(|last| self.forwarded(last)).filter(|_| may_forward);
        let plain = &call.args[..call.args.len() - usize::from(forwarded.is_some())];
        let mut operands = self.expressions(plain);
        operands.extend(forwarded);
        for keyword in &call.keywords {
            let fits = may_name && forwarded.is_none() && keyword.arg.is_some();
            operands.push(if fits { self.expression(&keyword.value) } else { self.invalid("no keyword fits here") });
        }
        operands
    }

    fn check_count(&mut self, given: usize, needed: usize, takes_more: bool) {
        if given < needed || (given > needed && !takes_more) {
            self.invalid(format!("this call has {given} arguments, and needs {needed}"));
        }
    }

    fn intrinsic(&mut self, op: Op, never_returns: bool, call: &'a ast::ExprCall) -> Value {
        let info = op.info();
        let is_call = info.attr == AttrKind::Shape;
        let operands = self.operands(call, is_call, is_call);
        let takes_more = info.operands.last() == Some(&ir::Slot::Rest);
        self.check_count(operands.len(), info.operands.len() - usize::from(takes_more), takes_more);
        let attr = if is_call { self.shape(&call.keywords) } else { Attr::None };
        if !info.results.is_empty() {
            return self.op_with(op, attr, &operands);
        }
        self.emit(op, attr, &operands, &[]);
        self.after_action(never_returns)
    }

    fn primitive(&mut self, primitive: &Primitive, call: &'a ast::ExprCall) -> Value {
        let operands = self.operands(call, false, false);
        self.check_count(operands.len(), primitive.parameters.len(), false);
        let attr = self.name(&primitive.name);
        if primitive.result == Annotation::Plain(Type::NONE) {
            self.emit(Op::Runtime, attr, &operands, &[]);
            return self.after_action(primitive.never_returns);
        }
        let missing = if primitive.may_be_unbound { Kinds::UNBOUND } else { Kinds::EMPTY };
        self.typed(Op::Runtime, attr, &operands, Type::Py(primitive.result.ty().kinds() | missing))
    }

    fn after_action(&mut self, never_returns: bool) -> Value {
        if never_returns {
            self.terminate(Term::Unreachable);
        }
        self.none()
    }

    /// The callee's parameters for a call, in the order of `abi::signature`.
    fn bind(&mut self, callee: &Definition, call: &'a ast::ExprCall) -> Values {
        let def = callee.def();
        let positional = def.positional().count();
        if callee.traits.variadic {
            let operands = self.operands(call, true, false);
            if !has_unpacking(call) {
                self.check_count(operands.len(), positional, true);
            }
            return operands;
        }
        let given = self.expressions(&call.args);
        let (given, extra) = given.split_at(given.len().min(positional));
        let mut bound: Vec<_> = given.iter().copied().map(Some).collect();
        bound.resize(def.named().count(), None);
        let mut others = Vec::new();
        for keyword in &call.keywords {
            let (name, value) = (keyword.arg.as_deref().unwrap_or_default(), self.expression(&keyword.value));
            let mut nameable = def.named().enumerate().skip(def.arguments.posonlyargs.len());
            match nameable.find(|(_, parameter)| &*parameter.def.arg == name) {
                Some((index, _)) if bound[index].is_none() => bound[index] = Some(value),
                None if def.arguments.kwarg.is_some() => others.push((name, value)),
                _ => _ = self.invalid(format!("the keyword `{name}` does not fit `{}`", def.name)),
            }
        }
        let mut arguments = Values::new();
        for (value, parameter) in bound.into_iter().zip(def.named()) {
            let default = || self.core.evaluate(callee.file, parameter.default.as_deref()?).ok();
            arguments.push(match value.ok_or_else(default) {
                Ok(value) => value,
                Err(Some(default)) => self.literal(&default),
                Err(None) => self.invalid(format!("`{}` needs the argument `{}`", def.name, parameter.def.arg)),
            });
        }
        if def.arguments.vararg.is_some() {
            arguments.push(self.op(Op::MakeTuple, extra));
        } else if !extra.is_empty() {
            self.check_count(call.args.len(), positional, false);
        }
        if def.arguments.kwarg.is_some() {
            arguments.push(self.dict_of_names(&others));
        }
        arguments
    }
}
