//! Reads the declarations in `pydmrtl/primitives/`.

use rustpython_parser::ast::{self, Expr, Operator, Ranged, Stmt};

use super::outline::Outline;
use crate::Diagnostic;
use crate::front::syntax::{Def, File, name_of};
use crate::ir::primitives::{Annotation, Container, Primitive};
use crate::ir::{Effects, Type};

pub const FOLDER: &str = "pydmrtl/primitives/";

/// The primitives of the embedded library. `Library::load` reports any mistake in their files.
pub fn declared_primitives() -> Vec<Primitive> {
    let mut found = Vec::new();
    for (path, text) in pydm_wasm_runtime::core_files().iter().filter(|(path, _)| path.starts_with(FOLDER)) {
        let file = File::new(path, &Outline::of(text, true).text);
        let body = file.parse().unwrap_or_default();
        found.extend(body.iter().filter_map(Stmt::as_function_def_stmt).flat_map(|def| declare(&file, def.into())));
    }
    found
}

pub fn declare(file: &File, def: Def) -> Result<Primitive, Diagnostic> {
    let read = |expression: Option<&Expr>| {
        let range = expression.map_or(def.range, Ranged::range);
        expression.and_then(annotation).ok_or_else(|| file.invalid(range, "a primitive cannot have this annotation"))
    };
    let parameters = def.parameters().map(|parameter| read(parameter.annotation.as_deref()));
    let (returns, may_be_unbound) = match def.returns {
        Some(Expr::BinOp(ast::ExprBinOp { left, op: Operator::BitOr, right, .. }))
            if name_of(right) == Some("Missing") =>
        {
            (Some(&**left), true)
        }
        returns => (returns, false),
    };
    let never_returns = returns.and_then(name_of) == Some("NoReturn");
    let result = if never_returns { Annotation::Plain(Type::NONE) } else { read(returns)? };
    let fallible = def.has_decorator("fallible");
    let allocates = fallible || def.has_decorator("allocates");
    let kinds =
        [("writes", Effects::READS | Effects::WRITES), ("reads", Effects::READS), ("pure", Effects::PURE)].into_iter();
    let mut kinds = kinds.filter(|(marker, _)| def.has_decorator(marker));
    let (_, base) = kinds.next().ok_or_else(|| file.invalid(def.range, "expected `@pure`, `@reads` or `@writes`"))?;
    // No primitive checks its arguments, so each is valid only where its caller put it.
    let mut effects = base | Effects::GUARDED;
    if fallible {
        effects = effects | Effects::RAISES;
    }
    if allocates && matches!(result, Annotation::Holds(..)) {
        effects = effects | Effects::CREATES;
    }
    let (name, parameters) = (def.name.into(), parameters.collect::<Result<_, _>>()?);
    Ok(Primitive { name, parameters, result, may_be_unbound, effects, allocates, fallible, never_returns })
}

fn annotation(expression: &Expr) -> Option<Annotation> {
    let plain = match expression {
        Expr::Constant(node) if node.value.is_none() => Type::NONE,
        Expr::Name(node) => match &*node.id {
            "Small" => Type::SMALL,
            "int" => Type::INT,
            "float" => Type::REAL,
            "bool" => Type::BOOL,
            "str" => Type::STR,
            "bytes" => Type::BYTES,
            "object" | "Any" => Type::OBJECT,
            name => return name.parse().ok().map(Annotation::Variable),
        },
        Expr::BinOp(node) if node.op == Operator::BitOr => {
            Type::Py(annotation(&node.left)?.ty().kinds() | annotation(&node.right)?.ty().kinds())
        }
        Expr::Subscript(node) => {
            let container = match name_of(&node.value)? {
                "list" => Container::List,
                "tuple" => Container::Tuple,
                "dict" => Container::Dict,
                "set" => Container::Set,
                "frozenset" => Container::FrozenSet,
                _ => return None,
            };
            let items = node.slice.as_tuple_expr().map_or(std::slice::from_ref(&*node.slice), |items| &items.elts);
            let items = items.iter().filter(|item| !item.as_constant_expr().is_some_and(|c| c.value.is_ellipsis()));
            return Some(Annotation::Holds(container, items.map(annotation).collect::<Option<_>>()?));
        }
        _ => return None,
    };
    Some(Annotation::Plain(plain))
}
