//! Converts ints to and from floats and bytes.

use super::big::{self, Int};
use super::{binary, int_ops, limbs};
use crate::text::Str;
use crate::value::Value;
use crate::{heap, memory};

#[unsafe(no_mangle)]
pub extern "C" fn int_nearest_float(value: Value) -> f64 {
    if let Some(Ok(word)) = big::wide(value).map(u64::try_from) {
        return word as f64;
    }
    let int = Int::of(value);
    let excess = limbs::bit_length(int.limbs()) - 64;
    let mut top = [0; 2];
    limbs::shift(&mut top, int.limbs(), excess);
    let size = binary::compose(limbs::low_word(&top) | u64::from(limbs::any_below(int.limbs(), excess)), excess);
    if int.negative { -size } else { size }
}

#[unsafe(no_mangle)]
pub extern "C" fn int_ratio(dividend: Value, divisor: Value) -> f64 {
    // Random number generators divide by a power of two, which loses nothing more.
    if let (Some(x), Some(y)) = (big::wide(dividend), big::wide(divisor))
        && x >> 64 == 0
        && y & y.wrapping_sub(1) == 0
    {
        return x as u64 as f64 * binary::power_of_two(-(y.trailing_zeros() as i32));
    }
    let (a, b) = (Int::of(dividend), Int::of(divisor));
    // The dividend is scaled so that the quotient has 62 or 63 bits.
    let excess = limbs::bit_length(a.limbs()) - limbs::bit_length(b.limbs()) - 62;
    let Some(work) = big::zeroed(b.limbs().len() + 3) else {
        heap::note_exhausted();
        return 0.0;
    };
    limbs::shift(work, a.limbs(), excess);
    limbs::divide(work, b.limbs());
    let (rest, quotient) = work.split_at(b.limbs().len());
    let inexact = !limbs::trim(rest).is_empty() || limbs::any_below(a.limbs(), excess);
    let size = binary::compose(limbs::low_word(quotient) | u64::from(inexact), excess);
    if a.negative == b.negative { size } else { -size }
}

#[unsafe(no_mangle)]
pub extern "C" fn float_to_big(value: f64) -> Value {
    let (mantissa, exponent) = binary::split(value);
    let signed = if value < 0.0 { -(mantissa as i64) } else { mantissa as i64 };
    int_ops::int_shl(Value::small(signed), exponent.into())
}

#[unsafe(no_mangle)]
pub extern "C" fn int_pack(value: Value, length: i64, little: bool) -> Value {
    let length = length.min(u32::MAX.into()) as u32;
    let Some(units) = Str::uninitialized(length, 1) else { return Value::UNBOUND };
    let out = memory::slice_mut::<u8>(units.data(), length);
    let int = Int::of(value);
    let mut carry = true;
    for (index, byte) in out.iter_mut().enumerate() {
        *byte = (limbs::at(int.limbs(), index / 4) >> (index % 4 * 8)) as u8;
        if int.negative {
            (*byte, carry) = (!*byte).overflowing_add(carry.into());
        }
    }
    if !little {
        out.reverse();
    }
    units.bytes_value()
}

#[unsafe(no_mangle)]
pub extern "C" fn int_unpack(data: Value, little: bool, signed: bool) -> Value {
    let data = Str(data);
    let bytes = memory::slice::<u8>(data.data(), data.len());
    let at = |index: usize| bytes.get(if little { index } else { bytes.len().wrapping_sub(index).wrapping_sub(1) });
    let negative = signed && at(bytes.len().wrapping_sub(1)).is_some_and(|&top| top >= 0x80);
    let count = bytes.len().div_ceil(4);
    let Some(out) = big::zeroed(count) else { return Value::UNBOUND };
    for index in 0..count * 4 {
        let byte = at(index).copied().unwrap_or(if negative { 0xff } else { 0 });
        out[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    if negative {
        int_ops::negate(out);
    }
    big::finish(negative, out, 0)
}
