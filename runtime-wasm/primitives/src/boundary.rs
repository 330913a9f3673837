//! A library's messages, and its calls of the host.

use crate::abi::SHADOW_RATIO;
use crate::boot;
use crate::memory::{load, store};
use crate::text::Str;
use crate::value::Value;

/// The stack that a host's own frames take before it calls back in.
const HOST_FRAMES: u32 = 1024;

#[link(wasm_import_module = "pydm")]
unsafe extern "C" {
    safe fn call_host(request: u32) -> u32;
}

/// Unlike any other primitive, this may run compiled code. Lowering treats it as a call that collects.
#[unsafe(no_mangle)]
pub extern "C" fn host_call(request: u32) -> u32 {
    call_host(request)
}

/// The depth counter for calls from inside a host function. The frames that charge nothing are allowed for
/// only once, so the shadow stack that they hold is charged here.
#[unsafe(no_mangle)]
pub extern "C" fn host_depth(shadow_top: u32, depth: u64) -> u64 {
    let held = (shadow_top - boot::shadow_stack().start) * SHADOW_RATIO;
    u64::from(held.max((depth >> 32) as u32) + HOST_FRAMES) << 32 | depth & u64::from(u32::MAX)
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_address(message: Str) -> i64 {
    message.data().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_count(message: Str, at: i64) -> i64 {
    u32::from_le_bytes(load(message.data() + at as u32)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_int(message: Str, at: i64) -> Value {
    Value::from_i64(i64::from_le_bytes(load(message.data() + at as u32)))
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_float(message: Str, at: i64) -> f64 {
    f64::from_le_bytes(load(message.data() + at as u32))
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_set_count(message: Str, at: i64, count: i64) {
    store(message.data() + at as u32, (count as u32).to_le_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_set_int(message: Str, at: i64, value: i64) {
    store(message.data() + at as u32, value.to_le_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn wire_set_float(message: Str, at: i64, value: f64) {
    store(message.data() + at as u32, value.to_le_bytes());
}

#[unsafe(no_mangle)]
pub extern "C" fn float_as_single(value: f64) -> f64 {
    (value as f32).into()
}
