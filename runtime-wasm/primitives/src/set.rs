//! Sets and frozensets. Keys land in the slots that CPython gives them, since programs print sets.

use crate::abi::set::{FILL, FINGER, HASH, MASK, SIZE, SLOT_HASH, SLOT_KEY, SLOT_SIZE, TABLE};
use crate::abi::{code, header, kind};
use crate::hash::{NO_HASH, plain_hash};
use crate::identity::verdict;
use crate::memory::{load, store};
use crate::value::Value;
use crate::{heap, memory};

/// A slot with no key has `UNBOUND`, and one of these two hashes.
const NEVER_USED: u64 = 0;
/// No Python object hashes to -1.
const REMOVED: u64 = u64::MAX;

/// What a search gives for a key that is absent. Lower numbers ask Python to compare keys.
const ABSENT: i64 = -1;
const NEEDS_PYTHON: i64 = -2;

/// The results of the exports that add keys without Python's help.
const FINISHED: Value = Value::small(1);
const UNFINISHED: Value = Value::small(0);

const SMALLEST: u32 = 8;
const LINEAR_PROBES: u32 = 9;

/// An exact set or frozenset. It can stand for a variant in an export's signature.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Set(pub Value);

/// The address of a slot.
#[derive(Clone, Copy)]
struct Slot(u32);

impl Slot {
    #[inline(always)]
    fn key(self) -> Value {
        load(memory::field(self.0, SLOT_KEY))
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        load(memory::field(self.0, SLOT_HASH))
    }

    #[inline(always)]
    fn has_key(self) -> bool {
        self.key() != Value::UNBOUND
    }

    #[inline(always)]
    fn write(self, key: Value, hash: u64) {
        store(memory::field(self.0, SLOT_KEY), key);
        store(memory::field(self.0, SLOT_HASH), hash);
    }
}

#[derive(Clone, Copy)]
struct Table {
    start: u32,
    mask: u32,
}

impl Table {
    fn blank(start: u32, slots: u32) -> Self {
        let table = Self { start, mask: slots - 1 };
        let (mut address, end) = (start, table.slot(slots).0);
        while address < end {
            for offset in [0, 1, 2, 3] {
                Slot(memory::field(address, offset * SLOT_SIZE)).write(Value::UNBOUND, NEVER_USED);
            }
            address += 4 * SLOT_SIZE;
        }
        table
    }

    fn smallest() -> Self {
        Self::blank(heap::alloc(kind::RAW, 0, 0, (SMALLEST * SLOT_SIZE) as usize) + header::SIZE, SMALLEST)
    }

    /// The smallest table with more slots than this.
    fn larger_than(count: u64) -> Option<Self> {
        let slots = (count.min(1 << 30) as u32 + 1).next_power_of_two().max(SMALLEST);
        Some(Self::blank(heap::try_buffer(slots, SLOT_SIZE)?, slots))
    }

    #[inline(always)]
    fn slot(self, index: u32) -> Slot {
        Slot(self.start + index * SLOT_SIZE)
    }

    /// Visits the slots for a hash, with their indices, until `visit` gives a result.
    #[inline(always)]
    fn probe<T>(self, hash: u64, mut visit: impl FnMut(Slot, u32) -> Option<T>) -> T {
        let (mut first, mut perturb) = (hash as u32 & self.mask, hash);
        let mut index = first;
        loop {
            if let Some(result) = visit(self.slot(index), index) {
                return result;
            }
            index += 1;
            if first + LINEAR_PROBES > self.mask || index > first + LINEAR_PROBES {
                perturb >>= 5;
                first = first.wrapping_mul(5).wrapping_add(perturb as u32).wrapping_add(1) & self.mask;
                index = first;
            }
        }
    }

    /// Puts the keys of another table into this blank one.
    #[inline(never)]
    fn insert_all(self, source: Self) {
        source.find_in_keys(|from| {
            self.probe(from.hash(), |slot, _| (!slot.has_key()).then_some(slot)).write(from.key(), from.hash());
            None::<()>
        });
    }

    /// Visits the slots that have keys, in order, until `visit` gives a result.
    #[inline(always)]
    fn find_in_keys<T>(self, mut visit: impl FnMut(Slot) -> Option<T>) -> Option<T> {
        // Whether a slot is in use cannot be predicted, so the answers for many are gathered without a branch.
        let (mut first, group) = (0, self.mask.min(31) + 1);
        while first < self.mask {
            let mut used =
                (0..group).rev().fold(0, |used, index| used << 1 | u32::from(self.slot(first + index).has_key()));
            while used != 0 {
                if let Some(result) = visit(self.slot(first + used.trailing_zeros())) {
                    return Some(result);
                }
                used &= used - 1;
            }
            first += group;
        }
        None
    }
}

impl Set {
    fn new(code: u32) -> Self {
        let members = Self(Value::coded(code, heap::alloc_inline(kind::SET, 0, 0, (SIZE - header::SIZE) as usize)));
        members.set(FINGER, 0);
        store(memory::field(members.0.address(), HASH), 0_u64);
        members.adopt(Table::smallest(), 0);
        members
    }

