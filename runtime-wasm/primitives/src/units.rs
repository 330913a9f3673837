//! The little that containers and streams need of `str` and `bytes`.

use crate::abi::{code, header, kind, text};
use crate::value::Value;
use crate::{heap, memory};

/// The address of a `TEXT` object.
#[derive(Clone, Copy)]
pub struct Units(pub u32);

impl Units {
    /// The units are not initialised. There is room for `capacity` of them.
    pub fn uninitialized(length: u32, width: u8, capacity: u32) -> Option<Self> {
        let bytes = capacity.saturating_mul(width.into()).saturating_add(text::INLINE - header::SIZE);
        heap::try_alloc(kind::TEXT, width, length, bytes as usize).map(Self::inline)
    }

    pub fn empty() -> Self {
        Self::inline(heap::alloc(kind::TEXT, 1, 0, (text::INLINE - header::SIZE) as usize))
    }

    /// A copy of some bytes.
    pub fn copied(start: u32, length: u32) -> Option<Self> {
        let units = Self::uninitialized(length, 1, length)?;
        memory::copy(units.data(), start, length);
        Some(units)
    }

    fn inline(object: u32) -> Self {
        memory::store(object + text::HASH, 0_u32);
        memory::store(object + text::DATA, object + text::INLINE);
        Self(object)
    }

    #[inline(always)]
    pub fn of(value: Value) -> Self {
        Self(value.address())
    }

    #[inline(always)]
    pub fn as_bytes(self) -> Value {
        Value::coded(code::BYTES, self.0)
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        memory::length(self.0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn width(self) -> u32 {
        memory::extra(self.0).into()
    }

    #[inline(always)]
    pub fn data(self) -> u32 {
        memory::load(self.0 + text::DATA)
    }

    #[inline(always)]
    pub fn at(self, index: u32) -> u32 {
        match self.width() {
            1 => memory::load::<u8>(self.data() + index).into(),
            2 => memory::load::<u16>(self.data() + index * 2).into(),
            _ => memory::load(self.data() + index * 4),
        }
    }

    #[inline(always)]
    pub fn hash(self) -> u32 {
        match memory::load(self.0 + text::HASH) {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(never)]
    fn compute_hash(self) -> u32 {
        let hash = text::hash((0..self.len()).map(|index| self.at(index)));
        memory::store(self.0 + text::HASH, hash);
        hash
    }

    /// Equal texts have equal widths, since each has the narrowest.
    #[inline(never)]
    pub fn equals(self, other: Self) -> bool {
        self.len() == other.len()
            && self.width() == other.width()
            && memory::equal(self.data(), other.data(), self.len() * self.width())
    }
}
