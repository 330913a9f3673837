//! Marks what the roots reach.
//!
//! Marking needs no memory: its stack is fixed, and an object that does not fit on it is marked as
//! pending, as is its page. Such pages are searched once the stack is empty.

use super::{ALLOWANCE, EXHAUSTED, LEAST_ALLOWANCE, STRESS, cell_bytes, pages, sweep};
use crate::abi::{self, address, dict, header, kind, list, set, status, text};
use crate::memory::{self, Global, load};
use crate::value::Value;
use crate::{boot, class, failure};

const MARKED: u8 = 1;
const PENDING: u8 = 2;
/// Up to this much memory is spent on making collections rare.
const AMPLE_ALLOWANCE: u64 = 4 << 20;
const STACK_OBJECTS: usize = 2048;
/// A container is traced this many variants at a time, so that its items are still in the cache for their turn.
const BATCH: u32 = 64;
/// From a shared text buffer's address to its first unit.
const TEXT_BUFFER_PREFIX: u32 = header::SIZE + 8;
/// A frame has few slots that were never written, so this many zeros in a row end the used stack.
const UNUSED_RUN: u32 = 128;
/// An empty list gives up a larger buffer, so that clearing it is a way out of a `MemoryError`.
const KEPT_CAPACITY: u32 = 1 << 16;
/// In a distance between variants: the steps are 8 and 16 bytes in turn.
const ALTERNATING: u32 = 1;

/// Objects that the primitives keep between calls, or 0.
pub static TRACE_ROOT: Global<u32> = Global::new(0);
pub static CALLS_ROOT: Global<u32> = Global::new(0);
pub static INPUT_ROOT: Global<u32> = Global::new(0);

/// Each entry is an object, and in the high half the number of its variants that have been traced.
static STACK: Global<[u64; STACK_OBJECTS]> = Global::new([0; STACK_OBJECTS]);
static OVERFLOWED: Global<bool> = Global::new(false);
/// The words that this collection has traced, headers included.
static WORK: Global<u32> = Global::new(0);
/// Where the shadow stack ended at the last collection.
static SHADOW_TOP: Global<u32> = Global::new(0);

#[unsafe(no_mangle)]
pub extern "C" fn collect(shadow_top: u32) -> i32 {
    sweep::finish();
    shadow_trim(shadow_top);
    SHADOW_TOP.set(shadow_top);
    mark_again();
    class::forget_lookups();
    let kept_pages = sweep::begin();

    // The next collection comes when enough has been allocated to pay for one like this.
    let work = u64::from(WORK.get());
    let paid = work * 12 + u64::from(kept_pages) * u64::from(pages::BYTES / 4);
    let ample = (u64::from(LEAST_ALLOWANCE) + work * 128).min(AMPLE_ALLOWANCE);
    ALLOWANCE.set(paid.max(ample).min(1 << 30) as u32);
    memory::store(address::COLLECT_FLAG, u32::from(STRESS.get()));
    let has_room = pages::restore_reserve();
    if EXHAUSTED.replace(false) || !has_room { failure::out_of_memory() } else { status::OK }
}

/// Zeroes what returned functions left on the shadow stack, which later frames would otherwise keep alive.
#[unsafe(no_mangle)]
#[inline(never)]
pub extern "C" fn shadow_trim(shadow_top: u32) {
    let (mut slot, mut zeros) = (shadow_top, 0);
    while zeros < UNUSED_RUN && slot < boot::shadow_stack().end {
        zeros = if load::<u64>(slot) == 0 { zeros + 1 } else { 0 };
        memory::store(slot, 0_u64);
        slot += 8;
    }
}

/// Marks from the roots that the last collection had. No object may be marked yet.
#[inline(never)]
pub(super) fn mark_again() {
    WORK.set(0);
    mark_roots(SHADOW_TOP.get());
    while OVERFLOWED.replace(false) {
        trace_pending();
    }
}

fn mark_roots(shadow_top: u32) {
    let mut object = boot::field(abi::boot::ROOTS_START);
    while object < boot::field(abi::boot::ROOTS_END) {
        trace(object);
        object += match load(memory::field(object, header::KIND)) {
            kind::LIST => list::SIZE,
            kind::DICT => dict::SIZE,
            kind::SET => set::SIZE,
            _ => header::SIZE + memory::length(object) * 8,
        };
    }
    mark_root(TRACE_ROOT.get());
    mark_root(CALLS_ROOT.get());
    mark_root(INPUT_ROOT.get());
    let mut slot = boot::shadow_stack().start;
    while slot < shadow_top {
        let value: Value = load(slot);
        if value.may_be_object() {
            mark_root(value.address());
        }
        slot += 8;
    }
}

/// Marks from an address if an object starts there: a shadow slot may hold what an earlier frame left.
#[inline(never)]
fn mark_root(object: u32) {
    let (page, offset) = (object >> pages::SHIFT, object % pages::BYTES);
    if !pages::all().contains(&page) {
        return;
    }
    let size = object_bytes(page);
    let is_start = offset.checked_rem(size) == Some(0) && offset + size <= pages::BYTES;
    if is_start && load::<u8>(memory::field(object, header::KIND)) != kind::FREE && mark(object) {
        trace(object);
    }
}

