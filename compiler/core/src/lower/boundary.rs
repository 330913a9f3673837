//! A library's exports, and its calls of the host. `docs/abi.md` gives the contract.
//!
//! Before lowering, an export has no parameters and its name ends in its Wasm signature, as `add(i32,i32)i32` does.
//! Numbers pass through registers, which are Wasm globals, so no pass needs to know of exports.
//! The first register takes the status, and the next ones the result or the address of an error.

use cranelift_entity::{EntitySet, PrimaryMap};
use pydm_wasm_runtime::abi::{DEPTH_MASK, address};
use pydm_wasm_runtime::boundary::name;

use super::builder::{Builder, DEPTH, SHADOW_TOP, target};
use super::convert::{Operand, Repr};
use super::summary::{Summary, When};
use super::translate::Translator;
use super::{Context, data, shared};
use crate::Diagnostic;
use crate::ir::global::{FAILED, FIRST_REGISTER, READY, REPLY, STATUS};
use crate::ir::{Attr, BlockId, CORE_PREFIX, FuncId, Function, Inst, Module, Op, Term, Type, Value, Values};

/// Engines allow 1000 parameters, and one may take two registers.
const REGISTERS: i64 = 2000;

pub fn is_library(module: &Module) -> bool {
    module.exports.first().is_some_and(|export| export.0.ends_with(')'))
}

/// Whether the program may leave output in the buffer, which the host is to see before it goes on.
pub fn prints(sources: &PrimaryMap<FuncId, Function>, module: &Module) -> bool {
    let calls = sources.values().flat_map(Function::insts).filter(|inst| inst.op == Op::Runtime);
    is_library(module) && calls.filter_map(Inst::name).any(|name| module.heap.string(name).starts_with("stream_write"))
}

impl Translator<'_> {
    pub fn register(&mut self, inst: &Inst) -> Result<Option<Operand>, Diagnostic> {
        let index = self.arg(inst, 0).as_int().filter(|index| (0..REGISTERS).contains(index));
        let global = FIRST_REGISTER + index.ok_or_else(|| self.misplaced(inst))? as u32;
        let word = match inst.op {
            Op::RegisterGet => return Ok(Some(Operand::small(self.b.global(global)))),
            Op::RegisterGetFloat => {
                let bits = self.b.global(global);
                return Ok(Some(Operand::typed(self.b.op(Op::Bitcast, &[bits], Type::F64), Type::REAL)));
            }
            Op::RegisterSet => self.b.raw(self.arg(inst, 1)),
            _ => {
                let real = self.b.convert(self.arg(inst, 1), Repr::Real);
                self.b.op(Op::Bitcast, &[real], Type::I64)
            }
        };
        self.b.set_global(global, word);
        Ok(None)
    }

    pub fn host_call(&mut self, inst: &Inst) -> Operand {
        let request = self.b.raw(self.arg(inst, 0));
        let summary = Summary { allocates: When::Always, ..Summary::default() };
        let types: (&[Type], &[Type]) = (&[Type::I64], &[Type::I32, Type::I64]);
        let func = shared::define(self.b.cx, "call_host".into(), types, summary, |b, params| call_host(b, params[0]));
        Operand::small(self.checked_call(func, &[request], &[Type::I64])[0])
    }
}

/// The host may call back in, so the call graph shows no cycle here that would check the depth.
fn call_host(b: &mut Builder, request: Value) {
    let (top, outer, zero) = (b.global(SHADOW_TOP), b.global(DEPTH), b.i32(0));
    let inner = b.runtime("host_depth", &[top, outer], &[Type::I64])[0];
    let bias = b.load(zero, address::DEPTH_BIAS, Type::I64);
    let biased = b.binary(Op::AddI, inner, bias);
    let (is_too_deep, refusal) = (b.has_bits(biased, DEPTH_MASK as i64), b.cold_block());
    b.leave_if(is_too_deep, refusal);
    b.within(refusal, |b| {
        let status = b.runtime("too_deep", &[], &[Type::I32])[0];
        b.return_failure(status);
    });
    flush(b);
    b.set_global(DEPTH, inner);
    let request = b.wrap(request);
    let answer = b.runtime("host_call", &[request], &[Type::I32])[0];
    b.set_global(DEPTH, outer);
    b.set_global(SHADOW_TOP, top);
    let answer = b.extend(answer);
    b.end(Term::Return([zero, answer][..].into()));
}

