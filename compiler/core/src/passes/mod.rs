//! From `linked` to `optimized`. No pass sees Python's syntax, and none recognises a program.

mod blocks;
mod calls;
mod dead;
mod definitions;
mod fold;
mod fuse;
mod inline;
mod loads;
mod memory;
mod moduli;
mod narrow;
mod peel;
pub mod prune;
mod ranges;
pub mod refine;
mod results;
mod scalars;
mod simplify;
mod specialize;
mod speculate;
mod thread;
mod words;

use cranelift_entity::{EntitySet, SecondaryMap};

use self::memory::Memory;
use crate::ir::call_graph::CallGraph;
use crate::ir::classes::Known;
use crate::ir::verify::verify;
use crate::ir::{Effects, FuncId, Function, Module, Phase, ssa};
use crate::{Diagnostic, Options};

/// Each round inlines one more level of calls, or dissolves one more level of objects.
const MAX_ROUNDS: usize = 16;
const MAX_LOAD_CHAIN: usize = 3;

/// What the passes on one function know of the others.
pub struct Context {
    known: Known,
    is_recursive: EntitySet<FuncId>,
    counts_depth: EntitySet<FuncId>,
    summaries: SecondaryMap<FuncId, inline::Summary>,
}

#[derive(Clone, Copy)]
enum Run {
    Always(fn(&mut Module, Known)),
    /// Gives false if the optional passes after it would not repay their time.
    Gate(fn(&mut Module, Known, &Options) -> bool),
}

struct Pass {
    name: &'static str,
    run: Run,
    is_optional: bool,
}

const fn required(name: &'static str, run: fn(&mut Module, Known)) -> Pass {
    Pass { name, run: Run::Always(run), is_optional: false }
}

const fn optional(name: &'static str, run: fn(&mut Module, Known)) -> Pass {
    Pass { name, run: Run::Always(run), is_optional: true }
}

const PIPELINE: &[Pass] = &[
    required("ssa", |module, _| module.funcs.values_mut().for_each(ssa::promote)),
    Pass { name: "specialize", run: Run::Gate(specialize::run), is_optional: true },
    optional("inline", inline_all),
    optional("masks", |module, _| moduli::use_masks(module)), // `ranges` does masked arithmetic in words.
    optional("twins", |module, _| calls::merge_twins(module)),
    optional("loads", |module, known| with_memory(module, known, reuse_loads)), // An index check then sees the loop's length.
    optional("ranges", |module, _| ranges::run(module)),                        // Inlining exposes the loop counters.
    optional("simplify", simplify_all),
    optional("peel", |module, known| with_memory(module, known, hoist_loads)), // `ranges` has removed the negative indices.
    optional("speculate", |module, _| speculate::run(module)), // Only what `ranges` could not prove is left.
    optional("tidy", simplify_all),
    optional("recheck", |module, _| ranges::run(module)), // Small operands bound more results.
    optional("products", |module, _| moduli::join_products(module)), // The others have been shown to be small.
    optional("results", |module, _| results::run(module)),
    optional("finish", simplify_all),
    optional("late-twins", |module, _| calls::merge_twins(module)),
];

/// Each pass's name and whether it is optional, in the order in which they run.
pub fn names() -> impl Iterator<Item = (&'static str, bool)> {
    PIPELINE.iter().map(|pass| (pass.name, pass.is_optional))
}

/// The passes that can be switched off, in the order in which they run.
pub fn optional_passes() -> impl Iterator<Item = &'static str> {
    names().filter_map(|(name, is_optional)| is_optional.then_some(name))
}

pub fn optimize(module: Module, options: &Options) -> Result<Module, Diagnostic> {
    optimize_watched(module, options, &mut |_, _| {})
}

