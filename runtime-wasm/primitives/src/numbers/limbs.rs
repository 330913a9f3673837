//! Arithmetic on magnitudes: slices of 32-bit limbs, least significant first.

use core::cmp::Ordering;

use super::binary::nearest_integer;
use crate::memory;

/// Below this many limbs in the shorter factor, long multiplication beats Karatsuba's.
const KARATSUBA_LIMBS: usize = 40;

/// Drops the leading zeros.
#[inline]
pub fn trim(mut limbs: &[u32]) -> &[u32] {
    while let [rest @ .., 0] = limbs {
        limbs = rest;
    }
    limbs
}

/// A limb, or zero beyond either end.
#[inline(always)]
pub fn at(limbs: &[u32], index: usize) -> u32 {
    limbs.get(index).copied().unwrap_or(0)
}

/// The 32 bits that start `shift` bits up in a limb. The index may have wrapped below zero.
#[inline(always)]
pub fn window(limbs: &[u32], index: usize, shift: u32) -> u32 {
    ((u64::from(at(limbs, index.wrapping_add(1))) << 32 | u64::from(at(limbs, index))) >> shift) as u32
}

#[inline]
pub fn low_word(limbs: &[u32]) -> u64 {
    u64::from(at(limbs, 1)) << 32 | u64::from(at(limbs, 0))
}

