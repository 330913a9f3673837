//! The values of the core's constants and defaults.

use num_traits::ToPrimitive;
use rustpython_parser::ast::{self, Expr, Operator, Ranged};

use super::classes::Member;
use super::{Core, Symbol};
use crate::Diagnostic;
use crate::front::literal::Literal;
use crate::front::syntax::name_of;

/// Stops a constant that is defined by way of itself.
const MAX_DEPTH: u32 = 64;

impl Core {
    pub fn evaluate(&self, file: usize, expression: &Expr) -> Result<Literal, Diagnostic> {
        let error = || self.error(file, expression.range(), "this is not a constant of the core");
        self.fold(file, expression, 0).ok_or_else(error)
    }

    /// The class in `SomeCoreClass()`.
    pub fn instantiated(&self, file: usize, expression: &Expr) -> Option<usize> {
        let call = expression.as_call_expr().filter(|call| call.args.is_empty())?;
        if let (_, &Symbol::Class(class)) = self.lookup(file, name_of(&call.func)?)? { Some(class) } else { None }
    }

    /// `ord("x")`, which is the library's way to spell a character.
    pub fn character(call: &ast::ExprCall) -> Option<Literal> {
        match (name_of(&call.func)?, Literal::of(call.args.first()?)?) {
            ("ord", Literal::Str(units)) if units.len() == 1 => Some(Literal::Int(units[0].into())),
            _ => None,
        }
    }

    pub(super) fn check_constants(&self) -> Result<(), Diagnostic> {
        for symbol in self.symbols.values() {
            if let Symbol::Constant { file, value, .. } = symbol
                && self.instantiated(*file, value).is_none()
            {
                self.evaluate(*file, value)?;
            }
        }
        for member in self.classes.iter().flat_map(|class| class.members.values()) {
            if let Member::Constant(file, value) = member {
                self.evaluate(*file, unwrap_method(value).1)?;
            }
        }
        for function in self.functions.values() {
            for default in function.def().named().filter_map(|parameter| parameter.default.as_deref()) {
                self.evaluate(function.file, default)?;
            }
        }
        Ok(())
    }

    fn fold(&self, file: usize, expression: &Expr, depth: u32) -> Option<Literal> {
        let fold = |file, expression| (depth < MAX_DEPTH).then(|| self.fold(file, expression, depth + 1))?;
        match expression {
            Expr::Constant(node) => Literal::of_constant(&node.value),
            Expr::Tuple(node) => {
                node.elts.iter().map(|item| fold(file, item)).collect::<Option<_>>().map(Literal::Tuple)
            }
            Expr::UnaryOp(node) => fold(file, &node.operand)?.unary(node.op),
            Expr::BinOp(node) => binary(node.op, fold(file, &node.left)?, fold(file, &node.right)?),
            Expr::Call(node) => Self::character(node),
            Expr::Name(node) => match self.lookup(file, &node.id)? {
                (_, Symbol::Unbound) => Some(Literal::Unbound),
                (name, Symbol::Function | Symbol::Class(_)) => Some(Literal::Core(name.into())),
                (name, Symbol::Constant { file, value, variable: false }) => match self.instantiated(*file, value) {
                    Some(_) => Some(Literal::Core(name.into())),
                    None => fold(*file, value),
                },
                _ => None,
            },
            _ => None,
        }
    }
}

/// Splits `classmethod(f)` or `staticmethod(f)`.
pub(super) fn unwrap_method(value: &Expr) -> (Option<&str>, &Expr) {
    match value.as_call_expr().map(|call| (name_of(&call.func), &call.args[..])) {
        Some((wrapper @ Some("classmethod" | "staticmethod"), [function])) => (wrapper, function),
        _ => (None, value),
    }
}

fn binary(op: Operator, left: Literal, right: Literal) -> Option<Literal> {
    match (left, right) {
        (Literal::Int(a), Literal::Int(b)) => Some(Literal::Int(match op {
            Operator::Add => a + b,
            Operator::Sub => a - b,
            Operator::Mult => a * b,
            Operator::Pow => a.pow(b.to_u16()?.into()),
            Operator::LShift => a << b.to_u16()?,
            Operator::RShift => a >> b.to_u16()?,
            Operator::BitOr => a | b,
            Operator::BitAnd => a & b,
            _ => return None,
        })),
        (Literal::Float(a), Literal::Float(b)) => {
            let value = match op {
                Operator::Add => a + b,
                Operator::Sub => a - b,
                Operator::Mult => a * b,
                Operator::Div => a / b,
                _ => return None,
            };
            // The sign of a computed NaN depends on the machine.
            Some(Literal::Float(if value.is_nan() { f64::NAN } else { value }))
        }
        _ => None,
    }
}