/// Shows `watch` the module after each pass that runs.
pub fn optimize_watched(
    mut module: Module,
    options: &Options,
    watch: &mut dyn FnMut(&'static str, &Module),
) -> Result<Module, Diagnostic> {
    let is_off = |pass: &Pass| options.unoptimized || options.disabled_passes.iter().any(|name| name == pass.name);
    let known =
        Known::find(&module.heap).map_err(|name| Diagnostic::invalid(format!("the module has no class `{name}`")))?;
    let mut is_worth = true;
    for pass in PIPELINE {
        match pass.run {
            _ if pass.is_optional && (is_off(pass) || !is_worth) => continue,
            Run::Always(run) => run(&mut module, known),
            Run::Gate(run) => is_worth = run(&mut module, known, options),
        }
        watch(pass.name, &module);
        if options.verify {
            verify(&module)
                .map_err(|fault| Diagnostic::internal(format!("invalid IR after `{}`, {fault}", pass.name)))?;
        }
    }
    module.phase = Phase::Optimized;
    Ok(module)
}

/// With the cycles of calls, callees first.
fn context(module: &Module, known: Known) -> (Context, Vec<Vec<FuncId>>) {
    let CallGraph { components, is_recursive, counts_depth } = calls::graph(module);
    (Context { known, is_recursive, counts_depth, summaries: SecondaryMap::new() }, components)
}

/// The functions that inference has not left as they were linked.
fn typed<'a>(module: &Module, funcs: impl IntoIterator<Item = &'a FuncId>) -> Vec<FuncId> {
    funcs.into_iter().copied().filter(|&func| !module.funcs[func].traits.generic).collect()
}

/// Tightens what a function can do. Recursion can always fail, and need not end.
fn update_effects(module: &mut Module, context: &Context, func: FuncId) {
    let function = &module.funcs[func];
    let is_fixed = function.results.len() != 1 || function.traits.generator || !function.results[0].is_python();
    if !is_fixed {
        let may_overflow = context.is_recursive.contains(func) || context.counts_depth.contains(func);
        module.funcs[func].effects =
            calls::effects(function, module) | if may_overflow { Effects::RAISES } else { Effects::PURE };
    }
}

/// Callees first, so that what is inlined is already optimised.
fn inline_all(module: &mut Module, known: Known) {
    let (mut context, components) = context(module, known);
    for component in &components {
        let component = typed(module, component);
        // In a cycle, the first sweep finds callees that are not ready.
        for _ in 0..if component.len() > 1 { 2 } else { 1 } {
            for &func in &component {
                module.edit(func, |function, module| {
                    simplify::run(function, module, &context);
                    for _ in 0..MAX_ROUNDS {
                        let mut changed = thread::run(function, module, &context);
                        changed = changed || scalars::run(function) | inline::run(func, function, module, &context);
                        if !changed && !fuse::run(func, function, module, &context) {
                            break;
                        }
                        simplify::run(function, module, &context);
                        calls::renumber(function);
                    }
                    blocks::mark_cold(function, module);
                });
                update_effects(module, &context, func);
                context.summaries[func] = inline::summarize(func, &module.funcs[func], &context);
            }
        }
    }
    prune::run(module);
}

fn with_memory(module: &mut Module, known: Known, run: fn(&mut Function, &mut Module, &Context, &Memory)) {
    let (context, components) = context(module, known);
    let memory = Memory::new(module, &components);
    for func in typed(module, components.iter().flatten()) {
        module.edit(func, |function, module| run(function, module, &context, &memory));
    }
}

fn reuse_loads(function: &mut Function, module: &mut Module, context: &Context, memory: &Memory) {
    if loads::run(function, module, memory) {
        simplify::run(function, module, context);
    }
}

fn hoist_loads(function: &mut Function, module: &mut Module, context: &Context, memory: &Memory) {
    if !function.traits.library && peel::run(function, module, memory) {
        simplify::run(function, module, context);
        // An index that is computed from a load becomes a repeat only after that load has.
        for _ in 0..MAX_LOAD_CHAIN {
            if !loads::run(function, module, memory) {
                break;
            }
            simplify::run(function, module, context);
        }
    }
}

fn simplify_all(module: &mut Module, known: Known) {
    let (context, components) = context(module, known);
    let (funcs, mut changed) = (typed(module, components.iter().flatten()), EntitySet::new());
    changed.extend(module.funcs.keys());
    while !changed.is_empty() {
        for &func in funcs.iter().filter(|&&func| changed.contains(func)) {
            module.edit(func, |function, module| simplify::run(function, module, &context));
            update_effects(module, &context, func);
        }
        changed = calls::drop_parameters(module);
    }
    prune::run(module);
}