#[inline(always)]
pub fn join([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub fn halve(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

/// Of a trimmed magnitude.
pub fn bit_length(limbs: &[u32]) -> i64 {
    limbs.last().map_or(0, |top| limbs.len() as i64 * 32 - i64::from(top.leading_zeros()))
}

/// Of trimmed magnitudes.
pub fn compare(a: &[u32], b: &[u32]) -> Ordering {
    if a.len() != b.len() {
        return a.len().cmp(&b.len());
    }
    a.iter().zip(b).rfind(|(x, y)| x != y).map_or(Ordering::Equal, |(x, y)| x.cmp(y))
}

/// Writes `source` shifted right over the zeros in `out`; a negative count shifts left.
#[inline(never)]
pub fn shift(out: &mut [u32], source: &[u32], count: i64) {
    let (offset, bits) = ((count >> 5) as isize, count as u32 & 31);
    let mut index = (!offset).max(0) as usize;
    while index < out.len() {
        let from = index.wrapping_add_signed(offset);
        out[index] = window(source, from, bits);
        index += 1;
        // Away from the ends, three limbs of the source give two of the result.
        let rest = source.get(from.wrapping_add(1)..).unwrap_or(&[]);
        let pairs = (out.len() - index).min(rest.len().saturating_sub(1)) / 2;
        let (mut to, mut from) = (memory::address_of(&out[index..]), memory::address_of(rest));
        for _ in 0..pairs {
            let (low, high) = (memory::load_unaligned(from), memory::load_unaligned(memory::field(from, 4)));
            memory::store_unaligned(to, low >> bits | high << (32 - bits));
            (to, from) = (to + 8, from + 8);
        }
        index += pairs * 2;
    }
}

/// Whether a right shift by this count loses a set bit.
pub fn any_below(limbs: &[u32], count: i64) -> bool {
    let lowest = limbs.iter().position(|&limb| limb != 0);
    lowest.is_some_and(|index| index as i64 * 32 + i64::from(at(limbs, index).trailing_zeros()) < count)
}

/// `a - b` is `a + !b + 1`; this plays the part of the inversion where `b` is a product of two limbs.
const BORROW_BIAS: u64 = u32::MAX as u64 * u32::MAX as u64;

/// Sets each limb that `out` and `source` both have to the low half of `step(limb, term) + carry`, and carries
/// the high half. Neither LLVM, at this level, nor an engine unrolls a loop, so this one is unrolled here.
#[inline(always)]
fn row(out: &mut [u32], source: &[u32], mut carry: u64, step: impl Fn(u64, u64) -> u64) -> u64 {
    let (mut to, mut from) = (memory::address_of(out), memory::address_of(source));
    let mut left = out.len().min(source.len());
    macro_rules! advance {
        ($count:literal: $($offset:literal)*) => {
            $(
                let (limb, term) = (memory::field(to, $offset), memory::field(from, $offset));
                carry = step(memory::load::<u32>(limb).into(), memory::load::<u32>(term).into()).wrapping_add(carry);
                memory::store(limb, carry as u32);
                carry >>= 32;
            )*
            (to, from, left) = (beyond(to, $count), beyond(from, $count), left - $count);
        };
    }
    while left >= 4 {
        advance!(4: 0 4 8 12);
    }
    while left != 0 {
        advance!(1: 0);
    }
    carry
}

/// The address some limbs further on. The mask changes nothing, but keeps LLVM from rewriting a loop's addresses
/// as sums that might wrap, which cannot become the offsets of loads and stores.
#[inline(always)]
fn beyond(address: u32, count: u32) -> u32 {
    if count == 1 { address + 4 } else { (address + count * 4) & !1 }
}

/// `out += source * factor`, modulo the size of `out`.
#[inline(never)]
pub fn add_multiple(out: &mut [u32], source: &[u32], factor: u32) {
    let mut carry = row(out, source, 0, |limb, term| limb + term * u64::from(factor));
    let mut index = source.len();
    while let (Some(limb), 1..) = (out.get_mut(index), carry) {
        carry += u64::from(*limb);
        (*limb, carry, index) = (carry as u32, carry >> 32, index + 1);
    }
}

/// `out -= source * factor`, modulo the size of `out`. Gives whether that wrapped.
#[inline(never)]
pub fn subtract_multiple(out: &mut [u32], source: &[u32], factor: u32) -> bool {
    let negated = core::hint::black_box(u64::from(factor).wrapping_neg());
    let carry =
        row(out, source, u32::MAX.into(), |limb, term| (limb + BORROW_BIAS).wrapping_add(term.wrapping_mul(negated)));
    let (mut borrow, mut index) = (!(carry as u32), source.len());
    while let (Some(limb), 1..) = (out.get_mut(index), borrow) {
        (*limb, borrow, index) = (limb.wrapping_sub(borrow), u32::from(*limb < borrow), index + 1);
    }
    borrow != 0
}

/// Copies as many limbs as fit, and zeroes the rest of `out`.
#[inline(never)]
pub fn copy(out: &mut [u32], source: &[u32]) {
    let mut done = 0;
    // Engines make `memory.copy` and `memory.fill` calls, which cost more than a short loop.
    if out.len() > 12 {
        done = source.len().min(out.len());
        out[..done].copy_from_slice(&source[..done]);
        if out.len() - done > 12 {
            return out[done..].fill(0);
        }
    }
    (done..out.len()).for_each(|index| out[index] = at(source, index));
}

/// `out = a + b`, or `a - b` if `subtract`, modulo the size of `out`.
#[inline(never)]
pub fn combine(out: &mut [u32], a: &[u32], b: &[u32], subtract: bool) {
    let flip = u64::from(subtract).wrapping_neg();
    let mut carry = u64::from(subtract);
    let mut done = out.len().min(a.len()).min(b.len()) & !7;
    let (mut to, mut left, mut right) = (memory::address_of(out), memory::address_of(a), memory::address_of(b));
    macro_rules! words {
        ($($offset:literal)*) => {$(
            let x = memory::load_unaligned(memory::field(left, $offset));
            let sum = x.wrapping_add(memory::load_unaligned(memory::field(right, $offset)) ^ flip);
            memory::store_unaligned(memory::field(to, $offset), sum.wrapping_add(carry));
            // Only a word of ones passes a carry on.
            carry = if sum == u64::MAX { carry } else { u64::from(sum < x) };
        )*};
    }
    for _ in 0..done / 8 {
        words!(0 8 16 24);
        (to, left, right) = (beyond(to, 8), beyond(left, 8), beyond(right, 8));
    }
    while done < out.len() {
        if done >= b.len() && carry == u64::from(subtract) && done + 4 < a.len() {
            return copy(&mut out[done..], &a[done..]);
        }
        carry += u64::from(at(a, done)) + u64::from(at(b, done) ^ flip as u32);
        (out[done], carry, done) = (carry as u32, carry >> 32, done + 1);
    }
}

/// `limbs = limbs * factor + addend`. Gives the limb that does not fit.
pub fn multiply_small(limbs: &mut [u32], factor: u32, addend: u32) -> u32 {
    let mut carry = u64::from(addend);
    for limb in limbs {
        carry += u64::from(*limb) * u64::from(factor);
        *limb = carry as u32;
        carry >>= 32;
    }
    carry as u32
}

/// The inverse of an odd number, modulo 2^64. Each of Newton's steps doubles the bits that are right.
#[inline(always)]
pub fn inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |guess, _| guess.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(guess))))
}

