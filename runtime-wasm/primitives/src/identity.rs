//! What can be said about two values without calling Python.

use crate::abi::{address, code, header};
use crate::memory;
use crate::text::Str;
use crate::tuple::Tuple;
use crate::value::Value;

/// Tuples that nest more deeply than this are left to Python, which has a stack to spare.
pub const DEEPEST_PLAIN_KEY: u32 = 4;

/// Whether two keys with equal hashes are equal; `None` if only Python can tell.
#[inline(always)]
pub fn same_key(stored: Value, key: Value) -> Option<bool> {
    if stored == key {
        Some(true)
    } else if stored.has_code(code::STR) && key.has_code(code::STR) {
        Some(Str(stored).equals_inline(Str(key)))
    } else if stored == Value::UNBOUND || (stored.0 | key.0) & 1 == 0 {
        Some(false)
    } else {
        plainly_equal_tuples(stored, key, 0).then_some(true)
    }
}

/// Whether these are tuples whose items are identical, equal strs, or such tuples.
#[inline(never)]
fn plainly_equal_tuples(left: Value, right: Value, depth: u32) -> bool {
    if !left.has_code(code::TUPLE) || !right.has_code(code::TUPLE) || Tuple(left).len() != Tuple(right).len() {
        return false;
    }
    (0..Tuple(left).len()).all(|index| {
        let (first, second) = (left.word(index), right.word(index));
        // In a static tuple, `None` may stand for an item whose reads the compiler has folded.
        first == second && first != Value::NONE
            || if first.has_code(code::STR) && second.has_code(code::STR) {
                Str(first).equals(Str(second))
            } else {
                depth < DEEPEST_PLAIN_KEY && plainly_equal_tuples(first, second, depth + 1)
            }
    })
}

/// What a search gives at an entry whose hash matches; `None` if it goes on. See `dict_find`.
#[inline(always)]
pub fn verdict(stored: Value, key: Value, index: u32, skip: &mut u32) -> Option<i32> {
    match same_key(stored, key) {
        Some(true) => Some(index as i32),
        Some(false) => None,
        None if *skip == 0 => Some(-2 - index as i32),
        None => {
            *skip -= 1;
            None
        }
    }
}

/// Numbers and texts have no identity of their own, so equal ones of one type are identical.
#[unsafe(no_mangle)]
pub extern "C" fn identical(left: Value, right: Value) -> bool {
    if !left.is_coded() || left.0 as u32 != right.0 as u32 {
        return left == right;
    }
    let (a, b) = (left.address(), right.address());
    match left.code() {
        code::STR | code::BYTES => Str::at(a).equals(Str::at(b)),
        code::HEAP_FLOAT | code::I64 => left.word(0) == right.word(0),
        code::BIG_INT => {
            memory::extra(a) == memory::extra(b)
                && memory::length(a) == memory::length(b)
                && memory::equal(a + header::SIZE, b + header::SIZE, memory::length(a) * 4)
        }
        _ => a == b,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn address_of(value: Value) -> i64 {
    if value.may_be_object() && value.address() >= address::STATIC_DATA {
        return value.address().into();
    }
    // A value with no object gets an odd number, which no address is.
    ((value.0 ^ (value.0 >> 61).wrapping_mul(0x9e37_79b9_7f4a_7c15)) << 3 >> 2 | 1) as i64
}
