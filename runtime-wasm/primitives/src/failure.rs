//! The state of a failure while it unwinds: its status, if it has no exception object, and its traceback.

use crate::abi::{header, site, status};
use crate::heap::TRACE_ROOT;
use crate::memory::{self, Global};
use crate::text::Str;
use crate::value::Value;

/// A traceback is a `bytes` object of site addresses, each of this size.
pub const SITE_BYTES: u32 = 4;

static STATUS: Global<i32> = Global::new(0);
/// The bytes by which the traceback can grow in place; none once Python has seen it.
static SPARE: Global<u32> = Global::new(0);

fn fail(status: i32) -> i32 {
    STATUS.set(status);
    replace_trace(0);
    status
}

fn replace_trace(trace: u32) -> u32 {
    SPARE.set(0);
    TRACE_ROOT.replace(trace)
}

#[unsafe(no_mangle)]
pub extern "C" fn out_of_memory() -> i32 {
    fail(status::OUT_OF_MEMORY)
}

#[unsafe(no_mangle)]
pub extern "C" fn too_deep() -> i32 {
    fail(status::TOO_DEEP)
}

#[unsafe(no_mangle)]
pub extern "C" fn take_failure() -> i64 {
    STATUS.replace(status::OK).into()
}

/// With no memory the lines are dropped.
#[unsafe(no_mangle)]
pub extern "C" fn trace_push(mut site: u32, mut frames: u32) {
    while frames != 0 && site != 0 {
        let mut trace = Str::at(TRACE_ROOT.get());
        let length = if trace.address() == 0 { 0 } else { trace.len() };
        if SPARE.get() == 0 {
            let spare = length + 4 * SITE_BYTES;
            let Some(larger) = Str::uninitialized(length + spare, 1) else { return };
            if length != 0 {
                memory::copy_words(larger.data(), trace.data(), length.div_ceil(8));
            }
            trace = larger;
            TRACE_ROOT.set(trace.address());
            SPARE.set(spare);
        }
        memory::store(trace.data() + length, site);
        memory::store(memory::field(trace.address(), header::LENGTH), length + SITE_BYTES);
        SPARE.set(SPARE.get() - SITE_BYTES);
        site = memory::load(memory::field(site, site::CALLER));
        frames -= 1;
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn trace_take() -> Value {
    match replace_trace(0) {
        0 => Str::empty().bytes_value(),
        trace => Str::at(trace).bytes_value(),
    }
}

/// Raising an exception object comes through here, and supersedes a status that no handler took.
#[unsafe(no_mangle)]
pub extern "C" fn trace_set(trace: Value) {
    STATUS.set(status::OK);
    replace_trace(trace.address());
}
