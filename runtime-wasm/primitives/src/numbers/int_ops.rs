//! The operators on ints that compiled code does not do inline.

use core::cmp::Ordering;

use super::big::{Int, MOST_LIMBS, Workspace, exhausted, finish, from_wide, wide};
use super::limbs;
use crate::heap;
use crate::value::Value;

#[inline(never)]
fn sum(a: Value, b: Value, subtract: bool) -> Value {
    if let (Some(x), Some(y)) = (wide(a), wide(b))
        && let Some(result) = if subtract { x.checked_sub(y) } else { x.checked_add(y) }
    {
        return from_wide(result);
    }
    let (a, mut b) = (Int::of(a), Int::of(b));
    b.negative ^= subtract;
    let (large, small) = if limbs::compare(a.limbs(), b.limbs()) == Ordering::Less { (&b, &a) } else { (&a, &b) };
    let count = large.limbs().len() + 1;
    let mut space = Workspace::new();
    let Some(out) = space.limbs(count) else { return exhausted() };
    limbs::combine(out, large.limbs(), small.limbs(), a.negative != b.negative);
    finish(large.negative, out, 0, count)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_add(a: Value, b: Value) -> Value {
    sum(a, b, false)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_sub(a: Value, b: Value) -> Value {
    sum(a, b, true)
}

/// Spelled out because `u128` multiplication is a call that returns through memory.
#[inline(always)]
fn full_product(a: u64, b: u64) -> u128 {
    let low_half = |word: u64| word & u64::from(u32::MAX);
    let first = (a >> 32) * low_half(b) + ((low_half(a) * low_half(b)) >> 32);
    let second = low_half(a) * (b >> 32) + low_half(first);
    u128::from((a >> 32) * (b >> 32) + (first >> 32) + (second >> 32)) << 64 | u128::from(a.wrapping_mul(b))
}

#[unsafe(no_mangle)]
pub extern "C" fn int_mul(a: Value, b: Value) -> Value {
    if let (Some(x), Some(y)) = (wide(a), wide(b))
        && (x | y) >> 64 == 0
    {
        return from_wide(full_product(x as u64, y as u64));
    }
    let (a, b) = (Int::of(a), Int::of(b));
    let count = a.limbs().len() + b.limbs().len();
    let spare = match limbs::multiply_spare(a.limbs().len(), b.limbs().len()) {
        0 => Some(&mut [][..]),
        wanted => heap::scratch(wanted),
    };
    let mut space = Workspace::new();
    let (Some(out), Some(spare)) = (space.limbs(count), spare) else { return exhausted() };
    limbs::multiply(out, a.limbs(), b.limbs(), spare);
    finish(a.negative != b.negative, out, 0, count)
}

#[inline(never)]
fn divide(a: Value, b: Value, want_quotient: bool) -> Value {
    // Hashes and random number generators reduce a product by a power of two.
    if !want_quotient
        && let (Some(x), Some(y)) = (wide(a), wide(b))
        && y & y.wrapping_sub(1) == 0
    {
        return from_wide(x & y.wrapping_sub(1));
    }
    let (a, b) = (Int::of(a), Int::of(b));
    let size = b.limbs().len();
    let negative = a.negative != b.negative;
    // Flooring a negative quotient can carry into one more limb.
    let count = a.limbs().len().max(size) + 1 + usize::from(negative);
    let mut space = Workspace::new();
    let Some(work) = space.limbs(count) else { return exhausted() };
    if let &[divisor] = b.limbs() {
        limbs::copy(&mut work[1..], a.limbs());
        work[0] = limbs::divide_small(&mut work[1..], divisor);
    } else {
        limbs::copy(work, a.limbs());
        limbs::divide(work, b.limbs());
    }
    let (rest, quotient) = work.split_at_mut(size);
    // Python floors: -7 // 2 is -4, and -7 % 2 is 1.
    let adjust = negative && !limbs::trim(rest).is_empty();
    if want_quotient {
        limbs::add_multiple(quotient, &[adjust.into()], 1);
        return finish(negative, work, size, count);
    }
    if adjust {
        limbs::subtract_multiple(rest, b.limbs(), 1);
        negate(rest);
    }
    finish(b.negative, rest, 0, count)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_floordiv(a: Value, b: Value) -> Value {
    divide(a, b, true)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_mod(a: Value, b: Value) -> Value {
    // A product of two residues. Each step's quotient has 32 bits, so a float finds it to within one.
    if let (Some(x), Some(y @ 1..)) = (wide(a), b.as_small())
        && x >> 64 < y as u128
    {
        let scale = 1.0 / y as f64;
        let mut rest = (x >> 64) as i64;
        for limb in [(x >> 32) as u32, x as u32] {
            let digit = ((rest as f64 * 4_294_967_296.0 + f64::from(limb)) * scale) as i64;
            rest = (rest << 32 | i64::from(limb)).wrapping_sub(digit.wrapping_mul(y));
            rest += (y & rest >> 63) - if rest >= y { y } else { 0 };
        }
        return Value::small(rest);
    }
    divide(a, b, false)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_from_bits(bits: u64) -> Value {
    from_wide(bits.into())
}

#[unsafe(no_mangle)]
pub extern "C" fn int_compare(a: Value, b: Value) -> i32 {
    let (a, b) = (Int::of(a), Int::of(b));
    let order = if a.negative == b.negative { limbs::compare(a.limbs(), b.limbs()) as i32 } else { 1 };
    if a.negative { -order } else { order }
}

/// Two's complement, in place.
pub fn negate(limbs: &mut [u32]) {
    let mut carry = true;
    for limb in limbs {
        (*limb, carry) = (!*limb).overflowing_add(carry.into());
    }
}

/// Each operator is `(a & b & common) | ((a ^ b) & differing)`, for masks of all ones or none.
#[inline(never)]
fn bitwise(a: Value, b: Value, common: i32, differing: i32) -> Value {
    if let (Some(x), Some(y)) = (wide(a), wide(b)) {
        return from_wide((x & y & common as u128) | ((x ^ y) & differing as u128));
    }
    let apply = |x: u32, y: u32| (x & y & common as u32) | ((x ^ y) & differing as u32);
    let (a, b) = (Int::of(a), Int::of(b));
    // A mask bounds the result.
    let reach = |int: &Int| if differing == 0 && !int.negative { int.limbs().len() } else { usize::MAX };
    let count = a.limbs().len().max(b.limbs().len()).min(reach(&a)).min(reach(&b)) + 1;
    let mut space = Workspace::new();
    let Some(out) = space.limbs(count) else { return exhausted() };
    let (a_flip, b_flip) = (u32::from(a.negative).wrapping_neg(), u32::from(b.negative).wrapping_neg());
    let (mut x, mut y) = (u64::from(a.negative), u64::from(b.negative));
    for (index, limb) in out.iter_mut().enumerate() {
        x += u64::from(limbs::at(a.limbs(), index) ^ a_flip);
        y += u64::from(limbs::at(b.limbs(), index) ^ b_flip);
        *limb = apply(x as u32, y as u32);
        (x, y) = (x >> 32, y >> 32);
    }
    let negative = apply(a_flip, b_flip) != 0;
    if negative {
        negate(out);
    }
    finish(negative, out, 0, count)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_and(a: Value, b: Value) -> Value {
    bitwise(a, b, -1, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_or(a: Value, b: Value) -> Value {
    bitwise(a, b, -1, -1)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_xor(a: Value, b: Value) -> Value {
    bitwise(a, b, 0, -1)
}

/// `value * 2^count`, floored. `UNBOUND` if there is no memory.
#[inline(never)]
pub fn scale(value: Value, count: i64) -> Value {
    let int = Int::of(value);
    let bits = limbs::bit_length(int.limbs()) + count;
    if bits <= 0 || int.limbs().is_empty() {
        return Value::small(-i64::from(int.negative));
    }
    let size = (bits / 32).min(MOST_LIMBS as i64) as usize + 1;
    let mut space = Workspace::new();
    let Some(out) = space.limbs(size) else { return Value::UNBOUND };
    limbs::shift(out, int.limbs(), -count);
    if int.negative && limbs::any_below(int.limbs(), -count) {
        limbs::add_multiple(out, &[1], 1);
    }
    finish(int.negative, out, 0, size)
}

fn or_exhausted(result: Value) -> Value {
    if result == Value::UNBOUND { exhausted() } else { result }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_shl(value: Value, count: i64) -> Value {
    match wide(value) {
        Some(x) if x >> 64 == 0 && count < 64 => {
            from_wide(u128::from(x as u64 >> 1 >> (63 - count)) << 64 | u128::from((x as u64) << count))
        }
        _ => or_exhausted(scale(value, count)),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_shr(value: Value, count: i64) -> Value {
    match wide(value) {
        Some(x) if x >> 64 == 0 && count < 64 => from_wide((x as u64 >> count).into()),
        _ => or_exhausted(scale(value, -count)),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_shift_far(value: Value, count: i64) -> Value {
    scale(value, count)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_bit_length(value: Value) -> i64 {
    limbs::bit_length(Int::of(value).limbs())
}

#[unsafe(no_mangle)]
pub extern "C" fn int_bit_count(value: Value) -> i64 {
    Int::of(value).limbs().iter().map(|limb| i64::from(limb.count_ones())).sum()
}
