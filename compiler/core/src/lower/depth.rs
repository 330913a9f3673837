//! Counts frames and stack bytes, so that deep recursion raises `RecursionError` instead of trapping.

use cranelift_entity::SecondaryMap;
use pydm_wasm_runtime::abi::{DEPTH_MASK, SHADOW_RATIO, address};

use super::Context;
use super::builder::{Builder, DEPTH};
use super::live::{BEYOND, Liveness};
use crate::ir::cfg::Cfg;
use crate::ir::{BlockId, Function, Op, Type};

/// The stack that an engine needs for a frame with this many values. In a Chromium worker, frames of 4 and of
/// 200 live values measured about 96 and 1,660 bytes.
pub fn frame_bytes(values: usize) -> u32 {
    64 + 8 * values as u32
}

/// Adds the function's frame to the depth counter while it runs. With `checks`, it fails if that is too much.
pub fn charge(cx: &mut Context, function: &mut Function, shadow_bytes: u32, checks: bool) {
    let bytes = estimate(cx, function).max(shadow_bytes * SHADOW_RATIO);
    let amount = i64::from(bytes) << 32 | i64::from(function.traits.counted);
    Builder::edit(cx, function, |b| {
        let mut refusal = None;
        let outer = b.prologue(|b| {
            let outer = b.global(DEPTH);
            let inner = b.with(Op::AddI, outer, amount);
            if checks {
                let zero = b.i32(0);
                let bias = b.load(zero, address::DEPTH_BIAS, Type::I64);
                let biased = b.binary(Op::AddI, inner, bias);
                let too_deep = b.has_bits(biased, DEPTH_MASK as i64);
                let block = *refusal.insert(b.cold_block());
                b.leave_if(too_deep, block);
            }
            b.set_global(DEPTH, inner);
            outer
        });
        b.epilogue(|b| b.set_global(DEPTH, outer));
        if let Some(refusal) = refusal {
            b.within(refusal, |b| {
                let status = b.runtime("too_deep", &[], &[Type::I32])[0];
                b.return_failure(status);
            });
        }
    });
}

fn estimate(cx: &Context, function: &Function) -> u32 {
    let cfg = Cfg::new(function);
    let mut liveness = Liveness::new(function, &cfg, |_| true);
    // For each block, where the number of live values rises or falls.
    let mut changes: SecondaryMap<BlockId, Vec<(u32, i32)>> = SecondaryMap::new();
    let mut throughout: SecondaryMap<BlockId, i32> = SecondaryMap::new();
    for value in std::mem::take(&mut liveness.values) {
        for range in liveness.ranges(value) {
            if range.start == 0 && range.end == BEYOND {
                throughout[range.block] += 1;
            } else {
                changes[range.block].extend([(range.start, 1), (range.end, -1)]);
            }
        }
    }
    let mut most = 0;
    for &block in &cfg.order {
        changes[block].sort_unstable();
        let mut live = throughout[block];
        most = most.max(live);
        for (_, change) in &changes[block] {
            live += change;
            most = most.max(live);
        }
    }
    let arguments = function.insts().map(|inst| inst.args.len()).max().unwrap_or(0);
    let hidden = function.insts().filter_map(|inst| inst.func()).map(|callee| cx.summaries[callee].hidden_stack).max();
    // Engines do not pack their spill slots perfectly.
    frame_bytes(most as usize * 3 / 2 + arguments) + hidden.unwrap_or(0)
}