/// Divides by way of a float, since many processors take dozens of cycles to divide words.
#[derive(Clone, Copy)]
pub struct Divisor {
    value: i64,
    reciprocal: f64,
}

impl Divisor {
    /// For a value from 1 to 2^62.
    #[inline(always)]
    pub fn new(value: i64) -> Self {
        Self { value, reciprocal: 1.0 / value as f64 }
    }

    /// The quotient and remainder, given the low word of a dividend and a float that is nearly all of it.
    /// The quotient must be below 2^40, so that rounding gives its floor or one more.
    #[inline(always)]
    fn correct(self, low: i64, nearly: f64) -> (i64, i64) {
        let quotient = nearest_integer(nearly * self.reciprocal);
        let rest = low.wrapping_sub(quotient.wrapping_mul(self.value));
        (quotient + (rest >> 63), rest + (self.value & rest >> 63))
    }

    /// Divides `high * 2^32 + limb`, where `high` is at most a few times the divisor.
    #[inline(always)]
    pub fn step(self, high: i64, limb: u32) -> (i64, i64) {
        self.correct(high << 32 | i64::from(limb), high as f64 * 4_294_967_296.0 + i64::from(limb) as f64)
    }
}

/// Divides in place, and gives the remainder.
#[inline(always)]
pub fn divide_small(limbs: &mut [u32], divisor: u32) -> u32 {
    let start = memory::address_of(limbs);
    divide_at(start, start, limbs.len() as u32, divisor)
}

/// Gives the remainder, and writes the quotient if `out` has room for it.
#[inline(always)]
pub fn divide_into(out: &mut [u32], source: &[u32], divisor: u32) -> u32 {
    let to = if out.len() < source.len() { 0 } else { memory::address_of(out) };
    divide_at(to, memory::address_of(source), source.len() as u32, divisor)
}

/// The quotient goes to `to`, which may be `from`, unless that is 0.
///
/// Limb by limb, each division waits for the one before. So a long number goes two limbs at a time instead: a
/// running value that is congruent to the remainder needs only one multiplication in its chain, and once a
/// remainder is known, the quotient's word is an exact division.
#[inline(never)]
fn divide_at(to: u32, from: u32, length: u32, divisor: u32) -> u32 {
    let modulus = Divisor::new(divisor.into());
    // The running value is within twice the divisor times 2^32 of zero, and must fit a word.
    let paired = if length >= 12 && divisor >> 30 == 0 { length & !1 } else { 0 };
    let (mut offset, mut rest) = (length * 4, 0);
    while offset != paired * 4 {
        offset -= 4;
        let digit;
        (digit, rest) = modulus.step(rest, memory::load(from + offset));
        if to != 0 {
            memory::store(to + offset, digit as u32);
        }
    }
    if paired == 0 {
        return rest as u32;
    }
    // What 2^32, 2^64 and 2^96 leave. The first is taken below zero, to keep the running value near zero.
    let (mut first, mut second, mut third) = (0, 0, 1);
    for _ in 0..3 {
        (first, second, third) = (second - modulus.value, third, modulus.step(third, 0).1);
    }
    let twos = divisor.trailing_zeros();
    let inverse = inverse(u64::from(divisor) >> twos);
    let (top, mut running) = (inverse << 1 << (63 - twos), rest);
    while offset != 0 {
        offset -= 8;
        let word = memory::load_unaligned(from + offset);
        running = (running >> 32) * third + i64::from(running as u32) * second;
        running += (word >> 32) as i64 * first + i64::from(word as u32);
        if to != 0 || offset == 0 {
            let above = rest as u64;
            rest = modulus.correct(running, running as f64).1;
            if to != 0 {
                let high = above.wrapping_sub((word < rest as u64).into()).wrapping_mul(top);
                let low = (word.wrapping_sub(rest as u64) >> twos).wrapping_mul(inverse);
                memory::store_unaligned(to + offset, low.wrapping_add(high));
            }
        }
    }
    rest as u32
}

