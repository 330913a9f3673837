//! Turns Python ops into machine ops, statuses and static data.
//!
//! Needs: an `optimized` module in SSA form.
//! Guarantees: a `lowered` module that holds only what its exports reach.
//!
//! Callees are lowered before their callers, so that a call knows whether it has a status and whether
//! it can allocate or collect. Functions that call each other share one such summary.

mod boundary;
mod builder;
mod call_stack;
mod calls;
mod classes;
mod cleanup;
mod containers;
mod convert;
mod data;
mod depth;
mod failure;
mod generators;
mod ints;
mod live;
mod plan;
mod polls;
mod roots;
mod shared;
mod summary;
#[cfg(test)]
mod tests;
mod translate;
mod words;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use self::call_stack::Observers;
use self::data::Data;
pub use self::data::pack_units;
use self::generators::Frame;
use self::plan::Plan;
use self::summary::{Draft, Summary, When};
use crate::Diagnostic;
use crate::ir::{FuncId, Function, Module, Phase, Text};

/// What the lowering of all functions shares.
struct Context {
    /// The output. Its heap keeps the input's objects until the end.
    module: Module,
    plan: Plan,
    data: Data,
    observers: Observers,
    /// By output function.
    summaries: SecondaryMap<FuncId, Summary>,
    /// The functions that lowering wrote itself, by name.
    shared: FxHashMap<String, FuncId>,
    /// By resume function.
    frames: FxHashMap<FuncId, Frame>,
    /// The primitives called so far that may allocate.
    allocating: FxHashSet<Text>,
    /// The name of the primitive that collects.
    collect: Text,
    /// Shadow-stack bytes that no function charges to the stack budget.
    shadow_slack: u32,
    /// The program can see objects die, so no stale root may keep one alive.
    clears_roots: bool,
    /// It is a library that must flush its output before its host goes on.
    prints: bool,
}

pub fn lower(mut module: Module, strip: bool) -> Result<Module, Diagnostic> {
    let sources = module.take_funcs();
    let plan = Plan::new(&sources, &mut module)?;
    let mut data = Data::new(&module.heap, &plan, strip);
    data.names_functions |= call_stack::calls_primitive(&sources, module.heap.intern("trace_function"));
    let finder = module.heap.intern("find_unreachable");
    let mut cx = Context {
        clears_roots: sources.values().flat_map(Function::insts).any(|inst| inst.name() == Some(finder)),
        observers: Observers::find(&sources, &mut module.heap),
        prints: boundary::prints(&sources, &module),
        collect: module.heap.intern("collect"),
        module,
        plan,
        data,
        summaries: SecondaryMap::new(),
        shared: FxHashMap::default(),
        frames: FxHashMap::default(),
        allocating: FxHashSet::default(),
        shadow_slack: 0,
    };
    for group in std::mem::take(&mut cx.plan.groups) {
        lower_group(&mut cx, &sources, &group)?;
    }
    generators::write_constructors(&mut cx);
    let mut has_image = true;
    if boundary::is_library(&cx.module) {
        has_image = boundary::wrap_exports(&mut cx)?;
    } else {
        shared::wrap_exports(&mut cx);
    }

    let Context { mut module, plan, data, shadow_slack, .. } = cx;
    if has_image {
        module.image.data = data.finish(shadow_slack);
        module.image.table = plan.table.iter().map(|&func| plan.output(func)).collect();
    }
    module.heap.objects.clear();
    module.heap.labels.clear();
    module.heap.classes.clear();
    module.phase = Phase::Lowered;
    Ok(module)
}

/// Lowers one function, or several that call each other.
fn lower_group(cx: &mut Context, sources: &PrimaryMap<FuncId, Function>, group: &[FuncId]) -> Result<(), Diagnostic> {
    for &func in group {
        let output = cx.plan.output(func);
        cx.summaries[output].status = true;
    }
    let mut drafts = Vec::with_capacity(group.len());
    for &func in group {
        let mut draft = translate::run(cx, sources, func)?;
        if sources[func].traits.generator {
            generators::make_resumable(cx, &mut draft);
        }
        drafts.push(draft);
    }

    let mut allocates = summary::settle(cx, &drafts, summary::Activity::Allocating);
    if allocates == When::Always && group.iter().any(|&func| cx.plan.roles[func].polls) {
        drafts.iter_mut().for_each(|draft| polls::add_at_entry(cx, draft));
        allocates = When::Never;
    }
    drafts.iter().for_each(|draft| cx.summaries[draft.id].allocates = allocates);
    for draft in &mut drafts {
        polls::prune(cx, draft);
        cleanup::simplify(&mut draft.function);
    }
    summary::settle(cx, &drafts, summary::Activity::Collecting);

    for (mut draft, &func) in drafts.into_iter().zip(group) {
        let role = cx.plan.roles[func];
        failure::resolve_sites(cx, &mut draft.function);
        if role.checks || role.indirect || draft.can_fail() {
            failure::pass_statuses_on(&mut draft);
        } else {
            failure::remove_status(&mut draft.function);
            cx.summaries[draft.id].status = false;
        }
        let shadow_bytes = roots::run(cx, &mut draft);
        if role.charges {
            depth::charge(cx, &mut draft.function, shadow_bytes, role.checks);
        }
        if !role.checks {
            cx.shadow_slack += shadow_bytes;
        }
        cx.install(draft);
    }
    Ok(())
}

impl Context {
    fn install(&mut self, Draft { id, mut function, .. }: Draft) {
        cleanup::finish(&mut function);
        function.name = std::mem::take(&mut self.module.funcs[id].name);
        self.module.funcs[id] = function;
    }
}
