//! Starts a module: places the shadow stack and the heap, and sets the limits on call depth.

use core::ops::Range;

use crate::abi::{DEFAULT_STACK_BUDGET, SHADOW_RATIO, address, boot};
use crate::heap;
use crate::memory::{self, Global};

const DEFAULT_RECURSION_LIMIT: i64 = 1000;
/// The depth counter's halves must stay clear of their top bits.
const LARGEST_LIMIT: u32 = 1 << 30;
/// The binder works above the top of the shadow stack.
const BINDER_BYTES: u32 = 128 << 10;

static RECORD: Global<u32> = Global::new(0);
static STACK_BUDGET: Global<u32> = Global::new(0);
static STRESS: Global<bool> = Global::new(false);
static SHADOW_START: Global<u32> = Global::new(0);
static SHADOW_END: Global<u32> = Global::new(0);

/// A field of the `abi::boot` record.
#[inline(always)]
pub fn field(offset: u32) -> u32 {
    memory::load(RECORD.get() + offset)
}

#[inline(always)]
pub fn shadow_stack() -> Range<u32> {
    SHADOW_START.get()..SHADOW_END.get()
}

/// What makes a count reach its top bit as it passes the limit.
const fn bias(limit: u32) -> u32 {
    i32::MAX as u32 - limit
}

/// Has an effect only before `init`.
#[unsafe(no_mangle)]
pub extern "C" fn configure(stack_bytes: u32, stress: u32) {
    STACK_BUDGET.set(stack_bytes.min(LARGEST_LIMIT));
    STRESS.set(stress != 0);
}

#[unsafe(no_mangle)]
pub extern "C" fn init(record: u32) -> u32 {
    if RECORD.replace(record) == 0 {
        let budget = if STACK_BUDGET.get() == 0 { DEFAULT_STACK_BUDGET } else { STACK_BUDGET.get() };
        memory::store(address::DEPTH_BIAS + 4, bias(budget));
        set_recursion_limit(DEFAULT_RECURSION_LIMIT);
        SHADOW_START.set(field(boot::STATIC_END).next_multiple_of(8));
        let bytes = budget / SHADOW_RATIO + field(boot::SHADOW_SLACK) + BINDER_BYTES;
        SHADOW_END.set(SHADOW_START.get() + bytes.next_multiple_of(8));
        heap::init(SHADOW_END.get(), STRESS.get());
    }
    SHADOW_START.get()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_recursion_limit(limit: i64) {
    // The main module's frame is always there, and does not count itself.
    memory::store(address::DEPTH_BIAS, bias(limit.clamp(1, LARGEST_LIMIT.into()) as u32 - 1));
}
