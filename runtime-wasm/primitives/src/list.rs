//! Lists, in each of their three storages.

use crate::abi::{code, header, kind, list, variant};
use crate::tuple::Tuple;
use crate::value::Value;
use crate::{heap, memory};

const LEAST_CAPACITY: u32 = 3;
const MOST_INSIDE: u32 = 14;

/// An exact list. It can stand for a variant in an export's signature.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct List(pub Value);

impl List {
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
    pub fn set_len(self, length: u32) {
        memory::store(memory::field(self.0.address(), header::LENGTH), length);
    }

    #[inline(always)]
    pub fn storage(self) -> u8 {
        memory::extra(self.0.address())
    }

    /// An item, in any storage.
    pub fn get(self, index: u32) -> Value {
        let place = self.place(index);
        match self.storage() {
            list::VARIANTS => memory::load(place),
            list::FLOATS => Value::from_f64(memory::load(place)),
            _ => Value::coded(code::BOOL, memory::load::<u8>(place).into()),
        }
    }

    /// Like `get`, for loops: boxing every float of a long list could use up the reserve.
    #[inline]
    pub fn try_get(self, index: u32) -> Option<Value> {
        if self.storage() == list::FLOATS && variant::float(memory::load(self.place(index))).is_none() {
            heap::try_alloc(kind::RAW, 0, 0, 8)?;
        }
        Some(self.get(index))
    }

    /// The item must suit the storage, which inference has seen to.
    pub fn set(self, index: u32, item: Value) {
        let place = self.place(index);
        match self.storage() {
            list::VARIANTS => memory::store(place, item),
            list::FLOATS => memory::store(place, item.to_f64()),
            _ => memory::store(place, item.address() as u8),
        }
    }

