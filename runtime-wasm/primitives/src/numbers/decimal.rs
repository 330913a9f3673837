//! Exact scaling by powers of two and ten, on which all float printing and parsing rests.
//!
//! It needs no tables: an everyday float takes one product of two words, and others a few passes over limbs.

use super::{big, binary, limbs};
use crate::memory::{self, Global};

/// No float, and no midpoint between two, has more significant decimal digits.
pub const EXACT_DIGITS: u32 = 770;
/// Holds `EXACT_DIGITS` digits times the powers of two or five that the smallest float needs.
const CAPACITY: usize = 96;

/// On the stack this would be cleared for each number.
static LIMBS: Global<[u32; CAPACITY]> = Global::new([0; CAPACITY]);

/// A natural number, and whether anything was lost in reaching it. There is room for one at a time.
pub struct Scaled {
    length: usize,
    pub inexact: bool,
    limbs: &'static mut [u32; CAPACITY],
}

impl Scaled {
    #[inline(always)]
    pub fn new() -> Self {
        let mut number = Self { length: 0, inexact: false, limbs: &mut memory::slice_mut(LIMBS.address(), 1)[0] };
        number.set(0);
        number
    }

    #[inline(always)]
    pub fn set(&mut self, word: u64) {
        [self.limbs[0], self.limbs[1]] = limbs::halve(word);
        self.length = 2;
    }

    #[inline(always)]
    pub fn limbs(&mut self) -> &mut [u32] {
        &mut self.limbs[..self.length.min(CAPACITY)]
    }

    /// A number starts with two limbs, and any that it then loses are zeros.
    #[inline(always)]
    pub fn low_word(&self) -> u64 {
        limbs::join([self.limbs[0], self.limbs[1]])
    }

    #[inline(never)]
    pub fn multiply_add(&mut self, factor: u32, addend: u32) {
        let carry = limbs::multiply_small(self.limbs(), factor, addend);
        if let (Some(top), 1..) = (self.limbs.get_mut(self.length), carry) {
            *top = carry;
            self.length += 1;
        }
    }

    /// Multiplies by `2^twos * 10^tens` and floors. Flooring in steps gives what flooring once would.
    #[inline(never)]
    fn scale(&mut self, twos: i32, tens: i32) {
        let twos = twos + tens;
        // The multiplications come first, since they lose nothing.
        for &(mut count, is_five, is_division) in
            &[(tens, true, false), (twos, false, false), (-twos, false, true), (-tens, true, true)]
        {
            while count > 0 {
                let step = count.min(if is_five { 13 } else { 31 });
                let unit = if is_five { 5_u32.pow(step as u32) } else { 1 << step };
                if is_division {
                    self.inexact |= limbs::divide_small(self.limbs(), unit) != 0;
                    self.length = limbs::trim(self.limbs()).len();
                } else {
                    self.multiply_add(unit, 0);
                }
                count -= step;
            }
        }
    }

    /// Becomes `floor(mantissa * 2^twos * 10^tens)`.
    #[inline(never)]
    fn assign(&mut self, mantissa: u64, twos: i32, tens: i32) {
        let (mut word, mut is_done) = (mantissa, false);
        self.inexact = false;
        if let (0..=27, shift @ 1..64) = (tens, -twos - tens) {
            let product = big::full_product(mantissa, 5_u64.pow(tens as u32));
            let (high, low) = ((product >> 64) as u64, product as u64);
            if high >> shift == 0 {
                (word, is_done) = (high << (64 - shift) | low >> shift, true);
                self.inexact = low << (64 - shift) != 0;
            }
        }
        self.set(word);
        if !is_done {
            self.scale(twos, tens);
        }
    }

    /// Becomes `|value| * 10^tens`, rounded to nearest, ties to even.
    #[inline(never)]
    pub fn assign_rounded(&mut self, value: f64, tens: i32) {
        let (mantissa, twos) = binary::split(value);
        self.assign(mantissa, twos + 1, tens);
        let doubled = self.low_word();
        let up = doubled & 1 != 0 && (self.inexact || doubled & 2 != 0);
        if self.length <= 2 {
            self.set((doubled >> 1) + u64::from(up));
        } else {
            limbs::divide_small(self.limbs(), 2);
            self.multiply_add(1, up.into());
        }
        self.inexact = false;
    }

