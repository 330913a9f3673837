//! Greatest common divisors.

use super::big::{self, Int};
use super::{binary, limbs};
use crate::value::Value;

#[unsafe(no_mangle)]
pub extern "C" fn int_gcd(a: Value, b: Value) -> Value {
    match (a.as_small(), b.as_small()) {
        (Some(x), Some(y)) => Value::from_i64(of_words(x.unsigned_abs(), y.unsigned_abs()) as i64),
        _ => of_limbs(Int::of(a).limbs(), Int::of(b).limbs()).unwrap_or_else(big::exhausted),
    }
}

/// Stein's binary method, after a division if the two are far apart in size.
#[inline(never)]
fn of_words(a: u64, b: u64) -> u64 {
    let (mut x, mut y) = (a.min(b), a.max(b));
    if x != 0 && y >> 8 > x {
        y = if y >> 32 == 0 { (y as u32 % (x as u32).max(1)).into() } else { y % x };
    }
    if x == 0 || y == 0 {
        return x | y;
    }
    let twos = (x | y).trailing_zeros();
    (x, y) = (x >> x.trailing_zeros(), y >> y.trailing_zeros());
    while x != y {
        (x, y) = (x.min(y), x.abs_diff(y) >> x.wrapping_sub(y).trailing_zeros());
    }
    x << twos
}

/// Lehmer's method. `None` if there is no memory.
#[inline(never)]
fn of_limbs(first: &[u32], second: &[u32]) -> Option<Value> {
    let count = first.len().max(second.len()) + 1;
    let (mut a, mut b) = (big::room(count)?, big::room(count)?);
    limbs::copy(a, first);
    limbs::copy(b, second);
    loop {
        if limbs::compare(limbs::trim(a), limbs::trim(b)).is_lt() {
            (a, b) = (b, a);
        }
        let (length, size) = (limbs::trim(a).len(), limbs::trim(b).len());
        if length <= 2 {
            return Some(big::from_wide(of_words(limbs::low_word(a), limbs::low_word(b)).into()));
        }
        if size == 0 {
            return Some(big::finish(false, a, 0));
        }
        (a, b) = (&mut a[..=length], &mut b[..=length]);
        if !advance(&mut a[..length], &mut b[..length]) {
            if size == 1 {
                a[0] = limbs::divide_into(&mut [], a, b[0]);
            } else {
                limbs::divide(a, &b[..size]);
            }
            limbs::copy(&mut a[size..], &[]);
        }
    }
}

/// Takes as many of Euclid's steps as the leading 62 bits decide, in one pass. False if they decide none.
#[inline(always)]
fn advance(a: &mut [u32], b: &mut [u32]) -> bool {
    let excess = limbs::bit_length(a) - 62;
    let leading = |limbs: &[u32]| {
        let (index, shift) = ((excess >> 5) as usize, excess as u32 & 31);
        limbs::join([limbs::window(limbs, index, shift), limbs::window(limbs, index + 1, shift)]) as i64
    };
    let (mut x, mut y) = (leading(a), leading(b));
    // Each of `x` and `y` as a sum of multiples of the first two. The factors stay below 2^31.
    let (mut older, mut newer) = ((1_i64, 0_i64), (0_i64, 1_i64));
    while let ratio @ ..2e9 = x as f64 / y as f64 {
        let quotient = binary::nearest_integer(ratio - 0.5);
        let next = (older.0 - quotient * newer.0, older.1 - quotient * newer.1);
        let rest = x - quotient * y;
        // The bits that were left out could make the whole remainder negative, and the quotient may be off by one.
        if rest < next.1.abs() || rest >= y {
            break;
        }
        (x, y, older, newer) = (y, rest, newer, next);
    }
    if older.1 == 0 {
        return false;
    }
    let (mut first, mut second) = (0, 0);
    for (p, q) in a.iter_mut().zip(b) {
        first += older.0 * i64::from(*p) + older.1 * i64::from(*q);
        second += newer.0 * i64::from(*p) + newer.1 * i64::from(*q);
        (*p, *q, first, second) = (first as u32, second as u32, first >> 32, second >> 32);
    }
    true
}
