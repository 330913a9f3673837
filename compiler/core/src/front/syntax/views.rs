//! Uniform views of nodes that the tree keeps apart.

use rustpython_parser::ast::{self, Constant, Expr, Ranged, Stmt};
use rustpython_parser::text_size::TextRange;

use super::WITH_DEFAULT;
use crate::ir::Signature;

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Statements(&'a [Stmt]),
    Expression(&'a Expr),
}

/// A `def`, an `async def` or a lambda.
#[derive(Clone, Copy)]
pub struct Def<'a> {
    pub range: TextRange,
    pub name: &'a str,
    pub arguments: &'a ast::Arguments,
    pub body: Body<'a>,
    pub decorators: &'a [Expr],
    pub returns: Option<&'a Expr>,
    pub type_parameters: &'a [ast::TypeParam],
    pub is_async: bool,
}

macro_rules! def_from_statement {
    ($node:ty, $is_async:literal) => {
        impl<'a> From<&'a $node> for Def<'a> {
            fn from(node: &'a $node) -> Self {
                Self {
                    range: node.range,
                    name: &node.name,
                    arguments: &node.args,
                    body: Body::Statements(&node.body),
                    decorators: &node.decorator_list,
                    returns: node.returns.as_deref(),
                    type_parameters: &node.type_params,
                    is_async: $is_async,
                }
            }
        }
    };
}

def_from_statement!(ast::StmtFunctionDef, false);
def_from_statement!(ast::StmtAsyncFunctionDef, true);

impl<'a> From<&'a ast::ExprLambda> for Def<'a> {
    fn from(node: &'a ast::ExprLambda) -> Self {
        Self {
            range: node.range,
            name: "<lambda>",
            arguments: &node.args,
            body: Body::Expression(&node.body),
            decorators: &[],
            returns: None,
            type_parameters: &[],
            is_async: false,
        }
    }
}

impl<'a> Def<'a> {
    pub fn positional(self) -> impl Iterator<Item = &'a ast::ArgWithDefault> {
        self.arguments.posonlyargs.iter().chain(&self.arguments.args)
    }

    /// The parameters other than `*args` and `**kwargs`.
    pub fn named(self) -> impl Iterator<Item = &'a ast::ArgWithDefault> {
        self.positional().chain(&self.arguments.kwonlyargs)
    }

    /// In the order of `abi::signature`.
    pub fn parameters(self) -> impl Iterator<Item = &'a ast::Arg> {
        let rest = [&self.arguments.vararg, &self.arguments.kwarg].into_iter().filter_map(Option::as_deref);
        self.named().map(|parameter| &parameter.def).chain(rest)
    }

    /// In the order of `__annotations__`, where CPython has the positional-only parameters second.
    pub fn annotations(self) -> Vec<(&'a str, &'a Expr)> {
        let ast::Arguments { posonlyargs, args, vararg, kwonlyargs, kwarg, .. } = self.arguments;
        let parameters = args.iter().chain(posonlyargs).map(|parameter| &parameter.def).chain(vararg.as_deref());
        let parameters = parameters.chain(kwonlyargs.iter().map(|parameter| &parameter.def)).chain(kwarg.as_deref());
        let annotated = parameters.filter_map(|parameter| Some((&*parameter.arg, parameter.annotation.as_deref()?)));
        annotated.chain(self.returns.map(|returns| ("return", returns))).collect()
    }

    pub fn has_decorator(self, name: &str) -> bool {
        self.decorators.iter().any(|decorator| name_of(decorator) == Some(name))
    }

    /// Without a docstring or captures, and with the name as its qualified name.
    pub fn signature(self) -> Signature {
        Signature {
            name: self.name.into(),
            qualname: self.name.into(),
            parameters: self.parameters().map(|parameter| parameter.arg.to_string()).collect(),
            positional: self.positional().count() as u32,
            positional_only: self.arguments.posonlyargs.len() as u32,
            keyword_only: self.arguments.kwonlyargs.len() as u32,
            var_positional: self.arguments.vararg.is_some(),
            var_keyword: self.arguments.kwarg.is_some(),
            ..Signature::default()
        }
    }
}

pub fn name_of(expression: &Expr) -> Option<&str> {
    expression.as_name_expr().map(|name| name.id.as_str())
}

