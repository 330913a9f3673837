//! Reads and makes ints, small or big.

use super::limbs;
use crate::abi::{big, code, header, kind, variant};
use crate::value::Value;
use crate::{heap, memory};

/// Room for up to this many limbs may come from the heap's reserve, as any small object's does.
const FEW_LIMBS: usize = 8;
/// No memory holds more, and sums of a few such lengths do not wrap.
pub const MOST_LIMBS: usize = 1 << 29;

/// The sign and magnitude of any int.
pub struct Int {
    pub negative: bool,
    length: u32,
    /// 0 for a small int.
    object: u32,
    small: [u32; 2],
}

impl Int {
    #[inline(never)]
    pub fn of(value: Value) -> Self {
        match value.as_small() {
            Some(small) => {
                let size = small.unsigned_abs();
                let length = (95 - size.leading_zeros()) / 32;
                Self { negative: small < 0, length, object: 0, small: [size as u32, (size >> 32) as u32] }
            }
            None => {
                let object = value.address();
                Self { negative: memory::extra(object) != 0, length: memory::length(object), object, small: [0; 2] }
            }
        }
    }

    /// Trimmed.
    #[inline(always)]
    pub fn limbs(&self) -> &[u32] {
        let start = if self.object == 0 { memory::address_of(&self.small) } else { self.object + big::LIMBS };
        memory::slice(start, self.length)
    }
}

/// The value of an int from 0 to 2^128, where masked hashes and modular products live.
#[inline(always)]
pub fn wide(value: Value) -> Option<u128> {
    if let Some(small) = value.as_small() {
        return u64::try_from(small).ok().map(u128::from);
    }
    let object = value.address();
    let length = memory::length(object);
    if memory::extra(object) != 0 || length > 4 {
        return None;
    }
    let high: u64 = if length > 2 { memory::load(object + big::LIMBS + 8) } else { 0 };
    let high = if length == 3 { high & u64::from(u32::MAX) } else { high };
    Some(u128::from(high) << 64 | u128::from(memory::load::<u64>(object + big::LIMBS)))
}

/// Spelled out because `u128` multiplication is a call that returns through memory.
#[inline(always)]
pub fn full_product(a: u64, b: u64) -> u128 {
    let low_half = |word: u64| word & u64::from(u32::MAX);
    let first = (a >> 32) * low_half(b) + ((low_half(a) * low_half(b)) >> 32);
    let second = low_half(a) * (b >> 32);
    // With this carry in its usual form, LLVM would recognise the whole and make that call after all.
    let carry = (first as u32).overflowing_add(second as u32).1;
    let high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32) + u64::from(carry);
    u128::from(high) << 64 | u128::from(a.wrapping_mul(b))
}

#[inline(always)]
pub fn from_wide(value: u128) -> Value {
    from_words(false, value as u64, (value >> 64) as u64)
}

#[inline(never)]
fn from_words(negative: bool, low: u64, high: u64) -> Value {
    if high == 0 && low <= variant::SMALL_MAX as u64 + u64::from(negative) {
        return Value::small(if negative { -(low as i64) } else { low as i64 });
    }
    let length = (159 - high.leading_zeros()) / 32;
    let object = heap::alloc(kind::RAW, negative.into(), length, length as usize * 4);
    memory::store(object + big::LIMBS, low);
    if high != 0 {
        memory::store(object + big::LIMBS + 8, high);
    }
    Value::coded(code::BIG_INT, object)
}

/// Limbs in which to work out one result, which are not zeroed. `None` if there is no memory.
#[inline(always)]
pub fn room(count: usize) -> Option<&'static mut [u32]> {
    let object = allocate(count);
    (object != 0).then(|| memory::slice_mut(memory::field(object, big::LIMBS), count as u32))
}

/// Gives 0 on failure: an `Option` would come back through memory.
#[inline(never)]
fn allocate(count: usize) -> u32 {
    if count <= FEW_LIMBS {
        return heap::alloc(kind::RAW, 0, count as u32, count * 4);
    }
    heap::try_alloc(kind::RAW, 0, count as u32, count.min(MOST_LIMBS) * 4).unwrap_or(0)
}

#[inline(always)]
pub fn zeroed(count: usize) -> Option<&'static mut [u32]> {
    let work = room(count)?;
    limbs::copy(work, &[]);
    Some(work)
}

/// The int whose magnitude starts at limb `start` of what `room` gave, or of a prefix of that.
#[inline(never)]
pub fn finish(negative: bool, work: &mut [u32], start: usize) -> Value {
    let mut object = memory::address_of(work) - big::LIMBS;
    let magnitude = limbs::trim(work.get(start..).unwrap_or(&[]));
    let (source, length) = (memory::address_of(magnitude), magnitude.len() as u32);
    if length <= 2 {
        return from_words(negative, limbs::low_word(magnitude), 0);
    }
    // The room becomes the result unless most of it would be waste.
    if length * 2 + 4 < memory::length(object) {
        object = Some(allocate(length as usize)).filter(|&copy| copy != 0).unwrap_or(object);
    }
    let target = object + big::LIMBS;
    if source != target && length > FEW_LIMBS as u32 {
        memory::copy(target, source, length * 4);
    } else if source != target {
        (0..length).for_each(|index| memory::store::<u32>(target + index * 4, memory::load(source + index * 4)));
    }
    memory::store(memory::field(object, header::EXTRA), u8::from(negative));
    memory::store(memory::field(object, header::LENGTH), length);
    Value::coded(code::BIG_INT, object)
}

/// The result of an operator that found no memory. The next poll raises.
#[cold]
pub fn exhausted() -> Value {
    heap::note_exhausted();
    Value::small(0)
}
