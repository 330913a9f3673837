//! Walks the tree to find its scopes, and the names that each binds and uses.

use rustpython_parser::ast::{self, Expr, ExprContext, Pattern, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::{EXECUTED, Kind, Scope, ScopeId, Scopes};
use crate::Diagnostic;
use crate::front::syntax::{self, Body, Def, File, Try, TypeParameter};

/// This walk and lowering recurse on everything but chains of operators and of `elif`s.
const MAX_DEPTH: u32 = 400;
/// What a `finally` block counts for. It is lowered at least twice, so nesting them doubles the code each time.
const FINALLY_DEPTH: u32 = 40;

type Outcome = Result<(), Diagnostic>;

impl<'a> Scopes<'a> {
    pub fn of_module(file: &File, body: &'a [Stmt], library: bool) -> Result<Self, Diagnostic> {
        Self::analyse(file, library, "", |collector| {
            collector.block(body)?;
            collector.body_annotations(TextRange::default(), &[])
        })
    }

    /// For a function of the core library, or a method of the class of this name.
    pub fn of_core_function(file: &File, def: Def<'a>, class: &str) -> Result<Self, Diagnostic> {
        Self::analyse(file, true, class, |collector| collector.function(def))
    }

    fn analyse(
        file: &File,
        library: bool,
        qualname: &str,
        walk: impl FnOnce(&mut Collector<'a, '_>) -> Outcome,
    ) -> Result<Self, Diagnostic> {
        let mut scopes = Self::default();
        let current = scopes.all.push(Scope { qualname: qualname.into(), ..Scope::default() });
        let mut collector = Collector { file, library, scopes, current, depth: 0 };
        walk(&mut collector)?;
        collector.scopes.resolve(file)?;
        Ok(collector.scopes)
    }
}

struct Collector<'a, 'f> {
    file: &'f File,
    library: bool,
    scopes: Scopes<'a>,
    current: ScopeId,
    depth: u32,
}

impl<'a> Collector<'a, '_> {
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.scopes.all[self.current]
    }

    fn within(&mut self, node: TextRange, kind: Kind, name: &str, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let outer = &self.scopes.all[self.scopes.frame(self.current)];
        let qualname = match outer.kind {
            _ if outer.qualname.is_empty() || outer.globals.contains(&*outer.mangle(name)) => name.into(),
            Kind::Function => format!("{}.<locals>.{name}", outer.qualname),
            _ => format!("{}.{name}", outer.qualname),
        };
        let (parent, private) = (self.current, self.scope().private);
        self.current =
            self.scopes.all.push(Scope { kind, parent: Some(parent), qualname, private, ..Scope::default() });
        self.scopes.by_node.insert((node, kind), self.current);
        walk(self)?;
        self.current = parent;
        Ok(())
    }

    fn deeper(&mut self, range: TextRange, walk: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.file.too_deep(range));
        }
        walk(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn mention(&mut self, name: &str) -> String {
        let name = self.scope().mangle(name).into_owned();
        self.scope().used.insert(name.clone());
        name
    }

    fn bind(&mut self, name: &str) {
        let name = self.mention(name);
        if self.scope().globals.contains(&name) {
            *self.scopes.all[Scopes::MODULE].bound.entry(name.clone()).or_default() += 1;
        }
        *self.scope().bound.entry(name).or_default() += 1;
    }

    fn import(&mut self, alias: &'a ast::Alias, meaning: String) {
        self.bind(syntax::bound_name(alias));
        let known = self.scope().imported.entry(syntax::bound_name(alias)).or_insert((meaning.clone(), 0));
        known.1 += u32::from(known.0 == meaning);
    }

    fn unbind(&mut self, name: &str) {
        self.bind(name);
        let name = self.mention(name);
        self.scope().deleted.insert(name);
    }

    fn block(&mut self, body: &'a [Stmt]) -> Outcome {
        body.iter().try_for_each(|statement| self.deeper(statement.range(), |this| this.statement(statement)))
    }

    fn statement(&mut self, statement: &'a Stmt) -> Outcome {
        if self.library && syntax::is_for_type_checker(statement) {
            return Ok(());
        }
        match statement {
            Stmt::FunctionDef(node) => self.def(node.into())?,
            Stmt::AsyncFunctionDef(node) => self.def(node.into())?,
            Stmt::ClassDef(node) => self.class(node)?,
            Stmt::Return(node) => self.expressions(node.value.as_deref())?,
            Stmt::Delete(node) => self.expressions(&node.targets)?,
            Stmt::Assign(node) => self.expressions(node.targets.iter().chain([&*node.value]))?,
            Stmt::AugAssign(node) => self.expressions([&*node.target, &node.value])?,
            Stmt::AnnAssign(node) => self.annotated(node)?,
            Stmt::TypeAlias(node) => {
                self.bind(syntax::name_of(&node.name).unwrap_or_default());
                self.generic(node.range, &node.type_params, |this| {
                    this.within(node.value.range(), Kind::Lazy, "<alias>", |this| this.expression(&node.value))
                })?;
            }
            Stmt::For(ast::StmtFor { target, iter, .. }) | Stmt::AsyncFor(ast::StmtAsyncFor { target, iter, .. }) => {
                self.expressions([&**iter, target])?;
            }
            Stmt::While(node) => self.expression(&node.test)?,
            Stmt::If(node) => {
                let (clauses, otherwise) = syntax::if_chain(node);
                for clause in clauses {
                    if !(self.library && syntax::is_typing_name(&clause.test, "TYPE_CHECKING")) {
                        self.expression(&clause.test)?;
                        self.block(&clause.body)?;
                    }
                }
                return self.block(otherwise);
            }
            Stmt::With(ast::StmtWith { items, body, .. }) | Stmt::AsyncWith(ast::StmtAsyncWith { items, body, .. }) => {
                for item in items {
                    self.expressions(std::iter::once(&item.context_expr).chain(item.optional_vars.as_deref()))?;
                }
                self.scope().cleans_up = true;
                // Lowering recurses on the items.
                self.depth += 2 * items.len() as u32;
                self.block(body)?;
                self.depth -= 2 * items.len() as u32;
                return Ok(());
            }
            Stmt::Match(node) => {
                self.expression(&node.subject)?;
                for case in &node.cases {
                    self.pattern(&case.pattern)?;
                    self.expressions(case.guard.as_deref())?;
                }
            }
            Stmt::Raise(node) => self.expressions(node.exc.as_deref().into_iter().chain(node.cause.as_deref()))?,
            Stmt::Try(_) | Stmt::TryStar(_) => {
                self.scope().cleans_up = true;
                return syntax::try_of(statement).map_or(Ok(()), |node| self.attempt(node));
            }
            Stmt::Assert(node) => self.expressions(std::iter::once(&*node.test).chain(node.msg.as_deref()))?,
            Stmt::ImportFrom(node) if self.library && syntax::imports_core(node) => {
                self.scopes.core_names.extend(node.names.iter().map(|alias| (syntax::bound_name(alias), &*alias.name)));
            }
            Stmt::Import(node) => {
                for alias in &node.names {
                    let meaning = if alias.asname.is_some() { &alias.name } else { syntax::bound_name(alias) };
                    self.import(alias, meaning.into());
                }
            }
            Stmt::ImportFrom(node) => {
                let dots = ".".repeat(node.level.map_or(0, |level| level.to_usize()));
                let module = node.module.as_deref().unwrap_or_default();
                node.names.iter().for_each(|alias| self.import(alias, format!("{dots}{module}.{}", alias.name)));
            }
            Stmt::Global(node) => node.names.iter().try_for_each(|name| self.declare(name, node.range, true))?,
            Stmt::Nonlocal(node) => node.names.iter().try_for_each(|name| self.declare(name, node.range, false))?,
            Stmt::Expr(node) => self.expression(&node.value)?,
            Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        }
        syntax::blocks(statement).into_iter().try_for_each(|block| self.block(block))
    }

    fn attempt(&mut self, node: Try<'a>) -> Outcome {
        self.block(node.body)?;
        self.block(node.orelse)?;
        for ast::ExceptHandler::ExceptHandler(handler) in node.handlers {
            self.expressions(handler.type_.as_deref())?;
            handler.name.iter().for_each(|name| self.unbind(name));
            self.block(&handler.body)?;
        }
        self.depth += FINALLY_DEPTH;
        self.block(node.finalbody)?;
        self.depth -= FINALLY_DEPTH;
        Ok(())
    }

    fn declare(&mut self, name: &str, range: TextRange, global: bool) -> Outcome {
        let scope = &self.scopes.all[self.current];
        let key = scope.mangle(name).into_owned();
        let word = if global { "global" } else { "nonlocal" };
        let (is_global, is_nonlocal) = (scope.globals.contains(&key), scope.nonlocals.contains_key(&key));
        let fault = if !global && scope.kind == Kind::Module {
            "nonlocal declaration not allowed at module level".into()
        } else if (global && is_nonlocal) || (!global && is_global) {
            format!("name '{name}' is nonlocal and global")
        } else if is_global || is_nonlocal || !scope.used.contains(&key) {
            self.mention(name);
            if global {
                self.scope().globals.insert(key);
            } else {
                self.scope().nonlocals.insert(key, range);
            }
            return Ok(());
        } else if scope.bound.get_index_of(&key).is_some_and(|index| index < scope.parameters) {
            format!("name '{name}' is parameter and {word}")
        } else if scope.bound.contains_key(&key) {
            format!("name '{name}' is assigned to before {word} declaration")
        } else {
            format!("name '{name}' is used prior to {word} declaration")
        };
        Err(self.file.invalid(range, fault))
    }

    fn annotated(&mut self, node: &'a ast::StmtAnnAssign) -> Outcome {
        let name = syntax::annotated_name(node);
        if let (Some(name), Kind::Class | Kind::Module) = (name, self.scope().kind) {
            self.scope().annotations.push((name, &node.annotation));
        }
        let scope = &self.scopes.all[self.current];
        if let Some(name) = name.filter(|_| scope.kind != Kind::Module) {
            let is_global = scope.globals.contains(&*scope.mangle(name));
            if is_global || scope.nonlocals.contains_key(&*scope.mangle(name)) {
                let word = if is_global { "global" } else { "nonlocal" };
                return Err(self.file.invalid(node.range, format!("annotated name '{name}' can't be {word}")));
            }
        }
        if node.target.is_name_expr() && node.value.is_none() && (name.is_none() || self.scope().kind == Kind::Module) {
            return Ok(());
        }
        self.expressions(std::iter::once(&*node.target).chain(node.value.as_deref()))
    }

    fn generic(
        &mut self,
        node: TextRange,
        parameters: &'a [ast::TypeParam],
        walk: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        if parameters.is_empty() || self.library {
            return walk(self);
        }
        self.within(node, Kind::TypeParameters, "", |this| {
            let mut needs_default = false;
            for TypeParameter { range, name, bound, default, .. } in parameters.iter().map(Into::into) {
                let key = this.mention(name);
                if this.scope().bindings(&key) > 0 {
                    return Err(this.file.invalid(range, format!("duplicate type parameter '{name}'")));
                }
                if needs_default && default.is_none() {
                    let title = format!("non-default type parameter '{name}' follows default type parameter");
                    return Err(this.file.invalid(range, title));
                }
                needs_default = default.is_some();
                this.bind(name);
                for part in bound.into_iter().chain(default) {
                    this.within(part.range(), Kind::Lazy, name, |this| this.expression(part))?;
                }
            }
            walk(this)
        })
    }

    fn annotations(&mut self, node: TextRange, name: &str, annotations: Vec<(&str, &'a Expr)>) -> Outcome {
        if annotations.is_empty() || self.library {
            return Ok(());
        }
        self.within(node, Kind::Lazy, name, |this| {
            if annotations.iter().any(|(_, value)| this.scopes.conditional.contains(&value.range())) {
                this.mention(EXECUTED);
            }
            this.expressions(annotations.iter().map(|&(_, value)| value))
        })
    }

    /// Ends the body of a class or module. The statements in `certain` have run when its annotations are read.
    fn body_annotations(&mut self, node: TextRange, certain: &[Stmt]) -> Outcome {
        let annotations = self.scope().annotations.clone();
        self.scopes.conditional.extend(annotations.iter().map(|(_, value)| value.range()));
        for statement in certain.iter().filter_map(Stmt::as_ann_assign_stmt) {
            self.scopes.conditional.remove(&statement.annotation.range());
        }
        self.mention("__annotations__");
        self.annotations(node, "__annotate__", annotations)
    }

    fn def(&mut self, def: Def<'a>) -> Outcome {
        self.bind(def.name);
        self.expressions(def.decorators)?;
        self.function(def)
    }

    fn function(&mut self, def: Def<'a>) -> Outcome {
        self.expressions(def.named().filter_map(|parameter| parameter.default.as_deref()))?;
        let outer = self.current;
        let takes_instance = self.scope().kind == Kind::Class
            && !def.has_decorator("staticmethod")
            && !def.has_decorator("classmethod")
            && !matches!(def.name, "__new__" | "__init_subclass__" | "__class_getitem__");
        self.generic(def.range, def.type_parameters, |this| {
            this.annotations(def.range, &format!("{}.__annotate__", def.name), def.annotations())?;
            this.within(def.range, Kind::Function, def.name, |this| {
                def.parameters().for_each(|parameter| this.bind(&parameter.arg));
                this.scope().parameters = def.parameters().count();
                this.scope().receiver = def.positional().next().filter(|_| takes_instance).map(|first| &*first.def.arg);
                match def.body {
                    Body::Statements(body) => this.block(body)?,
                    Body::Expression(body) => this.expression(body)?,
                }
                let stored = std::mem::take(&mut this.scope().stored);
                let all = &mut this.scopes.all[outer].stored;
                let at = if def.name == "__init__" { 0 } else { all.len() };
                all.splice(at..at, stored);
                if outer == Scopes::MODULE && this.scope().yields && !def.is_async && def.decorators.is_empty() {
                    this.scopes.generators.insert(def.name);
                    this.scopes.generators_clean_up |= this.scope().cleans_up;
                }
                Ok(())
            })
        })
    }

    fn class(&mut self, node: &'a ast::StmtClassDef) -> Outcome {
        self.bind(&node.name);
        self.expressions(&node.decorator_list)?;
        self.generic(node.range, &node.type_params, |this| {
            this.expressions(node.bases.iter().chain(node.keywords.iter().map(|keyword| &keyword.value)))?;
            this.within(node.range, Kind::Class, &node.name, |this| {
                this.scope().private = Some(&node.name);
                node.type_params.iter().for_each(|parameter| _ = this.mention(TypeParameter::from(parameter).name));
                this.block(&node.body)?;
                this.body_annotations(node.range, &node.body)
            })
        })
    }

    fn expressions(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Outcome {
        expressions.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn expression(&mut self, expression: &'a Expr) -> Outcome {
        self.deeper(expression.range(), |this| {
            this.expressions(syntax::operands(expression))?;
            this.own_part(expression)
        })
    }

    /// What an expression does beyond its operands.
    fn own_part(&mut self, expression: &'a Expr) -> Outcome {
        match expression {
            Expr::Name(node) => match node.ctx {
                ExprContext::Store => self.bind(&node.id),
                ExprContext::Del => self.unbind(&node.id),
                ExprContext::Load => {
                    self.mention(&node.id);
                    if &*node.id == "super" && !matches!(self.scope().kind, Kind::Class | Kind::Module) {
                        self.mention("__class__");
                    }
                }
            },
            Expr::Attribute(node) if node.ctx == ExprContext::Store => {
                if syntax::name_of(&node.value) == Some("self") && self.scope().kind != Kind::Class {
                    let class = self.scopes.nearest(self.current, |scope| scope.kind == Kind::Class);
                    self.scopes.all[class].static_attributes.insert(&node.attr);
                }
                let scope = self.scope();
                if scope.receiver.is_some() && scope.receiver == syntax::name_of(&node.value) {
                    scope.stored.push(scope.mangle(&node.attr).into_owned());
                }
            }
            Expr::NamedExpr(node) => self.named_expression(node)?,
            Expr::Yield(_) | Expr::YieldFrom(_) => self.scope().yields = true,
            Expr::Await(_) => self.awaits(),
            Expr::Lambda(node) => self.function(node.into())?,
            Expr::ListComp(ast::ExprListComp { range, elt, generators })
            | Expr::SetComp(ast::ExprSetComp { range, elt, generators }) => {
                self.comprehension(*range, Kind::Comprehension, generators, &[elt])?;
            }
            Expr::DictComp(node) => {
                self.comprehension(node.range, Kind::Comprehension, &node.generators, &[&node.key, &node.value])?;
            }
            Expr::GeneratorExp(node) => {
                self.comprehension(node.range, Kind::GeneratorExpression, &node.generators, &[&node.elt])?;
            }
            _ => {}
        }
        Ok(())
    }

    fn awaits(&mut self) {
        let frame = self.scopes.frame(self.current);
        self.scopes.all[frame].awaits = true;
    }

    /// `:=` binds outside any comprehensions.
    fn named_expression(&mut self, node: &ast::ExprNamedExpr) -> Outcome {
        let name = syntax::name_of(&node.target).unwrap_or_default();
        let key = self.mention(name);
        let inner = self.current;
        let owner = self.scopes.nearest(inner, |scope| !scope.kind.is_comprehension() || scope.owns(&key));
        let fault = match self.scopes.all[owner].kind {
            Kind::Class if owner != inner => "within a comprehension cannot be used in a class body".into(),
            Kind::Lazy | Kind::TypeParameters => "cannot be used within an annotation or a type definition".into(),
            kind if kind.is_comprehension() => format!("cannot rebind comprehension iteration variable '{name}'"),
            _ => {
                self.current = owner;
                self.bind(name);
                self.current = inner;
                return Ok(());
            }
        };
        Err(self.file.invalid(node.range, format!("assignment expression {fault}")))
    }

    fn comprehension(
        &mut self,
        node: TextRange,
        kind: Kind,
        clauses: &'a [ast::Comprehension],
        elements: &[&'a Expr],
    ) -> Outcome {
        let mut iterables: Vec<_> = clauses.iter().map(|clause| &clause.iter).collect();
        while let Some(part) = iterables.pop() {
            if part.is_named_expr_expr() {
                let title = "assignment expression cannot be used in a comprehension iterable expression";
                return Err(self.file.invalid(part.range(), title));
            }
            iterables.extend(syntax::operands(part));
        }
        self.expressions(clauses.first().map(|clause| &clause.iter))?;
        // Lowering recurses on the clauses.
        self.depth += clauses.len() as u32;
        self.within(node, kind, "<genexpr>", |this| {
            if clauses.iter().any(|clause| clause.is_async) {
                this.awaits();
            }
            this.expressions(clauses.iter().map(|clause| &clause.target))?;
            this.expressions(clauses.iter().skip(1).map(|clause| &clause.iter))?;
            this.expressions(clauses.iter().flat_map(|clause| &clause.ifs).chain(elements.iter().copied()))
        })?;
        self.depth -= clauses.len() as u32;
        Ok(())
    }

    fn pattern(&mut self, pattern: &'a Pattern) -> Outcome {
        let (mut name, mut values, mut inner): (_, &[Expr], Vec<&Pattern>) = (&None, &[], Vec::new());
        match pattern {
            Pattern::MatchValue(node) => values = std::slice::from_ref(&node.value),
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchSequence(ast::PatternMatchSequence { patterns, .. })
            | Pattern::MatchOr(ast::PatternMatchOr { patterns, .. }) => inner.extend(patterns),
            Pattern::MatchMapping(node) => {
                (name, values, inner) = (&node.rest, &node.keys, node.patterns.iter().collect())
            }
            Pattern::MatchClass(node) => {
                values = std::slice::from_ref(&node.cls);
                inner.extend(node.patterns.iter().chain(&node.kwd_patterns));
            }
            Pattern::MatchStar(node) => name = &node.name,
            Pattern::MatchAs(node) => (name, inner) = (&node.name, node.pattern.as_deref().into_iter().collect()),
        }
        name.iter().for_each(|name| self.bind(name));
        self.expressions(values)?;
        inner.into_iter().try_for_each(|pattern| self.deeper(pattern.range(), |this| this.pattern(pattern)))
    }
}
