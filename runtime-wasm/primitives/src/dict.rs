//! Dicts: entries in insertion order, and for all but tiny ones an index into them.
//!
//! The index is an open-addressed table of `u32`s, built when a search first needs it. A slot holds
//! an entry's number plus one in the bits of the mask, and the hash's bits above those, so that
//! most collisions are passed without reading an entry.

use crate::abi::{code, dict, header, kind};
use crate::identity::verdict;
use crate::memory::{load, store};
use crate::text::Str;
use crate::value::Value;
use crate::{heap, memory};

/// With room for no more entries than this, a dict is searched from end to end.
const TINY: u32 = 10;
const FEWEST_SLOTS: u32 = 8;
/// A search tries this many slots in a row, which mostly share a cache line, before it jumps.
const NEIGHBOURS: u32 = 4;
/// Up to this capacity an index is twice as sparse: it is in the cache anyway, and a second probe is mispredicted.
const SPARSE: u32 = 1 << 14;
const EMPTY: u32 = 0;
const REMOVED: u32 = u32::MAX;

/// An exact dict. It can stand for a variant in an export's signature.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Dict(pub Value);

/// The address of an index: its mask, the number of empty slots that may still be filled, and the slots.
#[derive(Clone, Copy)]
struct Index(u32);

impl Index {
    const MASK: u32 = 0;
    const ROOM: u32 = 4;
    const SLOTS: u32 = 8;

    #[inline(always)]
    fn mask(self) -> u32 {
        load(memory::field(self.0, Self::MASK))
    }

    /// Visits the slots for a hash, as (address, contents), until `visit` gives a result.
    #[inline(always)]
    fn probe<T>(self, hash: u64, mut visit: impl FnMut(u32, u32) -> Option<T>) -> T {
        let mask = self.mask();
        let (mut position, mut perturb, mut neighbour) = (hash as u32, hash, 0);
        loop {
            let slot = self.0 + Self::SLOTS + (position.wrapping_add(neighbour) & mask) * 4;
            if let Some(result) = visit(slot, load(slot)) {
                return result;
            }
            neighbour += 1;
            if neighbour == NEIGHBOURS {
                (neighbour, perturb) = (0, perturb >> 5);
                position = position.wrapping_mul(5).wrapping_add(perturb as u32).wrapping_add(1);
            }
        }
    }

    #[inline(always)]
    fn tagged(self, hash: u64, entry: u32) -> u32 {
        hash as u32 & !self.mask() | (entry + 1)
    }

    #[inline(always)]
    fn insert(self, hash: u64, entry: u32) {
        let (slot, old) = self.probe(hash, |slot, old| matches!(old, EMPTY | REMOVED).then_some((slot, old)));
        store(slot, self.tagged(hash, entry));
        store(
            memory::field(self.0, Self::ROOM),
            load::<u32>(memory::field(self.0, Self::ROOM)) - u32::from(old == EMPTY),
        );
    }
}

impl Dict {
    #[inline(always)]
    fn get(self, field: u32) -> u32 {
        load(memory::field(self.0.address(), field))
    }

    #[inline(always)]
    fn set(self, field: u32, value: u32) {
        store(memory::field(self.0.address(), field), value);
    }

    #[inline(always)]
    pub fn used(self) -> u32 {
        self.get(dict::USED)
    }

    /// The address of an entry.
    #[inline(always)]
    pub fn entry(self, number: u32) -> u32 {
        self.get(dict::ENTRIES) + number * dict::ENTRY_SIZE
    }

    /// Gives a static dict's `str` keys their hashes.
    #[inline(always)]
    fn ensure_hashed(self) {
        if memory::extra(self.0.address()) == dict::UNHASHED {
            self.hash_keys();
        }
    }

    #[inline(never)]
    fn hash_keys(self) {
        store(memory::field(self.0.address(), header::EXTRA), 0_u8);
        for number in 0..self.used() {
            let key: Value = load(memory::field(self.entry(number), dict::ENTRY_KEY));
            if key.has_code(code::STR) {
                store(memory::field(self.entry(number), dict::ENTRY_HASH), name_hash(key));
            }
        }
    }

