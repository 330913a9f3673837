//! The other functions of floats.

use super::big::Int;
use super::double::{Double, floor, sqrt};
use super::{binary, limbs};
use crate::list::List;
use crate::value::Value;

/// Magnitudes whose squares, and what rounding takes from those, are far from both ends of the range.
const MODEST: core::ops::Range<f64> = 1e-100..1e100;

macro_rules! from_libm {
    ($($export:ident = $function:ident($($parameter:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "C" fn $export($($parameter: f64),*) -> f64 {
            libm::$function($($parameter),*)
        }
    )*};
}

from_libm! {
    float_acos = acos(x);
    float_acosh = acosh(x);
    float_asin = asin(x);
    float_asinh = asinh(x);
    float_atan = atan(x);
    float_atan2 = atan2(y, x);
    float_atanh = atanh(x);
    float_cbrt = cbrt(x);
    float_cos = cos(x);
    float_cosh = cosh(x);
    float_erf = erf(x);
    float_erfc = erfc(x);
    float_expm1 = expm1(x);
    float_fma = fma(x, y, z);
    float_gamma = tgamma(x);
    float_lgamma = lgamma(x);
    float_log1p = log1p(x);
    float_remainder = remainder(x, y);
    float_sin = sin(x);
    float_sinh = sinh(x);
    float_tan = tan(x);
    float_tanh = tanh(x);
}

#[unsafe(no_mangle)]
pub extern "C" fn float_fmod(x: f64, y: f64) -> f64 {
    // Rounding makes this quotient at most one too large. Either remainder is a float, so the steps to it are exact.
    let quotient = floor(x.abs() / y.abs());
    if quotient < 1e15 && MODEST.contains(&y.abs()) {
        let whole = Double::product(quotient, y.abs());
        let rest = x.abs() - whole.high - whole.low;
        return if rest < 0.0 { rest + y.abs() } else { rest }.copysign(x);
    }
    if !x.is_finite() || y.is_nan() || y == 0.0 {
        return f64::NAN;
    }
    if x.abs() < y.abs() {
        return x;
    }
    let ((mut rest, mut twos), (divisor, unit)) = (binary::split(x), binary::split(y));
    loop {
        // A mantissa leaves 11 bits of a word free.
        let step = (twos - unit).min(11);
        rest = (rest << step) % divisor.max(1);
        twos -= step;
        if twos == unit {
            return binary::ldexp(rest as i64 as f64, unit.into()).copysign(x);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_exponent(value: f64) -> i64 {
    binary::magnitude(value).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn float_ldexp(value: f64, exponent: i64) -> f64 {
    binary::ldexp(value, exponent)
}

/// The value modulo 2^61 - 1, so that equal numbers of any type have equal hashes.
#[unsafe(no_mangle)]
pub extern "C" fn float_fraction_hash(value: f64) -> i64 {
    if value.is_nan() {
        return 0;
    }
    let (mantissa, exponent) = binary::split(value);
    // Doubling is a rotation of 61 bits.
    let turn = exponent.rem_euclid(61);
    let size = if value.is_finite() { (mantissa << turn) & ((1 << 61) - 1) | mantissa >> (61 - turn) } else { 314_159 };
    if value < 0.0 { -(size as i64) - i64::from(size == 1) } else { size as i64 }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_step(start: f64, target: f64, steps: Value) -> f64 {
    let rank = |value: f64| if value < 0.0 { -(value.abs().to_bits() as i64) } else { value.abs().to_bits() as i64 };
    let steps = Int::of(steps);
    let count = if steps.limbs().len() > 2 { u64::MAX } else { limbs::low_word(steps.limbs()) };
    if count >= rank(start).abs_diff(rank(target)) {
        return target;
    }
    let reached = rank(start).wrapping_add(if start < target { count } else { count.wrapping_neg() } as i64);
    f64::from_bits(reached.unsigned_abs()).copysign(if reached == 0 { start } else { reached as f64 })
}

/// The square root of a sum of squares, scaled against overflow.
#[inline(always)]
fn norm(values: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = values.clone().fold(0.0, |largest, value| if value.abs() > largest { value.abs() } else { largest });
    if largest == f64::INFINITY {
        return largest;
    }
    let twos = binary::magnitude(largest).clamp(-1000, 1000);
    let unit = binary::power_of_two(-twos);
    let sum = values.fold(Double::of(0.0), |sum, value| sum.plus(Double::product(value * unit, value * unit)));
    if sum.high == 0.0 { 0.0 } else { sum.square_root().rounded() * binary::power_of_two(twos) }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_hypot(x: f64, y: f64) -> f64 {
    float_hypot3(x, y, 0.0)
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn float_hypot3(x: f64, y: f64, z: f64) -> f64 {
    if !MODEST.contains(&(x.abs() + y.abs() + z.abs())) {
        return norm([x, y, z].iter().copied());
    }
    let sum = Double::product(x, x).plus(Double::product(y, y));
    if z == 0.0 { sum } else { sum.plus(Double::product(z, z)) }.square_root().rounded()
}

/// One correction that needs no exact products (Borges, "An improved algorithm for hypot(a, b)"). The C library
/// that CPython asks for a complex number's magnitude does the same.
#[unsafe(no_mangle)]
pub extern "C" fn float_magnitude(x: f64, y: f64) -> f64 {
    let (a, b) = if x.abs() < y.abs() { (y.abs(), x.abs()) } else { (x.abs(), y.abs()) };
    if !MODEST.contains(&(a + b)) {
        return float_hypot(x, y);
    }
    let rough = sqrt(a * a + b * b);
    let excess = if rough <= 2.0 * b {
        let gap = rough - b;
        a * (2.0 * gap - a) + (gap - 2.0 * (a - b)) * gap
    } else {
        let gap = rough - a;
        2.0 * gap * (a - 2.0 * b) + ((4.0 * gap - b) * b + gap * gap)
    };
    rough - excess / (2.0 * rough)
}

#[unsafe(no_mangle)]
pub extern "C" fn float_norm(values: List) -> f64 {
    norm((0..values.len()).map(|index| values.get(index).to_f64()))
}