pub fn string_of(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Constant(ast::ExprConstant { value: Constant::Str(text), .. }) => Some(text),
        _ => None,
    }
}

/// Whether this is `name` or `typing.name`.
pub fn is_typing_name(expression: &Expr, name: &str) -> bool {
    match expression {
        Expr::Attribute(attribute) => name_of(&attribute.value) == Some("typing") && &*attribute.attr == name,
        _ => name_of(expression) == Some(name),
    }
}

/// In library code: whether the statement is only there for the type checker.
pub fn is_for_type_checker(statement: &Stmt) -> bool {
    let is_typing = |module: &str| matches!(module, "typing" | "collections.abc" | "__future__");
    match statement {
        Stmt::Import(import) => import.names.iter().all(|alias| is_typing(&alias.name)),
        Stmt::ImportFrom(import) => import.module.as_deref().is_some_and(is_typing),
        Stmt::FunctionDef(def) => Def::from(def).has_decorator("overload"),
        Stmt::TypeAlias(_) => true,
        _ => false,
    }
}

pub fn imports_core(import: &ast::StmtImportFrom) -> bool {
    import.module.as_deref().is_some_and(|module| module.split('.').next() == Some("pydmrtl"))
}

/// The name that an import binds.
pub fn bound_name(alias: &ast::Alias) -> &str {
    alias.asname.as_deref().or(alias.name.split('.').next()).unwrap_or_default()
}

/// The name that an annotated assignment gives an annotation.
pub fn annotated_name(node: &ast::StmtAnnAssign) -> Option<&str> {
    // The parser calls `(x): T` simple too.
    name_of(&node.target).filter(|_| node.target.start() == node.start())
}

pub struct TypeParameter<'a> {
    pub range: TextRange,
    pub name: &'a str,
    pub stars: usize,
    pub bound: Option<&'a Expr>,
    pub default: Option<&'a Expr>,
}

impl<'a> From<&'a ast::TypeParam> for TypeParameter<'a> {
    fn from(parameter: &'a ast::TypeParam) -> Self {
        let (written, stars, bound) = match parameter {
            ast::TypeParam::TypeVar(node) => (&node.name, 0, node.bound.as_deref()),
            ast::TypeParam::TypeVarTuple(node) => (&node.name, 1, None),
            ast::TypeParam::ParamSpec(node) => (&node.name, 2, None),
        };
        let (bound, default) = match bound {
            Some(Expr::Call(call)) if name_of(&call.func) == Some(WITH_DEFAULT) => {
                (call.args.iter().rev().nth(1), call.args.last())
            }
            bound => (bound, None),
        };
        let name = written.trim_start_matches('*');
        Self { range: parameter.range(), name, stars: stars + written.len() - name.len(), bound, default }
    }
}

/// A `try` with `except` clauses or with `except*` clauses.
#[derive(Clone, Copy)]
pub struct Try<'a> {
    pub body: &'a [Stmt],
    pub handlers: &'a [ast::ExceptHandler],
    pub orelse: &'a [Stmt],
    pub finalbody: &'a [Stmt],
    pub is_star: bool,
}

pub fn try_of(statement: &Stmt) -> Option<Try<'_>> {
    match statement {
        Stmt::Try(ast::StmtTry { body, handlers, orelse, finalbody, .. })
        | Stmt::TryStar(ast::StmtTryStar { body, handlers, orelse, finalbody, .. }) => {
            Some(Try { body, handlers, orelse, finalbody, is_star: statement.is_try_star_stmt() })
        }
        _ => None,
    }
}

/// A body's docstring, with its common indentation removed as CPython's compiler does.
pub fn docstring(body: &[Stmt]) -> Option<String> {
    let mut lines: Vec<String> = Vec::new();
    for line in string_of(&body.first()?.as_expr_stmt()?.value)?.split('\n') {
        let (mut expanded, mut column) = (String::new(), 0);
        for c in line.chars() {
            let (shown, width) = if c == '\t' { (' ', 8 - column % 8) } else { (c, 1) };
            expanded.extend(std::iter::repeat_n(shown, width));
            column += width;
        }
        lines.push(expanded);
    }
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = lines[1..].iter().filter(|line| indent(line) < line.len()).map(|line| indent(line)).min();
    let margins = std::iter::once(usize::MAX).chain(std::iter::repeat(margin.unwrap_or(0)));
    let lines: Vec<_> = lines.iter().zip(margins).map(|(line, margin)| &line[indent(line).min(margin)..]).collect();
    Some(lines.join("\n"))
}