    /// Gives index 0 if there is no memory.
    #[inline(never)]
    fn build_index(self) -> Index {
        let capacity = self.get(dict::CAPACITY);
        let slots = (capacity + capacity / 2).next_power_of_two() << u32::from(capacity <= SPARSE);
        let Some(index) = heap::try_buffer(slots + Index::SLOTS / 4, 4).map(Index) else { return Index(0) };
        store(memory::field(index.0, Index::MASK), slots - 1);
        store(memory::field(index.0, Index::ROOM), slots - slots / 8);
        memory::fill(index.0 + Index::SLOTS, 0, slots * 4);
        for number in 0..self.used() {
            let entry = self.entry(number);
            if load::<Value>(memory::field(entry, dict::ENTRY_KEY)) != Value::UNBOUND {
                index.insert(load(memory::field(entry, dict::ENTRY_HASH)), number);
            }
        }
        self.set(dict::INDEX, index.0);
        index
    }

    /// Settles the commonest searches with one probe, in code that needs few registers.
    #[inline(always)]
    fn find(self, key: Value, hash: u64, skip: u32) -> i32 {
        let index = Index(self.get(dict::INDEX));
        if index.0 != 0 {
            let mask = index.mask();
            let slot: u32 = load(memory::field(index.0 + (hash as u32 & mask) * 4, Index::SLOTS));
            let number = (slot ^ hash as u32 & !mask).wrapping_sub(1);
            if slot == EMPTY {
                return -1;
            }
            if number < mask - 1 && load::<Value>(memory::field(self.entry(number), dict::ENTRY_KEY)) == key {
                return number as i32;
            }
        }
        if index.0 == 0 { self.scan(key, hash, skip) } else { self.search(key, hash, skip) }
    }

    #[inline(always)]
    fn check(self, number: u32, key: Value, hash: u64, skip: &mut u32) -> Option<i32> {
        let entry = self.entry(number);
        if load::<u64>(memory::field(entry, dict::ENTRY_HASH)) != hash {
            return None;
        }
        verdict(load(memory::field(entry, dict::ENTRY_KEY)), key, number, skip)
    }

    /// For a dict that has an index.
    #[inline(never)]
    fn search(self, key: Value, hash: u64, mut skip: u32) -> i32 {
        let index = Index(self.get(dict::INDEX));
        let mask = index.mask();
        let tag = hash as u32 & !mask;
        index.probe(hash, |_, slot| match slot {
            EMPTY => Some(-1),
            _ if slot ^ tag < mask => self.check((slot ^ tag) - 1, key, hash, &mut skip),
            _ => None,
        })
    }

    /// For a dict that has no index.
    #[inline(never)]
    fn scan(self, key: Value, hash: u64, mut skip: u32) -> i32 {
        self.ensure_hashed();
        // With no memory for an index, a scan still gives the answer.
        if self.get(dict::CAPACITY) > TINY && self.build_index().0 != 0 {
            return self.search(key, hash, skip);
        }
        // This pass has no branch to mispredict.
        let mut first = self.used();
        for number in (0..self.used()).rev() {
            let matches = load::<u64>(memory::field(self.entry(number), dict::ENTRY_HASH)) == hash;
            first = core::hint::select_unpredictable(matches, number, first);
        }
        for number in first..self.used() {
            if let Some(result) = self.check(number, key, hash, &mut skip) {
                return result;
            }
        }
        -1
    }

    /// Closes the gaps when CPython does, since a loop that renames keys can see that.
    #[inline(never)]
    fn make_room(self) -> Option<()> {
        // A static dict or a copy has less room than CPython's would.
        let usual = capacity_for(self.used());
        if self.used() < usual {
            self.refill(self, usual, true)
        } else {
            self.refill(self, capacity_of_slots(self.get(header::LENGTH) * 3), false)
        }
    }

    /// Takes a new buffer, and copies into it the entries of `source`, which may be this dict.
    #[inline(never)]
    fn refill(self, source: Self, capacity: u32, keeps_gaps: bool) -> Option<()> {
        let entries = heap::try_buffer(capacity, dict::ENTRY_SIZE)?;
        source.ensure_hashed();
        let mut to = entries;
        for number in 0..source.used() {
            let from = source.entry(number);
            if keeps_gaps || load::<Value>(memory::field(from, dict::ENTRY_KEY)) != Value::UNBOUND {
                for field in [dict::ENTRY_HASH, dict::ENTRY_KEY, dict::ENTRY_VALUE] {
                    store::<u64>(memory::field(to, field), load(memory::field(from, field)));
                }
                to += dict::ENTRY_SIZE;
            }
        }
        self.set(header::LENGTH, source.get(header::LENGTH));
        self.set(dict::ENTRIES, entries);
        self.set(dict::USED, (to - entries) / dict::ENTRY_SIZE);
        self.set(dict::CAPACITY, capacity);
        self.set(dict::INDEX, 0);
        Some(())
    }

