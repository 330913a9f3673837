//! What CPython's messages call an expression that cannot be assigned to.

use rustpython_parser::ast::{Constant, Expr, UnaryOp};

use crate::front::syntax::{FORMAT_STRING, TEMPLATE, name_of};

pub fn describe(expression: &Expr) -> &'static str {
    match expression {
        Expr::Call(call) if name_of(&call.func) == Some(FORMAT_STRING) => "f-string expression",
        Expr::Call(call) if name_of(&call.func) == Some(TEMPLATE) => "t-string expression",
        Expr::Call(_) => "function call",
        Expr::Constant(node) => match node.value {
            Constant::None => "None",
            Constant::Bool(true) => "True",
            Constant::Bool(false) => "False",
            Constant::Ellipsis => "ellipsis",
            _ => "literal",
        },
        Expr::Compare(_) => "comparison",
        Expr::Lambda(_) => "lambda",
        Expr::Starred(_) => "starred",
        Expr::Tuple(_) => "tuple",
        Expr::List(_) => "list",
        Expr::Dict(_) => "dict literal",
        Expr::Set(_) => "set display",
        Expr::ListComp(_) => "list comprehension",
        Expr::SetComp(_) => "set comprehension",
        Expr::DictComp(_) => "dict comprehension",
        Expr::GeneratorExp(_) => "generator expression",
        Expr::IfExp(_) => "conditional expression",
        Expr::NamedExpr(_) => "named expression",
        Expr::Await(_) => "await expression",
        Expr::Yield(_) | Expr::YieldFrom(_) => "yield expression",
        _ => "expression",
    }
}

/// Whether `target = value` is invalid, and looks like a comparison that lacks an `=`.
pub fn looks_compared(target: &Expr) -> bool {
    match target {
        Expr::Constant(node) => !matches!(node.value, Constant::None | Constant::Bool(_)),
        Expr::UnaryOp(node) => node.op != UnaryOp::Not,
        Expr::Call(_) | Expr::BinOp(_) | Expr::Dict(_) | Expr::Set(_) | Expr::Await(_) | Expr::NamedExpr(_) => true,
        Expr::ListComp(_) | Expr::SetComp(_) | Expr::DictComp(_) => true,
        _ => false,
    }
}
