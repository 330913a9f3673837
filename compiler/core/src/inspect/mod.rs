//! Every stage of one compilation, mapped back to the source. It serves the playground, and is not stable.
//!
//! Compiling keeps each stage's module. Text, types and the steps between passes are made only when asked for.

mod explanation;
mod listing;
mod reference;
mod remarks;
mod variables;
mod wasm;

use pydm_wasm_runtime::abi;

use crate::front::{self, Library};
use crate::ir::{self, Function, Module, Phase};
use crate::{Diagnostic, Options, Source, Sources, Stage, emit, link, lower, passes};

pub use explanation::{Explained, explain};
pub use listing::{Listing, Region};
pub use reference::{OpEntry, op_entries};
pub use variables::Variable;
pub use wasm::Part;

pub struct Inspection {
    pub wasm: Vec<u8>,
    pub passes: Vec<PassReport>,
    main: Source,
    options: Options,
    /// The names of the user's files, the main one first.
    files: Vec<String>,
    /// From the input's stage to `lowered`.
    modules: Vec<Module>,
    map: emit::SourceMap,
}

pub struct PassReport {
    pub name: &'static str,
    pub is_optional: bool,
    /// The ops before and after it, if it ran.
    pub ops: Option<(usize, usize)>,
}

/// A function that `Options::invoke` can name.
pub struct Callable {
    pub name: String,
    /// Whether this module exports it.
    pub is_entry: bool,
    /// Names and annotations. They are known for the entry points of Python and of `parsed`.
    pub parameters: Option<Vec<(String, String)>>,
}

pub struct FunctionText {
    pub name: String,
    pub is_library: bool,
    pub text: String,
}

impl Inspection {
    /// Gives the same module as `compile`, whatever `options.stage` is.
    pub fn new(sources: &dyn Sources, options: &Options) -> Result<Self, Vec<Diagnostic>> {
        let (main, library) = (sources.main(), Library::load(sources).map_err(|fault| vec![fault])?);
        let first = if is_ir(main) {
            crate::read_ir(main, Stage::Wasm).map_err(|fault| vec![fault])?
        } else {
            front::parse_program(sources, options, &library)?
        };
        let mut files = vec![main.name.clone()];
        for file in first.locations.files.values() {
            if !files.contains(&file.name) && sources.sibling(&file.name).is_some() {
                files.push(file.name.clone());
            }
        }
        let passes = passes::names().map(|(name, is_optional)| PassReport { name, is_optional, ops: None }).collect();
        let (wasm, modules, map) = Default::default();
        let mut inspection =
            Inspection { wasm, passes, main: main.clone(), options: options.clone(), files, modules, map };
        inspection.finish(first, sources).map_err(|fault| vec![fault])?;
        Ok(inspection)
    }

    fn finish(&mut self, mut module: Module, sources: &dyn Sources) -> Result<(), Diagnostic> {
        let Self { options, modules, passes: reports, .. } = self;
        while module.phase != Phase::Lowered {
            modules.push(module.clone());
            module = match module.phase {
                Phase::Parsed => link::link(module, Library::load(sources)?, false)?,
                Phase::Linked => {
                    let mut ops = count_ops(&module);
                    passes::optimize_watched(module, options, &mut |name, after| {
                        let before = std::mem::replace(&mut ops, count_ops(after));
                        if let Some(report) = reports.iter_mut().find(|report| report.name == name) {
                            report.ops = Some((before, ops));
                        }
                    })?
                }
                Phase::Optimized | Phase::Lowered => lower::lower(module, options.strip)?,
            };
        }
        (self.wasm, self.map) = emit::emit_mapped(&module, options.strip)?;
        modules.push(module);
        Ok(())
    }

    /// What inference finds at each read and write of a variable. It infers at `-O0` too.
    pub fn variables(&self, sources: &dyn Sources) -> Result<Vec<Variable>, Diagnostic> {
        let Some(parsed) = self.module(Stage::Parsed) else { return Ok(Vec::new()) };
        variables::infer(parsed.clone(), Library::load(sources)?)
    }

    fn module(&self, stage: Stage) -> Option<&Module> {
        self.modules.iter().find(|module| crate::stage_of(module.phase) == stage)
    }

    /// `None` for a stage that has no ops, or that the input is past.
    pub fn op_count(&self, stage: Stage) -> Option<usize> {
        if stage == Stage::Wat { wasm::count_instructions(&self.wasm) } else { self.module(stage).map(count_ops) }
    }

    /// The text that `--emit` gives. `None` for a stage that the input is past.
    pub fn listing(&self, stage: Stage) -> Option<Listing> {
        match stage {
            Stage::Ast if !is_ir(&self.main) => Some(listing::of_ast(front::dump_ast(&self.main).ok()?, &self.main)),
            Stage::Wat => wasm::listing(self),
            _ => self.module(stage).map(|module| listing::of_module(module, &self.files)),
        }
    }

    /// The functions and other sections of the Wasm module. Their sizes add up to its length.
    pub fn parts(&self) -> Vec<Part> {
        wasm::parts(self).unwrap_or_default()
    }

    pub fn callables(&self) -> Vec<Callable> {
        let (Some(first), Some(last)) = (self.modules.first(), self.modules.last()) else { return Vec::new() };
        let entries: Vec<_> = last.exports.iter().filter_map(|it| it.0.strip_prefix(abi::INVOKE_PREFIX)).collect();
        let in_main = first.funcs.values().filter(|it| !is_ir(&self.main) && it.unit.as_deref() == Some("__main__"));
        let signatures = in_main.filter_map(|function| function.signature.as_ref());
        let top_level = signatures.filter(|it| it.name == it.qualname && !it.name.starts_with(['<', '_']));
        let names: indexmap::IndexSet<&str> = top_level.map(|it| &*it.name).chain(entries.iter().copied()).collect();
        let callable = |name: &str| Callable {
            name: name.into(),
            is_entry: entries.contains(&name),
            parameters: first.entries.iter().find(|entry| entry.name == name).map(|entry| entry.parameters.clone()),
        };
        names.into_iter().map(callable).collect()
    }

    /// Every function before a pass and after it. `None` if the pass did not run.
    pub fn around_pass(&self, name: &str) -> Option<[Vec<FunctionText>; 2]> {
        let linked = self.module(Stage::Linked)?;
        let ran: Vec<_> = self.passes.iter().filter(|pass| pass.ops.is_some()).map(|pass| pass.name).collect();
        let previous = ran.iter().position(|&pass| pass == name)?.checked_sub(1).map(|index| ran[index]);
        let mut texts = [if previous.is_none() { self.function_texts(linked) } else { Vec::new() }, Vec::new()];
        let mut watch = |pass, module: &Module| {
            if pass == name || Some(pass) == previous {
                texts[usize::from(pass == name)] = self.function_texts(module);
            }
        };
        passes::optimize_watched(linked.clone(), &self.options, &mut watch).ok()?;
        Some(texts)
    }

    fn function_texts(&self, module: &Module) -> Vec<FunctionText> {
        let origins = listing::Origins::new(module, &self.files);
        let text = |function: &Function| FunctionText {
            name: function.name.clone(),
            is_library: origins.is_library(function),
            text: ir::text::print_function(module, function),
        };
        module.funcs.values().map(text).collect()
    }
}

fn is_ir(source: &Source) -> bool {
    source.name.ends_with(".mlir")
}

/// Terminators count.
fn count_ops(module: &Module) -> usize {
    module.funcs.values().flat_map(|function| function.blocks.values()).map(|block| block.insts.len() + 1).sum()
}