    #[inline(always)]
    fn add(self, key: Value, hash: u64, value: Value) -> Option<()> {
        if self.used() == self.get(dict::CAPACITY) {
            self.make_room()?;
        }
        let number = self.used();
        if self.get(dict::CAPACITY) > TINY {
            let mut index = Index(self.get(dict::INDEX));
            if index.0 == 0 || load::<u32>(memory::field(index.0, Index::ROOM)) == 0 {
                self.ensure_hashed();
                index = Some(self.build_index()).filter(|built| built.0 != 0)?;
            }
            index.insert(hash, number);
        }
        self.write(number, hash, key, value);
        self.set(dict::USED, number + 1);
        self.set(header::LENGTH, self.get(header::LENGTH) + 1);
        Some(())
    }

    /// How many of the first entries `open_front` left empty, and are still so. Each holds a count as its value.
    fn front_room(self) -> u32 {
        let [key, value] =
            [dict::ENTRY_KEY, dict::ENTRY_VALUE].map(|field| load::<Value>(memory::field(self.entry(0), field)));
        value.as_small().filter(|_| key == Value::UNBOUND).unwrap_or(0) as u32
    }

    /// Closes the gaps, and puts more empty entries before the others than there are of those.
    fn open_front(self) -> Option<()> {
        let length = self.get(header::LENGTH);
        let room = length + 2;
        self.refill(self, capacity_for(room + 2 * length), false)?;
        memory::copy(self.entry(room), self.entry(0), length * dict::ENTRY_SIZE);
        for number in 0..room {
            self.write(number, u64::from(number) + 1, Value::UNBOUND, Value::small(room.into()));
        }
        self.set(dict::USED, room + length);
        Some(())
    }

    #[inline(always)]
    fn write(self, number: u32, hash: u64, key: Value, value: Value) {
        let entry = self.entry(number);
        store(memory::field(entry, dict::ENTRY_HASH), hash);
        store(memory::field(entry, dict::ENTRY_KEY), key);
        store(memory::field(entry, dict::ENTRY_VALUE), value);
    }

    /// The entry of a `str` key. Keys of other classes never match.
    #[inline(always)]
    fn find_name(self, name: Value) -> Option<u32> {
        u32::try_from(dict_find(self, name, Value::small(name_hash(name) as i64), u32::MAX.into())).ok()
    }
}

/// The entries that CPython allows in its smallest table with this many slots: 5, 10, 21, 42...
#[inline(always)]
fn capacity_of_slots(slots: u32) -> u32 {
    slots.max(FEWEST_SLOTS).next_power_of_two() * 2 / 3
}

#[inline(always)]
fn capacity_for(entries: u32) -> u32 {
    capacity_of_slots(entries + entries.div_ceil(2))
}

#[inline(always)]
fn name_hash(name: Value) -> u64 {
    Str(name).hash().into()
}

/// Entries keep 63 bits of a hash, so that the compiler's evaluator can hold one in a small int.
#[inline(always)]
fn entry_hash(hashed: Value) -> u64 {
    Value::small(hashed.low_bits() as i64).to_small() as u64
}

#[unsafe(no_mangle)]
pub extern "C" fn dict_new() -> Dict {
    let object = heap::alloc_inline(kind::DICT, 0, 0, (dict::SIZE - header::SIZE) as usize);
    let table = Dict(Value::coded(code::DICT, object));
    dict_clear(table);
    table
}

