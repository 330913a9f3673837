//! Python source to the `parsed` IR, and the library's declarations. Nothing else sees the Python parser.
//!
//! `syntax` gives a tree, `scopes` resolves its names and `build` makes functions of it. `program` does that
//! for the user's modules, and `library` for each part of the library when linking asks for it.

mod argument;
mod blockers;
mod boundary;
mod build;
mod finder;
mod library;
mod literal;
mod program;
mod refusals;
mod scopes;
mod syntax;
mod testing;
#[cfg(test)]
mod tests;

pub use argument::{Literal, read_argument};
pub use boundary::{Boundary, Flavor, read as read_boundary};
pub use library::{Library, code_object, declared_primitives};
pub use program::parse_program;

use crate::{Diagnostic, Source};

/// The `ast` stage.
pub fn dump_ast(source: &Source) -> Result<String, Vec<Diagnostic>> {
    let body = syntax::File::decode(source).and_then(|file| file.parse()).map_err(|error| vec![error])?;
    Ok(syntax::dump(&body))
}
