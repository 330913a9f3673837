//! Python literals on a command line.

use num_bigint::BigInt;
use rustpython_parser::ast::{Expr, Stmt, UnaryOp};

use super::literal::Literal as Scalar;
use super::syntax::{self, File};

pub enum Literal {
    None,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    /// Code points, which may be surrogates.
    Str(Vec<u32>),
    Bytes(Vec<u8>),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Set(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
}

/// Reads `LITERAL` or `name=LITERAL`.
pub fn read_argument(text: &str) -> Option<(Option<String>, Literal)> {
    match &File::new("", text.trim()).parse().ok()?[..] {
        [Stmt::Expr(node)] => Some((None, literal(&node.value)?)),
        [Stmt::Assign(node)] if node.targets.len() == 1 => {
            Some((Some(syntax::name_of(&node.targets[0])?.into()), literal(&node.value)?))
        }
        _ => None,
    }
}

fn literal(expression: &Expr) -> Option<Literal> {
    let all = |items: &[Expr]| items.iter().map(literal).collect::<Option<Vec<_>>>();
    Some(match expression {
        Expr::List(node) => Literal::List(all(&node.elts)?),
        Expr::Tuple(node) => Literal::Tuple(all(&node.elts)?),
        Expr::Set(node) => Literal::Set(all(&node.elts)?),
        Expr::Dict(node) => {
            let entries =
                node.keys.iter().zip(&node.values).map(|(key, value)| literal(key.as_ref()?).zip(literal(value)));
            Literal::Dict(entries.collect::<Option<_>>()?)
        }
        Expr::UnaryOp(node) if node.op == UnaryOp::UAdd => literal(&node.operand)?,
        _ => match Scalar::of(expression)? {
            Scalar::None => Literal::None,
            Scalar::Bool(truth) => Literal::Bool(truth),
            Scalar::Int(int) => Literal::Int(int),
            Scalar::Float(real) => Literal::Float(real),
            Scalar::Str(points) => Literal::Str(points),
            Scalar::Bytes(bytes) => Literal::Bytes(bytes.into_iter().map(|byte| byte as u8).collect()),
            _ => return None,
        },
    })
}