fn flush(b: &mut Builder) {
    if b.cx.prints {
        b.runtime("stream_flush", &[], &[Type::I64]);
    }
}

fn flag(b: &mut Builder, global: u32) -> Value {
    b.push(Op::GlobalGet, Attr::Index(global), &[], &[Type::I32])[0]
}

fn low_half(b: &mut Builder, register: u32) -> Value {
    let word = b.global(FIRST_REGISTER + register);
    b.wrap(word)
}

/// Whether these functions, and all that they call, pass a test.
fn all_reached(cx: &Context, roots: &[(String, FuncId)], test: impl Fn(&Function) -> bool) -> bool {
    let mut pending: Vec<FuncId> = roots.iter().map(|export| cx.plan.output(export.1)).collect();
    let mut seen = EntitySet::new();
    while let Some(func) = pending.pop() {
        let function = &cx.module.funcs[func];
        if !test(function) {
            return false;
        }
        pending.extend(function.insts().filter_map(Inst::func).filter(|&callee| seen.insert(callee)));
    }
    true
}

fn avoids_memory(function: &Function) -> bool {
    !function.insts().any(|inst| matches!(inst.op, Op::Runtime | Op::Load | Op::Store | Op::CallIndirect))
}

fn runs_straight_through(function: &Function) -> bool {
    let mut terms = function.blocks.values().map(|block| &block.term);
    terms.clone().all(|term| matches!(term, Term::Jump(_) | Term::Return(_)))
        && terms.any(|term| matches!(term, Term::Return(_)))
}

/// Replaces each export with a function that has its Wasm signature. Gives whether the module needs its image.
pub fn wrap_exports(cx: &mut Context) -> Result<bool, Diagnostic> {
    let exports = std::mem::take(&mut cx.module.exports);
    let has_heap = !all_reached(cx, &exports, avoids_memory);
    cx.prints &= has_heap;
    // Without memory, a top level can neither keep anything nor raise, so all that it could do is never end.
    let must_start = has_heap || !all_reached(cx, &exports[..1], runs_straight_through);
    let start = must_start.then(|| write_start(cx, cx.plan.output(exports[0].1), has_heap));
    for (index, (spelled, func)) in exports.into_iter().enumerate() {
        let refuse = || Diagnostic::invalid(format!("the export `{spelled}` has no Wasm signature"));
        let (name, params, result) = signature(&spelled).ok_or_else(refuse)?;
        let body = (index > 0).then(|| cx.plan.output(func));
        let id = cx.module.add(Function::new(format!("{CORE_PREFIX}export${name}")));
        let (mut b, params) = Builder::new(cx, &params, result.as_slice());
        let failed = failure_block(&mut b);
        b.within(failed, |b| report_failure(b, failed, name.starts_with(name::OWN_PREFIX)));

        if let Some(start) = start {
            let (is_ready, first, next) = (flag(&mut b, READY), b.cold_block(), b.new_block());
            b.end(Term::Branch(is_ready, [next.into(), first.into()]));
            b.block = first;
            let outcome = b.call(start, &[], &[Type::I32; 2]);
            b.leave_if(outcome[0], target(failed, &outcome));
            b.enter(next, &[]);
        }
        if let Some(body) = body {
            poll(&mut b, body, failed);
            set_registers(&mut b, &params);
            run(&mut b, body, failed);
        }
        flush(&mut b);
        let zero = b.i32(0);
        b.set_global(STATUS, zero);
        let results = result.map(|ty| take_result(&mut b, ty)).into_iter().collect();
        b.end(Term::Return(results));
        shared::install(id, b);
        cx.module.exports.push((name.into(), id));
    }
    Ok(has_heap)
}

fn signature(spelled: &str) -> Option<(&str, Vec<Type>, Option<Type>)> {
    let types = [("i32", Type::I32), ("i64", Type::I64), ("f32", Type::F32), ("f64", Type::F64)];
    let ty = |word: &str| types.iter().find(|known| known.0 == word).map(|known| known.1);
    let (name, rest) = spelled.split_once('(')?;
    let (params, result) = rest.split_once(')')?;
    let result = if result.is_empty() { None } else { Some(ty(result)?) };
    Some((name, params.split_terminator(',').map(ty).collect::<Option<_>>()?, result))
}

