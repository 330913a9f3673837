//! Takes floats apart and puts them together.

/// Adding this to a float below 2^51 leaves the nearest integer in the low bits.
pub const ROUNDER: f64 = (3_u64 << 51) as f64;

/// For a value below 2^51. A conversion that truncates takes an engine several times as long.
#[inline(always)]
pub fn nearest_integer(value: f64) -> i64 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

/// A finite float's magnitude, as `mantissa * 2^exponent`. Only a subnormal mantissa is below 2^52.
#[inline]
pub fn split(value: f64) -> (u64, i32) {
    let field = (value.to_bits() >> 52) as i32 & 0x7ff;
    (value.to_bits() & ((1 << 52) - 1) | u64::from(field != 0) << 52, field.max(1) - 1075)
}

/// The `e` for which `2^(e-1) <= |value| < 2^e`, if the value is finite and not zero.
#[inline]
pub fn magnitude(value: f64) -> i32 {
    let (mantissa, exponent) = split(value);
    exponent + 64 - mantissa.leading_zeros() as i32
}

/// The float nearest to `mantissa * 2^exponent`, ties to even. If bits below the mantissa were lost, it must
/// have at least 55 bits, and the lowest must be set.
#[inline(never)]
pub fn compose(mantissa: u64, exponent: i64) -> f64 {
    let top = exponent + 64 - i64::from(mantissa.leading_zeros());
    if mantissa == 0 || top < -1074 {
        return 0.0;
    }
    if top > 1024 {
        return f64::INFINITY;
    }
    let aligned = mantissa << mantissa.leading_zeros();
    let kept_bits = (top + 1074).min(53);
    let (kept, lost) = (aligned >> 1 >> (63 - kept_bits), aligned << kept_bits);
    let rounded = kept + u64::from(lost | kept & 1 > 1 << 63);
    // The mantissa's leading bit, and any carry from rounding, add into the exponent field.
    f64::from_bits((((top + 1021).max(0) as u64) << 52) + rounded)
}

/// For an exponent from -1022 to 1023.
#[inline(always)]
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[inline(never)]
pub fn ldexp(value: f64, exponent: i64) -> f64 {
    if exponent.unsigned_abs() <= 1022 {
        return value * power_of_two(exponent as i32);
    }
    let (mantissa, own) = split(value);
    if value.is_finite() { compose(mantissa, exponent + i64::from(own)).copysign(value) } else { value }
}