    #[inline(always)]
    fn get(self, field: u32) -> u32 {
        load(memory::field(self.0.address(), field))
    }

    #[inline(always)]
    fn set(self, field: u32, value: u32) {
        store(memory::field(self.0.address(), field), value);
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.get(header::LENGTH)
    }

    #[inline(always)]
    fn table(self) -> Table {
        Table { start: self.get(TABLE), mask: self.get(MASK) }
    }

    /// Takes a table that has this many keys and no removed ones.
    fn adopt(self, table: Table, length: u32) {
        self.set(TABLE, table.start);
        self.set(MASK, table.mask);
        self.set(FILL, length);
        self.set(header::LENGTH, length);
    }

    fn move_to(self, table: Table) {
        table.insert_all(self.table());
        self.adopt(table, self.len());
    }

    #[inline(always)]
    fn would_be_crowded(self, extra: u64) -> bool {
        (u64::from(self.get(FILL)) + extra) * 5 >= u64::from(self.get(MASK)) * 3
    }

    /// The first slot settles most searches, in code that needs few registers.
    #[inline(always)]
    fn find(self, key: Value, hash: u64, skip: u32) -> i64 {
        let table = self.table();
        let index = hash as u32 & table.mask;
        let slot = table.slot(index);
        if slot.key() == key && slot.hash() == hash {
            return index.into();
        }
        if !slot.has_key() && slot.hash() == NEVER_USED {
            return ABSENT;
        }
        search(self, key, hash, skip)
    }

    /// Adds a key unless it is there. Gives `None` if that is done, else what a `_plain` export then gives.
    #[inline(always)]
    fn include(self, key: Value, hash: u64) -> Option<Value> {
        match self.find(key, hash, 0) {
            ABSENT => self.add(key, hash).map_or(Some(Value::UNBOUND), |()| None),
            0.. => None,
            _ => Some(UNFINISHED),
        }
    }

    #[inline(never)]
    fn add(self, key: Value, hash: u64) -> Option<()> {
        let first = self.table().slot(hash as u32 & self.get(MASK));
        if !first.has_key() && first.hash() == NEVER_USED && !self.would_be_crowded(1) {
            first.write(key, hash);
            self.set(FILL, self.get(FILL) + 1);
            self.set(header::LENGTH, self.len() + 1);
            return Some(());
        }
        self.add_by_probing(key, hash)
    }

    #[inline(never)]
    fn add_by_probing(self, key: Value, hash: u64) -> Option<()> {
        // CPython reuses the last removed slot that it passes, not the first.
        let mut removed = None;
        let unused = self.table().probe(hash, |slot, _| {
            if slot.hash() == REMOVED {
                removed = Some(slot);
                return None;
            }
            (!slot.has_key()).then_some(slot)
        });
        let grows = removed.is_none() && self.would_be_crowded(1);
        let larger = if grows { Some(roomy_table(self.len() + 1)?) } else { None };
        removed.unwrap_or(unused).write(key, hash);
        self.set(FILL, self.get(FILL) + u32::from(removed.is_none()));
        self.set(header::LENGTH, self.len() + 1);
        if let Some(table) = larger {
            self.move_to(table);
        }
        Some(())
    }
}

fn roomy_table(length: u32) -> Option<Table> {
    Table::larger_than(u64::from(length) * if length > 50_000 { 2 } else { 4 })
}

#[unsafe(no_mangle)]
pub extern "C" fn set_new() -> Set {
    Set::new(code::SET)
}

#[unsafe(no_mangle)]
pub extern "C" fn frozenset_new() -> Set {
    Set::new(code::FROZENSET)
}

