//! The decorators of `pydmrtl/markers.py`.

use rustpython_parser::ast::{Constant, Expr};

use crate::front::syntax::{Def, name_of, string_of};
use crate::ir::{Inline, Traits};

/// The arguments of `@builtin(...)`.
#[derive(Default)]
pub struct Builtin {
    pub name: String,
    pub module: String,
    pub public: bool,
    pub is_final: bool,
    pub has_dict: bool,
}

impl Builtin {
    /// Something without the marker keeps its own name, and is not public.
    pub fn of(name: &str, decorators: &[Expr]) -> Self {
        let mut calls = decorators.iter().filter_map(Expr::as_call_expr);
        let Some(call) = calls.find(|call| name_of(&call.func) == Some("builtin")) else {
            return Self { name: name.into(), module: "builtins".into(), ..Self::default() };
        };
        let option = |name| call.keywords.iter().find(|keyword| keyword.arg.as_deref() == Some(name));
        let flag = |name| option(name)?.value.as_constant_expr().map(|flag| flag.value == Constant::Bool(true));
        let module = option("module").and_then(|module| string_of(&module.value)).unwrap_or("builtins");
        Self {
            name: call.args.first().and_then(string_of).unwrap_or(name).into(),
            module: module.into(),
            public: flag("public").unwrap_or(module == "builtins"),
            is_final: flag("final").unwrap_or(false),
            has_dict: flag("has_dict").unwrap_or(false),
        }
    }
}

/// A decorator's name and arguments.
pub fn spelling(decorator: &Expr) -> (Option<&str>, &[Expr]) {
    match decorator {
        Expr::Call(call) => (name_of(&call.func), &call.args),
        _ => (name_of(decorator), &[]),
    }
}

/// Applies a marker to a function's traits. False if the decorator is no such marker, or names no parameter.
pub fn mark(traits: &mut Traits, def: Def, decorator: &Expr) -> bool {
    let (name, arguments) = spelling(decorator);
    let bit = |argument| {
        let index = def.parameters().position(|parameter| Some(&*parameter.arg) == string_of(argument))?;
        1_u32.checked_shl(index as u32)
    };
    let Some(bits) = arguments.iter().try_fold(0, |bits, argument| Some(bits | bit(argument)?)) else { return false };
    match name {
        Some("inline") => traits.inline = Inline::Always,
        Some("outline") => traits.inline = Inline::Never,
        Some("split") => traits.split |= bits,
        Some("keyed") => traits.keyed |= bits,
        Some("fresh") => traits.fresh = true,
        Some("shared") => traits.shared = true,
        Some("variadic") if def.arguments.vararg.is_some() => traits.variadic = true,
        _ => return false,
    }
    true
}