/// The spare limbs that `multiply` wants for factors of these lengths.
#[inline]
pub fn multiply_spare(a: usize, b: usize) -> usize {
    if a.min(b) < KARATSUBA_LIMBS { 0 } else { a.max(b).min(a.min(b) * 2) * 4 + 512 }
}

/// `out = a * b`, where `out` is as long as both together.
#[inline(never)]
pub fn multiply(out: &mut [u32], a: &[u32], b: &[u32], spare: &mut [u32]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if short.len() >= KARATSUBA_LIMBS {
        return karatsuba(out, long, short, spare);
    }
    // A square has each product of two different limbs twice.
    let is_square = core::ptr::eq(a, b) && a.len() >= 12;
    let factor = if is_square { 0 } else { u64::from(at(short, 0)) };
    let carry = row(out, long, 0, |_, term| term * factor);
    copy(&mut out[long.len()..], &[carry as u32]);
    for index in usize::from(!is_square)..short.len() {
        let skipped = if is_square { index + 1 } else { 0 };
        add_multiple(&mut out[index + skipped..], &long[skipped..], short[index]);
    }
    if is_square {
        let mut carry = 0;
        for (index, limb) in out.iter_mut().enumerate() {
            let term = u64::from(at(a, index / 2));
            carry += 2 * u64::from(*limb) + u64::from(((term * term) >> (index % 2 * 32)) as u32);
            (*limb, carry) = (carry as u32, carry >> 32);
        }
    }
}

#[inline(always)]
fn karatsuba(out: &mut [u32], long: &[u32], short: &[u32], spare: &mut [u32]) {
    let half = long.len().div_ceil(2);
    if short.len() <= half {
        copy(out, &[]);
        let (product, spare) = spare.split_at_mut(short.len() * 2);
        let mut place = 0;
        while place < long.len() {
            let piece = &long[place..long.len().min(place + short.len())];
            let product = &mut product[..piece.len() + short.len()];
            multiply(product, piece, short, spare);
            add_multiple(&mut out[place..], product, 1);
            place += piece.len();
        }
        return;
    }
    let ((long_low, long_high), (short_low, short_high)) = (long.split_at(half), short.split_at(half));
    let (sums, spare) = spare.split_at_mut(2 * half + 2);
    let (middle, spare) = spare.split_at_mut(2 * half + 2);
    let (long_sum, short_sum) = sums.split_at_mut(half + 1);
    combine(long_sum, long_low, long_high, false);
    combine(short_sum, short_low, short_high, false);
    multiply(middle, long_sum, if core::ptr::eq(long, short) { long_sum } else { short_sum }, spare);
    let (low, high) = out.split_at_mut(2 * half);
    multiply(low, long_low, short_low, spare);
    multiply(high, long_high, short_high, spare);
    combine(sums, middle, low, true);
    combine(middle, sums, high, true);
    add_multiple(&mut out[half..], middle, 1);
}

/// Knuth's algorithm D. `work` holds the dividend and at least one zero limb above it. Afterwards its
/// first `divisor.len()` limbs are the remainder and the others the quotient. The divisor is trimmed.
///
/// Only the leading limbs are normalised, as each digit is estimated, so nothing is copied.
#[inline(never)]
pub fn divide(work: &mut [u32], divisor: &[u32]) {
    let size = divisor.len();
    let shift = 32 - at(divisor, size.wrapping_sub(1)).leading_zeros();
    let leading = u64::from(window(divisor, size.wrapping_sub(2), shift));
    let estimator = Divisor::new(leading as i64);
    let second = u64::from(window(divisor, size.wrapping_sub(3), shift));
    for start in (0..work.len().saturating_sub(size)).rev() {
        let part = &mut work[start..start + size + 1];
        let (high, low) = (window(part, size.wrapping_sub(1), shift), window(part, size.wrapping_sub(2), shift));
        let next = u64::from(window(part, size.wrapping_sub(3), shift));
        let mut digit = (estimator.step(high.into(), low).0 as u64).min(u32::MAX.into());
        let mut rest = join([low, high]) - digit * leading;
        while rest >> 32 == 0 && digit * second > (rest << 32 | next) {
            digit -= 1;
            rest += leading;
        }
        if digit != 0 && subtract_multiple(part, divisor, digit as u32) {
            digit -= 1;
            add_multiple(part, divisor, 1);
        }
        part[size] = digit as u32;
    }
}