/// The distance between the objects that start in a page; 0 if none does.
pub(super) fn object_bytes(page: u32) -> u32 {
    match pages::entry(page) & pages::USE {
        pages::TAIL => 0,
        pages::LARGE => pages::BYTES,
        class => cell_bytes(class.into()),
    }
}

fn trace_pending() {
    for page in pages::all() {
        if pages::entry(page) & pages::PENDING == 0 {
            continue;
        }
        pages::set_entry(page, pages::entry(page) & !pages::PENDING);
        let size = object_bytes(page);
        let mut object = page << pages::SHIFT;
        while object + size <= (page + 1) << pages::SHIFT {
            if load::<u8>(memory::field(object, header::MARK)) == PENDING {
                memory::store(memory::field(object, header::MARK), MARKED);
                trace(object);
            }
            object += size;
        }
    }
}

#[inline(always)]
fn flag_page(object: u32, flag: u8) {
    let page = object >> pages::SHIFT;
    pages::set_entry(page, pages::entry(page) | flag);
}

/// Whether this heap object was unmarked.
#[inline(always)]
fn mark(object: u32) -> bool {
    let unmarked = load::<u8>(memory::field(object, header::MARK)) == 0;
    if unmarked {
        memory::store(memory::field(object, header::MARK), MARKED);
        flag_page(object, pages::LIVE);
    }
    unmarked
}

/// Marks the buffer whose contents start at `contents`, unless that is static or 0.
#[inline(never)]
fn mark_buffer(contents: u32, prefix: u32) {
    if contents >> pages::SHIFT >= pages::all().start {
        mark(contents - prefix);
    }
}

/// Marks an object's buffers. Gives the address of its first variant, the number of them and their distance.
#[inline(always)]
fn contents(object: u32) -> (u32, u32, u32) {
    let (kind, length) = (load::<u8>(memory::field(object, header::KIND)), memory::length(object));
    if kind == kind::WORDS {
        return (object + header::SIZE, length, 8);
    }
    if kind == kind::TEXT {
        let data = load(memory::field(object, text::DATA));
        if data != object + text::INLINE {
            mark_buffer(data, TEXT_BUFFER_PREFIX);
        }
    }
    if kind < kind::LIST {
        return (0, 0, 0);
    }
    const { assert!(list::ITEMS == dict::ENTRIES && list::ITEMS == set::TABLE) };
    if kind == kind::LIST && length == 0 && load::<u32>(memory::field(object, list::CAPACITY)) > KEPT_CAPACITY {
        memory::store(memory::field(object, list::ITEMS), 0_u32);
        memory::store(memory::field(object, list::CAPACITY), 0_u32);
    }
    let items = load(memory::field(object, list::ITEMS));
    if items != object + list::SIZE {
        mark_buffer(items, header::SIZE);
    }
    match kind {
        kind::LIST => (items, if memory::extra(object) == list::VARIANTS { length } else { 0 }, 8),
        kind::SET => (items + set::SLOT_KEY, load::<u32>(memory::field(object, set::MASK)) + 1, set::SLOT_SIZE),
        _ => {
            mark_buffer(load(memory::field(object, dict::INDEX)), header::SIZE);
            // Keys and values alternate with hashes, which `trace` steps over.
            (items + dict::ENTRY_KEY, load::<u32>(memory::field(object, dict::USED)) * 2, 8 | ALTERNATING)
        }
    }
}

/// Marks all that an object reaches, apart from what becomes pending.
#[inline(never)]
fn trace(mut object: u32) {
    let (heap_start, bottom) = (pages::all().start << pages::SHIFT, STACK.address());
    let (mut top, mut work, mut done) = (bottom, WORK.get(), 0);
    loop {
        let (mut slot, mut count, distance) = contents(object);
        let (mut step, toggle) = (distance & !ALTERNATING, (distance & ALTERNATING) * (8 ^ 16));
        slot += done * (step + (distance & ALTERNATING) * 4);
        count -= done;
        if count > BATCH {
            // The entry that this object left has room for the rest of it.
            memory::store(top, u64::from(done + BATCH) << 32 | u64::from(object));
            (top, count) = (top + 8, BATCH);
        }
        work += count + 1;
        for _ in 0..count {
            let value: Value = load(slot);
            slot += step;
            step ^= toggle;
            // Ints, `None` and empty slots come in no order that a branch could learn.
            let child = core::hint::select_unpredictable(value.is_coded(), value.address(), 0);
            if !(child >= heap_start && value.may_be_object() && mark(child)) {
                continue;
            }
            if top < bottom + STACK_OBJECTS as u32 * 8 {
                memory::store(top, u64::from(child));
                top += 8;
            } else {
                memory::store(memory::field(child, header::MARK), PENDING);
                flag_page(child, pages::PENDING);
                OVERFLOWED.set(true);
            }
        }
        if top == bottom {
            return WORK.set(work);
        }
        top -= 8;
        (object, done) = (load(top), load(memory::field(top, 4)));
    }
}
