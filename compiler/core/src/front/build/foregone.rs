//! Tests whose outcome is known before the program runs, and what the names in them stand for.
//!
//! A branch that cannot be taken imports nothing, so `if TYPE_CHECKING: import numpy` does not compile numpy.

use rustpython_parser::ast::{self, CmpOp, Expr, Ranged, UnaryOp};

use super::{Builder, Origin};
use crate::front::finder::Found;
use crate::front::scopes::Scopes;
use crate::front::syntax::{name_of, string_of};

/// `sys.version_info`, with a number for its release level.
const VERSION: [u32; 4] = [3, 14, 0, u32::MAX];
/// The built-in functions whose calls the front end looks at.
const SPECIAL_BUILTINS: [&str; 5] = ["__import__", "dir", "locals", "type", "vars"];

impl Builder<'_, '_> {
    /// The full name, such as `threading.Thread`, of something that surely comes from the library.
    pub(super) fn meaning(&mut self, expression: &Expr) -> Option<String> {
        let name = match expression {
            _ if self.is_ours() => return None,
            Expr::Name(node) => &node.id,
            Expr::Attribute(node) => return Some(format!("{}.{}", self.meaning(&node.value)?, node.attr)),
            _ => return None,
        };
        let meaning = self.scopes.meaning(self.frame.scope, name)?;
        match meaning.split('.').next()? {
            "" => None,
            "builtins" => (SPECIAL_BUILTINS.contains(&name.as_str()) && !self.may_be_starred(name)).then_some(meaning),
            top => (!self.is_dead && matches!(self.finder.find(top), Found::Library)).then_some(meaning),
        }
    }

    /// Whether an `import *` may have bound a name that is also a built-in one.
    pub(super) fn may_be_starred(&mut self, name: &str) -> bool {
        self.starred.iter().any(|module| self.finder.may_export(module, name))
    }

    pub(super) fn foregone(&mut self, test: &Expr) -> Option<bool> {
        // The user's tests may patch `sys.version_info`, or give `TYPE_CHECKING` a meaning of their own.
        let is_borrowed = matches!(self.origin, Origin::Installed | Origin::CPython);
        match test {
            Expr::UnaryOp(node) if node.op == UnaryOp::Not => self.foregone(&node.operand).map(|holds| !holds),
            Expr::Name(ast::ExprName { id: name, .. }) | Expr::Attribute(ast::ExprAttribute { attr: name, .. })
                if name == "TYPE_CHECKING" =>
            {
                (is_borrowed || self.meaning(test).as_deref() == Some("typing.TYPE_CHECKING")).then_some(false)
            }
            Expr::Compare(node) => match (&node.ops[..], &node.comparators[..]) {
                ([CmpOp::Eq], [right]) if string_of(right) == Some("__main__") => {
                    let is_own_name = self.scopes.meaning(self.frame.scope, "__name__").is_some()
                        || is_borrowed && self.frame.scope == Scopes::MODULE;
                    (name_of(&node.left) == Some("__name__") && is_own_name && self.unit?.name != "__main__")
                        .then_some(false)
                }
                ([op], [right]) if is_borrowed => self.compare_version(&node.left, *op, right),
                _ => None,
            },
            _ => None,
        }
    }

    fn compare_version(&mut self, left: &Expr, op: CmpOp, right: &Expr) -> Option<bool> {
        let (whole, part) = match left {
            Expr::Subscript(node) => (&*node.value, self.file.slice(node.slice.range())),
            _ => (left, ":"),
        };
        let (ours, numbers) = match (part, right) {
            (":", Expr::Tuple(tuple)) if tuple.elts.len() < VERSION.len() => (&VERSION[..], &tuple.elts[..]),
            (":2", Expr::Tuple(tuple)) => (&VERSION[..2], &tuple.elts[..]),
            (":3", Expr::Tuple(tuple)) => (&VERSION[..3], &tuple.elts[..]),
            ("0", _) => (&VERSION[..1], std::slice::from_ref(right)),
            _ => return None,
        };
        let theirs: Option<Vec<u32>> = numbers.iter().map(|item| self.file.slice(item.range()).parse().ok()).collect();
        let order = ours.cmp(&theirs?);
        let holds = match op {
            CmpOp::Eq => order.is_eq(),
            CmpOp::NotEq => order.is_ne(),
            CmpOp::Lt => order.is_lt(),
            CmpOp::LtE => order.is_le(),
            CmpOp::Gt => order.is_gt(),
            CmpOp::GtE => order.is_ge(),
            _ => return None,
        };
        (self.meaning(whole)? == "sys.version_info").then_some(holds)
    }
}