#[unsafe(no_mangle)]
pub extern "C" fn set_len(members: Set) -> i64 {
    members.len().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_capacity(members: Set) -> i64 {
    (members.get(MASK) + 1).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_key_at(members: Set, index: i64) -> Value {
    members.table().slot(index as u32).key()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_skip_unused(members: Set, start: i64) -> i64 {
    let (table, mut index) = (members.table(), start);
    while index <= table.mask.into() && !table.slot(index as u32).has_key() {
        index += 1;
    }
    index
}

#[unsafe(no_mangle)]
pub extern "C" fn set_hash_at(members: Set, index: i64) -> Value {
    Value::from_i64(members.table().slot(index as u32).hash() as i64)
}

#[unsafe(no_mangle)]
pub extern "C" fn set_find(members: Set, key: Value, hashed: Value, skip: i64) -> i64 {
    members.find(key, hashed.low_bits(), skip as u32)
}

#[unsafe(no_mangle)]
pub extern "C" fn set_find_plain(members: Set, key: Value) -> i64 {
    match plain_hash(key, 0) {
        NO_HASH => NEEDS_PYTHON,
        hash => members.find(key, hash as u64, 0),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn set_add_plain(members: Set, key: Value) -> Value {
    match plain_hash(key, 0) {
        NO_HASH => UNFINISHED,
        hash => members.include(key, hash as u64).unwrap_or(FINISHED),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn set_merge_plain(target: Set, source: Set) -> Value {
    source.table().find_in_keys(|slot| target.include(slot.key(), slot.hash())).unwrap_or(FINISHED)
}

#[unsafe(no_mangle)]
pub extern "C" fn set_select_plain(target: Set, source: Set, tested: Set, wanted: bool) -> Value {
    let select = |slot: Slot| match tested.find(slot.key(), slot.hash(), 0) {
        ..ABSENT => Some(UNFINISHED),
        found if (found != ABSENT) == wanted => target.include(slot.key(), slot.hash()),
        _ => None,
    };
    source.table().find_in_keys(select).unwrap_or(FINISHED)
}

#[unsafe(no_mangle)]
pub extern "C" fn set_any_plain(source: Set, tested: Set, wanted: bool) -> i64 {
    let test = |slot: Slot| match tested.find(slot.key(), slot.hash(), 0) {
        ..ABSENT => Some(-1),
        found => ((found != ABSENT) == wanted).then_some(1),
    };
    source.table().find_in_keys(test).unwrap_or(0)
}

/// CPython's hash of a frozenset.
#[unsafe(no_mangle)]
pub extern "C" fn set_hash(members: Set) -> Value {
    let cache = memory::field(members.0.address(), HASH);
    if load::<u64>(cache) == 0 || !members.0.has_code(code::FROZENSET) {
        store(cache, compute_hash(members) as u64);
    }
    Value::from_i64(load::<u64>(cache) as i64)
}

#[inline(always)]
fn compute_hash(members: Set) -> i64 {
    let table = members.table();
    let mut mixed = u64::from(members.len() + 1) * 1_927_868_237;
    for slot in (0..table.mask + 1).map(|index| table.slot(index)) {
        let shuffled = (slot.hash() ^ 89_869_747 ^ slot.hash() << 16).wrapping_mul(3_644_798_167);
        mixed ^= core::hint::select_unpredictable(slot.has_key(), shuffled, 0);
    }
    let hash = (mixed ^ mixed >> 11 ^ mixed >> 25).wrapping_mul(69_069).wrapping_add(907_133_923) as i64;
    if hash == NO_HASH { 590_923_713 } else { hash }
}

#[inline(never)]
fn search(members: Set, key: Value, hash: u64, mut skip: u32) -> i64 {
    let found = members.table().probe(hash, |slot, index| {
        if !slot.has_key() {
            (slot.hash() == NEVER_USED).then_some(-1)
        } else if slot.hash() == hash {
            verdict(slot.key(), key, index, &mut skip)
        } else {
            None
        }
    });
    found.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_add(members: Set, key: Value, hashed: Value) -> bool {
    members.add(key, hashed.low_bits()).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_remove_at(members: Set, index: i64) {
    members.table().slot(index as u32).write(Value::UNBOUND, REMOVED);
    members.set(header::LENGTH, members.len() - 1);
}

#[unsafe(no_mangle)]
pub extern "C" fn set_next_to_pop(members: Set) -> i64 {
    let table = members.table();
    let mut index = members.get(FINGER) & table.mask;
    while !table.slot(index).has_key() {
        index = (index + 1) & table.mask;
    }
    members.set(FINGER, index + 1);
    index.into()
}

/// This allocates only after the set has grown, so it needs no poll of its own.
#[unsafe(no_mangle)]
pub extern "C" fn set_clear(members: Set) {
    let table = members.table();
    if members.get(FILL) == 0 && table.mask < SMALLEST {
        return;
    }
    members.adopt(if table.mask < SMALLEST { Table::blank(table.start, SMALLEST) } else { Table::smallest() }, 0);
}

#[unsafe(no_mangle)]
pub extern "C" fn set_reserve(members: Set, extra: i64) -> bool {
    let extra = extra.clamp(0, u32::MAX.into()) as u64;
    if !members.would_be_crowded(extra) {
        return true;
    }
    Table::larger_than((u64::from(members.len()) + extra) * 2).map(|table| members.move_to(table)).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_compact(members: Set) -> bool {
    members.get(FILL) - members.len() <= members.get(MASK) / 4
        || roomy_table(members.len()).map(|table| members.move_to(table)).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_fill(target: Set, source: Set) -> bool {
    if source.len() == 0 {
        return true;
    }
    if !set_reserve(target, source.len().into()) {
        return false;
    }
    let (to, from) = (target.table(), source.table());
    if target.get(FILL) != 0 {
        // Removed slots remain. There is room for every key, so no addition fails.
        for slot in (0..from.mask + 1).map(|index| from.slot(index)).filter(|slot| slot.has_key()) {
            target.add(slot.key(), slot.hash());
        }
        return true;
    }
    if to.mask == from.mask && source.get(FILL) == source.len() {
        memory::copy(to.start, from.start, (from.mask + 1) * SLOT_SIZE);
    } else {
        to.insert_all(from);
    }
    target.adopt(to, source.len());
    true
}