/// A block that takes a status and the address of the error, or 0.
fn failure_block(b: &mut Builder) -> BlockId {
    let block = b.cold_block();
    b.function.add_param(block, Type::I32);
    b.function.add_param(block, Type::I32);
    block
}

fn report_failure(b: &mut Builder, block: BlockId, returns: bool) {
    let params = b.function.blocks[block].params.clone();
    b.set_global(STATUS, params[0]);
    b.set_global(REPLY, params[1]);
    flush(b);
    let zeros: Values = b.function.results.clone().into_iter().map(|ty| b.zero(ty)).collect();
    b.end(if returns { Term::Return(zeros) } else { Term::Unreachable });
}

/// A function that starts the runtime and runs the top level. If that fails, so does every later call.
fn write_start(cx: &mut Context, top_level: FuncId, has_heap: bool) -> FuncId {
    let id = cx.module.add(Function::new(format!("{CORE_PREFIX}start")));
    let (mut b, _) = Builder::new(cx, &[], &[Type::I32; 2]);
    let (zero, one, failed) = (b.i32(0), b.i32(1), failure_block(&mut b));
    b.within(failed, |b| {
        let params = b.function.blocks[failed].params.clone();
        b.set_global(FAILED, params[0]);
        b.set_global(READY, zero);
        b.end(Term::Return(params[..].into()));
    });
    let earlier = flag(&mut b, FAILED);
    b.leave_if(earlier, target(failed, &[earlier, zero]));
    b.set_global(READY, one);
    if has_heap {
        let boot = b.i32(data::BOOT);
        let bottom = b.runtime("init", &[boot], &[Type::I32])[0];
        b.set_global(SHADOW_TOP, bottom);
    }
    run(&mut b, top_level, failed);
    b.end(Term::Return([zero, zero][..].into()));
    shared::install(id, b);
    id
}

/// The host's loop of calls is a loop like any other, which must let the collector run if it allocates.
fn poll(b: &mut Builder, body: FuncId, failed: BlockId) {
    if b.cx.summaries[body].allocates == When::Never {
        return;
    }
    let zero = b.i32(0);
    let (is_due, collect, next) = (b.load(zero, address::COLLECT_FLAG, Type::I32), b.cold_block(), b.new_block());
    b.end(Term::Branch(is_due, [collect.into(), next.into()]));
    b.block = collect;
    let status = b.collect();
    b.leave_if(status, target(failed, &[status, zero]));
    b.enter(next, &[]);
}

fn run(b: &mut Builder, body: FuncId, failed: BlockId) {
    let results = b.cx.module.funcs[body].results.clone();
    let (results, zero) = (b.call(body, &[], &results), b.i32(0));
    if b.cx.summaries[body].status {
        // The library describes exceptions itself, so this is a failure while it did that.
        b.leave_if(results[0], target(failed, &[results[0], zero]));
    }
    let outcome = [low_half(b, 0), low_half(b, 1)];
    b.leave_if(outcome[0], target(failed, &outcome));
}

/// An integer register holds 32 bits with a sign, so an `i64` takes two, the high half first.
fn set_registers(b: &mut Builder, params: &[Value]) {
    let mut words = Vec::new();
    for &param in params {
        match b.ty(param) {
            Type::I32 => words.push(b.op(Op::ExtendS, &[param], Type::I64)),
            Type::I64 => {
                let low = b.wrap(param);
                words.extend([b.with(Op::ShrS, param, 32), b.op(Op::ExtendS, &[low], Type::I64)]);
            }
            ty => {
                let real = if ty == Type::F32 { b.op(Op::FloatResize, &[param], Type::F64) } else { param };
                words.push(b.op(Op::Bitcast, &[real], Type::I64));
            }
        }
    }
    (FIRST_REGISTER..).zip(words).for_each(|(global, word)| b.set_global(global, word));
}

fn take_result(b: &mut Builder, ty: Type) -> Value {
    let word = b.global(FIRST_REGISTER + 1);
    match ty {
        Type::I32 => b.wrap(word),
        Type::I64 => {
            let high = b.global(FIRST_REGISTER + 2);
            let high = b.with(Op::Shl, high, 32);
            b.binary(Op::Or, high, word)
        }
        _ => {
            let real = b.op(Op::Bitcast, &[word], Type::F64);
            if ty == Type::F32 { b.op(Op::FloatResize, &[real], ty) } else { real }
        }
    }
}
