//! The hash of a tuple, which is CPython's variant of xxHash. The state travels as the bits of a float.

use crate::abi::code;
use crate::identity::DEEPEST_PLAIN_KEY;
use crate::text::Str;
use crate::tuple::Tuple;
use crate::value::Value;

const PRIME_1: u64 = 11_400_714_785_074_694_791;
const PRIME_2: u64 = 14_029_467_366_897_019_727;
const PRIME_5: u64 = 2_870_177_450_012_600_261;
/// Smaller ints hash to themselves.
const INT_MODULUS: u64 = (1 << 61) - 1;
/// No Python object hashes to -1.
pub const NO_HASH: i64 = -1;

#[inline(always)]
fn mix(state: u64, lane: u64) -> u64 {
    state.wrapping_add(lane.wrapping_mul(PRIME_2)).rotate_left(31).wrapping_mul(PRIME_1)
}

#[inline(always)]
fn step(state: u64, lane: Value) -> u64 {
    mix(state, lane.low_bits())
}

#[inline(always)]
fn finish(state: u64, length: u64) -> i64 {
    let hash = state.wrapping_add(length ^ PRIME_5 ^ 3_527_539) as i64;
    if hash == -1 { 1_546_275_796 } else { hash }
}

/// The hash of a str, a modest int, a bool or a tuple of such values; else `NO_HASH`.
///
/// `None` is not among them: in a static tuple it may stand for an item whose reads the compiler has folded.
#[inline(always)]
pub fn plain_hash(value: Value, depth: u32) -> i64 {
    match value.as_small() {
        Some(number) if number.unsigned_abs() < INT_MODULUS => number - i64::from(number == -1),
        None if value.has_code(code::STR) => Str(value).hash().into(),
        _ => other_hash(value, depth),
    }
}

#[inline(never)]
fn other_hash(value: Value, depth: u32) -> i64 {
    if value.has_code(code::TUPLE) && depth < DEEPEST_PLAIN_KEY {
        let mut state = PRIME_5;
        for &item in Tuple(value).items() {
            let lane = plain_hash(item, depth + 1);
            if lane == NO_HASH {
                return NO_HASH;
            }
            state = mix(state, lane as u64);
        }
        finish(state, Tuple(value).len().into())
    } else if value.has_code(code::BOOL) {
        value.address().into()
    } else {
        NO_HASH
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_plain_tuple(items: Tuple, wants_all_bits: bool) -> Value {
    match other_hash(items.value(), 0) {
        NO_HASH => Value::UNBOUND,
        hash if wants_all_bits => Value::from_i64(hash),
        hash => Value::small(hash),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_start() -> f64 {
    f64::from_bits(PRIME_5)
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_step(state: f64, lane: Value) -> f64 {
    f64::from_bits(step(state.to_bits(), lane))
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_finish(state: f64, length: i64) -> Value {
    Value::from_i64(finish(state.to_bits(), length as u64))
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_finish_small(state: f64, length: i64) -> i64 {
    finish(state.to_bits(), length as u64) << 1 >> 1
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_pair(first: Value, second: Value) -> Value {
    Value::from_i64(finish(step(step(PRIME_5, first), second), 2))
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_pair_small(first: Value, second: Value) -> i64 {
    finish(step(step(PRIME_5, first), second), 2) << 1 >> 1
}
