//! Comparing, slicing, repeating and joining.

use super::{Str, Units, or_unbound, units, width_for};
use crate::abi::code;
use crate::list::List;
use crate::memory;
use crate::tuple::Tuple;
use crate::value::Value;

#[unsafe(no_mangle)]
pub extern "C" fn bytes_as_latin1(data: Str) -> Value {
    Value::coded(code::STR, data.0.address())
}

#[unsafe(no_mangle)]
pub extern "C" fn latin1_as_bytes(text: Str) -> Value {
    text.bytes_value()
}

#[unsafe(no_mangle)]
pub extern "C" fn str_from_char(point: i64) -> Str {
    Str::from_char(point as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_equal(left: Str, right: Str) -> bool {
    left.address() == right.address() || left.equals_inline(right)
}

#[unsafe(no_mangle)]
pub extern "C" fn str_compare(left: Str, right: Str) -> i64 {
    let (left, right) = (left.units(), right.units());
    let shared = left.len().min(right.len());
    let mut index = 0;
    if left.width() | right.width() == 1 {
        while index < shared {
            let count = (shared - index).min(8);
            let (first, second) =
                (memory::load_few(left.address(index), count), memory::load_few(right.address(index), count));
            if first != second {
                let shift = (first ^ second).trailing_zeros() & !7;
                return ((first >> shift) as u8).cmp(&((second >> shift) as u8)) as i64;
            }
            index += count;
        }
    }
    while index < shared {
        let (first, second) = (left.get(index), right.get(index));
        if first != second {
            return first.cmp(&second) as i64;
        }
        index += 1;
    }
    left.len().cmp(&right.len()) as i64
}

#[unsafe(no_mangle)]
pub extern "C" fn str_hash(text: Str) -> i64 {
    text.hash().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn str_isascii(text: Str) -> bool {
    let (mut bytes, mut bits) = (text.len(), 0);
    if text.width() != 1 || bytes == 0 {
        return bytes == 0;
    }
    while bytes > 8 {
        bytes -= 8;
        bits |= memory::load_unaligned(text.data() + bytes);
    }
    (bits | memory::load_few(text.data(), bytes)) & u64::from_ne_bytes([0x80; 8]) == 0
}

#[unsafe(no_mangle)]
pub extern "C" fn str_slice(text: Str, start: i64, stop: i64) -> Value {
    slice(text, start as u32, stop.max(start) as u32)
}

#[inline(always)]
pub(super) fn slice(text: Str, start: u32, stop: u32) -> Value {
    let length = stop - start;
    if length == text.len() {
        return text.value();
    }
    if text.width() == 1 && length > 1 {
        return or_unbound(Str::filled(length, 1, |to| memory::copy_spoiling(to, text.data() + start, length)));
    }
    narrowed_slice(text, start, stop)
}

#[inline(never)]
fn narrowed_slice(text: Str, start: u32, stop: u32) -> Value {
    match stop - start {
        0 => Str::empty().value(),
        1 if text.width() == 1 => Str::short(memory::load::<u8>(text.data() + start).into()).value(),
        _ => or_unbound(Str::from_units(text.units().slice(start, stop))),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn str_stride(text: Str, start: i64, step: i64, count: i64) -> Value {
    let source = text.units();
    // A negative step wraps around.
    let point = |index: u32| source.get((start as u32).wrapping_add(index.wrapping_mul(step as u32)));
    let count = count as u32;
    if source.width() == 1 {
        return or_unbound(Str::filled(count, 1, |to| {
            let mut from = source.address(start as u32);
            for place in memory::slice_mut::<u8>(to, count) {
                (*place, from) = (memory::load(from), from.wrapping_add(step as u32));
            }
        }));
    }
    let bits = (0..count).fold(0, |bits, index| bits | point(index));
    let Some(result) = Str::uninitialized(count, width_for(bits)) else { return Value::UNBOUND };
    let target = result.units();
    (0..count).for_each(|index| target.set(index, point(index)));
    result.value()
}

#[unsafe(no_mangle)]
pub extern "C" fn str_repeat(text: Str, count: i64) -> Value {
    if count <= 0 || text.is_empty() {
        return Str::empty().value();
    }
    let length = text.len().saturating_mul(u32::try_from(count).unwrap_or(u32::MAX));
    let Some(result) = Str::uninitialized(length, text.width()) else { return Value::UNBOUND };
    let (data, total) = (result.data(), length * text.width());
    let mut done = text.len() * text.width();
    units::copy_bytes(data, text.data(), done);
    while done < total {
        units::copy_bytes(data + done, data, done.min(total - done));
        done *= 2;
    }
    result.value()
}

#[unsafe(no_mangle)]
pub extern "C" fn str_pad(text: Str, before: i64, after: i64, fill: i64) -> Value {
    pad(text.units(), before, after, fill as u32)
}

pub(super) fn pad(text: Units, before: i64, after: i64, fill: u32) -> Value {
    let [before, after] = [before, after].map(|count| count.clamp(0, u32::MAX.into()) as u32);
    let length = text.len().saturating_add(before).saturating_add(after);
    let width = width_for(text.bits() | if length == text.len() { 0 } else { fill });
    let Some(result) = Str::uninitialized(length, width) else { return Value::UNBOUND };
    let target = result.units();
    (0..before).chain(length - after..length).for_each(|index| target.set(index, fill));
    target.write(before, text);
    result.value()
}

#[unsafe(no_mangle)]
pub extern "C" fn str_join(separator: Str, items: List) -> Value {
    // An empty list may have any storage.
    join(separator, if items.is_empty() { &[] } else { items.variants() })
}

#[unsafe(no_mangle)]
pub extern "C" fn str_join_tuple(items: Tuple) -> Value {
    join(Str::empty(), items.items())
}

#[inline(never)]
fn join(separator: Str, items: &[Value]) -> Value {
    let (&first, rest) = match items.split_first() {
        None => return Str::empty().value(),
        Some((&only, [])) => return only,
        Some(parts) => parts,
    };
    let first = Str(first);
    let mut length = first.len();
    let mut width = first.width().max(separator.width());
    for &item in rest {
        length = length.saturating_add(separator.len() + Str(item).len());
        width = width.max(Str(item).width());
    }
    or_unbound(Str::filled(length, width, |data| {
        let mut end = data + length * width;
        if width == 1 && separator.len() <= 1 {
            // An empty separator writes a byte that the next part, or the object's own fields, will cover.
            let (gap, byte) = (separator.len(), memory::load::<u8>(separator.data() + separator.len() - 1));
            for &item in items.iter().rev() {
                end -= Str(item).len();
                memory::copy_spoiling(end, Str(item).data(), Str(item).len());
                memory::store(end - 1, byte);
                end -= gap;
            }
            return;
        }
        for &item in rest.iter().rev() {
            end = Str(item).write_before(end, width);
            if !separator.is_empty() {
                end = separator.write_before(end, width);
            }
        }
        first.write_before(end, width);
    }))
}

#[unsafe(no_mangle)]
pub extern "C" fn str_from_points(points: List) -> Value {
    let points = points.variants();
    let bits = points.iter().fold(0, |bits, point| bits | point.to_small() as u32);
    let Some(result) = Str::uninitialized(points.len() as u32, width_for(bits)) else { return Value::UNBOUND };
    let target = result.units();
    (0..).zip(points).for_each(|(index, point)| target.set(index, point.to_small() as u32));
    result.value()
}
