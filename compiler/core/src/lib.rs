//! Compiles Python to standalone WebAssembly: sources in; stages, diagnostics and Wasm bytes out.

#![forbid(unsafe_code)]

mod boundary;
mod diagnostic;
mod emit;
mod eval;
mod front;
mod infer;
#[doc(hidden)]
pub mod inspect;
mod ir;
mod link;
mod lower;
mod package;
mod passes;

use std::borrow::Cow;

use front::Library;
use ir::{Module, Phase};

pub use diagnostic::{Cause, Diagnostic, Excerpt};
pub use package::{PackageFile, compile_package};
pub use passes::optional_passes;
pub use pydm_wasm_runtime::CPYTHON_LICENSE;
#[doc(hidden)]
pub use pydm_wasm_runtime::use_checkout;
#[doc(hidden)]
pub use {
    boundary::{Built, compile_library, compile_script, library_name},
    front::{Literal, read_argument},
};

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

    /// Like `sibling`, for the packages that are installed. The library's modules come before them.
    fn installed(&self, _path: &str) -> Option<Source> {
        None
    }

    /// Whether Python files lie in a folder such as `pkg/plugins`, which makes it a namespace package.
    fn has_folder(&self, _path: &str) -> bool {
        false
    }

    /// The file of the C extension at a path such as `pkg/_speedups`.
    fn extension(&self, _path: &str) -> Option<String> {
        None
    }

    /// A file of the library's modules, such as `modules/math.py`. The playground fetches them on demand.
    #[doc(hidden)]
    fn library(&self, path: &str) -> Option<Cow<'static, str>> {
        let files = pydm_wasm_runtime::module_files();
        files.binary_search_by_key(&path, |file| file.0).ok().map(|index| files[index].1.into())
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
    /// The package that the main file is a module of, as with `python -m`. Empty for a script.
    pub package: String,
    /// Refuse an installed package whose top level imports a missing module, rather than let that import raise.
    #[doc(hidden)]
    pub checks_packages: bool,
    /// Check the IR after every pass.
    pub verify: bool,
    /// Passes to skip, from [`optional_passes`].
    pub disabled_passes: Vec<String>,
    /// Infer as for a program whose reflection is too much for full precision, to test that.
    #[doc(hidden)]
    pub bounds_inference: bool,
    #[doc(hidden)]
    pub tests: Tests,
}

/// The modules that `pydm-wasm test` runs, by name.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Tests {
    pub is_running: bool,
    /// The module whose tests are collected.
    pub file: Option<String>,
    /// A failed `assert` in these shows its operands.
    pub explained: Vec<String>,
    /// The examples in their docstrings are compiled.
    pub documented: Vec<String>,
}

/// The chosen stage: a Wasm module, or UTF-8 text.
pub fn compile(sources: &dyn Sources, options: &Options) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let main = sources.main();
    let is_ir = main.name.ends_with(".mlir");
    if options.stage == Stage::Ast && !is_ir {
        return front::dump_ast(main).map(String::into_bytes);
    }
    let given = is_ir.then(|| read_ir(main, options.stage)).transpose().map_err(|fault| vec![fault])?;
    let module = match given {
        Some(module) if module.phase > Phase::Parsed => module,
        given => {
            let library = Library::load(sources).map_err(|fault| vec![fault])?;
            let parsed = given.map_or_else(|| front::parse_program(sources, options, &library), Ok)?;
            if options.stage == Stage::Parsed {
                return Ok(ir::text::print(&parsed).into_bytes());
            }
            let linked = checked(parsed, options).and_then(|parsed| link::link(parsed, library, options.verify));
            linked.map_err(|fault| vec![fault])?
        }
    };
    finish(module, options).map_err(|fault| vec![fault])
}

fn stage_of(phase: Phase) -> Stage {
    match phase {
        Phase::Parsed => Stage::Parsed,
        Phase::Linked => Stage::Linked,
        Phase::Optimized => Stage::Optimized,
        Phase::Lowered => Stage::Lowered,
    }
}

fn read_ir(source: &Source, wanted: Stage) -> Result<Module, Diagnostic> {
    let name = &source.name;
    let text = str::from_utf8(&source.bytes).map_err(|_| Diagnostic::invalid(format!("{name} is not UTF-8 text")))?;
    let module = ir::text::parse(name, text)?;
    ir::verify::verify(&module).map_err(|fault| Diagnostic::invalid(format!("{name} is not valid IR: {fault}")))?;
    if wanted < stage_of(module.phase) {
        let title = format!("{name} is past the stage `{}`", format!("{wanted:?}").to_lowercase());
        return Err(Diagnostic::invalid(title).help("each stage is made from the one before"));
    }
    Ok(module)
}

fn checked(module: Module, options: &Options) -> Result<Module, Diagnostic> {
    match options.verify.then(|| ir::verify::verify(&module)) {
        Some(Err(fault)) => Err(Diagnostic::internal(format!("invalid IR in {:?}, {fault}", module.phase))),
        _ => Ok(module),
    }
}

/// Takes a module from `linked` or later to the chosen stage.
fn finish(mut module: Module, options: &Options) -> Result<Vec<u8>, Diagnostic> {
    loop {
        module = checked(module, options)?;
        module = match module.phase {
            phase if stage_of(phase) == options.stage => return Ok(ir::text::print(&module).into_bytes()),
            Phase::Parsed | Phase::Linked => passes::optimize(module, options)?,
            Phase::Optimized => lower::lower(module, options.strip)?,
            Phase::Lowered => {
                let bytes = emit::emit(&module, options.strip)?;
                return if options.stage == Stage::Wat { emit::wat(&bytes).map(String::into_bytes) } else { Ok(bytes) };
            }
        };
    }
}
