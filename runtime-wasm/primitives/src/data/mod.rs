//! Binary data: packed numbers, random numbers, digests and compression.

mod blake2;
mod digest;
mod items;
mod twister;
mod zlib;

use crate::memory;
use crate::text::Str;
use crate::value::Value;

/// A `bytes` with a copy of these, as the result of a fallible export.
fn new_bytes(bytes: &[u8]) -> Value {
    Str::copied(memory::address_of(bytes), bytes.len() as u32).map_or(Value::UNBOUND, Str::bytes_value)
}

/// A store of zeros that has room for a `T`, all of whose fields must be plain numbers.
fn new_state<T>() -> Option<Str> {
    let store = Str::uninitialized(size_of::<T>() as u32, 1)?;
    memory::fill(store.data(), 0, store.len());
    Some(store)
}

/// The contents of a store that `new_state::<T>` made.
#[inline(always)]
fn state_of<T>(store: Str) -> &'static mut T {
    &mut memory::slice_mut(store.data(), 1)[0]
}
