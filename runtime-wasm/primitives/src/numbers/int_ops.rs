//! The operators on ints that compiled code does not do inline.

use super::big::{Int, MOST_LIMBS, exhausted, finish, from_wide, full_product, room, wide, zeroed};
use super::{limbs, long};
use crate::value::Value;
use crate::{heap, memory};

#[inline(never)]
fn sum(a: Value, b: Value, subtract: bool) -> Value {
    if let (Some(x), Some(y)) = (wide(a), wide(b))
        && let Some(result) = if subtract { x.checked_sub(y) } else { x.checked_add(y) }
    {
        return from_wide(result);
    }
    let (a, mut b) = (Int::of(a), Int::of(b));
    b.negative ^= subtract;
    let differ = a.negative != b.negative;
    let swap = if differ { limbs::compare(a.limbs(), b.limbs()).is_lt() } else { a.limbs().len() < b.limbs().len() };
    let (large, small) = if swap { (&b, &a) } else { (&a, &b) };
    let Some(out) = room(large.limbs().len() + 1) else { return exhausted() };
    limbs::combine(out, large.limbs(), small.limbs(), differ);
    finish(large.negative, out, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_add(a: Value, b: Value) -> Value {
    sum(a, b, false)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_sub(a: Value, b: Value) -> Value {
    sum(a, b, true)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_mul(a: Value, b: Value) -> Value {
    if let (Some(x), Some(y)) = (wide(a), wide(b))
        && (x | y) >> 64 == 0
    {
        return from_wide(full_product(x as u64, y as u64));
    }
    let (a, b) = (Int::of(a), Int::of(b));
    let (x, y) = (a.limbs(), b.limbs());
    let Some(out) = room(x.len() + y.len()) else { return exhausted() };
    match limbs::multiply_spare(x.len(), y.len()) {
        0 => limbs::multiply(out, x, y, &mut []),
        _ if long::multiply(out, x, y) => {}
        wanted => {
            let Some(spare) = heap::scratch(wanted) else { return exhausted() };
            limbs::multiply(out, x, y, spare);
        }
    }
    finish(a.negative != b.negative, out, 0)
}

#[inline(never)]
fn divide(a: Value, b: Value, want_quotient: bool) -> Value {
    if let (Some(x), Some(y)) = (wide(a), wide(b)) {
        // Hashes and random number generators reduce a product by a power of two.
        if !want_quotient && y & y.wrapping_sub(1) == 0 {
            return from_wide(x & y.wrapping_sub(1));
        }
        if let (0, x, y @ 1..) = ((x | y) >> 64, x as u64, y as u64) {
            return from_wide(if want_quotient { x / y } else { x % y }.into());
        }
    }
    let (a, b) = (Int::of(a), Int::of(b));
    let negative = a.negative != b.negative;
    let digits = (a.limbs().len() + 1).saturating_sub(b.limbs().len());
    // The leading limbs nearly always decide a short quotient.
    let mut skipped = if want_quotient && digits != 0 { b.limbs().len().saturating_sub(digits + 3) } else { 0 };
    loop {
        let (dividend, divisor) = (&a.limbs()[skipped..], &b.limbs()[skipped..]);
        // Flooring a negative quotient can carry into one more limb.
        let mut size = divisor.len();
        let count = if size == 1 && !want_quotient { 1 } else { size + digits + usize::from(negative) };
        let Some(work) = room(count) else { return exhausted() };
        let mut is_inexact = false;
        if let &[divisor] = divisor {
            work[count - 1] = 0;
            let rest = limbs::divide_into(work, dividend, divisor);
            if want_quotient {
                (work[digits], size, is_inexact) = (0, 0, rest != 0);
            } else {
                work[0] = rest;
            }
        } else {
            limbs::copy(work, dividend);
            if !long::divide(work, divisor) {
                limbs::divide(work, divisor);
            }
        }
        let (rest, quotient) = work.split_at_mut(size);
        let rest_length = limbs::trim(rest).len();
        // What was skipped takes less than the quotient from this remainder.
        if skipped != 0 && rest_length <= digits {
            skipped = 0;
            continue;
        }
        // Python floors: -7 // 2 is -4, and -7 % 2 is 1.
        let adjust = negative && (is_inexact || rest_length != 0);
        if want_quotient {
            limbs::add_multiple(quotient, &[adjust.into()], 1);
            return finish(negative, work, size);
        }
        if adjust {
            limbs::subtract_multiple(rest, divisor, 1);
            negate(rest);
        }
        return finish(b.negative, rest, 0);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_floordiv(a: Value, b: Value) -> Value {
    divide(a, b, true)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_mod(a: Value, b: Value) -> Value {
    match (wide(a), b.as_small()) {
        (Some(x), Some(y @ 1..)) if x >> 64 < y as u128 => reduce(x, y),
        _ => divide(a, b, false),
    }
}

/// The remainder of a product of two residues, whose high word is less than the modulus.
#[inline(always)]
pub fn reduce(value: u128, modulus: i64) -> Value {
    let divisor = limbs::Divisor::new(modulus);
    let rest = divisor.step((value >> 64) as i64, (value >> 32) as u32).1;
    Value::small(divisor.step(rest, value as u32).1)
}

/// The remainder by a small divisor, from the quotient. It fits a word, so only the low words matter.
#[unsafe(no_mangle)]
pub extern "C" fn int_leftover(dividend: Value, divisor: i64, quotient: Value) -> i64 {
    dividend.low_bits().wrapping_sub(quotient.low_bits().wrapping_mul(divisor as u64)) as i64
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
    let apply = |x: u64, y: u64| (x & y & common as u64) | ((x ^ y) & differing as u64);
    let (a, b) = (Int::of(a), Int::of(b));
    // A mask bounds the result.
    let reach = |int: &Int| if differing == 0 && !int.negative { int.limbs().len() } else { usize::MAX };
    let count = a.limbs().len().max(b.limbs().len()).min(reach(&a)).min(reach(&b)) + 1;
    let Some(out) = room(count) else { return exhausted() };
    let mut done = 0;
    if !(a.negative || b.negative) {
        done = a.limbs().len().min(b.limbs().len()) & !1;
        let [to, left, right] = [&*out, a.limbs(), b.limbs()].map(memory::address_of);
        for offset in (0..done as u32 / 2).map(|index| index * 8) {
            memory::store(to + offset, apply(memory::load(left + offset), memory::load(right + offset)));
        }
    }
    let (a_flip, b_flip) = (u32::from(a.negative).wrapping_neg(), u32::from(b.negative).wrapping_neg());
    let (mut x, mut y) = (u64::from(a.negative), u64::from(b.negative));
    while done < count {
        x += u64::from(limbs::at(a.limbs(), done) ^ a_flip);
        y += u64::from(limbs::at(b.limbs(), done) ^ b_flip);
        out[done] = apply(x, y) as u32;
        (x, y, done) = (x >> 32, y >> 32, done + 1);
    }
    let negative = apply(a.negative.into(), b.negative.into()) != 0;
    if negative {
        negate(out);
    }
    finish(negative, out, 0)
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
    let Some(out) = zeroed(size) else { return Value::UNBOUND };
    limbs::shift(out, int.limbs(), -count);
    if int.negative && limbs::any_below(int.limbs(), -count) {
        limbs::add_multiple(out, &[1], 1);
    }
    finish(int.negative, out, 0)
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
    match value.as_small() {
        Some(small) => (64 - small.unsigned_abs().leading_zeros()).into(),
        None => limbs::bit_length(Int::of(value).limbs()),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_bit_count(value: Value) -> i64 {
    match value.as_small() {
        Some(small) => small.unsigned_abs().count_ones().into(),
        None => Int::of(value).limbs().iter().map(|limb| i64::from(limb.count_ones())).sum(),
    }
}
