//! `def`, lambdas, and the functions that the source does not spell out.

use rustpython_parser::ast::{Expr, Ranged, Stmt};

use super::names::Slot;
use super::{Builder, Origin};
use crate::front::library::mark;
use crate::front::literal::Literal;
use crate::front::scopes::{Kind, Place, ScopeId, Scopes};
use crate::front::syntax::{self, Body, Def};
use crate::ir::{Attr, CORE_PREFIX, FuncId, Function, Op, Signature, Traits, Value, Values};

impl<'a> Builder<'a, '_> {
    /// The function for a scope, which `define` fills the first time.
    pub(super) fn once(&mut self, scope: ScopeId, define: impl FnOnce(&mut Self, FuncId)) -> FuncId {
        if let Some(&func) = self.built.get(&scope) {
            return func;
        }
        let qualname = &self.scopes.all[scope].qualname;
        let func = self.module.add(Function::new(match self.unit {
            None => format!("{CORE_PREFIX}{qualname}"),
            Some(unit) if unit.name == "__main__" => qualname.clone(),
            Some(unit) => format!("{}.{qualname}", unit.name),
        }));
        self.built.insert(scope, func);
        define(self, func);
        func
    }

    pub(super) fn def_statement(&mut self, def: Def<'a>) {
        let mut traits = Traits::default();
        let is_marker = |decorator: &Expr| {
            let name = syntax::name_of(decorator.as_call_expr().map_or(decorator, |call| &call.func));
            self.is_core() || name.is_some_and(|name| self.scopes.core_names.contains_key(name))
        };
        let decorators = def.decorators.iter().filter(|&marker| !(is_marker(marker) && mark(&mut traits, def, marker)));
        let decorators: Vec<_> = decorators.collect();
        if traits.variadic {
            self.invalid("only a top-level function of the core can be variadic");
        }
        self.decorated(def.name, &decorators, |this| {
            let function = this.function(def, traits);
            if this.is_native() { this.library("as_native", &[function]) } else { function }
        });
    }

    /// Whether this is the top level of a library module with `__native__ = True`.
    fn is_native(&self) -> bool {
        let sets_flag = |statement: &Stmt| {
            statement.as_assign_stmt().is_some_and(|node| {
                node.targets.iter().any(|target| syntax::name_of(target) == Some("__native__"))
                    && matches!(Literal::of(&node.value), Some(Literal::Bool(true)))
            })
        };
        self.is_ours()
            && self.frame.scope == Scopes::MODULE
            && self.unit.is_some_and(|unit| unit.body.iter().any(sets_flag))
    }

    /// Binds a name to what the decorators make of a function or class.
    pub(super) fn decorated(&mut self, name: &str, decorators: &[&'a Expr], make: impl FnOnce(&mut Self) -> Value) {
        let callees = self.expressions(decorators.iter().copied());
        let mut value = make(self);
        for (decorator, callee) in decorators.iter().zip(callees).rev() {
            let shape = self.shape(&[]);
            value = self.at(decorator.range(), |this| this.op_with(Op::CallObject, shape, &[callee, value]));
        }
        self.store_name(name, value);
    }

    /// The function object for a `def` or lambda.
    pub(super) fn function(&mut self, def: Def<'a>, traits: Traits) -> Value {
        let defaults: Vec<_> = def.positional().filter_map(|parameter| parameter.default.as_deref()).collect();
        let defaults = match defaults.iter().map(|default| Literal::of(default)).collect::<Option<Vec<_>>>() {
            Some(literals) => self.literal(&if literals.is_empty() { Literal::None } else { Literal::Tuple(literals) }),
            None => {
                let values = self.expressions(defaults);
                self.op(Op::MakeTuple, &values)
            }
        };
        let keywords = def.arguments.kwonlyargs.iter().filter_map(|parameter| {
            Some((self.mangle(&parameter.def.arg), self.expression(parameter.default.as_deref()?)))
        });
        let keywords: Vec<_> = keywords.collect();
        let keywords = if keywords.is_empty() { self.none() } else { self.dict_of_names(&keywords) };
        self.generic(def.type_parameters, |this, parameters| {
            let annotate = this.annotate_function(&def.annotations()).unwrap_or_else(|| this.none());
            let scope = this.scope_of(def.range, Kind::Function);
            let func = this.once(scope, |this, func| this.define(func, def, scope, traits));
            let function = this.make_function(func, scope, [defaults, keywords, annotate]);
            this.show_closure(function, scope);
            if let Some(parameters) = parameters {
                this.run_named(Op::SetAttr, "__type_params__", &[function, parameters]);
            }
            function
        })
    }

    /// A function does not know how many cells it has, so a program that asks for them records them.
    fn show_closure(&mut self, function: Value, scope: ScopeId) {
        let (scopes, free) = (self.scopes, &self.scopes.all[scope].free);
        let names = free.iter().map(|&variable| &scopes.variables[variable].name);
        let mentions = |word: &str| !self.is_ours() && self.file.text.contains(word);
        // `dataclass(slots=True)` makes a second class, and must point `super()` at it.
        let may_move = names.clone().any(|name| name == "__class__") && mentions("dataclass") && mentions("slots");
        if free.is_empty() || !(may_move || self.finder.wishes.closures) {
            return;
        }
        let mut cells: Vec<_> = names.zip(self.cells(scope)).collect();
        cells.sort_by_key(|&(name, _)| name);
        let cells: Values = cells.into_iter().map(|(_, cell)| cell).collect();
        let cells = self.op(Op::MakeTuple, &cells);
        self.library("record_closure", &[function, cells]);
    }

    fn make_function(&mut self, func: FuncId, scope: ScopeId, head: [Value; 3]) -> Value {
        let cells = self.cells(scope);
        self.op_with(Op::MakeFunction, Attr::Func(func), &[&head, &cells[..]].concat())
    }

    pub(super) fn define(&mut self, func: FuncId, def: Def<'a>, id: ScopeId, traits: Traits) {
        let scope = &self.scopes.all[id];
        let signature = Signature {
            qualname: scope.qualname.clone(),
            doc: if let Body::Statements(body) = def.body { self.docstring(body) } else { None },
            parameters: def.parameters().map(|parameter| scope.mangle(&parameter.arg).into_owned()).collect(),
            captures: !scope.free.is_empty(),
            yields: scope.yields,
            is_async: def.is_async,
            line: self.file.position(def.decorators.first().map_or(def.range, Ranged::range).start().into()).0,
            ..def.signature()
        };
        if scope.yields || def.is_async {
            let body = self.module.add(Function::new(format!("{}$generator", self.module.funcs[func].name)));
            let body_traits = Traits { generator: true, counted: true, ..Traits::default() };
            self.build(body, id, Some(def.name), body_traits, |this| this.function_body(def, id, false));
            let count = signature.parameters.len() + usize::from(signature.captures);
            self.build(func, id, None, traits, |this| {
                let parameters: Values = (0..count).map(|_| this.new_parameter()).collect();
                let class = match (def.is_async, scope.yields) {
                    (true, true) => "AsyncGenerator",
                    (true, false) => "Coroutine",
                    (false, _) => "Generator",
                };
                let generator = this.new_generator(class, &scope.qualname, body, &parameters);
                this.give(generator);
            });
        } else {
            let (variadic, traits) = (traits.variadic, Traits { counted: true, ..traits });
            self.build(func, id, Some(def.name), traits, |this| this.function_body(def, id, variadic));
        }
        self.module.funcs[func].signature = Some(signature);
    }

    /// A generator cannot tell at run time whether `types.coroutine` has been applied to its function.
    fn may_be_made_awaitable(&self, def: Def) -> bool {
        def.decorators.iter().any(|decorator| self.file.slice(decorator.range()).contains("coroutine"))
            || self.file.text.contains(&format!("coroutine({})", def.name))
    }

    fn function_body(&mut self, def: Def<'a>, scope: ScopeId, variadic: bool) {
        let mut parameters: Vec<_> =
            def.parameters().map(|parameter| (&*parameter.arg, self.new_parameter())).collect();
        self.open_closure(scope);
        if variadic
            && let Some((name, arguments)) = parameters.pop()
            && let Place::Variable(variable) = self.place(name)
        {
            self.frame.slots.insert(variable, Slot::Arguments(arguments));
        }
        self.open_scope(scope);
        self.frame.is_async = def.is_async;
        self.frame.may_await = self.scopes.all[scope].yields && self.may_be_made_awaitable(def);
        if let Some(Place::Variable(first)) = def.positional().next().map(|first| self.place(&first.def.arg)) {
            self.frame.first_parameter = Some(first);
        }
        if let (Origin::Core(method), Some((_, receiver))) = (self.origin, parameters.first_mut())
            && let Some(class) = method
                .class
                .filter(|_| method.checks_self && method.whole(self.core).is_ok_and(|whole| whole.1.range == def.range))
        {
            let class = self.named(Op::Builtin, &self.core.classes[class].core_name, &[]);
            *receiver = self.library("check_self", &[*receiver, class]);
        }
        parameters.into_iter().for_each(|(name, value)| self.store_name(name, value));
        match def.body {
            Body::Statements(body) => self.block(body),
            Body::Expression(body) => {
                let value = self.expression(body);
                self.give(value);
            }
        }
    }

    /// The object for a function that the source does not spell out. `lower` is given its parameters.
    pub(super) fn implicit_function(
        &mut self,
        id: ScopeId,
        name: &str,
        parameters: &[&str],
        lower: impl FnOnce(&mut Self, &[Value]),
    ) -> Value {
        let func = self.once(id, |this, func| {
            this.build(func, id, Some(name), Traits::default(), |this| {
                let values: Values = parameters.iter().map(|_| this.new_parameter()).collect();
                this.open_closure(id);
                lower(this, &values);
            });
            this.module.funcs[func].signature = Some(Signature {
                name: name.into(),
                qualname: this.scopes.all[id].qualname.clone(),
                parameters: parameters.iter().map(|&parameter| parameter.into()).collect(),
                positional: parameters.len() as u32,
                captures: !this.scopes.all[id].free.is_empty(),
                ..Signature::default()
            });
        });
        let none = self.none();
        self.make_function(func, id, [none; 3])
    }
}
