//! Concatenation, which makes `s += x` in a loop amortised O(1).
//!
//! A long result keeps its units in a buffer of its own. If the left operand ends where the used
//! part of its buffer ends, the right one is written after it and the result shares the buffer.
//! Strings never change, since each sees only its own length.

use super::{Str, Units, or_unbound};
use crate::abi::{header, kind, text};
use crate::value::Value;
use crate::{heap, memory};

/// Up to this size, copying is cheaper than a second object.
const INLINE_BYTES: u32 = 192;
/// A buffer gets room to spare only once a string has outgrown this many in a row, so that
/// `a + b + c` wastes nothing. Its `header::EXTRA` counts them.
const EXACT_BUFFERS: u8 = 3;

/// A buffer's fields, in bytes.
const USED: u32 = header::SIZE;
const CAPACITY: u32 = header::SIZE + 4;
const UNITS: u32 = header::SIZE + 8;

#[unsafe(no_mangle)]
pub extern "C" fn str_concat(left: Str, right: Str) -> Value {
    if right.is_empty() {
        return left.value();
    }
    if left.is_empty() {
        return right.value();
    }
    let length = left.len() + right.len();
    let width = left.width().max(right.width());
    if u64::from(length) * u64::from(width) > INLINE_BYTES.into() {
        return concat_in_buffer(left, right, length, width);
    }
    let fill = |data| _ = left.write_before(right.write_before(data + length * width, width), width);
    or_unbound(Str::filled(length, width, fill))
}

#[inline(never)]
fn concat_in_buffer(left: Str, right: Str, length: u32, width: u32) -> Value {
    let bytes = length.saturating_mul(width);
    let Some(buffer) = buffer_starting_with(left, bytes, width) else { return Value::UNBOUND };
    memory::store(memory::field(buffer, USED), bytes);
    let object = heap::alloc_inline(kind::TEXT, width as u8, length, (text::INLINE - header::SIZE) as usize);
    let result = Str::finish(object, buffer + UNITS);
    if right.len() == 1 {
        result.units().set(left.len(), right.point(0));
    } else {
        result.units().write(left.len(), right.units());
    }
    result.value()
}

/// A buffer whose used part is just `left`, with room for `bytes` in all.
fn buffer_starting_with(left: Str, bytes: u32, width: u32) -> Option<u32> {
    let mut outgrown = 0;
    if left.data() != left.0.address() + text::INLINE {
        let buffer = left.data() - UNITS;
        if memory::load::<u32>(memory::field(buffer, USED)) == left.len() * left.width() {
            if left.width() == width && bytes <= memory::load(memory::field(buffer, CAPACITY)) {
                return Some(buffer);
            }
            outgrown = EXACT_BUFFERS.min(memory::extra(buffer) + 1);
        }
    }
    let mut spare = if outgrown == EXACT_BUFFERS { bytes / 2 } else { 0 };
    loop {
        let capacity = bytes.saturating_add(spare);
        let body = capacity.saturating_add(UNITS - header::SIZE);
        if let Some(buffer) = heap::try_alloc(kind::RAW, outgrown, 0, body as usize) {
            memory::store(memory::field(buffer, CAPACITY), capacity);
            Units::at(buffer + UNITS, left.len(), width).write(0, left.units());
            return Some(buffer);
        }
        if spare == 0 {
            return None;
        }
        spare /= 4;
    }
}