    /// The items of a list that holds variants, as one with any str in it does. Growth leaves them stale.
    #[inline(always)]
    pub fn variants(self) -> &'static [Value] {
        if self.is_empty() { &[] } else { memory::slice(self.start(), self.len()) }
    }

    /// `None` if there is no memory.
    pub fn push(self, item: Value) -> Option<()> {
        let length = self.len();
        self.reserve(length + 1)?;
        self.set(length, item);
        self.set_len(length + 1);
        Some(())
    }

    /// Makes room for this many items in all.
    #[inline]
    pub fn reserve(self, wanted: u32) -> Option<()> {
        let capacity: u32 = memory::load(memory::field(self.0.address(), list::CAPACITY));
        if wanted <= capacity {
            return Some(());
        }
        // A header and 3, 7, 15... words fill their size classes exactly.
        let ample = if capacity < 1 << 16 { capacity * 2 + 1 } else { capacity.saturating_add(capacity / 2) };
        self.reallocate(wanted.max(ample).max(LEAST_CAPACITY))
            .or_else(|| self.reallocate(wanted.saturating_add(capacity / 8)))
    }

    #[inline(never)]
    fn reallocate(self, capacity: u32) -> Option<()> {
        let bytes = (u64::from(capacity) << self.shift()).min(u32::MAX.into());
        let items = heap::try_alloc_inline(kind::RAW, 0, 0, bytes as usize)? + header::SIZE;
        memory::copy_words(items, self.start(), (self.len() << self.shift()).div_ceil(8));
        memory::store(memory::field(self.0.address(), list::ITEMS), items);
        memory::store(memory::field(self.0.address(), list::CAPACITY), capacity);
        Some(())
    }

    #[inline(always)]
    fn start(self) -> u32 {
        memory::load(memory::field(self.0.address(), list::ITEMS))
    }

    /// The base-2 logarithm of an item's size.
    #[inline(always)]
    fn shift(self) -> u32 {
        if self.storage() == list::BOOLS { 0 } else { 3 }
    }

    #[inline(always)]
    pub fn place(self, index: u32) -> u32 {
        self.start() + (index << self.shift())
    }

    fn extend(self, source: Self, start: u32, count: u32) -> Option<()> {
        let length = self.len();
        self.reserve(length.checked_add(count)?)?;
        if self.storage() != source.storage() {
            for index in 0..count {
                self.set(length + index, source.try_get(start + index)?);
            }
        } else if self.storage() == list::BOOLS {
            memory::copy(self.place(length), source.place(start), count);
        } else {
            memory::copy_words(self.place(length), source.place(start), count);
        }
        self.set_len(length + count);
        Some(())
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn list_new(storage: u32, length: u32) -> Value {
    // A short list starts with its items in the same cell.
    let words = if length <= MOST_INSIDE { length.max(LEAST_CAPACITY) } else { 0 };
    let object = heap::alloc_inline(kind::LIST, storage as u8, 0, (list::SIZE - header::SIZE + words * 8) as usize);
    memory::store(memory::field(object, list::ITEMS), object + list::SIZE);
    memory::store(memory::field(object, list::CAPACITY), words);
    let items = List(Value::coded(code::LIST, object));
    if length > words && items.reallocate(length).is_none() {
        return Value::UNBOUND;
    }
    items.set_len(length);
    items.0
}

#[unsafe(no_mangle)]
pub extern "C" fn list_grow(items: List) -> bool {
    items.reserve(items.len() + 1).is_some()
}

/// New items are zero. With no memory the list stays as it is, and the next poll raises.
#[unsafe(no_mangle)]
pub extern "C" fn list_resize(items: List, length: u32) {
    if items.reserve(length).is_none() {
        return heap::note_exhausted();
    }
    memory::fill(items.place(items.len()), 0, length.saturating_sub(items.len()) << items.shift());
    items.set_len(length);
}

#[unsafe(no_mangle)]
pub extern "C" fn list_extend(target: List, source: List, start: i64, stop: i64) -> bool {
    stop <= start || target.extend(source, start as u32, (stop - start) as u32).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn list_gather(target: List, source: List, start: i64, step: i64, count: i64) -> bool {
    let (mut index, count) = (start as u32, count as u32);
    if target.reserve(count).is_none() {
        return false;
    }
    let is_same = target.storage() == source.storage() && source.storage() != list::BOOLS;
    let (to, from) = (target.start(), source.start());
    for place in 0..count {
        if is_same {
            memory::store::<u64>(to + place * 8, memory::load(from + index * 8));
        } else {
            let Some(item) = source.try_get(index) else { return false };
            target.set(place, item);
        }
        index = index.wrapping_add(step as u32);
    }
    target.set_len(count);
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn list_extend_tuple(target: List, source: Tuple) -> bool {
    let length = target.len();
    if target.reserve(length.saturating_add(source.len())).is_none() {
        return false;
    }
    if target.storage() == list::VARIANTS {
        memory::copy_words(target.place(length), memory::address_of(source.items()), source.len());
    } else {
        (0..source.len()).for_each(|index| target.set(length + index, source.get(index)));
    }
    target.set_len(length + source.len());
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn list_repeat(items: List, count: i64) -> bool {
    let total = u64::from(items.len()) * count.min(u32::MAX.into()) as u64;
    let Ok(total) = u32::try_from(total) else { return false };
    if items.reserve(total).is_none() {
        return false;
    }
    let (mut done, bytes) = (items.len() << items.shift(), total << items.shift());
    // Engines make `memory.copy` a call, which costs more than a short loop.
    let period = done;
    while period.is_multiple_of(8) && done < bytes.min(512) {
        memory::copy_words(items.start() + done, items.start(), period / 8);
        done += period;
    }
    while done < bytes {
        let step = done.min(bytes - done);
        memory::copy(items.start() + done, items.start(), step);
        done += step;
    }
    items.set_len(total);
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn list_move(items: List, to: i64, start: i64, count: i64) {
    if to < start && items.storage() != list::BOOLS {
        memory::copy_words(items.place(to as u32), items.place(start as u32), count.max(0) as u32);
    } else if count > 0 {
        memory::copy(items.place(to as u32), items.place(start as u32), (count as u32) << items.shift());
    }
}