    /// The float nearest to this number times `10^tens`.
    #[inline(never)]
    pub fn nearest_float(&mut self, tens: i64) -> f64 {
        let bits = limbs::bit_length(limbs::trim(self.limbs()));
        if bits <= 53 && tens.unsigned_abs() <= 22 {
            // Both operands are exact, so there is only one rounding.
            let unit = power_of_ten(tens.unsigned_abs() as u32);
            return if tens < 0 { self.low_word() as f64 / unit } else { self.low_word() as f64 * unit };
        }
        // The fraction is log2(10); the estimate is within two of the result's bit length.
        let top = bits + ((tens.clamp(-1 << 20, 1 << 20) * 217_706) >> 16);
        if bits == 0 || top < -1080 {
            return 0.0;
        }
        if top > 1030 {
            return f64::INFINITY;
        }
        self.scale((60 - top) as i32, tens as i32);
        binary::compose(self.low_word() | u64::from(self.inexact), top - 60)
    }
}

/// For an exponent up to 22, which is as far as a float is exact.
#[inline(never)]
pub fn power_of_ten(exponent: u32) -> f64 {
    5_i64.pow(exponent) as f64 * binary::power_of_two(exponent as i32)
}

/// `floor(log10(2^exponent))`, for the exponent of any float.
#[inline(always)]
pub fn decimal_exponent(exponent: i32) -> i32 {
    (exponent * 78_913) >> 18
}

/// Finds the digits of most floats that have at most 15. No two such decimals read as the same float.
fn short_decimal(value: f64, twos: i32) -> Option<(u64, i32)> {
    let mut places = Some(14 - decimal_exponent(twos + 53)).filter(|places| (0..=22).contains(places))?;
    let unit = power_of_ten(places as u32);
    let mut digits = (value * unit + 0.5) as u64;
    // Both operands are exact, so this rounds as reading does.
    if digits as f64 / unit != value {
        return None;
    }
    while digits.is_multiple_of(10) {
        (digits, places) = (digits / 10, places - 1);
    }
    Some((digits, -places))
}

/// The fewest digits that read back as this positive float, the nearest if several do, and their power of ten.
///
/// This is the interval search of Ulf Adams's Ryū (2018), with exact arithmetic in place of its tables.
pub fn shortest(value: f64) -> (u64, i32) {
    let (mantissa, twos) = binary::split(value);
    if let Some(short) = short_decimal(value.abs(), twos) {
        return short;
    }
    // In these units, neighbouring floats are 10 to 100 apart.
    let mut tens = decimal_exponent(twos) - 1;
    let mut number = Scaled::new();
    let mut locate = |quarters: u64| {
        number.assign(quarters, twos - 2, -tens);
        (number.low_word(), number.inexact)
    };
    // Reading rounds a midpoint to the even mantissa. Below a power of two, floats are twice as dense.
    let odd = mantissa & 1 != 0;
    let (below, inexact) = locate(4 * mantissa - if mantissa == 1 << 52 && twos > -1074 { 1 } else { 2 });
    let mut low = below + u64::from(inexact || odd);
    let (above, inexact) = locate(4 * mantissa + 2);
    let mut high = above - u64::from(!inexact && odd);
    let (doubled, mut inexact) = locate(8 * mantissa);
    let (mut digits, mut past_half) = (doubled >> 1, doubled & 1 != 0);
    while low.div_ceil(10) <= high / 10 {
        let last = digits % 10;
        inexact |= past_half || !last.is_multiple_of(5);
        past_half = last >= 5;
        (low, digits, high, tens) = (low.div_ceil(10), digits / 10, high / 10, tens + 1);
    }
    let up = past_half && (inexact || digits & 1 != 0);
    ((digits + u64::from(up)).max(low).min(high), tens)
}
