//! Ints to and from text, in any base. Powers of two take linear time, and other bases quadratic.

use super::big::{self, Int, Workspace};
use super::limbs;
use super::numeral::{self, Numeral};
use crate::heap;
use crate::memory::{self, Global};
use crate::value::Value;

/// Room for a small int's text. On the stack it would be cleared for each.
static DIGITS: Global<[u8; 64]> = Global::new([0; 64]);

#[inline(always)]
fn letter(digit: u32) -> u8 {
    digit as u8 + if digit < 10 { b'0' } else { b'a' - 10 }
}

/// Writes a word's digits, at least `least` of them, so that they end at `end`. Gives their start.
#[inline(never)]
pub fn write_word(out: &mut [u8], mut end: usize, mut word: u64, base: u32, least: usize) -> usize {
    let start = end - least;
    // Engines turn division by a constant into multiplication. In one loop, LLVM would merge the two divisions.
    while base == 10 && word != 0 {
        let rest = word / 10;
        end -= 1;
        out[end] = b'0' + (word - rest * 10) as u8;
        word = rest;
    }
    while word != 0 || end > start {
        let rest = word / u64::from(base.max(1));
        end -= 1;
        out[end] = letter((word - rest * u64::from(base)) as u32);
        word = rest;
    }
    end
}

/// Writes a magnitude's digits, at least one, at the end of `out`, and gives their start. Destroys the magnitude.
#[inline(never)]
pub fn write_limbs(out: &mut [u8], mut work: &mut [u32], base: u32) -> usize {
    let (mut unit, mut width) = (base, 1);
    while let Ok(larger) = u32::try_from(u64::from(unit) * u64::from(base)) {
        (unit, width) = (larger, width + 1);
    }
    let mut end = out.len();
    loop {
        let length = limbs::trim(work).len();
        if length <= 2 {
            return write_word(out, end, limbs::low_word(work), base, 1);
        }
        work = &mut work[..length];
        end = write_word(out, end, limbs::divide_small(work, unit).into(), base, width);
    }
}

fn signed_text(out: &mut [u8], start: usize, negative: bool) -> Value {
    out[start - 1] = b'-';
    numeral::ascii(&out[start - usize::from(negative)..])
}

#[inline(never)]
fn big_text(int: &Int, base: u32) -> Option<Value> {
    let step = (base | 1).ilog2().max(1);
    let most = (limbs::bit_length(int.limbs()) as u64 - 1) / u64::from(step) + 1;
    let out = heap::scratch::<u8>(usize::try_from(most + 1).ok()?)?;
    let start = if base.is_power_of_two() {
        let mut bit = 0_u64;
        for place in out.iter_mut().rev() {
            *place = letter(limbs::window(int.limbs(), (bit >> 5) as usize, bit as u32 & 31) & (base - 1));
            bit += u64::from(step);
        }
        1
    } else {
        let work = heap::scratch(int.limbs().len())?;
        limbs::combine(work, int.limbs(), &[], false);
        write_limbs(out, work, base)
    };
    Some(signed_text(out, start, int.negative))
}

#[unsafe(no_mangle)]
pub extern "C" fn int_to_text(value: Value, base: i64) -> Value {
    let Some(small) = value.as_small() else { return big_text(&Int::of(value), base as u32).unwrap_or(Value::UNBOUND) };
    let out = memory::slice_mut(DIGITS.address(), 64);
    let start = write_word(out, 64, small.unsigned_abs(), base as u32, 1);
    signed_text(out, start, small < 0)
}

/// What comes before the digits of an int.
struct Opening {
    negative: bool,
    /// 1 where only zeros may follow: `int("010", 0)` is invalid.
    base: u32,
    start: u32,
}

#[inline(never)]
fn opening(text: Numeral, base: u32) -> Opening {
    let (negative, start) = text.sign(text.skip_spaces(0));
    if text.at(start) != b'0' {
        return Opening { negative, base: if base == 0 { 10 } else { base }, start };
    }
    let marked = match text.at(start + 1) {
        b'b' => 2,
        b'o' => 8,
        b'x' => 16,
        _ => 1,
    };
    if marked != 1 && (base == 0 || base == marked) {
        return Opening { negative, base: marked, start: start + 2 + u32::from(text.at(start + 2) == b'_') };
    }
    Opening { negative, base: base.max(1), start }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_scan(text: Numeral, base: i64) -> i64 {
    if base == 10 && text.plain_decimal().is_some() {
        return 0;
    }
    let Opening { base, start, .. } = opening(text, base as u32);
    let mut count = 0;
    let end = text.digits(start, base, &mut |_| count += 1);
    if count == 0 || text.skip_spaces(end) < text.len() {
        -1
    } else if base > 1 && base.is_power_of_two() {
        0
    } else {
        count
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_parse(text: Numeral, base: i64) -> Value {
    text.plain_decimal().filter(|_| base == 10).map_or_else(|| parse(text, base as u32), Value::small)
}

#[inline(never)]
fn parse(text: Numeral, base: u32) -> Value {
    let Opening { negative, base, start } = opening(text, base);
    // A digit has less than 6 bits.
    let count = (text.len() / 5 + 1) as usize;
    let mut space = Workspace::new();
    let Some(out) = space.limbs(count) else { return Value::UNBOUND };
    if base.is_power_of_two() {
        let (mut pending, mut bits, mut used) = (0, 0, 0);
        for digit in (start..text.len()).rev().filter_map(|index| text.digit(index, base)) {
            pending |= u64::from(digit) << bits;
            bits += base.trailing_zeros();
            if bits >= 32 {
                out[used] = pending as u32;
                (pending, bits, used) = (pending >> 32, bits - 32, used + 1);
            }
        }
        out[used] = pending as u32;
    } else {
        let (mut pending, mut unit, mut used) = (0, 1, 0);
        for index in start..text.len() {
            if let Some(digit) = text.digit(index, base) {
                (pending, unit) = (pending * base + digit, unit * base);
            }
            if unit > u32::MAX / 36 || index + 1 == text.len() {
                out[used] = limbs::multiply_small(&mut out[..used], unit, pending);
                (pending, unit, used) = (0, 1, used + usize::from(out[used] != 0));
            }
        }
    }
    big::finish(negative, out, 0, count)
}