/// The leftmost operand of a chain such as `a + b + c`, and the operations that follow, in order.
pub fn operator_chain(mut last: &ast::ExprBinOp) -> (&Expr, Vec<&ast::ExprBinOp>) {
    let mut chain = vec![last];
    while let Expr::BinOp(earlier) = &*last.left {
        chain.push(earlier);
        last = earlier;
    }
    chain.reverse();
    (&last.left, chain)
}

/// An `if` with its `elif`s, and the final `else`.
pub fn if_chain(mut clause: &ast::StmtIf) -> (Vec<&ast::StmtIf>, &[Stmt]) {
    let mut chain = vec![clause];
    while let [Stmt::If(next)] = &clause.orelse[..] {
        chain.push(next);
        clause = next;
    }
    (chain, &clause.orelse)
}

/// The operands of an expression. For one with a scope of its own, there are none.
pub fn operands(expression: &Expr) -> Vec<&Expr> {
    match expression {
        Expr::BinOp(node) => {
            let (first, chain) = operator_chain(node);
            std::iter::once(first).chain(chain.into_iter().map(|link| &*link.right)).collect()
        }
        Expr::BoolOp(ast::ExprBoolOp { values: items, .. })
        | Expr::JoinedStr(ast::ExprJoinedStr { values: items, .. })
        | Expr::Set(ast::ExprSet { elts: items, .. })
        | Expr::List(ast::ExprList { elts: items, .. })
        | Expr::Tuple(ast::ExprTuple { elts: items, .. }) => items.iter().collect(),
        Expr::UnaryOp(ast::ExprUnaryOp { operand: value, .. })
        | Expr::NamedExpr(ast::ExprNamedExpr { value, .. })
        | Expr::Await(ast::ExprAwait { value, .. })
        | Expr::YieldFrom(ast::ExprYieldFrom { value, .. })
        | Expr::FormattedValue(ast::ExprFormattedValue { value, .. })
        | Expr::Attribute(ast::ExprAttribute { value, .. })
        | Expr::Starred(ast::ExprStarred { value, .. }) => vec![value],
        Expr::IfExp(node) => vec![&node.test, &node.body, &node.orelse],
        Expr::Dict(node) => node.keys.iter().flatten().chain(&node.values).collect(),
        Expr::Yield(node) => node.value.as_deref().into_iter().collect(),
        Expr::Compare(node) => std::iter::once(&*node.left).chain(&node.comparators).collect(),
        Expr::Call(node) => {
            let keywords = node.keywords.iter().map(|keyword| &keyword.value);
            std::iter::once(&*node.func).chain(&node.args).chain(keywords).collect()
        }
        Expr::Subscript(node) => vec![&node.value, &node.slice],
        Expr::Slice(node) => [&node.lower, &node.upper, &node.step].into_iter().filter_map(Option::as_deref).collect(),
        Expr::Lambda(_)
        | Expr::ListComp(_)
        | Expr::SetComp(_)
        | Expr::DictComp(_)
        | Expr::GeneratorExp(_)
        | Expr::Constant(_)
        | Expr::Name(_) => Vec::new(),
    }
}

/// The blocks of a compound statement that run in its own scope.
pub fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::For(ast::StmtFor { body, orelse, .. })
        | Stmt::AsyncFor(ast::StmtAsyncFor { body, orelse, .. })
        | Stmt::While(ast::StmtWhile { body, orelse, .. })
        | Stmt::If(ast::StmtIf { body, orelse, .. }) => vec![body, orelse],
        Stmt::With(ast::StmtWith { body, .. }) | Stmt::AsyncWith(ast::StmtAsyncWith { body, .. }) => vec![body],
        Stmt::Match(node) => node.cases.iter().map(|case| &case.body[..]).collect(),
        Stmt::Try(ast::StmtTry { body, handlers, orelse, finalbody, .. })
        | Stmt::TryStar(ast::StmtTryStar { body, handlers, orelse, finalbody, .. }) => {
            let handlers = handlers.iter().map(|ast::ExceptHandler::ExceptHandler(handler)| &handler.body[..]);
            [&body[..], orelse, finalbody].into_iter().chain(handlers).collect()
        }
        _ => Vec::new(),
    }
}
