//! Variants.

use crate::abi::{big, code, header, kind, variant};
use crate::{heap, memory};

#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value(pub u64);

impl Value {
    pub const UNBOUND: Self = Self(variant::UNBOUND);
    pub const NONE: Self = Self(variant::NONE);
    pub const FALSE: Self = Self(variant::FALSE);
    pub const TRUE: Self = Self(variant::TRUE);

    /// The value must fit in 63 bits.
    #[inline(always)]
    pub const fn small(value: i64) -> Self {
        Self(variant::small(value))
    }

    #[inline(always)]
    pub const fn as_small(self) -> Option<i64> {
        if self.0 & 1 == 0 { Some(self.to_small()) } else { None }
    }

    /// The value of what is known to be a small int.
    #[inline(always)]
    pub const fn to_small(self) -> i64 {
        self.0 as i64 >> 1
    }

    #[inline(always)]
    pub const fn coded(code: u32, address: u32) -> Self {
        Self(variant::coded(code, address))
    }

    #[inline(always)]
    pub const fn is_coded(self) -> bool {
        self.0 & 3 == variant::TAG_CODED
    }

    /// Whether this is a coded variant with this code.
    #[inline(always)]
    pub const fn has_code(self, code: u32) -> bool {
        self.0 as u32 == variant::coded(code, 0) as u32
    }

    /// The type code, which is `INT` or `FLOAT` for a number that has no object.
    #[inline]
    pub const fn code(self) -> u32 {
        if self.is_coded() {
            self.0 as u32 >> 2
        } else if self.0 & 1 == 0 {
            code::INT
        } else {
            code::FLOAT
        }
    }

    /// The payload of a coded variant.
    #[inline(always)]
    pub const fn address(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub const fn from_bool(value: bool) -> Self {
        Self::coded(code::BOOL, value as u32)
    }

    #[inline]
    pub fn from_f64(value: f64) -> Self {
        variant::float(value).map_or_else(|| Self::boxed(code::HEAP_FLOAT, value.to_bits()), Self)
    }

    /// The value of an exact float, in either form.
    #[inline]
    pub fn to_f64(self) -> f64 {
        if self.is_coded() {
            memory::load(memory::field(self.address(), header::SIZE))
        } else {
            f64::from_bits(self.0.rotate_right(variant::FLOAT_ROTATION).wrapping_sub(variant::FLOAT_BIAS))
        }
    }

    /// An exact int, small or big.
    #[inline]
    pub fn from_i64(value: i64) -> Self {
        if Self::small(value).to_small() == value {
            return Self::small(value);
        }
        let object = heap::alloc(kind::RAW, u8::from(value < 0), 2, 8);
        memory::store(memory::field(object, big::LIMBS), value.unsigned_abs());
        Self::coded(code::BIG_INT, object)
    }

    /// The low 64 bits of an exact int, in two's complement.
    #[inline(always)]
    pub fn low_bits(self) -> u64 {
        if let Some(small) = self.as_small() {
            return small as u64;
        }
        let magnitude: u64 = memory::load(memory::field(self.address(), big::LIMBS));
        if memory::extra(self.address()) == 0 { magnitude } else { magnitude.wrapping_neg() }
    }

    /// Whether the payload is an address, or else that of `None`, a bool or `UNBOUND`, which is below any object's.
    #[inline(always)]
    pub const fn may_be_object(self) -> bool {
        self.is_coded() && !self.has_code(code::I32) && !self.has_code(code::F32)
    }

    /// An object that holds 64 raw bits.
    pub fn boxed(code: u32, bits: u64) -> Self {
        let object = heap::alloc(kind::RAW, 0, 0, 8);
        memory::store(memory::field(object, header::SIZE), bits);
        Self::coded(code, object)
    }

    /// A word of an instance, class, function or tuple.
    #[inline(always)]
    pub fn word(self, index: u32) -> Self {
        memory::load(memory::field(self.address() + index * 8, header::SIZE))
    }
}
