//! Functions that lowering writes once for the whole module: retries, dynamic calls and exports.

use pydm_wasm_runtime::abi::{function, signature, variant};
use rustc_hash::FxHashSet;

use super::builder::{Builder, SHADOW_TOP};
use super::summary::{Draft, Summary, When};
use super::{Context, data, depth, polls, roots};
use crate::ir::{Attr, CORE_PREFIX, FuncId, Function, Op, Predicate, Target, Term, Type, Value, Values};

/// What a function in the table returns.
pub const DYNAMIC_RESULTS: [Type; 2] = [Type::I32, Type::Variant];

/// The function of this name, which `write` writes if this is its first use. It has a status and collects.
pub fn define(
    cx: &mut Context,
    name: String,
    (params, results): (&[Type], &[Type]),
    summary: Summary,
    write: impl FnOnce(&mut Builder, &[Value]),
) -> FuncId {
    if let Some(&func) = cx.shared.get(&name) {
        return func;
    }
    let id = cx.module.add(Function::new(format!("{CORE_PREFIX}{name}")));
    cx.shared.insert(name, id);
    cx.summaries[id] = Summary { status: true, collects: When::Always, ..summary };
    let (mut b, params) = Builder::new(cx, params, results);
    write(&mut b, &params);
    install(id, b);
    id
}

/// Adds roots to a function that does not charge the stack budget, and puts it in the module.
pub fn install(id: FuncId, Builder { cx, mut function, .. }: Builder) {
    function.traits.library = true;
    let mut draft = Draft { id, function, success: None, handled: FxHashSet::default() };
    cx.shadow_slack += roots::run(cx, &mut draft);
    cx.install(draft);
}

/// Calls a fallible primitive once. Gives whether that worked, and its variant if it has one.
pub fn attempt(b: &mut Builder, primitive: &str, args: &[Value], has_result: bool) -> (Value, Values) {
    if !has_result {
        return (b.allocate(primitive, args, &[Type::I32])[0], Values::new());
    }
    let results = b.allocate(primitive, args, &[Type::Variant]);
    (b.compare_with(Predicate::Ne, results[0], variant::UNBOUND as i64), results)
}

/// A function that calls a fallible primitive and, if there is no memory, collects and calls it again.
pub fn retry(cx: &mut Context, primitive: &str, args: &[Type], has_result: bool) -> FuncId {
    // An `I64` argument may be a constant where other calls pass a reference. The collector checks roots.
    let params: Vec<Type> = args.iter().map(|&ty| if ty == Type::I64 { Type::Variant } else { ty }).collect();
    let results = &DYNAMIC_RESULTS[..1 + usize::from(has_result)];
    let summary = Summary { allocates: When::Always, ..Summary::default() };
    define(cx, format!("retry${primitive}"), (&params, results), summary, |b, params| {
        for is_first in [true, false] {
            let (succeeded, mut values) = attempt(b, primitive, params, has_result);
            let (done, failed) = (b.new_block(), b.cold_block());
            b.end(Term::Branch(succeeded, [done.into(), failed.into()]));
            values.insert(0, b.i32(0));
            b.within(done, |b| b.end(Term::Return(values)));
            b.block = failed;
            if is_first {
                let status = b.collect();
                b.return_if_failed(status);
            }
        }
        let status = b.runtime("out_of_memory", &[], &[Type::I32])[0];
        b.return_failure(status);
    })
}

/// A dynamic call polls first, so that no cycle of such calls needs a poll of its own.
fn invoke_summary(cx: &Context, count: usize) -> Summary {
    let widest = cx.plan.arities.last().copied().unwrap_or(0);
    Summary { hidden_stack: depth::frame_bytes(count + 2) + depth::frame_bytes(widest + 2), ..Summary::default() }
}

/// A function of a function object, `count` arguments and, if it has `keywords`, a tuple of them.
pub fn invoke(cx: &mut Context, count: usize, keywords: bool) -> FuncId {
    let name = format!("invoke${count}{}", if keywords { "$keywords" } else { "" });
    let (params, summary) = (vec![Type::Variant; 1 + count + usize::from(keywords)], invoke_summary(cx, count));
    define(cx, name, (&params, &DYNAMIC_RESULTS), summary, |b, params| {
        polls::poll_or_return(b);
        let (callee, args) = (params[0], &params[1..=count]);
        if !keywords {
            call_if_exact(b, callee, args);
        }
        b.cx.shadow_slack += 8 * count as u32;
        let top = b.global(SHADOW_TOP);
        (0..).zip(args).for_each(|(index, &arg)| b.store(top, 8 * index, arg));
        let names = params.get(count + 1).copied().unwrap_or_else(|| b.word(variant::NONE));
        let count = b.i32(count as u32);
        let bound = b.allocate("bind", &[callee, top, count, names], &[Type::I32])[0];
        return_bound_call(b, callee, bound);
    })
}

