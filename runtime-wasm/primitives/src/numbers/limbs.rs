//! Arithmetic on magnitudes: slices of 32-bit limbs, least significant first.

use core::cmp::Ordering;

/// Below this many limbs in the shorter factor, long multiplication beats Karatsuba's.
const KARATSUBA_LIMBS: usize = 48;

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
fn join([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
fn halve(word: u64) -> [u32; 2] {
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

/// Fills `out` with `source` shifted right; a negative count shifts left.
#[inline(never)]
pub fn shift(out: &mut [u32], source: &[u32], count: i64) {
    for (index, limb) in out.iter_mut().enumerate() {
        *limb = window(source, index.wrapping_add((count >> 5) as usize), count as u32 & 31);
    }
}

/// Whether a right shift by this count loses a set bit.
pub fn any_below(limbs: &[u32], count: i64) -> bool {
    let lowest = limbs.iter().position(|&limb| limb != 0);
    lowest.is_some_and(|index| index as i64 * 32 + i64::from(at(limbs, index).trailing_zeros()) < count)
}

/// `out += source * factor`, modulo the size of `out`.
#[inline(never)]
pub fn add_multiple(out: &mut [u32], source: &[u32], factor: u32) {
    let mut carry = 0;
    let (low, high) = out.split_at_mut(source.len().min(out.len()));
    for (limb, &term) in low.iter_mut().zip(source) {
        carry += u64::from(*limb) + u64::from(term) * u64::from(factor);
        *limb = carry as u32;
        carry >>= 32;
    }
    for limb in high {
        if carry == 0 {
            break;
        }
        carry += u64::from(*limb);
        *limb = carry as u32;
        carry >>= 32;
    }
}

/// `out -= source * factor`, modulo the size of `out`. Gives whether that wrapped.
#[inline(never)]
pub fn subtract_multiple(out: &mut [u32], source: &[u32], factor: u32) -> bool {
    let mut borrow = 0;
    let (low, high) = out.split_at_mut(source.len().min(out.len()));
    let mut take = |limb: &mut u32, amount: u64| {
        let rest = u64::from(*limb).wrapping_sub(amount).wrapping_sub(borrow);
        (*limb, borrow) = (rest as u32, u64::from(((rest >> 32) as u32).wrapping_neg()));
    };
    low.iter_mut().zip(source).for_each(|(limb, &term)| take(limb, u64::from(term) * u64::from(factor)));
    high.iter_mut().for_each(|limb| take(limb, 0));
    borrow != 0
}

/// Copies as many limbs as fit.
#[inline(never)]
pub fn copy(out: &mut [u32], source: &[u32]) {
    let count = source.len().min(out.len());
    // Engines make `memory.copy` a call, which costs more than a short loop.
    if count > 16 {
        return out[..count].copy_from_slice(&source[..count]);
    }
    out.iter_mut().enumerate().take(count).for_each(|(index, limb)| *limb = at(source, index));
}

/// `out = a + b`, or `a - b` if `subtract`, modulo the size of `out`.
#[inline(never)]
pub fn combine(out: &mut [u32], a: &[u32], b: &[u32], subtract: bool) {
    let flip = if subtract { u64::MAX } else { 0 };
    let mut carry = u64::from(subtract);
    let mut done = 0;
    for ((pair, &x), &y) in out.as_chunks_mut().0.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
        let (partial, first) = join(x).overflowing_add(join(y) ^ flip);
        let (sum, second) = partial.overflowing_add(carry);
        (*pair, carry) = (halve(sum), u64::from(first | second));
        done += 2;
    }
    for (index, limb) in out.iter_mut().enumerate().skip(done) {
        carry += u64::from(at(a, index)) + u64::from(at(b, index) ^ flip as u32);
        *limb = carry as u32;
        carry >>= 32;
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

/// The quotient and remainder of two limbs by `normal >> shift`. The quotient must fit one limb.
#[inline(always)]
fn divide_pair(part: u64, normal: u32, reciprocal: u64, shift: u32) -> (u32, u64) {
    let part = part << shift;
    let estimate = (reciprocal * (part >> 32)).wrapping_add(part);
    let quotient = ((estimate >> 32) as u32).wrapping_add(1);
    let rest = (part as u32).wrapping_sub(quotient.wrapping_mul(normal));
    let over = u32::from(rest > estimate as u32).wrapping_neg();
    let (quotient, rest) = (quotient.wrapping_add(over), rest.wrapping_add(normal & over));
    let under = u32::from(rest >= normal);
    (quotient + under, u64::from((rest - (normal & under.wrapping_neg())) >> shift))
}

/// Divides in place, and gives the remainder.
///
/// One division finds a reciprocal, and each limb then takes two multiplications (Möller and Granlund,
/// "Improved division by invariant integers"). Each step waits for the one before, so a long number goes
/// two limbs at a time instead: a running value that is congruent to the remainder needs only one
/// multiplication in its chain, and once a remainder is known, the quotient's word is an exact division.
#[inline(never)]
pub fn divide_small(limbs: &mut [u32], divisor: u32) -> u32 {
    let shift = divisor.leading_zeros() & 31;
    let normal = divisor << shift | 1 << 31;
    let reciprocal = u64::from((u64::MAX / u64::from(normal)) as u32);
    // The running value is less than three times the divisor times 2^32, and must fit a word.
    let paired = if limbs.len() >= 12 && shift >= 2 { limbs.len() & !1 } else { 0 };
    let (low, high) = limbs.split_at_mut(paired);
    let mut rest = 0;
    for limb in high.iter_mut().rev() {
        (*limb, rest) = divide_pair(rest << 32 | u64::from(*limb), normal, reciprocal, shift);
    }
    if paired != 0 {
        let modulus = u64::from(divisor).max(1);
        let first = (1 << 32) % modulus;
        let second = (first << 32) % modulus;
        let third = (second << 32) % modulus;
        let twos = modulus.trailing_zeros();
        let odd = modulus >> twos;
        let inverse = (0..5).fold(odd, |guess, _| guess.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(guess))));
        let fold = |word: u64, upper: u64, lower: u64| (word >> 32) * upper + u64::from(word as u32) * lower;
        let mut running = rest;
        for pair in low.as_chunks_mut().0.iter_mut().rev() {
            let word = join(*pair);
            running = fold(running, third, second) + fold(word, first, 1);
            let next = divide_pair(fold(running, first, 1), normal, reciprocal, shift).1;
            let (difference, borrow) = word.overflowing_sub(next);
            let above = rest.wrapping_sub(borrow.into());
            *pair = halve((difference >> twos | above << 1 << (63 - twos)).wrapping_mul(inverse));
            rest = next;
        }
    }
    rest as u32
}

/// The spare limbs that `multiply` wants for factors of these lengths.
#[inline]
pub fn multiply_spare(a: usize, b: usize) -> usize {
    if a.min(b) < KARATSUBA_LIMBS { 0 } else { a.max(b).min(a.min(b) * 2) * 4 + 512 }
}

/// `out += a * b`, where `out` has room for the product.
pub fn multiply(out: &mut [u32], a: &[u32], b: &[u32], spare: &mut [u32]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if short.len() < KARATSUBA_LIMBS {
        for (index, &factor) in short.iter().enumerate() {
            add_multiple(&mut out[index..], long, factor);
        }
        return;
    }
    let half = long.len().div_ceil(2);
    let (long_low, long_high) = long.split_at(half);
    if short.len() <= half {
        multiply(out, long_low, short, spare);
        return multiply(&mut out[half..], long_high, short, spare);
    }
    let (short_low, short_high) = short.split_at(half);
    let (long_sum, spare) = spare.split_at_mut(half + 1);
    let (short_sum, spare) = spare.split_at_mut(half + 1);
    let (product, spare) = spare.split_at_mut(2 * half + 2);
    combine(long_sum, long_low, long_high, false);
    combine(short_sum, short_low, short_high, false);
    for &(x, y, place) in
        &[(long_low, short_low, 0), (&*long_sum, &*short_sum, half), (long_high, short_high, 2 * half)]
    {
        product.fill(0);
        multiply(product, x, y, spare);
        add_multiple(&mut out[place..], product, 1);
        if place != half {
            subtract_multiple(&mut out[half..], product, 1);
        }
    }
}

/// Knuth's algorithm D. `work` holds the dividend and at least one zero limb above it. Afterwards its
/// first `divisor.len()` limbs are the remainder and the others the quotient. The divisor is trimmed.
///
/// Only the leading limbs are normalised, as each digit is estimated, so nothing is copied.
#[inline(never)]
pub fn divide(work: &mut [u32], divisor: &[u32]) {
    let size = divisor.len();
    let shift = 32 - at(divisor, size.wrapping_sub(1)).leading_zeros();
    let leading = u64::from(window(divisor, size.wrapping_sub(2), shift)).max(1);
    let second = u64::from(window(divisor, size.wrapping_sub(3), shift));
    for start in (0..work.len().saturating_sub(size)).rev() {
        let part = &mut work[start..start + size + 1];
        let top = u64::from(window(part, size.wrapping_sub(1), shift)) << 32
            | u64::from(window(part, size.wrapping_sub(2), shift));
        let next = u64::from(window(part, size.wrapping_sub(3), shift));
        let mut digit = (top / leading).min(u32::MAX.into());
        let mut rest = top - digit * leading;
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
