//! The sites of the calls in progress, which only a program that reaches `sys._getframe` keeps.

use crate::abi::site;
use crate::failure::SITE_BYTES;
use crate::heap::CALLS_ROOT;
use crate::memory::{self, Global};
use crate::text::Str;
use crate::value::Value;

/// The bytes that the sites take, outermost first. Those for which there was no memory count, but are not kept.
static USED: Global<u32> = Global::new(0);

fn capacity() -> u32 {
    if CALLS_ROOT.get() == 0 { 0 } else { Str::at(CALLS_ROOT.get()).len() }
}

#[unsafe(no_mangle)]
pub extern "C" fn call_push(site: u32) {
    let used = USED.replace(USED.get() + SITE_BYTES);
    if used == capacity()
        && let Some(larger) = Str::uninitialized(2 * used + 16 * SITE_BYTES, 1)
    {
        if used != 0 {
            memory::copy(larger.data(), Str::at(CALLS_ROOT.get()).data(), used);
        }
        CALLS_ROOT.set(larger.address());
    }
    if used < capacity() {
        memory::store(Str::at(CALLS_ROOT.get()).data() + used, site);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn call_pop() {
    USED.set(USED.get() - SITE_BYTES);
}

/// Each frame's site, innermost first. A call's site leads to those of the calls that it was inlined into.
fn sites() -> impl Iterator<Item = u32> {
    (0..USED.get().min(capacity()) / SITE_BYTES).rev().flat_map(|index| {
        let call: u32 = memory::load(Str::at(CALLS_ROOT.get()).data() + index * SITE_BYTES);
        core::iter::successors(Some(call), |&site| {
            Some(memory::load(site + site::CALLER)).filter(|&caller| caller != 0)
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn call_sites() -> Value {
    let Some(trace) = Str::uninitialized(sites().count() as u32 * SITE_BYTES, 1) else { return Value::UNBOUND };
    (0..).zip(sites()).for_each(|(index, site)| memory::store(trace.data() + index * SITE_BYTES, site));
    trace.bytes_value()
}
