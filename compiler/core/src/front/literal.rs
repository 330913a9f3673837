//! Values that the source spells out.

use num_bigint::BigInt;
use rustpython_parser::ast::{Constant, Expr, UnaryOp};

use super::syntax::code_points;
use crate::ir::{Const, Heap, Object};

#[derive(Clone, Debug)]
pub enum Literal {
    Unbound,
    None,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Str(Vec<u32>),
    Bytes(Vec<u32>),
    Tuple(Vec<Literal>),
    /// The core library's class, function or instance of this name.
    Core(String),
}

impl Literal {
    pub fn of(expression: &Expr) -> Option<Self> {
        match expression {
            Expr::Constant(node) => Self::of_constant(&node.value),
            Expr::Tuple(node) => node.elts.iter().map(Self::of).collect::<Option<_>>().map(Self::Tuple),
            Expr::UnaryOp(node) => Self::of(&node.operand)?.unary(node.op),
            _ => None,
        }
    }

    pub fn of_constant(constant: &Constant) -> Option<Self> {
        Some(match constant {
            Constant::None => Self::None,
            Constant::Bool(value) => Self::Bool(*value),
            Constant::Int(value) => Self::Int(value.clone()),
            Constant::Float(value) => Self::Float(*value),
            Constant::Str(text) => Self::Str(code_points(text)),
            Constant::Bytes(bytes) => Self::Bytes(bytes.iter().copied().map(u32::from).collect()),
            Constant::Ellipsis => Self::Core("ELLIPSIS".into()),
            Constant::Tuple(_) | Constant::Complex { .. } => return None,
        })
    }

    pub fn unary(self, op: UnaryOp) -> Option<Self> {
        match (op, self) {
            (UnaryOp::USub, Self::Int(value)) => Some(Self::Int(-value)),
            (UnaryOp::Invert, Self::Int(value)) => Some(Self::Int(!value)),
            (UnaryOp::USub, Self::Float(value)) => Some(Self::Float(-value)),
            _ => None,
        }
    }

    /// `None` if it names something of the core library.
    pub fn intern(&self, heap: &mut Heap) -> Option<Const> {
        Some(match self {
            Self::Unbound => Const::Unbound,
            Self::None => Const::None,
            Self::Bool(value) => Const::Bool(*value),
            Self::Int(value) => heap.int(value.clone()),
            Self::Float(value) => Const::float(*value),
            Self::Str(units) => Const::Str(heap.intern_units(units)),
            Self::Bytes(units) => Const::Bytes(heap.intern_units(units)),
            Self::Tuple(items) => {
                let items = items.iter().map(|item| item.intern(heap)).collect::<Option<_>>()?;
                heap.add(Object::Tuple(items))
            }
            Self::Core(_) => return None,
        })
    }
}
