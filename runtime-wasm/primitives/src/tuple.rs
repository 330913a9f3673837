//! Tuples.

use crate::abi::{code, header, kind, list};
use crate::list::List;
use crate::value::Value;
use crate::{heap, memory};

/// An exact tuple. It can stand for a variant in an export's signature.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Tuple(pub Value);

impl Tuple {
    /// The caller must `set` every item before it returns, even if it then fails.
    #[inline(always)]
    pub fn uninitialized(length: u32) -> Option<Self> {
        let object = heap::try_alloc(kind::WORDS, 0, length, (length as usize).saturating_mul(8))?;
        Some(Self(Value::coded(code::TUPLE, object)))
    }

    /// `UNBOUND` if there is no memory.
    #[inline(never)]
    fn copy_of(items: &[Value]) -> Value {
        let length = items.len() as u32;
        let Some(object) = heap::try_alloc_inline(kind::WORDS, 0, length, items.len() * 8) else {
            return Value::UNBOUND;
        };
        let tuple = Self(Value::coded(code::TUPLE, object));
        (0..).zip(items).for_each(|(index, &item)| tuple.set(index, item));
        tuple.0
    }

    pub fn from_slice(items: &[Value]) -> Option<Self> {
        Some(Self(Self::copy_of(items))).filter(|tuple| tuple.0 != Value::UNBOUND)
    }

    /// A tuple of a few items, for which there is always room.
    pub fn of(items: &[Value]) -> Self {
        let object = heap::alloc(kind::WORDS, 0, items.len() as u32, items.len() * 8);
        let tuple = Self(Value::coded(code::TUPLE, object));
        tuple.write(0, items);
        tuple
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        self.0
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
    pub fn get(self, index: u32) -> Value {
        self.0.word(index)
    }

    #[inline(always)]
    pub fn set(self, index: u32, item: Value) {
        memory::store(self.place(index), item);
    }

    #[inline(always)]
    pub fn items(self) -> &'static [Value] {
        memory::slice(self.place(0), self.len())
    }

    #[inline(always)]
    fn place(self, index: u32) -> u32 {
        self.0.address() + header::SIZE + index * 8
    }

    fn write(self, start: u32, items: &[Value]) {
        memory::copy_words(self.place(start), memory::address_of(items), items.len() as u32);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn tuple_from_list(items: List) -> Value {
    if items.storage() == list::VARIANTS {
        return Tuple::copy_of(items.variants());
    }
    let Some(tuple) = Tuple::uninitialized(items.len()) else { return Value::UNBOUND };
    for index in 0..items.len() {
        let Some(item) = items.try_get(index) else {
            memory::store(memory::field(tuple.0.address(), header::LENGTH), index);
            return Value::UNBOUND;
        };
        tuple.set(index, item);
    }
    tuple.0
}

#[unsafe(no_mangle)]
pub extern "C" fn tuple_slice(items: Tuple, start: i64, stop: i64) -> Value {
    let part = memory::slice(items.place(start as u32), (stop - start).max(0) as u32);
    Tuple::copy_of(part)
}

#[unsafe(no_mangle)]
pub extern "C" fn tuple_concat(left: Tuple, right: Tuple) -> Value {
    let Some(tuple) = Tuple::uninitialized(left.len() + right.len()) else { return Value::UNBOUND };
    tuple.write(0, left.items());
    tuple.write(left.len(), right.items());
    tuple.0
}
