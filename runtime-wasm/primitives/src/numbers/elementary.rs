//! Exponentials, logarithms and powers, within about 0.52 of a unit in the last place.
//!
//! The `libm` crate's are off by one in results that programs print, such as `exp(1)`, `log(3)` and `10.0 ** -5`.
//! These agree with glibc's, which CPython uses on Linux, on all but a fraction of a percent of arguments.

use core::f64::consts::{LN_2, LOG2_E, LOG10_2, LOG10_E, SQRT_2};

use super::binary::{self, ROUNDER};
use super::double::{Double, floor};

const LN2: Double = Double { high: LN_2, low: 2.319_046_813_846_299_6e-17 };
const LOG2E: Double = Double { high: LOG2_E, low: 2.035_527_374_093_103_3e-17 };
/// `ln 2` in two parts, the first short enough that its product with any exponent is exact.
const LN2_SHORT: f64 = f64::from_bits(LN_2.to_bits() & !0xf_ffff);
const LN2_REST: f64 = LN_2 - LN2_SHORT + LN2.low;
/// The same for `log10(2)`.
const LOG10_2_SHORT: f64 = f64::from_bits(LOG10_2.to_bits() & !0x1fff);
const LOG10_2_REST: f64 = LOG10_2 - LOG10_2_SHORT - 2.803_728_127_785_170_4e-18;
/// Beyond this, an exponential is infinite or zero.
const EXP_LIMIT: f64 = 800.0;

const STEPS: usize = 32;
/// `2^(index / STEPS)`, and what rounding took from each.
static ROOTS: ([f64; STEPS], [f32; STEPS]) = {
    let mut roots = ([0.0; STEPS], [0.0; STEPS]);
    let mut index = 0;
    while index < STEPS {
        let argument = LN2.times(Double::of(index as f64 / STEPS as f64));
        let mut sum = Double::of(1.0);
        let mut term = 30;
        while term > 0 {
            sum = sum.times(argument).times(Double::of(term as f64).dividing(1.0)).plus(Double::of(1.0));
            term -= 1;
        }
        (roots.0[index], roots.1[index]) = (sum.high, sum.low as f32);
        index += 1;
    }
    roots
};

#[inline(never)]
fn exponential(high: f64, low: f64) -> f64 {
    if high.abs() > EXP_LIMIT {
        return if high > 0.0 { f64::INFINITY } else { 0.0 };
    }
    let shifted = high * (LOG2_E * STEPS as f64) + ROUNDER;
    let (steps, count) = (shifted - ROUNDER, shifted.to_bits() as i32);
    let r = high - steps * (LN2_SHORT / STEPS as f64) + (low - steps * (LN2_REST / STEPS as f64));
    let square = r * r;
    let late = 1.0 / 24.0 + r * (1.0 / 120.0) + square * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let growth = r + square * (0.5 + r * (1.0 / 6.0) + square * late);
    let index = count as usize % STEPS;
    let root = ROOTS.0[index];
    binary::ldexp(root + (f64::from(ROOTS.1[index]) + root * growth), (count >> STEPS.ilog2()).into())
}

/// A number near one, times some `k / 64` with `k` from here on, is within 1/90 of one.
const FIRST_FACTOR: usize = 45;
const FACTORS: usize = 47;
const LOG_UNIT: f64 = binary::power_of_two(-32);
/// `ln(64 / k)` as a count of `LOG_UNIT`, and the rest, by the series of `2 * atanh(s)`.
static LOGS: ([i32; FACTORS], [f64; FACTORS]) = {
    let mut logs = ([0; FACTORS], [0.0; FACTORS]);
    let mut index = 0;
    while index < FACTORS {
        let factor = (FIRST_FACTOR + index) as f64;
        let s = Double::of(64.0 + factor).dividing(64.0 - factor);
        let mut sum = Double::of(0.0);
        let mut term = 45;
        while term > 0 {
            sum = sum.times(s).times(s).plus(Double::of(term as f64).dividing(2.0));
            term -= 2;
        }
        sum = sum.times(s);
        logs.0[index] = (sum.high / LOG_UNIT) as i32;
        logs.1[index] = sum.high - logs.0[index] as f64 * LOG_UNIT + sum.low;
        index += 1;
    }
    logs
};

/// Of a positive, finite value, by a table and the series of `ln(1 + r)`. A power magnifies the error, so it asks
/// for `precise`.
#[inline(always)]
fn logarithm(value: f64, precise: bool) -> Double {
    let (bits, extra) =
        if value < f64::MIN_POSITIVE { ((value / LOG_UNIT / LOG_UNIT).to_bits(), 64) } else { (value.to_bits(), 0) };
    let twos = bits.wrapping_sub((SQRT_2 / 2.0).to_bits()) as i64 >> 52;
    let near_one = f64::from_bits(bits.wrapping_sub((twos << 52) as u64));
    let shifted = 64.0 / near_one + ROUNDER;
    let index = (shifted.to_bits() as usize - FIRST_FACTOR).min(FACTORS - 1);
    let factor = (shifted - ROUNDER) * (1.0 / 64.0);
    // The factor has 7 bits, so each of these steps is exact.
    let upper = |number: f64| f64::from_bits(number.to_bits() & !0x7ff_ffff);
    let r = (upper(near_one) * factor - 1.0) + (near_one - upper(near_one)) * factor;
    let twos = (twos - extra) as f64;
    let main = Double::ordered_sum(twos * LN2_SHORT + f64::from(LOGS.0[index]) * LOG_UNIT, r);
    let z = r * r;
    let late = 1.0 / 7.0 - r * (1.0 / 8.0) + z * (1.0 / 9.0 - r * (1.0 / 10.0));
    let series = r * z * (1.0 / 3.0 - r * (1.0 / 4.0) + z * (1.0 / 5.0 - r * (1.0 / 6.0) + z * late));
    let rest = main.low + (LOGS.1[index] + twos * LN2_REST);
    if precise {
        let next = Double::ordered_sum(main.high, -0.5 * upper(r) * upper(r));
        return Double::ordered_sum(next.high, next.low + rest - 0.5 * (r - upper(r)) * (r + upper(r)) + series);
    }
    Double::ordered_sum(main.high, rest - 0.5 * z + series)
}

