//! Compiles Python to standalone WebAssembly: sources in; stages, diagnostics and Wasm bytes out.

#![forbid(unsafe_code)]

mod diagnostic;
mod emit;
mod front;
mod ir;
mod lower;

pub use diagnostic::{Cause, Diagnostic, Excerpt};

/// A file, with the name that diagnostics and tracebacks give it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The files of a program.
pub trait Sources {
    /// The Python or IR file to compile. IR has a name that ends in `.mlir`.
    fn main(&self) -> &Source;

    /// A file beside the main one, such as `util.py` or `pkg/__init__.py`.
    fn sibling(&self, path: &str) -> Option<Source>;

    /// A replacement for a file of the built-in library, such as `modules/math.py`.
    fn library(&self, _path: &str) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Ast,
    Parsed,
    Linked,
    Optimized,
    Lowered,
    Wat,
    #[default]
    Wasm,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The stage to stop at.
    pub stage: Stage,
    /// `-O0`: run Python's data model as it is.
    pub unoptimized: bool,
    /// Leave function names and source text out of the module.
    pub strip: bool,
    /// Make this function an entry point, whatever else the file does.
    pub invoke: Option<String>,
    /// Check the IR after every pass.
    pub verify: bool,
}

/// The chosen stage: a Wasm module, or UTF-8 text.
pub fn compile(_sources: &dyn Sources, _options: &Options) -> Result<Vec<u8>, Vec<Diagnostic>> {
    Err(Vec::new())
}
