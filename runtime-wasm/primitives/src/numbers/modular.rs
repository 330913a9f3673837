//! Products and powers modulo a number. Powers use Montgomery's reduction, which needs no division.

use super::big::{self, Int, full_product};
use super::{int_ops, limbs};
use crate::heap;
use crate::value::Value;

/// `(a * b + addend) % modulus`, with no object for the product if all four are small.
#[unsafe(no_mangle)]
pub extern "C" fn int_mul_add_mod(a: Value, b: Value, addend: Value, modulus: Value) -> Value {
    if (a.0 | b.0 | addend.0 | modulus.0) & (1 << 63 | 1) == 0 {
        let value = full_product(a.0 >> 1, b.0 >> 1) + u128::from(addend.0 >> 1);
        if value >> 64 < u128::from(modulus.0 >> 1) {
            return int_ops::reduce(value, modulus.to_small());
        }
    }
    int_ops::int_mod(int_ops::int_add(int_ops::int_mul(a, b), addend), modulus)
}

#[unsafe(no_mangle)]
pub extern "C" fn int_odd_power(base: Value, exponent: Value, modulus: Value) -> Value {
    let (exponent, odd) = (Int::of(exponent), Int::of(modulus));
    // In Montgomery's form, a residue is multiplied by 2 to the bits of the modulus's limbs.
    let scaled = |value| int_ops::int_mod(int_ops::int_shl(value, odd.limbs().len() as i64 * 32), modulus);
    let word = modulus.low_bits();
    let inverse = limbs::inverse(word);
    let result = match odd.limbs().len() {
        1 => word_power((base.low_bits() << 32) % word.max(1), exponent.limbs(), |a, b| {
            let product = a * b;
            difference(product >> 32, (u64::from(product.wrapping_mul(inverse) as u32) * word) >> 32, word)
        }),
        2 => word_power(scaled(base).low_bits(), exponent.limbs(), |a, b| wide_product(a, b, word, inverse)),
        _ => {
            let start = Int::of(scaled(base));
            return long_power(start.limbs(), exponent.limbs(), odd.limbs(), inverse as u32).unwrap_or(Value::UNBOUND);
        }
    };
    big::from_wide(result.into())
}

#[inline(always)]
fn difference(a: u64, b: u64, modulus: u64) -> u64 {
    a.wrapping_sub(b).wrapping_add(if a < b { modulus } else { 0 })
}

#[inline(never)]
fn wide_product(a: u64, b: u64, modulus: u64, inverse: u64) -> u64 {
    let product = full_product(a, b);
    let multiple = full_product((product as u64).wrapping_mul(inverse), modulus);
    difference((product >> 64) as u64, (multiple >> 64) as u64, modulus)
}

/// From the low bit up, so that the squares need not wait for the products. Only the base is in Montgomery's form.
#[inline(always)]
fn word_power(mut base: u64, exponent: &[u32], product: impl Fn(u64, u64) -> u64) -> u64 {
    let mut result = 1;
    for (index, &limb) in exponent.iter().enumerate() {
        // A marker above the bits keeps a limb's leading zeros, and the last limb has none.
        let is_inner = u64::from(index + 1 < exponent.len());
        let mut bits = u64::from(limb) | is_inner << 32;
        while bits > is_inner {
            if bits & 1 != 0 {
                result = product(result, base);
            }
            (base, bits) = (product(base, base), bits >> 1);
        }
    }
    result
}

struct Ring<'a> {
    modulus: &'a [u32],
    /// Times a low limb, this gives the multiple of the modulus that clears it.
    clearing: u32,
    work: &'a mut [u32],
    spare: &'a mut [u32],
}

impl Ring<'_> {
    /// `value = value * factor`, or its square.
    #[inline(never)]
    fn multiply(&mut self, value: &mut [u32], factor: Option<&[u32]>) {
        let size = self.modulus.len();
        limbs::multiply(&mut self.work[..2 * size], value, factor.unwrap_or(value), self.spare);
        self.work[2 * size] = 0;
        for index in 0..size {
            let part = &mut self.work[index..];
            limbs::add_multiple(part, self.modulus, part[0].wrapping_mul(self.clearing));
        }
        let high = limbs::trim(&self.work[size..]);
        let excess = if limbs::compare(high, self.modulus).is_lt() { &[] } else { self.modulus };
        limbs::combine(value, high, excess, true);
    }
}

/// By sliding windows. The exponent is not zero. `None` if there is no memory.
#[inline(never)]
fn long_power(base: &[u32], exponent: &[u32], modulus: &[u32], inverse: u32) -> Option<Value> {
    let (size, mut left) = (modulus.len(), limbs::bit_length(exponent));
    let width = i64::from((left as u32 | 8).ilog2() - 1).min(10) / 2 + i64::from(left > 24);
    let (work, spare) = (heap::scratch(2 * size + 1)?, heap::scratch(limbs::multiply_spare(size, size))?);
    let mut ring = Ring { modulus, clearing: inverse.wrapping_neg(), work, spare };
    let (value, odd_powers) = (big::room(size)?, heap::scratch(size.checked_mul(1 << (width - 1))?)?);
    limbs::copy(value, base);
    ring.multiply(value, None);
    limbs::copy(odd_powers, base);
    for index in 1..1 << (width - 1) {
        let (known, next) = odd_powers[..(index + 1) * size].split_at_mut(index * size);
        limbs::copy(next, &known[(index - 1) * size..]);
        ring.multiply(next, Some(value));
    }
    let mut is_first = true;
    while left > 0 {
        let start = (left - width).max(0);
        let bits = limbs::window(exponent, (start >> 5) as usize, start as u32 & 31) & ((1 << (left - start)) - 1);
        if bits >> (left - start - 1) == 0 {
            ring.multiply(value, None);
            left -= 1;
            continue;
        }
        let factor = &odd_powers[(bits >> bits.trailing_zeros() >> 1) as usize * size..][..size];
        let end = start + i64::from(bits.trailing_zeros());
        if is_first {
            limbs::copy(value, factor);
        } else {
            (end..left).for_each(|_| ring.multiply(value, None));
            ring.multiply(value, Some(factor));
        }
        (left, is_first) = (end, false);
    }
    let one = &mut odd_powers[..size];
    limbs::copy(one, &[1]);
    ring.multiply(value, Some(one));
    Some(big::finish(false, value, 0))
}
