//! Checks that a module is well formed, so that later stages need not.
//!
//! Python types convert implicitly, so types are compared only by their `Class`. Unreachable blocks are
//! ignored. A message quotes the culprit under the names that `text::print` gives:
//!
//! ```text
//! in @total, ^bb2:
//!   %7 = addi %3, %9 : i32
//!   the definition of %9 does not dominate this use
//! ```

mod flow;
mod records;
#[cfg(test)]
mod tests;
mod typing;

use super::cfg::Cfg;
use super::text::Quoter;
use super::{BlockId, Function, Module, Value};

pub fn verify(module: &Module) -> Result<(), String> {
    records::check(module)?;
    module.funcs.values().try_for_each(|function| verify_function(module, function))
}

pub fn verify_function(module: &Module, function: &Function) -> Result<(), String> {
    let in_function = |problem: String| format!("in @{}: {problem}", function.name);
    flow::check_indices(function).map_err(in_function)?;
    records::check_header(module, function).map_err(in_function)?;
    let cfg = Cfg::new(function);
    flow::check(module, function, &cfg).and_then(|()| typing::check(module, function, &cfg)).map_err(|fault| {
        let quoter = Quoter::new(module, function);
        let problem = match fault.problem.value {
            Some(value) => fault.problem.text.replacen('%', &quoter.value(value), 1),
            None => fault.problem.text,
        };
        let (block, line) = (quoter.block(fault.block), quoter.line(fault.block, fault.index));
        format!("in @{}, {block}:\n  {line}\n  {problem}", function.name)
    })
}

struct Problem {
    /// A `%` in it stands for `value`.
    text: String,
    value: Option<Value>,
}

impl Problem {
    fn about(value: Value, text: impl Into<String>) -> Self {
        Self { text: text.into(), value: Some(value) }
    }

    /// An index past the block's instructions means its terminator.
    fn at(self, block: BlockId, index: usize) -> Fault {
        Fault { block, index, problem: self }
    }
}

impl<T: Into<String>> From<T> for Problem {
    fn from(text: T) -> Self {
        Self { text: text.into(), value: None }
    }
}

struct Fault {
    block: BlockId,
    index: usize,
    problem: Problem,
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}
