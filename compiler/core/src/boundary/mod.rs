//! Compiles a program as a library: a module whose functions a host calls. `docs/abi.md` gives the contract.
//!
//! The code between the host and the user's functions is generated Python, which takes the place of the library's
//! `_exports` module. Inference then specialises it with the rest, and drops what a signature does not need.

mod calls;
mod codecs;
mod source;

use std::borrow::Cow;

use pydm_wasm_runtime::boundary::{Interface, SECTION, Shape};
use wasm_encoder::{CustomSection, Section};

use crate::front::{self, Boundary, Library};
use crate::ir::{self, Const, Entry, Module};
use crate::{Diagnostic, Options, Source, Sources, Stage, link};

const GLUE_FILE: &str = "modules/_exports.py";

/// A library module, or the text of the stage that `Options` asked for.
pub struct Built {
    pub bytes: Vec<u8>,
    /// With its documentation, even if the module is stripped.
    pub interface: Interface,
}

/// Serves the generated code to the linker.
struct WithGlue<'a> {
    sources: &'a dyn Sources,
    glue: String,
    units: Vec<String>,
}

impl Sources for WithGlue<'_> {
    fn main(&self) -> &Source {
        self.sources.main()
    }

    fn sibling(&self, _: &str) -> Option<Source> {
        None
    }

    fn library(&self, path: &str) -> Option<Cow<'static, str>> {
        if path == GLUE_FILE {
            return Some(self.glue.clone().into());
        }
        // Library code may import only what the library has. The linker gives it the user's module of that name.
        let is_users = || self.units.iter().any(|name| path == format!("modules/{}.py", name.replace('.', "/")));
        self.sources.library(path).or_else(|| is_users().then_some("".into()))
    }
}

/// The name under which a library runs, and which its package's files have.
pub fn library_name(sources: &dyn Sources) -> String {
    let mut parts = sources.main().name.rsplit(['/', '\\']).map(|part| part.strip_suffix(".py").unwrap_or(part));
    let stem = parts.find(|part| !matches!(*part, "__init__" | "__main__" | "" | "." | "..")).unwrap_or("library");
    stem.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}

/// Compiles the main file as a module that is imported, and exports its functions and classes.
pub fn compile_library(sources: &dyn Sources, options: &Options) -> Result<Built, Vec<Diagnostic>> {
    build(sources, options, false)
}

/// Compiles the main file as a program, in a library without exports. Its host sees how the program ends.
pub fn compile_script(sources: &dyn Sources, options: &Options) -> Result<Vec<u8>, Vec<Diagnostic>> {
    build(sources, options, true).map(|built| built.bytes)
}

fn build(sources: &dyn Sources, options: &Options, is_script: bool) -> Result<Built, Vec<Diagnostic>> {
    let main = sources.main();
    if main.name.ends_with(".mlir") {
        return Err(vec![Diagnostic::invalid(format!("a library needs Python source, and {} is IR", main.name))]);
    }
    let one = |fault| vec![fault];
    let mut parsed = front::parse_program(sources, options, &Library::load(sources).map_err(one)?)?;
    let boundary = if is_script { Boundary::default() } else { front::read_boundary(&parsed, &options.package)? };
    let (glue, exports) = calls::generate(&boundary, is_script);
    parsed.entries = exports.into_iter().map(|name| Entry { name, parameters: Vec::new(), required: 0 }).collect();
    let mut bytes = match options.stage {
        Stage::Ast => front::dump_ast(main)?.into_bytes(),
        Stage::Parsed => ir::text::print(&parsed).into_bytes(),
        _ => {
            let with_glue = WithGlue { sources, glue, units: parsed.units.iter().map(|it| it.name.clone()).collect() };
            let library = Library::load(&with_glue).map_err(one)?;
            let mut linked = link::link(parsed, library, options.verify).map_err(one)?;
            if !is_script {
                rename_main(&mut linked, &library_name(sources));
            }
            crate::finish(linked, options).map_err(one)?
        }
    };
    if options.stage == Stage::Wasm {
        let mut stored = boundary.interface.clone();
        if options.strip {
            strip(&mut stored);
        }
        CustomSection { name: SECTION.into(), data: stored.encode().into() }.append_to(&mut bytes);
    }
    Ok(Built { bytes, interface: boundary.interface })
}

/// A library is imported, so `if __name__ == "__main__":` must not hold.
fn rename_main(module: &mut Module, name: &str) {
    if let Some(&cell) = module.heap.labels.get("global.__main__:__name__") {
        let name: Const = module.heap.str(name);
        module.heap.set_word(cell, 0, name);
    }
}

fn strip(interface: &mut Interface) {
    interface.doc.clear();
    interface.functions.iter_mut().chain(&mut interface.hosts).for_each(|function| function.doc.clear());
    for definition in &mut interface.types {
        definition.doc.clear();
        if let Shape::Class { members, .. } = &mut definition.shape {
            members.iter_mut().for_each(|member| member.doc.clear());
        }
    }
}
