//! An annotation as text, in the spacing and quotes that CPython gives it.

use rustpython_parser::ast::{Constant, Expr, Operator, Ranged, UnaryOp};

use super::{File, name_of, operator_chain};

/// What is rare in an annotation is left as it was written.
pub fn unparse(file: &File, expression: &Expr) -> String {
    let text = |expression| unparse(file, expression);
    let listed = |items: &[Expr]| items.iter().map(|item| unparse(file, item)).collect::<Vec<_>>().join(", ");
    let bare_tuple = |items: &[Expr]| listed(items) + if items.len() == 1 { "," } else { "" };
    let is_primary = |value: &Expr| matches!(value, Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_));
    match expression {
        Expr::Name(node) => node.id.to_string(),
        Expr::Attribute(node) if is_primary(&node.value) => format!("{}.{}", text(&node.value), node.attr),
        Expr::Subscript(node) if is_primary(&node.value) => match &*node.slice {
            Expr::Tuple(key) if !key.elts.is_empty() => format!("{}[{}]", text(&node.value), bare_tuple(&key.elts)),
            key => format!("{}[{}]", text(&node.value), text(key)),
        },
        Expr::Call(node)
            if is_primary(&node.func) && !name_of(&node.func).is_some_and(|name| name.starts_with('<')) =>
        {
            let keywords = node.keywords.iter().map(|keyword| match &keyword.arg {
                Some(name) => format!("{name}={}", text(&keyword.value)),
                None => format!("**{}", text(&keyword.value)),
            });
            let arguments: Vec<_> = node.args.iter().map(text).chain(keywords).collect();
            format!("{}({})", text(&node.func), arguments.join(", "))
        }
        Expr::Tuple(node) => format!("({})", bare_tuple(&node.elts)),
        Expr::List(node) => format!("[{}]", listed(&node.elts)),
        Expr::Starred(node) if is_primary(&node.value) => format!("*{}", text(&node.value)),
        Expr::UnaryOp(node) if node.op == UnaryOp::USub && node.operand.is_constant_expr() => {
            format!("-{}", text(&node.operand))
        }
        Expr::BinOp(node) => {
            let (first, chain) = operator_chain(node);
            let members: Vec<_> = std::iter::once(first).chain(chain.iter().map(|link| &*link.right)).collect();
            let is_union = chain.iter().all(|link| link.op == Operator::BitOr)
                && members.iter().all(|member| is_primary(member) || member.is_constant_expr());
            if is_union {
                members.into_iter().map(text).collect::<Vec<_>>().join(" | ")
            } else {
                file.slice(node.range).into()
            }
        }
        Expr::Constant(node) => match &node.value {
            Constant::Int(value) => value.to_string(),
            Constant::Str(value) if !value.contains(|c: char| c.is_control() || c == char::MAX) => quoted(value),
            _ => file.slice(node.range).into(),
        },
        _ => file.slice(expression.range()).into(),
    }
}

fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\");
    if text.contains('\'') && !text.contains('"') {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', "\\'"))
    }
}