#[inline(never)]
fn precise_logarithm(value: f64) -> Double {
    logarithm(value, true)
}

#[unsafe(no_mangle)]
pub extern "C" fn float_exp(x: f64) -> f64 {
    exponential(x, 0.0)
}

#[unsafe(no_mangle)]
pub extern "C" fn float_exp2(x: f64) -> f64 {
    let argument = LN2.times(Double::of(x.clamp(-2.0 * EXP_LIMIT, 2.0 * EXP_LIMIT)));
    exponential(argument.high, argument.low)
}

/// The logarithms take no argument that is zero or negative.
#[unsafe(no_mangle)]
pub extern "C" fn float_log(x: f64) -> f64 {
    if x.is_finite() { logarithm(x, false).high } else { x }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_log2(x: f64) -> f64 {
    if x.is_finite() { precise_logarithm(x).times(LOG2E).high } else { x }
}

/// Rounds in the steps that glibc does, so that its last digits are the same.
#[unsafe(no_mangle)]
pub extern "C" fn float_log10(x: f64) -> f64 {
    let twos = binary::magnitude(x) - i32::from(x >= 1.0);
    let rest = f64::from(twos) * LOG10_2_REST + LOG10_E * float_log(binary::ldexp(x, (-twos).into()));
    rest + f64::from(twos) * LOG10_2_SHORT
}

#[inline(never)]
fn by_logarithm(size: f64, exponent: f64) -> f64 {
    let log = precise_logarithm(size);
    let main = Double::product(log.high, exponent);
    exponential(main.high, main.low + log.low * exponent)
}

/// The power of a magnitude when one of the two is extreme.
fn limit(size: f64, growing: bool) -> f64 {
    if (size > 1.0) == growing { f64::INFINITY } else { 0.0 }
}

/// Whether `few_halves` can raise this to that many halves without nearing either end of the range.
#[inline(always)]
fn is_modest(size: f64, halves: i64) -> bool {
    halves.unsigned_abs() <= 12 && (1e-40..1e40).contains(&size)
}

/// `size^(halves / 2)`. Cubes and inverse distances are common, and need no logarithm.
#[inline(never)]
fn few_halves(size: f64, halves: i64) -> f64 {
    let factor = Double::of(size);
    let mut power = if halves & 1 != 0 { factor.square_root() } else { factor };
    for _ in 0..(halves.unsigned_abs() - 1) / 2 {
        power = power.times(factor);
    }
    if halves < 0 { power.dividing(1.0).rounded() } else { power.high }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_pow_small(base: f64, exponent: i64) -> f64 {
    let size = base.abs();
    let result = if exponent == 0 {
        1.0
    } else if is_modest(size, exponent * 2) {
        few_halves(size, exponent * 2)
    } else if base.is_nan() {
        base
    } else if size == 0.0 || size == f64::INFINITY {
        limit(size, exponent > 0)
    } else {
        // The powers of two are counted apart, so that nothing overflows on the way.
        let (mantissa, own) = binary::split(size);
        let factor = Double::of(mantissa as i64 as f64);
        let (mut power, mut twos) = (factor, i64::from(own));
        let count = exponent.unsigned_abs();
        for bit in (0..count.ilog2()).rev() {
            (power, twos) = (power.times(power), twos * 2);
            if count >> bit & 1 != 0 {
                (power, twos) = (power.times(factor), twos + i64::from(own));
            }
            let excess = binary::magnitude(power.high);
            let unit = binary::power_of_two(-excess);
            (power, twos) = (Double { high: power.high * unit, low: power.low * unit }, twos + i64::from(excess));
        }
        if exponent < 0 { binary::ldexp(power.dividing(1.0).rounded(), -twos) } else { binary::ldexp(power.high, twos) }
    };
    if exponent & 1 != 0 { result.copysign(base) } else { result }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_pow(base: f64, exponent: f64) -> f64 {
    // Most calls have no special case: the exponent is not a multiple of a half.
    if base > 0.0 && base < f64::INFINITY && floor(exponent * 2.0) < exponent * 2.0 {
        return by_logarithm(base, exponent);
    }
    let whole = exponent as i64;
    let is_whole = whole as f64 == exponent || exponent.abs() >= (1_u64 << 53) as f64;
    if is_whole && whole.unsigned_abs() < 1 << 32 {
        return float_pow_small(base, whole);
    }
    let halves = (exponent * 2.0) as i64;
    if halves as f64 == exponent * 2.0 && is_modest(base, halves) {
        return few_halves(base, halves);
    }
    let size = base.abs();
    let result = if base == 1.0 || (size == 1.0 && is_whole) {
        1.0
    } else if base.is_nan() || exponent.is_nan() || (base < 0.0 && base.is_finite() && !is_whole) {
        f64::NAN
    } else if size == 0.0 || size == f64::INFINITY || exponent.abs() > 1e20 {
        limit(size, exponent > 0.0)
    } else {
        by_logarithm(size, exponent)
    };
    // A conversion that saturated is odd, but the exponent is not.
    if is_whole && whole & 1 != 0 && whole != i64::MAX { result.copysign(base) } else { result }
}
