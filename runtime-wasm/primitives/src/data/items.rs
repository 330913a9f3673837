//! Little-endian numbers at any offset of a store or a `bytes`.

use crate::memory::{load, store};
use crate::text::Str;
use crate::value::Value;

#[unsafe(no_mangle)]
pub extern "C" fn item_get_narrow(source: Str, offset: i64, size: i64, signed: bool) -> i64 {
    let place = source.data() + offset as u32;
    let bits = match size {
        4 => u32::from_le_bytes(load(place)),
        2 => u16::from_le_bytes(load(place)).into(),
        _ => load::<u8>(place).into(),
    };
    let spare = if signed { 64 - size * 8 } else { 0 };
    i64::from(bits) << spare >> spare
}

#[unsafe(no_mangle)]
pub extern "C" fn item_get_wide(source: Str, offset: i64, signed: bool) -> Value {
    let bits = i64::from_le_bytes(load(source.data() + offset as u32));
    if signed || bits >= 0 { Value::from_i64(bits) } else { crate::numbers::int_from_bits(bits as u64) }
}

#[unsafe(no_mangle)]
pub extern "C" fn item_set_int(target: Str, offset: i64, size: i64, value: Value) {
    let (place, bits) = (target.data() + offset as u32, value.low_bits());
    match size {
        8 => store(place, bits.to_le_bytes()),
        4 => store(place, (bits as u32).to_le_bytes()),
        2 => store(place, (bits as u16).to_le_bytes()),
        _ => store(place, bits as u8),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn item_get_float(source: Str, offset: i64, size: i64) -> f64 {
    let place = source.data() + offset as u32;
    if size == 8 { f64::from_le_bytes(load(place)) } else { f32::from_le_bytes(load(place)).into() }
}

#[unsafe(no_mangle)]
pub extern "C" fn item_set_float(target: Str, offset: i64, size: i64, value: f64) {
    let place = target.data() + offset as u32;
    if size == 8 { store(place, value.to_le_bytes()) } else { store(place, (value as f32).to_le_bytes()) }
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_reverse(target: Str, offset: i64, count: i64) {
    crate::memory::slice_mut::<u8>(target.data() + offset as u32, count as u32).reverse();
}
