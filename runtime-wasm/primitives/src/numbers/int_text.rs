//! Ints to text in base 10 or a power of two, and from any base. Powers of two take linear time, and others quadratic.

use super::big::{self, Int};
use super::limbs;
use super::numeral::{self, Numeral};
use crate::heap;
use crate::memory::{self, Global};
use crate::text::Str;
use crate::value::Value;

/// Room for a small int's text. On the stack it would be cleared for each.
static DIGITS: Global<[u64; 10]> = Global::new([0; 10]);

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// One digit in each byte, the first in the lowest. Each step divides all the fields of the word at once.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let high = (number * 109_951_163) >> 40;
    let fours = high | (number - high * 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = high | (fours - high * 100) << 16;
    let high = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    high | (twos - high * 10) << 8
}

#[inline(always)]
fn letter(digit: u32) -> u8 {
    digit as u8 + if digit < 10 { b'0' } else { b'a' - 10 }
}

/// Writes a word's decimal digits, at least `least` of them, so that they end at `end`. Gives their start.
#[inline(never)]
pub fn write_word(out: &mut [u8], mut end: usize, mut word: u64, least: usize) -> usize {
    let start = end - least;
    while word != 0 || end > start {
        let rest = word / 10;
        end -= 1;
        out[end] = b'0' + (word - rest * 10) as u8;
        word = rest;
    }
    end
}

/// Writes a trimmed magnitude's digits, at least one, at the end of `out`, and gives their start.
#[inline(never)]
pub fn write_limbs(out: &mut [u8], magnitude: &[u32]) -> usize {
    const UNIT: u64 = 1_000_000_000;
    let end = out.len();
    if magnitude.len() <= 2 {
        return write_word(out, end, limbs::low_word(magnitude), 1);
    }
    // Horner's rule makes groups of nine digits. Each waits in four bytes, the lowest at the end of `out`.
    let last = memory::address_of(out) + end as u32 - 4;
    let mut top = last + 4;
    // Engines turn division by a constant into multiplication.
    let step = |group: u32, carry: u64| {
        let value = u64::from(group) << 32 | carry;
        ((value as u32).wrapping_sub(((value / UNIT) as u32).wrapping_mul(UNIT as u32)), value / UNIT)
    };
    // Two limbs go in each pass, so that there are two chains of carries to work on.
    for index in (0..magnitude.len().div_ceil(2)).rev() {
        let (mut high, mut low) = (limbs::at(magnitude, 2 * index + 1).into(), limbs::at(magnitude, 2 * index).into());
        let mut place = last;
        while place >= top || high | low != 0 {
            let mut group = if place < top { 0 } else { u32::from_le_bytes(memory::load(place)) };
            (group, high) = step(group, high);
            (group, low) = step(group, low);
            memory::store(place, group.to_le_bytes());
            place -= 4;
        }
        top = place + 4;
    }
    let (groups, mut start) = ((last - top) / 4 + 1, end);
    for index in (0..groups).rev() {
        let group = u32::from_le_bytes(memory::load(last - index * 4));
        let least = if index + 1 == groups { 1 } else { 9 };
        start = start.min(write_word(out, end - index as usize * 9, group.into(), least));
    }
    start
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
        write_limbs(out, int.limbs())
    };
    out[start - 1] = b'-';
    Some(numeral::ascii(&out[start - usize::from(int.negative)..]))
}

#[unsafe(no_mangle)]
pub extern "C" fn int_to_text(value: Value, base: i64) -> Value {
    let Some(small) = value.as_small() else { return big_text(&Int::of(value), base as u32).unwrap_or(Value::UNBOUND) };
    let (mut size, end) = (small.unsigned_abs(), DIGITS.address() + 72);
    let mut start = end;
    loop {
        if base == 10 {
            let rest = size / 100_000_000;
            let digits = eight_digits(size - rest * 100_000_000);
            (start, size) = (start - 8, rest);
            memory::store(start, digits | ZEROS);
            start += if size == 0 { (digits | 1 << 63).trailing_zeros() / 8 } else { 0 };
        } else {
            start -= 1;
            memory::store(start, letter(size as u32 & (base as u32 - 1)));
            size >>= base.trailing_zeros();
        }
        if size == 0 {
            break;
        }
    }
    memory::store(start - 1, b'-');
    copy_digits(start - u32::from(small < 0), end)
}

/// `bin` of a small int that is not negative.
#[unsafe(no_mangle)]
pub extern "C" fn int_to_binary(value: i64) -> Value {
    let (end, count) = (DIGITS.address() + 72, (value | 1).ilog2() + 1);
    for index in 0..count.div_ceil(8) {
        // The copies of a byte are nine bits apart, so each has another of its bits at the top of a byte.
        let spread = u64::from((value >> (index * 8)) as u8).wrapping_mul(0x8040_2010_0804_0201);
        memory::store(end - 8 - index * 8, spread >> 7 & 0x0101_0101_0101_0101 | ZEROS);
    }
    memory::store(end - count - 2, *b"0b");
    copy_digits(end - count - 2, end)
}

/// A new `str` of part of `DIGITS`.
#[inline(always)]
fn copy_digits(mut start: u32, end: u32) -> Value {
    let Some(text) = Str::uninitialized(end - start, 1) else { return Value::UNBOUND };
    // An object is whole words.
    let mut to = text.data();
    while start < end {
        memory::store(to, memory::load_unaligned(start));
        (to, start) = (to + 8, start + 8);
    }
    text.value()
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
pub extern "C" fn int_parse_plain(text: Numeral) -> i64 {
    text.plain_decimal().unwrap_or(crate::abi::variant::SMALL_MAX)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_scan(text: Numeral, base: i64) -> i64 {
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
    let base = base as u32;
    let Opening { negative, base, start } = opening(text, base);
    // A digit has less than 6 bits.
    let count = (text.len() / 5 + 1) as usize;
    let Some(out) = big::zeroed(count) else { return Value::UNBOUND };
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
    big::finish(negative, out, 0)
}