#[unsafe(no_mangle)]
pub extern "C" fn dict_clear(table: Dict) {
    for field in [header::LENGTH, dict::ENTRIES, dict::USED, dict::CAPACITY, dict::INDEX] {
        table.set(field, 0);
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn dict_find(table: Dict, key: Value, hashed: Value, skip: i64) -> i64 {
    table.find(key, entry_hash(hashed), skip as u32).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn dict_find_text(table: Dict, key: Str) -> i64 {
    table.find(key.value(), key.hash().into(), 0).into()
}

/// A removed entry's hash is the number of a later entry, and all those between the two are removed too.
#[unsafe(no_mangle)]
pub extern "C" fn dict_skip_removed(table: Dict, start: i64) -> i64 {
    let mut number = start as u32;
    while number < table.used() && load::<Value>(memory::field(table.entry(number), dict::ENTRY_KEY)) == Value::UNBOUND
    {
        number = load(memory::field(table.entry(number), dict::ENTRY_HASH));
    }
    // Room at the front may be filled again, and then only the first entry's shortcut is taken back.
    let entry = table.entry(start as u32);
    if start == 0 || load::<Value>(memory::field(entry, dict::ENTRY_VALUE)) == Value::UNBOUND {
        store(memory::field(entry, dict::ENTRY_HASH), number);
    }
    number.into()
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn dict_add(table: Dict, key: Value, hashed: Value, value: Value) -> bool {
    table.add(key, entry_hash(hashed), value).is_some()
}

#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn dict_remove_at(table: Dict, number: i64) {
    let (entry, index) = (table.entry(number as u32), Index(table.get(dict::INDEX)));
    if index.0 != 0 {
        let hash = load(memory::field(entry, dict::ENTRY_HASH));
        let wanted = index.tagged(hash, number as u32);
        store(index.probe(hash, |slot, contents| (contents == wanted).then_some(slot)), REMOVED);
    }
    store(memory::field(entry, dict::ENTRY_HASH), number + 1);
    store(memory::field(entry, dict::ENTRY_KEY), Value::UNBOUND);
    store(memory::field(entry, dict::ENTRY_VALUE), Value::UNBOUND);
    table.set(header::LENGTH, table.get(header::LENGTH) - 1);
}

#[unsafe(no_mangle)]
pub extern "C" fn dict_remove_last(table: Dict, number: i64) {
    dict_remove_at(table, number);
    table.set(dict::USED, number as u32);
}

#[unsafe(no_mangle)]
pub extern "C" fn dict_move_to_front(table: Dict, number: i64) -> bool {
    let mut number = number as u32;
    if table.front_room() < 2 {
        let key_at = |number| load::<Value>(memory::field(table.entry(number), dict::ENTRY_KEY));
        let earlier = (0..number).filter(|&number| key_at(number) != Value::UNBOUND).count() as u32;
        if table.open_front().is_none() {
            return false;
        }
        number = table.front_room() + earlier;
    }
    let [hash, key, value] = [dict::ENTRY_HASH, dict::ENTRY_KEY, dict::ENTRY_VALUE]
        .map(|field| load::<u64>(memory::field(table.entry(number), field)));
    dict_remove_at(table, number.into());
    let (first, index) = (table.front_room() - 1, Index(table.get(dict::INDEX)));
    table.write(first, hash, Value(key), Value(value));
    table.write(0, first.into(), Value::UNBOUND, Value::small(first.into()));
    table.set(header::LENGTH, table.get(header::LENGTH) + 1);
    if index.0 == 0 || load::<u32>(memory::field(index.0, Index::ROOM)) == 0 {
        table.set(dict::INDEX, 0);
    } else {
        index.insert(hash, first);
    }
    true
}

#[unsafe(no_mangle)]
pub extern "C" fn dict_fill(target: Dict, source: Dict) -> bool {
    let length = source.get(header::LENGTH);
    if length == 0 {
        return true;
    }
    let (index, capacity) = (Index(source.get(dict::INDEX)), source.get(dict::CAPACITY));
    if index.0 == 0 || source.used() != length || capacity / 2 > length {
        // A copy is often made in order to add a key to it.
        let capacity = capacity_for(length).min(length + 3);
        return target.refill(source, capacity, false).is_some();
    }
    // The entries keep their numbers, so the index fits the copy too.
    let bytes = Index::SLOTS + (index.mask() + 1) * 4;
    let Some(copy) = heap::try_buffer(bytes, 1) else { return false };
    memory::copy(copy, index.0, bytes);
    target.refill(source, capacity, false).map(|()| target.set(dict::INDEX, copy)).is_some()
}

/// A table that is not a dict counts as empty: static data leaves out what is never read.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn name_get(table: Dict, name: Value) -> Value {
    if !table.0.has_code(code::DICT) {
        return Value::UNBOUND;
    }
    table.find_name(name).map_or(Value::UNBOUND, |number| load(memory::field(table.entry(number), dict::ENTRY_VALUE)))
}

#[unsafe(no_mangle)]
pub extern "C" fn name_set(table: Dict, name: Value, value: Value) -> bool {
    match table.find_name(name) {
        Some(number) if value == Value::UNBOUND => dict_remove_at(table, number.into()),
        Some(number) => store(memory::field(table.entry(number), dict::ENTRY_VALUE), value),
        None => return value == Value::UNBOUND || name_add(table, name, value),
    }
    true
}

/// Adds a `str` key that is absent. False if there is no memory.
pub fn name_add(table: Dict, name: Value, value: Value) -> bool {
    dict_add(table, name, Value::small(name_hash(name) as i64), value)
}