/// A function of a function object, a tuple of arguments and a dict of keywords or `None`.
pub fn invoke_unpacked(cx: &mut Context) -> FuncId {
    let summary = invoke_summary(cx, 2);
    define(cx, "invoke$unpacked".into(), (&[Type::Variant; 3], &DYNAMIC_RESULTS), summary, |b, params| {
        polls::poll_or_return(b);
        let top = b.global(SHADOW_TOP);
        let bound = b.allocate("bind_unpacked", &[params, &[top]].concat(), &[Type::I32])[0];
        return_bound_call(b, params[0], bound);
    })
}

fn call_if_exact(b: &mut Builder, callee: Value, args: &[Value]) {
    let code = b.load_word(callee, function::CODE, Type::Variant);
    let exact = b.load_word(code, signature::EXACT, Type::I64);
    for (flag, extra) in [(0, None), (signature::EXACT_CAPTURES, Some(callee))] {
        let parameters: Values = args.iter().copied().chain(extra).collect();
        if b.cx.plan.arities.contains(&parameters.len()) {
            let matches = b.compare_with(Predicate::Eq, exact, variant::small(args.len() as i64 + flag) as i64);
            let direct = b.new_block();
            b.leave_if(matches, direct);
            b.within(direct, |b| {
                let entry = b.load_number(code, signature::ENTRY);
                return_indirect_call(b, parameters, entry);
            });
        }
    }
}

fn return_indirect_call(b: &mut Builder, mut args: Values, entry: Value) {
    args.push(entry);
    let results = b.push(Op::CallIndirect, Attr::None, &args, &DYNAMIC_RESULTS);
    b.end(Term::Return(results));
}

/// Calls a function object with the parameters that the binder left above the shadow stack.
fn return_bound_call(b: &mut Builder, callee: Value, count: Value) {
    let types: (&[Type], &[Type]) = (&[Type::Variant, Type::I32], &DYNAMIC_RESULTS);
    let dispatch = define(b.cx, "invoke$bound".into(), types, Summary::default(), |b, params| {
        let arities = b.cx.plan.arities.clone();
        let widest = arities.last().copied().unwrap_or(0);
        b.cx.shadow_slack += 8 * widest as u32;
        let (mismatch, fits) = (b.cold_block(), b.compare_with(Predicate::Sge, params[1], 0));
        b.within(mismatch, |b| {
            let results = [b.i32(0), b.word(variant::UNBOUND)];
            b.end(Term::Return(results[..].into()));
        });
        b.leave_unless(fits, mismatch);
        let code = b.load_word(params[0], function::CODE, Type::Variant);
        let (entry, top) = (b.load_number(code, signature::ENTRY), b.global(SHADOW_TOP));
        let mut targets = vec![Target::from(mismatch); widest + 2];
        for arity in arities {
            targets[arity] = b.new_block().into();
            b.within(targets[arity].block, |b| {
                let args = (0..arity as u32).map(|index| b.load(top, 8 * index, Type::Variant)).collect();
                return_indirect_call(b, args, entry);
            });
        }
        b.end(Term::Switch(params[1], targets));
    });
    let results = b.call(dispatch, &[callee, count], &DYNAMIC_RESULTS);
    b.end(Term::Return(results));
}

/// Replaces each export with a function that starts the runtime and calls it.
pub fn wrap_exports(cx: &mut Context) {
    for (name, func) in std::mem::take(&mut cx.module.exports) {
        let func = cx.plan.output(func);
        let id = cx.module.add(Function::new(format!("{CORE_PREFIX}export${name}")));
        let (results, has_status) = (cx.module.funcs[func].results.clone(), cx.summaries[func].status);
        let (mut b, _) = Builder::new(cx, &[], &[]);
        let boot = b.i32(data::BOOT);
        let bottom = b.runtime("init", &[boot], &[Type::I32])[0];
        b.set_global(SHADOW_TOP, bottom);
        let results = b.call(func, &[], &results);
        if has_status {
            // The library reports exceptions itself, so this is a failure while it did that.
            let failed = b.cold_block();
            b.leave_if(results[0], failed);
            b.within(failed, |b| {
                let code = b.int(Type::I64, 1);
                b.runtime("process_exit", &[code], &[]);
            });
        }
        b.end(Term::Return(Values::new()));
        install(id, b);
        cx.module.exports.push((name, id));
    }
}
