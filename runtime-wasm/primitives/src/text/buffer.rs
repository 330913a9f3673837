//! The store of a `bytearray`: a `bytes` object that changes, and that programs never see.

use super::Str;
use super::basic::bytes_as_latin1;
use super::units::copy_bytes;
use crate::memory;
use crate::value::Value;

#[unsafe(no_mangle)]
pub extern "C" fn buffer_new(capacity: i64) -> Value {
    let Some(store) = Str::uninitialized(u32::try_from(capacity).unwrap_or(u32::MAX), 1) else { return Value::UNBOUND };
    memory::fill(store.data(), 0, store.len());
    store.bytes_value()
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_copy(target: Str, to: i64, source: Str, start: i64, count: i64) {
    let (to, from) = (target.data() + to as u32, source.data() + start as u32);
    if target.address() == source.address() {
        memory::copy(to, from, count as u32)
    } else {
        copy_bytes(to, from, count as u32)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_clear(store: Str, start: i64, count: i64) {
    memory::fill(store.data() + start as u32, 0, count as u32);
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_read(store: Str, start: i64, count: i64) -> Value {
    Str::copied(store.data() + start as u32, count as u32).map_or(Value::UNBOUND, Str::bytes_value)
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_as_text(store: Str) -> Value {
    bytes_as_latin1(store)
}
