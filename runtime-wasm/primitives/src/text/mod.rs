//! `str` and `bytes`, which share the layout of `abi::text`.

mod basic;
mod buffer;
mod codecs;
mod concat;
mod escape;
mod format;
mod json;
mod search;
mod split;
pub mod unicode;
mod units;
mod writer;

pub use search::find_point;
pub use units::Units;
pub use writer::Writer;

use crate::abi::{code, header, kind, text};
use crate::heap;
use crate::memory::{self, Global};
use crate::value::Value;

/// An exact `str` or `bytes`. It can stand for a variant in an export's signature.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Str(pub Value);

const SHORT_BYTES: u32 = text::INLINE + 8;
/// The 256 one-character strings and then the empty one, each written when it is first needed.
static SHORT: Global<[[u64; SHORT_BYTES as usize / 8]; 257]> = Global::new([[0; _]; _]);

/// The bytes that each unit needs, given the bitwise or of the code points.
#[inline(always)]
fn width_for(bits: u32) -> u32 {
    1 << (u32::from(bits > 0xff) + u32::from(bits > 0xffff))
}

#[inline(always)]
const fn each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// The result of a fallible export.
#[inline(always)]
pub fn or_unbound(text: Option<Str>) -> Value {
    text.map_or(Value::UNBOUND, Str::value)
}

impl Str {
    /// The caller must write every unit, and `width` must be the narrowest that holds them.
    #[inline(always)]
    pub fn uninitialized(length: u32, width: u32) -> Option<Self> {
        // An `Option` would come back through memory.
        #[inline(never)]
        fn address_or_zero(length: u32, width: u32) -> u32 {
            Str::filled(length, width, |_| ()).map_or(0, Str::address)
        }
        Some(Self::at(address_or_zero(length, width))).filter(|text| text.address() != 0)
    }

    /// `fill` gets the address of the units. It may spoil the 8 bytes before them, as `memory::copy_spoiling` does.
    #[inline(always)]
    fn filled(length: u32, width: u32, fill: impl FnOnce(u32)) -> Option<Self> {
        const { assert!(text::INLINE - 8 >= header::SIZE) };
        let body = (u64::from(length) * u64::from(width) + u64::from(text::INLINE - header::SIZE)).min(u32::MAX.into());
        let object = heap::try_alloc_inline(kind::TEXT, width as u8, length, body as usize)?;
        fill(object + text::INLINE);
        Some(Self::finish(object, object + text::INLINE))
    }

    /// Writes this text so that it ends at `end`, for `filled`, and gives its start.
    #[inline(always)]
    fn write_before(self, end: u32, width: u32) -> u32 {
        let bytes = self.len() * width;
        if self.width() == width {
            memory::copy_spoiling(end - bytes, self.data(), bytes);
        } else {
            self.write_widened(end - bytes, width);
        }
        end - bytes
    }

    #[inline(never)]
    fn write_widened(self, start: u32, width: u32) {
        Units::at(start, self.len(), width).write(0, self.units());
    }

    #[inline(always)]
    fn finish(object: u32, data: u32) -> Self {
        memory::store(memory::field(object, text::HASH), 0_u32);
        memory::store(memory::field(object, text::DATA), data);
        Self(Value::coded(code::STR, object))
    }

    #[inline(always)]
    fn short(index: u32) -> Self {
        let object = SHORT.address() + index * SHORT_BYTES;
        if memory::load::<u32>(memory::field(object, text::DATA)) == 0 {
            memory::store(memory::field(object, header::KIND), kind::TEXT);
            memory::store(memory::field(object, header::EXTRA), 1_u8);
            memory::store(memory::field(object, header::LENGTH), u32::from(index < 256));
            memory::store(memory::field(object, text::DATA), object + text::INLINE);
            memory::store(memory::field(object, text::INLINE), index as u8);
        }
        Self(Value::coded(code::STR, object))
    }

    pub fn empty() -> Self {
        Self::short(256)
    }

    #[inline(always)]
    pub fn from_char(point: u32) -> Self {
        if point < 256 { Self::short(point) } else { Self::from_wide_char(point) }
    }

    #[inline(never)]
    fn from_wide_char(point: u32) -> Self {
        let object = heap::alloc(kind::TEXT, width_for(point) as u8, 1, (SHORT_BYTES - header::SIZE) as usize);
        memory::store(memory::field(object, text::INLINE), point);
        Self::finish(object, object + text::INLINE)
    }

    /// A new object with a copy of some bytes. It takes less code than `from_latin1`.
    #[inline(always)]
    pub fn copied(start: u32, length: u32) -> Option<Self> {
        let text = Self::uninitialized(length, 1)?;
        units::copy_bytes(text.data(), start, length);
        Some(text)
    }

    pub fn from_latin1(bytes: &[u8]) -> Option<Self> {
        Self::from_units(Units::latin1(bytes))
    }

    pub fn from_units(units: Units) -> Option<Self> {
        if units.len() == 1 && units.get(0) < 256 {
            return Some(Self::short(units.get(0)));
        }
        let text = Self::uninitialized(units.len(), width_for(units.bits()))?;
        text.units().write(0, units);
        Some(text)
    }

    /// The object at this address, as a `str`.
    #[inline(always)]
    pub fn at(address: u32) -> Self {
        Self(Value::coded(code::STR, address))
    }

    #[inline(always)]
    pub fn address(self) -> u32 {
        self.0.address()
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        self.0
    }

    /// This object as a `bytes`. Its width must be 1.
    #[inline(always)]
    pub fn bytes_value(self) -> Value {
        Value::coded(code::BYTES, self.address())
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        memory::length(self.0.address())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn width(self) -> u32 {
        memory::extra(self.0.address()).into()
    }

    #[inline(always)]
    pub fn data(self) -> u32 {
        memory::load(memory::field(self.0.address(), text::DATA))
    }

    #[inline(always)]
    pub fn units(self) -> Units<'static> {
        Units::at(self.data(), self.len(), self.width())
    }

    /// The index must be in bounds.
    #[inline(always)]
    pub fn point(self, index: u32) -> u32 {
        self.units().get(index)
    }

    /// The bytes of the units, which are the code points if the width is 1.
    #[inline(always)]
    pub fn raw(self) -> &'static [u8] {
        memory::slice(self.data(), self.len() * self.width())
    }

    #[inline(always)]
    pub fn hash(self) -> u32 {
        match self.cached_hash() {
            0 => self.compute_hash(),
            hash => hash,
        }
    }

    #[inline(always)]
    fn cached_hash(self) -> u32 {
        memory::load(memory::field(self.0.address(), text::HASH))
    }

    #[inline(never)]
    fn compute_hash(self) -> u32 {
        let hash = match self.width() {
            1 => text::hash(self.raw().iter().map(|&byte| byte.into())),
            _ => text::hash(self.units().points()),
        };
        memory::store(memory::field(self.0.address(), text::HASH), hash);
        hash
    }

    #[inline(never)]
    pub fn equals(self, other: Self) -> bool {
        self.equals_inline(other)
    }

    #[inline(always)]
    pub fn equals_inline(self, other: Self) -> bool {
        // Equal strings have equal widths, since both are the narrowest.
        self.len() == other.len()
            && self.width() == other.width()
            && memory::equal(self.data(), other.data(), self.len() * self.width())
    }
}
