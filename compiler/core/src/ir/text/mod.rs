//! The IR as MLIR-style text. `docs/ir.md` gives the syntax.
//!
//! Printing what was parsed from printed text gives that text again. Text without a `stage` attribute
//! is in PyDM's own dialect, which `pydm` brings into this IR.

mod attributes;
mod body;
mod cursor;
mod literals;
mod parse;
mod print;
mod print_body;
mod pydm;
#[cfg(test)]
mod tests;
mod words;

pub use parse::parse;
pub(super) use print::reachable_objects;
pub use print::{Printed, print, print_function, print_mapped};
pub(super) use print_body::Quoter;
pub(super) use words::phase_name;
pub use words::type_name;

/// Raised whenever text that an earlier compiler printed would be misread.
const VERSION: i64 = 1;
