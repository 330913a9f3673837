//! Reads and makes ints, small or big.

use super::limbs;
use crate::abi::{big, code, header, kind, variant};
use crate::value::Value;
use crate::{heap, memory};

/// Results of up to this many limbs are worked out on the stack, so a small one leaves no garbage.
const STACK_LIMBS: usize = 8;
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

/// Room in which to work out one result.
pub struct Workspace {
    stack: [u32; STACK_LIMBS],
}

impl Workspace {
    #[inline(always)]
    pub fn new() -> Self {
        Self { stack: [0; STACK_LIMBS] }
    }

    /// Zeroed limbs; `None` if there is no memory.
    #[inline(never)]
    pub fn limbs(&mut self, count: usize) -> Option<&mut [u32]> {
        if count <= STACK_LIMBS {
            return self.stack.get_mut(..count);
        }
        let limbs = heap::scratch(count)?;
        limbs.fill(0);
        Some(limbs)
    }
}

/// The int whose magnitude starts at limb `start` of what `Workspace::limbs` gave, or of a prefix of that.
/// `capacity` is the count that was asked for.
#[inline(never)]
pub fn finish(negative: bool, work: &mut [u32], start: usize, capacity: usize) -> Value {
    let base = memory::address_of(work);
    let magnitude = limbs::trim(work.get(start..).unwrap_or(&[]));
    let length = magnitude.len() as u32;
    if length <= 4 {
        return from_words(negative, limbs::low_word(magnitude), limbs::low_word(magnitude.get(2..).unwrap_or(&[])));
    }
    // A workspace on the heap is already a `RAW` object. It becomes the result unless most of it would be waste.
    let on_heap = capacity > STACK_LIMBS;
    let copy = if on_heap && magnitude.len() * 2 >= capacity {
        None
    } else {
        heap::try_alloc(kind::RAW, 0, 0, magnitude.len() * 4)
    };
    let object = match copy {
        Some(object) => object,
        None if on_heap => base - big::LIMBS,
        None => heap::alloc(kind::RAW, 0, 0, magnitude.len() * 4),
    };
    let source = memory::address_of(magnitude);
    if source != object + big::LIMBS {
        memory::copy(object + big::LIMBS, source, length * 4);
    }
    memory::store(object + header::EXTRA, u8::from(negative));
    memory::store(object + header::LENGTH, length);
    Value::coded(code::BIG_INT, object)
}

/// The result of an operator that found no memory. The next poll raises.
#[cold]
pub fn exhausted() -> Value {
    heap::note_exhausted();
    Value::small(0)
}
